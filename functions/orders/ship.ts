import * as z from 'zod';
import { InputError } from '../platform/errors';
import { comparable, knownCarrier } from './carriers';
import type { Order, Shipment } from './order';
import { chooseLines, lineRequestsSchema } from './refund-lines';
import { isBeingRefundedInFull, unshippedLines } from './shipments';
import { move } from './transitions';

/** Every shipment and correction adds an event to the order, which must stay one small item. */
const MAX_SHIPPING_EVENTS = 50;

const oneLine = z
  .string()
  .trim()
  .min(1)
  .max(80)
  .regex(/^\P{Cc}*$/u, 'Give one line of text');

export const shipmentRequestSchema = z.strictObject({
  carrier: oneLine,
  trackingNumber: oneLine.optional().describe('Leave out for a parcel that the shop delivers itself.'),
  trackingUrl: z
    .url({ protocol: /^https?$/ })
    .max(500)
    .optional()
    .describe('For a carrier whose link chatshop does not know.'),
  lines: lineRequestsSchema.optional().describe('Defaults to all that is neither shipped nor refunded.'),
  delivered: z.boolean().optional().describe('The parcel has reached the buyer.'),
  reference: oneLine.optional().describe('Your name for the shipment. Using it again changes that shipment.'),
  corrects: z
    .int()
    .positive()
    .optional()
    .describe('Replaces the carrier and tracking of this shipment, counted from 1.'),
});
export type ShipmentRequest = z.output<typeof shipmentRequestSchema>;

type Tracking = Pick<Shipment, 'carrier' | 'trackingNumber'>;

const trackingKey = ({ carrier, trackingNumber }: Tracking): string =>
  `${comparable(knownCarrier(carrier) ?? carrier)} ${comparable(trackingNumber)}`;

/** The position of the recorded shipment that the request is about, or -1 for a new one. */
export function findShipment({ shipments = [] }: Order, request: ShipmentRequest): number {
  const { corrects, reference, trackingNumber } = request;
  if (corrects && corrects > shipments.length) throw new InputError(`The order has no shipment ${corrects}.`);
  if (corrects) return corrects - 1;
  const named = reference ? shipments.findIndex((shipment) => shipment.reference === reference) : -1;
  // With no tracking number, only its reference tells a second parcel from the first.
  if (named >= 0 || (reference && !trackingNumber)) return named;
  return shipments.findIndex(
    (shipment) =>
      trackingKey(shipment) === trackingKey(request) && (trackingNumber || hasLines(shipment, request)),
  );
}

function hasLines(shipment: Shipment, { lines }: ShipmentRequest): boolean {
  if (!lines) return true;
  const isShipped = ({ line, quantity }: (typeof lines)[number]): boolean =>
    shipment.lines.some((each) => each.index === line - 1 && each.quantity === (quantity ?? each.quantity));
  return lines.length === shipment.lines.length && lines.every(isShipped);
}

function linesToShip(order: Order, { lines }: ShipmentRequest): Shipment['lines'] {
  const { invoiceNumber, paidAt } = order;
  if (paidAt === undefined)
    throw new InputError(`Order ${invoiceNumber} is not paid, so it cannot be shipped.`);
  if (isBeingRefundedInFull(order))
    throw new InputError(`Order ${invoiceNumber} is refunded in full, so it cannot be shipped.`);
  const left = unshippedLines(order);
  if (left.length === 0) throw new InputError(`Order ${invoiceNumber} has nothing left to ship.`);
  return lines ? chooseLines(order, lines, left, 'ship') : left;
}

/** Counts the order's shipments and corrections. */
export const shippingChanges = ({ events }: Order): number =>
  events.filter(({ type }) => type === 'order.shipped').length;

function withAnnounced(order: Order, index: number, shipment: Shipment, now: number): Order {
  if (shippingChanges(order) >= MAX_SHIPPING_EVENTS)
    throw new InputError(`An order can have at most ${MAX_SHIPPING_EVENTS} shipments and corrections.`);
  const shipments = (order.shipments ?? []).toSpliced(index, 1, shipment);
  return move({ ...order, shipments }, 'shipped', now, undefined, index + 1);
}

/** Undefined if the order already says all of this. New tracking raises `order.shipped`, and arrival does not. */
export function withShipment(
  order: Order,
  request: ShipmentRequest,
  now: number,
  index = findShipment(order, request),
): Order | undefined {
  const { carrier, trackingNumber, trackingUrl, reference } = request;
  const { shipments = [] } = order;
  const known = shipments[index];
  const deliveredAt = known?.deliveredAt ?? (request.delivered ? now : undefined);
  const tracking = { carrier, trackingNumber, trackingUrl, deliveredAt };
  if (!known) {
    const shipment = { ...tracking, lines: linesToShip(order, request), reference, shippedAt: now };
    return withAnnounced(order, shipments.length, shipment, now);
  }
  if (!hasLines(known, request))
    throw new InputError(`This parcel is already recorded as shipment ${index + 1}, with other items.`);
  // News of its arrival need not repeat the number.
  const number = trackingNumber ?? (request.delivered ? known.trackingNumber : undefined);
  const isNamed = request.corrects ?? (reference && reference === known.reference);
  const hasNewLink = isNamed && trackingUrl && trackingUrl !== known.trackingUrl;
  if (hasNewLink || trackingKey(known) !== trackingKey({ carrier, trackingNumber: number }))
    return withAnnounced(order, index, { ...known, ...tracking }, now);
  if (deliveredAt === known.deliveredAt) return undefined;
  return { ...order, shipments: shipments.with(index, { ...known, deliveredAt }) };
}
