import { readManyBuyerDetails } from '../../buyers/store';
import { withDelivery } from '../../orders/delivery';
import { type EventBody, type EventFacts, eventFacts, type OrderData, orderData } from '../../orders/event';
import { isUndelivered, type Order } from '../../orders/order';
import { openLists } from '../../orders/read-lists';
import { changeOrder, merchantOrders, ORDERS_PER_READ } from '../../orders/store';
import { isoTime } from '../../platform/clock';
import { chunks } from '../../platform/collections';
import { counted } from '../../platform/counted';
import { InputError } from '../../platform/errors';
import { inParallel } from '../../platform/parallel';
import { audit } from '../audit';
import type { AdminContext } from '../context';
import { requireTime } from '../time-limit';
import { dayRange, type OrderFilter } from './select';

/** As many as one call can queue. */
const ORDERS_PER_GROUP = 10;
const GROUPS_AT_ONCE = 4;

export interface ExportedOrder extends OrderData {
  events: (Omit<EventBody, 'data'> & EventFacts)[];
}

export interface OrderExport {
  /** Oldest first, with buyer details. */
  exported: ExportedOrder[];
  orders: Order[];
}

/** An unpaid order has events only if money went wrong on it, and goes by the first of them. */
const exportTime = ({ paidAt, events }: Order): number | undefined => paidAt ?? events[0]?.at;

export interface ExportOptions {
  /** Refuses as soon as it has found more. */
  maxOrders?: number;
  onProgress?: OnProgress;
}

/** `total` is unknown while the orders are being found. */
export type OnProgress = (done: number, total?: number) => void;

async function ordersToExport(
  context: AdminContext,
  filter: OrderFilter,
  { maxOrders = Infinity, onProgress }: ExportOptions,
): Promise<Order[]> {
  const { orders, merchant } = context;
  const range = dayRange(merchant, filter);
  const lists = await openLists(context, merchant.merchantKey);
  const sources = filter.undelivered
    ? [lists('owed')]
    : [merchantOrders(orders, merchant.merchantKey, { ...range, by: 'paidAt' }), lists('dated', range)];
  const found = new Map<string, Order>();
  for (const source of sources) {
    for await (const order of source) {
      requireTime(context);
      const time = exportTime(order);
      if (time !== undefined && range.includes(time)) found.set(order.invoiceNumber, order);
      if (found.size > maxOrders)
        throw new InputError(
          `More than ${maxOrders.toLocaleString('en')} orders were paid on those days. Choose fewer days.`,
        );
      onProgress?.(found.size);
    }
  }
  return [...found.values()].sort((a, b) => (exportTime(a) ?? 0) - (exportTime(b) ?? 0));
}

function toExported(order: Order, data: OrderData, { undelivered }: OrderFilter): ExportedOrder {
  // An order that is here only for its events has no lines, so that nobody ships it, or ships it twice.
  const hasLines = undelivered ? isUndelivered(order) : order.paidAt !== undefined;
  const events = order.events.map((event) => ({
    id: event.id,
    type: event.type,
    timestamp: isoTime(event.at),
    ...eventFacts(order, event),
  }));
  return { ...data, lines: hasLines ? data.lines : [], events };
}

/** Changes no order. Call `markExported` once the merchant has the result. */
export async function exportOrders(
  context: AdminContext,
  filter: OrderFilter,
  options: ExportOptions = {},
): Promise<OrderExport> {
  const orders = await ordersToExport(context, filter, options);
  const { since, until } = filter;
  const subject = [counted(orders.length, 'order'), since && `from ${since}`, until && `to ${until}`].filter(
    Boolean,
  );
  if (orders.length > 0) await audit(context, 'order.export', subject.join(' '));
  const exported: ExportedOrder[] = [];
  for (const page of chunks(orders, ORDERS_PER_READ)) {
    requireTime(context);
    const buyers = await readManyBuyerDetails(context, page);
    exported.push(
      ...page.map((order) => toExported(order, orderData(order, buyers.get(order.buyerRef)), filter)),
    );
    options.onProgress?.(exported.length, orders.length);
  }
  return { exported, orders };
}

const unexportedEvents = ({ events }: Order): string[] =>
  events.filter(({ deliveries }) => !deliveries.export).map(({ id }) => id);

/** Marks what was in the export as collected, and nothing that has happened since. */
export async function markExported(
  context: AdminContext,
  { orders }: OrderExport,
  onProgress?: OnProgress,
): Promise<void> {
  const unmarked = orders.filter((order) => unexportedEvents(order).length > 0);
  if (unmarked.length === 0) return;
  await audit(context, 'order.mark_collected', counted(unmarked.length, 'order'));
  const now = context.clock.now();
  const delivery = { state: 'delivered', attempts: 1, since: now } as const;
  let done = 0;
  await inParallel(chunks(unmarked, ORDERS_PER_GROUP), GROUPS_AT_ONCE, async (group) => {
    requireTime(
      context,
      'Time ran out with only some of the orders marked as collected. Download them again.',
    );
    await inParallel(group, ORDERS_PER_GROUP, async (order) => {
      await changeOrder(context.orders, order, (current) => ({
        ...withDelivery(current, unexportedEvents(order), 'export', delivery),
        exportedAt: current.exportedAt ?? (order.paidAt === undefined ? undefined : now),
      }));
    });
    // The queue only makes the work prompt: each order is already due.
    await context.jobs
      .send(group.map(({ merchantKey, invoiceNumber }) => ({ merchantKey, invoiceNumber })))
      .catch(() => context.log.warn('Could not queue exported orders, which wait for the next tick'));
    onProgress?.((done += group.length), unmarked.length);
  });
}
