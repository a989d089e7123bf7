import { SECOND } from '../platform/clock';
import { ShopError } from '../platform/errors';
import { expiredIfDue } from './apply-payu-result';
import { closeOrder } from './close';
import type { OrderDeps } from './deps';
import { isOpen, type Order } from './order';
import { nextCheckAfterFailure } from './schedule';
import { settleOrder } from './settle';
import { changeOrder } from './store';

/** A check that nobody is waiting on. If PayU fails, the order comes back with the time of the next try. */
export async function recheckOrder(deps: OrderDeps, seen: Order): Promise<Order> {
  try {
    return await (seen.closing && isOpen(seen) ? closeOrder(deps, seen) : settleOrder(deps, seen));
  } catch (error) {
    if (!(error instanceof ShopError)) throw error;
    const now = deps.clock.now();
    const retryAfterMs = (error.facts.retryAfterSeconds ?? 0) * SECOND;
    const { order } = await changeOrder(deps.orders, seen, (current) => ({
      ...expiredIfDue(current, now, false),
      nextCheckAt: nextCheckAfterFailure(current, now, retryAfterMs),
      failedChecks: (current.failedChecks ?? 0) + 1,
    }));
    return order;
  }
}
