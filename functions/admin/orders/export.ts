import { readBuyerDetails } from '../../buyers/store';
import { withDelivery } from '../../orders/delivery';
import { enqueueOrder } from '../../orders/deps';
import { type EventBody, type EventFacts, eventFacts, type OrderData, orderData } from '../../orders/event';
import { isOwedToMerchant, isUndelivered, type Order } from '../../orders/order';
import { changeOrder, merchantOrders } from '../../orders/store';
import { DAY, isoTime } from '../../platform/clock';
import type { AdminContext } from '../context';
import { dayRange, type OrderFilter } from './select';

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

async function ordersToExport({ orders, merchant }: AdminContext, filter: OrderFilter): Promise<Order[]> {
  const range = dayRange(merchant, filter);
  const found = new Map<string, Order>();
  // A link lasts up to a day, so money can go wrong on an order placed the day before.
  const placed = { from: range.from && range.from - DAY, to: range.to };
  const isDated = filter.since !== undefined || filter.until !== undefined;
  for (const query of isDated ? [placed, { ...range, by: 'paidAt' as const }] : [placed]) {
    for await (const order of merchantOrders(orders, merchant.merchantKey, query)) {
      const time = exportTime(order);
      const isWanted = !filter.undelivered || order.events.some(isOwedToMerchant);
      if (time !== undefined && range.includes(time) && isWanted) found.set(order.invoiceNumber, order);
    }
  }
  return [...found.values()].sort((a, b) => (exportTime(a) ?? 0) - (exportTime(b) ?? 0));
}

/** Changes nothing. Call `markExported` once the merchant has the result. */
export async function exportOrders(context: AdminContext, filter: OrderFilter): Promise<OrderExport> {
  const orders = await ordersToExport(context, filter);
  const exported: ExportedOrder[] = [];
  for (const order of orders) {
    const data = orderData(order, await readBuyerDetails(context, order));
    // An order that is here only for its events has no lines, so that nobody ships it, or ships it twice.
    const hasLines = filter.undelivered ? isUndelivered(order) : order.paidAt !== undefined;
    const events = order.events.map((event) => ({
      id: event.id,
      type: event.type,
      timestamp: isoTime(event.at),
      ...eventFacts(order, event),
    }));
    exported.push({ ...data, lines: hasLines ? data.lines : [], events });
  }
  return { exported, orders };
}

/** Marks what was in the export as collected, and nothing that has happened since. */
export async function markExported(context: AdminContext, { orders }: OrderExport): Promise<void> {
  const now = context.clock.now();
  for (const order of orders) {
    const ids = order.events.filter(({ deliveries }) => !deliveries.export).map(({ id }) => id);
    if (ids.length === 0) continue;
    await changeOrder(context.orders, order, (current) => ({
      ...withDelivery(current, ids, 'export', { state: 'delivered', attempts: 1, since: now }),
      exportedAt: current.exportedAt ?? (order.paidAt === undefined ? undefined : now),
    }));
    if (isUndelivered(order)) await enqueueOrder(context, order);
  }
}
