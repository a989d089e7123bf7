import type { PayuRefund } from '../payu/refunds';
import { HOUR, MINUTE } from '../platform/clock';
import type { FoundAttempt } from './find-attempts';
import { type Attempt, hasUnsettledAttempt, type Order, refundedOfTotal } from './order';
import { move } from './transitions';

// Pure, and safe to apply twice or out of order: a capture or a finished refund is never undone.

/** PayU's two APIs may disagree for a moment. Past this, a person should look. */
const UNVERIFIED_ALERT_MS = 15 * MINUTE;
/** How long an attempt in progress holds an order open past its link's expiry. */
const EXPIRY_GRACE_MS = HOUR;

function oldestFirst(a: Attempt, b: Attempt): number {
  return a.startedAt - b.startedAt || a.payuId.localeCompare(b.payuId, 'en', { numeric: true });
}

export function withAttempt(before: Order, { verified, ...found }: FoundAttempt, now: number): Order {
  const known = before.attempts.find(({ payuId }) => payuId === found.payuId);
  if (known?.outcome === 'captured') return before;

  const wouldPayUnverified = found.outcome === 'captured' && !verified && before.paidAt === undefined;
  const attempt: Attempt = {
    ...found,
    ...(wouldPayUnverified && { outcome: 'unverified', unmappedStatus: 'pending' }),
    startedAt: known?.startedAt ?? found.startedAt,
  };
  const { payuId } = attempt;
  const order = {
    ...before,
    attempts: [...before.attempts.filter((other) => other !== known), attempt].sort(oldestFirst),
  };

  if (attempt.outcome === 'captured') {
    return move(
      order,
      attempt.amount === order.bill.total ? 'captured' : 'captured_wrong_amount',
      now,
      payuId,
    );
  }
  const isOverdue = attempt.outcome === 'unverified' && now > attempt.startedAt + UNVERIFIED_ALERT_MS;
  const wasRaised = order.events.some(
    (event) => event.reason === 'unverified_capture' && event.payuId === payuId,
  );
  return isOverdue && !wasRaised ? move(order, 'capture_unverified', now, payuId) : order;
}

/** `confirmed` says that PayU was just asked; without that, the order waits out the grace period. */
export function expiredIfDue(order: Order, now: number, confirmed: boolean): Order {
  const grace = confirmed && !hasUnsettledAttempt(order) ? 0 : EXPIRY_GRACE_MS;
  return now >= order.expiresAt + grace ? move(order, 'lapsed', now) : order;
}

function withRefund(before: Order, found: PayuRefund, now: number): Order {
  const known = before.refunds.find(({ requestId, token }) =>
    requestId ? requestId === found.requestId : token === found.token,
  );
  if (known?.state === 'succeeded') return before;
  const refund = { ...known, ...found, ...(found.state === 'succeeded' && { succeededAt: now }) };
  const refunds = known
    ? before.refunds.map((each) => (each === known ? refund : each))
    : [...before.refunds, refund];
  const order = { ...before, refunds };

  const refundedAmount = refundedOfTotal(order, ['succeeded']);
  if (order.state !== 'paid' || refundedAmount <= order.refundedAmount) return order;
  const credit = { at: now, amount: refundedAmount - order.refundedAmount, requestId: found.requestId };
  return { ...order, refundedAmount, credits: [...(order.credits ?? []), credit] };
}

export function withRefunds(before: Order, found: PayuRefund[], now: number): Order {
  const order = found.reduce((each, refund) => withRefund(each, refund, now), before);
  if (order.refundedAmount === before.refundedAmount) return order;
  return move(order, order.refundedAmount === order.bill.total ? 'fully_refunded' : 'partly_refunded', now);
}
