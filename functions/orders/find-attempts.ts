import { listAttempts, type ListedAttempt } from '../payu/attempts';
import type { PayuError } from '../payu/errors';
import type { PayuSession } from '../payu/gateway';
import { checkPayment, type PayuPayment, verifyPayment } from '../payu/payments';
import type { Attempt, Order } from './order';

/** Bounds one check's calls to PayU. Any attempts left over are asked about next time. */
const MAX_VERIFICATIONS = 10;
const FAILED_ROW = /^(fail|usercancel|bounce|drop|autorefund)/;

export interface FoundAttempt extends Attempt {
  /** Whether `verify_payment` itself said so. Nothing else may make an order paid. */
  verified: boolean;
}

/** An attempt that a webhook or an earlier check knows of, which PayU's list may not show yet. */
export type AttemptHint = Pick<ListedAttempt, 'txnId'> & Partial<ListedAttempt>;

function needsVerification(order: Order, row: ListedAttempt): boolean {
  const known = order.attempts.find(({ payuId }) => payuId === row.payuId);
  if (known?.outcome === 'captured') return false;
  // A failure can turn into a success, when a bank answers late.
  return known?.outcome !== 'failed' || !FAILED_ROW.test(row.status);
}

function listedOutcome(status: string): Attempt['outcome'] {
  if (FAILED_ROW.test(status)) return 'failed';
  if (status === 'success') return 'unverified';
  return status === 'initiated' ? status : 'pending';
}

async function verifyAttempt(session: PayuSession, order: Order, hint: AttemptHint): Promise<FoundAttempt[]> {
  const { currency } = order.bill;
  const startedAt = hint.startedAt ?? session.clock.now();
  const ofThisOrder = (payment: PayuPayment | undefined, verified: boolean): FoundAttempt[] => {
    if (payment?.udf1 !== order.invoiceNumber) return [];
    const { udf1, ...attempt } = payment;
    return [{ ...attempt, startedAt: payment.startedAt ?? startedAt, verified }];
  };

  const found = ofThisOrder(await verifyPayment(session, hint.txnId, currency), true);
  const { payuId, txnId, status } = hint;
  if (!payuId || found[0]?.payuId === payuId) return found;

  // Retries on a link may share one txnid, and verify_payment then shows only one of them.
  const sibling = found.length > 0 ? ofThisOrder(await checkPayment(session, payuId, currency), false) : [];
  if (sibling.length > 0 || !status) return [...found, ...sibling];

  const outcome = listedOutcome(status);
  const unmappedStatus = outcome === 'failed' || outcome === 'initiated' ? status : 'pending';
  return [...found, { payuId, txnId, outcome, unmappedStatus, startedAt, verified: false }];
}

/**
 * Asks PayU about each attempt on the order's link whose outcome may have changed. `verify_payment` is another
 * service than the list, so the txnids in hand are verified even when the list fails, which `failure` then says.
 */
export async function findAttempts(
  session: PayuSession,
  order: Order,
  hint?: AttemptHint,
): Promise<{ attempts: FoundAttempt[]; failure?: PayuError }> {
  const list = await listAttempts(session, { ...order, currency: order.bill.currency });
  const rows = list.attempts.filter((row) => needsVerification(order, row));
  const listed = (outcome: Attempt['outcome']): AttemptHint[] =>
    rows.filter(({ status }) => listedOutcome(status) === outcome);
  const unlisted = (hints: AttemptHint[]): AttemptHint[] =>
    hints.filter(
      ({ txnId, payuId }) => !rows.some((row) => row.txnId === txnId && (!payuId || row.payuId === payuId)),
    );
  const known = (...outcomes: Attempt['outcome'][]): AttemptHint[] =>
    unlisted(order.attempts.filter(({ outcome }) => outcomes.includes(outcome)));

  // The likeliest to be a payment come first.
  const hints = [
    ...listed('unverified'),
    ...unlisted([...(hint ? [hint] : []), ...list.otherTxnIds.map((txnId) => ({ txnId }))]),
    ...known('pending', 'unverified'),
    ...listed('pending'),
    ...listed('initiated'),
    ...known('initiated'),
    ...listed('failed'),
    ...(list.failure ? known('failed') : []),
  ];
  const answers = await Promise.all(
    hints.slice(0, MAX_VERIFICATIONS).map((each) => verifyAttempt(session, order, each)),
  );
  // Verified first, so that the capture that pays the order is recorded before any second one.
  return {
    attempts: answers.flat().sort((a, b) => Number(b.verified) - Number(a.verified)),
    failure: list.failure,
  };
}
