import { readBuyerDetails } from '../../buyers/store';
import { type OrderData, orderData } from '../../orders/event';
import type { Order } from '../../orders/order';
import { changeOrder } from '../../orders/store';
import type { AdminContext } from '../context';
import { type OrderFilter, selectOrders } from './select';

export type ExportedOrder = OrderData;

export interface OrderExport {
  /** Oldest first, with buyer details. */
  exported: ExportedOrder[];
  orders: Order[];
}

/** Changes nothing. Call `markExported` once the result is safely out. */
export async function exportOrders(context: AdminContext, filter: OrderFilter): Promise<OrderExport> {
  const orders: Order[] = [];
  const exported: ExportedOrder[] = [];
  for await (const order of selectOrders(context, filter)) {
    if (order.paidAt === undefined) continue;
    orders.push(order);
    exported.push(orderData(order, await readBuyerDetails(context, order)));
  }
  return { exported: exported.reverse(), orders };
}

export async function markExported(context: AdminContext, { orders }: OrderExport): Promise<void> {
  const exportedAt = context.clock.now();
  for (const order of orders) {
    await changeOrder(context.orders, order, (current) =>
      current.exportedAt ? undefined : { ...current, exportedAt },
    );
  }
}
