import type { CounterDeps } from '../insight/counters';
import { countSale } from '../insight/sales';
import type { Merchant } from '../merchants/merchant';
import type { OrderDeps } from '../orders/deps';
import type { Order } from '../orders/order';
import { changeOrder } from '../orders/store';

/** Adds a paid order to Insight. The order stays due until that is noted on it. */
export async function countPaidOrder(
  deps: OrderDeps & CounterDeps,
  { timeZone }: Merchant,
  order: Order,
): Promise<Order> {
  const { merchantKey, invoiceNumber, paidAt, saleCounted, bill, payu } = order;
  if (paidAt === undefined || saleCounted) return order;
  const shopDay = new Date(paidAt).toLocaleDateString('sv-SE', { timeZone });
  await countSale(
    deps,
    { ...bill, merchantKey, invoiceNumber, paidAt, environment: payu.environment },
    shopDay,
  );
  const counted = await changeOrder(deps.orders, order, (current) =>
    current.saleCounted ? undefined : { ...current, saleCounted: true },
  );
  return counted.order;
}
