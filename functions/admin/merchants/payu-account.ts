import { isDeepStrictEqual } from 'node:util';
import type { Merchant } from '../../merchants/merchant';
import { isOpen, type Order } from '../../orders/order';
import { changeOrder, merchantOrders } from '../../orders/store';
import { accountOf, type PayuSession } from '../../payu/gateway';
import type { AdminContext } from '../context';
import type { Registered } from './registration';
import {
  awaitedFromPayu,
  type OnWait,
  refuseIfUnfinished,
  requireSuspended,
  waitForCheckouts,
} from './unfinished-orders';

export function payuSessionOf({ payu, clock, log, deadline, merchant }: AdminContext): PayuSession {
  return { payu, clock, log, deadline, merchantKey: merchant.merchantKey, account: accountOf(merchant) };
}

export const changesAccount = (before: Merchant, after: Merchant): boolean =>
  !isDeepStrictEqual(accountOf(before), accountOf(after));

/**
 * One set of credentials is kept per environment. These are the watched orders that another account in the
 * same environment would leave with none.
 */
async function ordersOnOldAccount(context: AdminContext, next: Merchant): Promise<Order[]> {
  const account = accountOf(next);
  const found: Order[] = [];
  for await (const order of merchantOrders(context.orders, next.merchantKey)) {
    const isOtherAccount =
      order.payu.environment === account.environment && !isDeepStrictEqual(order.payu, account);
    if (isOtherAccount && order.nextCheckAt !== undefined) found.push(order);
  }
  return found;
}

/** Returns the orders to stop watching. Refuses while one of them is unsettled at PayU. */
export async function checkAccountChange(
  context: AdminContext,
  { seen, after }: { seen: Registered; after: Merchant },
  onWait?: OnWait,
): Promise<Order[]> {
  if (!changesAccount(seen.merchant, after)) return [];
  // A mistyped MID or key never made a link, and may be put right at once.
  const linked = async (): Promise<Order[]> =>
    (await ordersOnOldAccount(context, after)).filter((order) => order.paymentLink || !isOpen(order));
  if ((await linked()).length > 0 && seen.merchant.payu.environment === after.payu.environment) {
    requireSuspended(seen, 'changing its PayU account');
    await waitForCheckouts(context.clock, seen, onWait);
  }
  const orders = await linked();
  refuseIfUnfinished(
    'The PayU account cannot change while an order on the old one is unfinished:',
    orders,
    awaitedFromPayu,
  );
  return orders;
}

/** Asking with the new account's salt would send PayU bad hashes, and raise the alarm, for weeks. */
export async function stopWatching(context: AdminContext, orders: Order[]): Promise<void> {
  for (const order of orders)
    await changeOrder(context.orders, order, (current) => ({
      ...current,
      nextCheckAt: undefined,
    }));
}
