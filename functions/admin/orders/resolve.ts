import { recordChange } from '../../orders/deps';
import { failedDeliveries, openAttention } from '../../orders/lists';
import type { Order } from '../../orders/order';
import { audit } from '../audit';
import type { AdminContext } from '../context';
import { requireOrder } from './select';

/**
 * Marks the order's attention events, and the deliveries that were given up on, as dealt with. With `eventCount`,
 * only as many events as the person was shown. Safe to repeat.
 */
export async function resolveOrder(context: AdminContext, id: string, eventCount = Infinity): Promise<Order> {
  const order = await requireOrder(context, id);
  const resolvedEvents = Math.min(eventCount, order.events.length);
  const resolved = (current: Order): Order | undefined =>
    resolvedEvents > (current.resolvedEvents ?? 0) ? { ...current, resolvedEvents } : undefined;
  if (!resolved(order) || openAttention(order).length + failedDeliveries(order).length === 0) return order;
  await audit(context, 'order.resolve', order.invoiceNumber);
  return recordChange(context, order, resolved);
}
