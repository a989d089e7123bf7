import { listRefunds } from '../payu/refunds';
import { expiredIfDue, withAttempt, withRefunds } from './apply-payu-result';
import { payuSession, recordChange, type OrderDeps } from './deps';
import { findAttempts, type AttemptHint } from './find-attempts';
import { captures, isOpen, type Order } from './order';
import { withCheckDueBy, nextCheckAfter, nextCheckAfterFailure } from './schedule';
import { indexPayment } from './store';

/** An unpaid order's caller gets the failure. A paid one is asked about again, in case it was paid twice. */
function afterPartialCheck(order: Order, now: number): Order {
  if (order.paidAt === undefined) return order;
  const nextCheckAt = nextCheckAfterFailure(order, now, 0);
  return { ...order, checkedAt: now, nextCheckAt, failedChecks: (order.failedChecks ?? 0) + 1 };
}

/**
 * Brings an order into line with PayU, and is the only way that one becomes paid or refunded. A webhook, a
 * return page, a status call and the sweeper are all just reasons to call it. It throws unless the order
 * is paid or PayU listed all of its attempts, so nothing is closed or deleted on a partial list.
 */
export async function settleOrder(deps: OrderDeps, seen: Order, hint?: AttemptHint): Promise<Order> {
  const session = payuSession(deps, seen);
  const [{ attempts, failure }, refunds] = await Promise.all([
    findAttempts(session, seen, hint),
    Promise.all(captures(seen).map(({ payuId }) => listRefunds(session, payuId, seen.bill.currency))),
  ]);
  if (failure && attempts.length === 0 && captures(seen).length === 0) throw failure;
  // Indexed first, so that a recorded capture can always be found by its id.
  const captured = attempts.filter(({ outcome }) => outcome === 'captured');
  await Promise.all(captured.map(({ payuId }) => indexPayment(deps.orders, seen, payuId)));

  const now = deps.clock.now();
  const settled = await recordChange(deps, seen, (current) => {
    const withAttempts = attempts.reduce((order, attempt) => withAttempt(order, attempt, now), current);
    const found = withRefunds(withAttempts, refunds.flat(), now);
    if (failure) return afterPartialCheck(found, now);
    const order = expiredIfDue(found, now, true);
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
  if (failure && settled.paidAt === undefined) throw failure;
  return settled;
}
