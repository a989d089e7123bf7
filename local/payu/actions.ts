// What buyers, banks and the merchant's dashboard do.
import { type Context, nextSerial } from './context';
import {
  type Attempt,
  type AttemptState,
  isPayable,
  type Link,
  type Payment,
  payments,
  type Refund,
  refundable,
  STATUS_OF,
} from './ledger';
import { paymentWebhook, refundWebhook } from './webhooks';

const FIRST_PAYU_ID = 403993715532400000n;

const STATE_OF = { success: 'captured', failure: 'failed', authorised: 'auth' } as const;

/** A plain word, or any of PayU's `unmappedstatus` values. */
export type Outcome = keyof typeof STATE_OF | AttemptState;

export interface NotifyOptions {
  /** False drops the webhook. */
  notify?: boolean;
}

export interface PayOptions extends NotifyOptions {
  outcome?: Outcome;
  /** In paise, to pay something other than the link's total. */
  amount?: number;
  /** In paise: a convenience fee that PayU adds on top. */
  fee?: number;
  /** Pays a link that is paid, expired or cancelled, as a page that was already open can. */
  force?: boolean;
}

function stateOf(outcome: Outcome): AttemptState {
  return outcome in STATE_OF ? STATE_OF[outcome as keyof typeof STATE_OF] : (outcome as AttemptState);
}

function findPayment(context: Context, payuId: string): Payment {
  const payment = payments(context.ledger.links).find(({ attempt }) => attempt.payuId === payuId);
  if (!payment) throw new Error(`The simulator has no payment ${payuId}.`);
  return payment;
}

async function moveTo(
  context: Context,
  payment: Payment,
  state: AttemptState,
  notify: boolean,
): Promise<Attempt> {
  const { attempt } = payment;
  attempt.state = state;
  if (state === 'captured') attempt.capturedAt = context.clock.now();
  const isAnnounced =
    notify && state !== 'initiated' && (STATUS_OF[state] !== 'pending' || context.switches.pendingWebhooks);
  await context.commit(isAnnounced ? await paymentWebhook(context, payment) : undefined);
  return attempt;
}

export async function pay(context: Context, link: Link, options: PayOptions = {}): Promise<Attempt> {
  const { outcome = 'success', amount = link.totalAmount, fee = 0, notify = true, force = false } = options;
  const now = context.clock.now();
  if (!force && !isPayable(link, now)) throw new Error(`The link ${link.invoiceNumber} cannot be paid now.`);
  const serial = nextSerial(context);
  const previous = link.attempts.at(-1);
  // Only a failed attempt gives its txnid up: PayU never has two live payments under one.
  const mayReuse =
    context.switches.retryTxnId === 'reused' && previous && STATUS_OF[previous.state] === 'failure';
  const attempt: Attempt = {
    payuId: String(FIRST_PAYU_ID + BigInt(serial)),
    txnId: (mayReuse ? previous.txnId : previous ? undefined : link.transactionId) ?? String(80_000 + serial),
    invoiceNumber: link.invoiceNumber,
    state: 'initiated',
    amount,
    fee,
    createdAt: now,
    refunds: [],
  };
  link.attempts.push(attempt);
  return moveTo(context, { link, attempt }, stateOf(outcome), notify);
}

export async function settle(
  context: Context,
  payuId: string,
  { outcome = 'success', notify = true }: NotifyOptions & { outcome?: Outcome } = {},
): Promise<Attempt> {
  const payment = findPayment(context, payuId);
  const { link, attempt } = payment;
  if (STATUS_OF[attempt.state] !== 'pending' && attempt.state !== 'auth') {
    throw new Error(`The payment ${payuId} has already ended as ${attempt.state}.`);
  }
  const isLate = !link.active || context.clock.now() >= link.expiresAt;
  const state = stateOf(outcome);
  return moveTo(
    context,
    payment,
    state === 'captured' && isLate ? context.switches.lateSuccess : state,
    notify,
  );
}

export function queueRefund(context: Context, attempt: Attempt, amount: number, token?: string): Refund {
  const requestId = String(125_000_000 + nextSerial(context));
  const refund: Refund = {
    requestId,
    payuId: attempt.payuId,
    token: token ?? `dashboard${requestId}`,
    amount,
    state: 'queued',
    createdAt: context.clock.now(),
  };
  attempt.refunds.push(refund);
  return refund;
}

export async function settleRefund(
  context: Context,
  requestId: string,
  { outcome = 'success', notify = true }: NotifyOptions & { outcome?: 'success' | 'failure' } = {},
): Promise<Refund> {
  const refund = payments(context.ledger.links)
    .flatMap(({ attempt }) => attempt.refunds)
    .find((candidate) => candidate.requestId === requestId && candidate.state === 'queued');
  if (!refund) throw new Error(`The simulator has no queued refund ${requestId}.`);
  refund.state = outcome;
  await context.commit(notify ? refundWebhook(findPayment(context, refund.payuId), refund) : undefined);
  return refund;
}

export async function refundInDashboard(
  context: Context,
  payuId: string,
  options: NotifyOptions & { amount?: number } = {},
): Promise<Refund> {
  const { attempt } = findPayment(context, payuId);
  const { amount = refundable(attempt), notify } = options;
  if (attempt.state !== 'captured' || amount <= 0 || amount > refundable(attempt)) {
    throw new Error(`The payment ${payuId} does not have ${amount} paise to refund.`);
  }
  return settleRefund(context, queueRefund(context, attempt, amount).requestId, { notify });
}
