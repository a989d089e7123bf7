import { listRefunds } from '../payu/refunds';
import { expiredIfDue, withAttempt, withRefunds } from './apply-payu-result';
import { payuSession, recordChange, type OrderDeps } from './deps';
import { findAttempts, type AttemptHint } from './find-attempts';
import { captures, isOpen, type Order } from './order';
import { withCheckDueBy, nextCheckAfter } from './schedule';
import { indexPayment } from './store';

/**
 * Brings an order into line with PayU, and is the only way that one becomes paid or refunded. A webhook, a
 * return page, a status call and the sweeper are all just reasons to call it.
 */
export async function settleOrder(deps: OrderDeps, seen: Order, hint?: AttemptHint): Promise<Order> {
  const session = payuSession(deps, seen);
  const [attempts, refunds] = await Promise.all([
    findAttempts(session, seen, hint),
    Promise.all(captures(seen).map(({ payuId }) => listRefunds(session, payuId, seen.bill.currency))),
  ]);
  // Indexed first, so that a recorded capture can always be found by its id.
  const captured = attempts.filter(({ outcome }) => outcome === 'captured');
  await Promise.all(captured.map(({ payuId }) => indexPayment(deps.orders, seen, payuId)));

  const now = deps.clock.now();
  return recordChange(deps, seen, (current) => {
    const withAttempts = attempts.reduce((order, attempt) => withAttempt(order, attempt, now), current);
    const order = expiredIfDue(withRefunds(withAttempts, refunds.flat(), now), now, true);
    const checked = {
      ...order,
      checkedAt: now,
      failedChecks: undefined,
      nextCheckAt: nextCheckAfter(order, now),
    };
    // Keep the earlier check time if a cancel is pending or another writer rescheduled it.
    const keepsEarlierCheck = (order.closing && isOpen(order)) || current.nextCheckAt !== seen.nextCheckAt;
    return keepsEarlierCheck && current.nextCheckAt !== undefined
      ? withCheckDueBy(checked, current.nextCheckAt)
      : checked;
  });
}
