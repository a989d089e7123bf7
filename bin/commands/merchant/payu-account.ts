import { isDeepStrictEqual } from 'node:util';
import { orderServices } from '../../../functions/handlers/wiring';
import type { Merchant } from '../../../functions/merchants/merchant';
import type { Order } from '../../../functions/orders/order';
import { changeOrder, merchantOrders } from '../../../functions/orders/store';
import { accountOf, type PayuSession } from '../../../functions/payu/gateway';
import { createLog } from '../../../functions/platform/log';
import type { Runtime } from '../../../functions/platform/runtime';
import { openTable } from '../../../functions/platform/table';

/** With empty caches, so it uses the credentials that are stored now. */
export function sessionFor(runtime: Runtime, merchant: Merchant): PayuSession {
  const { payu, clock } = orderServices(runtime);
  const { merchantKey } = merchant;
  return {
    payu,
    clock,
    merchantKey,
    account: accountOf(merchant),
    log: createLog(runtime),
    deadline: Infinity,
  };
}

/**
 * One set of credentials is kept per environment. These are the watched orders that another account in the
 * same environment would leave with none.
 */
export async function ordersLeftBehind(runtime: Runtime, next: Merchant): Promise<Order[]> {
  const account = accountOf(next);
  const found: Order[] = [];
  for await (const order of merchantOrders(openTable(runtime, 'orders'), next.merchantKey)) {
    const isOtherAccount =
      order.payu.environment === account.environment && !isDeepStrictEqual(order.payu, account);
    if (isOtherAccount && order.nextCheckAt !== undefined) found.push(order);
  }
  return found;
}

/** Asking with the new account's salt would send PayU bad hashes, and raise the alarm, for weeks. */
export async function stopWatching(runtime: Runtime, orders: Order[]): Promise<void> {
  for (const order of orders)
    await changeOrder(openTable(runtime, 'orders'), order, (current) => ({
      ...current,
      nextCheckAt: undefined,
    }));
}
