import { DAY, HOUR, MINUTE } from '../platform/clock';
import { sum } from '../platform/collections';
import { InputError } from '../platform/errors';
import type { CreatedOrder, Fulfillment, StoreProgress } from '../stores/orders/order-store';
import { type Order, refundedOfTotal, type Shipment } from './order';
import { findShipment, shipmentRequestSchema, withShipment } from './ship';
import { needsShipping, unshippedLines } from './shipments';
import { move } from './transitions';

/** Shopify hides an order from an app after 60 days. */
export const STORE_WATCH_MS = 45 * DAY;
const SOONEST_CHECK_MS = 30 * MINUTE;

/** When to read the store's order next, backing off as it ages. After a failure, `isUrgent`. */
export function withNextStoreCheck(order: Order, now: number, isUrgent = needsShipping(order)): Order {
  const { storeOrder } = order;
  if (!storeOrder) return order;
  const age = now - storeOrder.acceptedAt;
  const pause = Math.max(
    SOONEST_CHECK_MS,
    isUrgent ? Math.min(age / 2, 6 * HOUR) : Math.min(2 * age, 3 * DAY),
  );
  const nextCheckAt = age + pause < STORE_WATCH_MS ? Math.ceil(now + pause) : undefined;
  return { ...order, storeOrder: { ...storeOrder, checkedAt: now, nextCheckAt } };
}

/** Notes that the store has the order. A store rounds each line's tax its own way, which is no changed total. */
export function withStoreOrder(
  order: Order,
  { id, name, total }: CreatedOrder,
  host: string,
  now: number,
): Order {
  const nextCheckAt = now + SOONEST_CHECK_MS;
  const accepted = { ...order, storeOrder: { host, id, name, total, acceptedAt: now, nextCheckAt } };
  const isSame = total !== undefined && Math.abs(total - order.bill.total) <= order.bill.lines.length + 1;
  return isSame ? accepted : move(accepted, 'store_changed_total', now);
}

/** The store may also ship units that were refunded here. */
function linesLeftIn(order: Order, { lines }: Fulfillment): Shipment['lines'] | undefined {
  const left = unshippedLines(order);
  return lines?.flatMap(({ line, quantity }) => {
    const unshipped = left.find(({ index }) => index === line - 1);
    return unshipped ? { index: line - 1, quantity: Math.min(quantity, unshipped.quantity) } : [];
  });
}

/** A fulfilment takes the place of a cancelled one that held any of its lines, as that parcel's new tracking. */
function withReplacement(order: Order, fulfillment: Fulfillment, all: Fulfillment[]): Order {
  const { shipments = [] } = order;
  if (shipments.some(({ reference }) => reference === fulfillment.id)) return order;
  const cancelled = shipments.filter(({ reference }) =>
    all.some(({ id, isCancelled }) => isCancelled && id === reference),
  );
  const standing = shipments.filter((shipment) => !cancelled.includes(shipment));
  const lines = linesLeftIn({ ...order, shipments: standing }, fulfillment) ?? [];
  const replaced = cancelled.find((shipment) =>
    shipment.lines.some(({ index }) => lines.some((line) => line.index === index)),
  );
  if (!replaced) return order;
  const renamed = { ...replaced, reference: fulfillment.id, lines };
  return { ...order, shipments: shipments.with(shipments.indexOf(replaced), renamed) };
}

function withFulfillment(order: Order, fulfillment: Fulfillment, all: Fulfillment[], now: number): Order {
  const { shape } = shipmentRequestSchema;
  const known = order.shipments?.find(({ reference }) => reference === fulfillment.id);
  const lines = linesLeftIn(order, fulfillment)?.map(({ index, quantity }) => ({
    line: index + 1,
    quantity,
  }));
  if (!known && lines?.length === 0) return order;
  const request = {
    reference: fulfillment.id,
    carrier:
      shape.carrier.safeParse(fulfillment.carrier).data ?? known?.carrier ?? order.bill.fulfillment.label,
    trackingNumber: shape.trackingNumber.safeParse(fulfillment.trackingNumber).data ?? known?.trackingNumber,
    trackingUrl: shape.trackingUrl.safeParse(fulfillment.trackingUrl).data,
    lines: known ? undefined : lines,
    delivered: fulfillment.isDelivered,
  };
  const index = findShipment(order, request);
  // Two fulfilments can go in one box, under one tracking number.
  const isAnother = !known && all.some(({ id }) => id === order.shipments?.[index]?.reference);
  try {
    return withShipment(order, request, now, isAnother ? -1 : index) ?? order;
  } catch (error) {
    // It was recorded here by hand, or refunded.
    if (error instanceof InputError) return order;
    throw error;
  }
}

/** Goods were refunded here, and nothing in the store stops them being sent. */
function wouldShipRefunded(order: Order, storeRefunded: number): boolean {
  const { state, bill, refunds, refundedAmount, shipments = [], events } = order;
  const unitsIn = (lines: { quantity: number }[]): number => sum(lines.map(({ quantity }) => quantity));
  const hasRefundedGoods =
    state === 'refunded' || refunds.some((each) => each.lines && each.state === 'succeeded');
  const isAllShipped = unitsIn(shipments.flatMap(({ lines }) => lines)) >= unitsIn(bill.lines);
  const wasRaised = events.some(
    (each) => each.reason === 'store_not_refunded' && each.refundedAmount === refundedAmount,
  );
  return hasRefundedGoods && !isAllShipped && storeRefunded < refundedAmount && !wasRaised;
}

/** Brings the order into line with what the store says of it. Reading the same again changes nothing. */
export function withStoreProgress(seen: Order, progress: StoreProgress, now: number): Order {
  const { isCancelled, fulfillments } = progress;
  let order = seen;
  for (const fulfillment of fulfillments.filter((each) => !each.isCancelled))
    order = withFulfillment(
      withReplacement(order, fulfillment, fulfillments),
      fulfillment,
      fulfillments,
      now,
    );

  const { storeOrder, bill } = order;
  if (!storeOrder) return order;
  const isAllRefunded = isCancelled || progress.refunded >= (storeOrder.total ?? bill.total);
  const refunded = isAllRefunded ? bill.total : Math.min(progress.refunded, bill.total);
  const isNew = refunded > (storeOrder.refunded ?? 0);
  if (isNew) order = { ...order, storeOrder: { ...storeOrder, refunded } };
  if (isNew && refunded > refundedOfTotal(order, ['requested', 'pending', 'succeeded']))
    return move(order, 'store_refunded', now);
  return wouldShipRefunded(order, refunded) ? move(order, 'store_missed_refund', now) : order;
}
