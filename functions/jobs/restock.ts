import { recordReturn } from '../inventory/sales';
import type { InventoryDeps } from '../inventory/stock';
import type { OrderDeps } from '../orders/deps';
import { type Order, receiptOf, type Refund, restockDueAt } from '../orders/order';
import { changeOrder } from '../orders/store';

/** Puts the units of each refund that asked for it back on sale. Safe to repeat. */
export async function restockRefunds(deps: OrderDeps & InventoryDeps, seen: Order): Promise<Order> {
  const { paidAt, bill } = seen;
  // The sale must be stored first, or there is nothing to return.
  if (paidAt === undefined || !seen.refSpent) return seen;
  const receipt = receiptOf(seen);
  const restock = receipt ? 'done' : 'awaiting_receipt';
  let order = seen;
  for (const { token = '', lines = [], restock: step } of seen.refunds.filter((refund) =>
    restockDueAt(seen, refund),
  )) {
    const items = lines.flatMap(({ index, quantity }) => {
      const line = bill.lines[index];
      return line ? { ...line, quantity } : [];
    });
    await recordReturn(deps, { ...seen, paidAt }, { id: token, items, receipt, isStored: step !== 'wanted' });
    const noted = (refund: Refund): Refund => (refund.token === token ? { ...refund, restock } : refund);
    ({ order } = await changeOrder(deps.orders, order, (each) => ({
      ...each,
      refunds: each.refunds.map(noted),
    })));
  }
  return order;
}
