import type { LinkStatus } from '../../orders/order';
import type { AdminContext } from '../context';
import { type OrderFilter, selectOrders } from './select';
import { type OrderSummary, summariseOrder } from './summary';

export interface OrderQuery extends OrderFilter {
  status?: LinkStatus;
  attention?: boolean;
  limit: number;
}

/** Newest first, without buyer details. */
export async function listOrders(
  context: AdminContext,
  query: OrderQuery,
): Promise<{ orders: OrderSummary[]; hasMore: boolean }> {
  const orders: OrderSummary[] = [];
  for await (const order of selectOrders(context, query)) {
    const summary = summariseOrder(order, context.clock.now());
    if (summary.status !== (query.status ?? summary.status)) continue;
    if (query.attention && summary.attention.length === 0) continue;
    if (orders.length === query.limit) return { orders, hasMore: true };
    orders.push(summary);
  }
  return { orders, hasMore: false };
}
