import { stringify } from 'lossless-json';
import { MINUTE } from '../../functions/platform/clock';
import { queueRefund, settleRefund } from './actions';
import type { Context } from './context';
import { rupeeNumber, rupeeText, sha512, toPaise } from './formats';
import { ANY, type Attempt, type Payment, payments, refundable, STATUS_OF } from './ledger';
import { errorCodeOf, paymentFields } from './webhooks';

const MAX_TOKEN_LENGTH = 23;
const MAX_BAD_HASHES_A_MINUTE = 4;
const LOCKOUT_MS = 4 * MINUTE;

interface Input {
  var1: string;
  var2: string;
  var3: string;
}

/** `own` is every payment of the calling account. A bigint in the reply goes out as a bare number. */
type Command = (context: Context, own: Payment[], input: Input) => object | Promise<object>;

const fetched = (found: number, asked: number): string =>
  `${found} out of ${asked} Transactions Fetched Successfully`;

function details(payment: Payment): object {
  const { amount, fee, state } = payment.attempt;
  return {
    ...paymentFields(payment),
    amt: rupeeText(amount + fee),
    transaction_amount: rupeeText(amount),
    additional_charges: rupeeText(fee),
    net_amount_debit: STATUS_OF[state] === 'success' ? rupeeNumber(amount + fee) : '0.00',
    disc: '0.00',
    error_code: errorCodeOf(payment),
    Merchant_UTR: null,
    Settled_At: '0000-00-00 00:00:00',
  };
}

const verifyPayment: Command = ({ switches }, own, { var1 }) => {
  const txnIds = var1.split('|');
  if (txnIds.length > switches.verifyBatchLimit)
    return { status: 0, msg: 'Too many transactions in one request.' };
  const matches = txnIds.map((txnId) => ({
    txnId,
    payment: own.findLast(({ attempt }) => attempt.txnId === txnId),
  }));
  const found = matches.filter(({ payment }) => payment).length;
  const notFound = { mihpayid: 'Not Found', status: 'Not Found' };
  return {
    status: found === txnIds.length ? 1 : found && switches.partlyFoundStatus,
    msg: fetched(found, txnIds.length),
    transaction_details: Object.fromEntries(
      matches.map(({ txnId, payment }) => [txnId, payment ? details(payment) : notFound]),
    ),
  };
};

const checkPayment: Command = (_context, own, { var1 }) => {
  const payment = own.find(({ attempt }) => attempt.payuId === var1);
  if (!payment) return { status: 0, msg: 'Transaction not found' };
  const { amount, payuId } = payment.attempt;
  const transaction = { ...details(payment), mihpayid: BigInt(payuId), amount: rupeeText(amount) };
  return { status: 1, msg: 'Transaction Fetched Successfully', transaction_details: transaction };
};

const requestRefund: Command = async (context, own, { var1, var2: token, var3 }) => {
  if (!/^[1-9]\d*$/.test(var1)) return { status: 0, msg: 'Invalid payuid', mihpayid: '' };
  const mihpayid = BigInt(var1);
  const refuse = (msg: string, code?: number): object => ({ status: 0, msg, error_code: code, mihpayid });
  if (!token) return refuse('token is empty');
  if (!var3) return refuse('amount is empty');
  const { attempt } = own.find((payment) => payment.attempt.payuId === var1) ?? {};
  if (!attempt) return refuse('Refund FAILURE - Transaction Not Found', 116);
  if (token.length > MAX_TOKEN_LENGTH) return refuse('Refund FAILURE - Token length exceeded', 255);
  if (own.some((payment) => payment.attempt.refunds.some((refund) => refund.token === token))) {
    return refuse('token already used or request pending', 106);
  }
  if (attempt.state !== 'captured') return refuse('Refund FAILURE - Invalid transaction status', 111);
  const amount = /^\d+(\.\d{1,3})?$/.test(var3) ? toPaise(Number(var3)) : 0;
  if (amount <= 0 || amount > refundable(attempt)) return refuse('Refund FAILURE - Invalid amount', 105);
  const lately = context.clock.now() - 5 * MINUTE;
  if (attempt.refunds.some((refund) => refund.amount === amount && refund.createdAt > lately)) {
    return refuse('Refund FAILURE - Two refunds of the same amount within 5 minutes', 214);
  }
  const refund = queueRefund(context, attempt, amount, token);
  const { requestId } = refund;
  const { refunds, queuedRefundCode } = context.switches;
  const isWaiting = refunds === 'queued' && queuedRefundCode !== 102;
  if (isWaiting) refund.listedAt = context.clock.now() + MINUTE;
  await (refunds === 'immediate' ? settleRefund(context, requestId) : context.commit());
  if (isWaiting) return refuse('Refund request is pending', queuedRefundCode);
  return {
    status: 1,
    msg: 'Refund Request Queued',
    request_id: requestId,
    bank_ref_num: null,
    mihpayid,
    error_code: 102,
  };
};

function actionsOn(
  { payuId, state, amount, refunds }: Attempt,
  now: number,
): ({ request_id: string } & Record<string, unknown>)[] {
  const common = { mihpayid: BigInt(payuId), mode: 'UPI', bank_ref_num: null, bank_arn: null };
  const capture = {
    request_id: payuId.slice(-9),
    action: 'capture',
    amt: rupeeText(amount),
    token: '',
    status: 'SUCCESS',
  };
  return [
    ...(state === 'captured' ? [{ ...common, ...capture, refund_mode: '-' }] : []),
    ...refunds
      .filter(({ state, listedAt = now }) => state !== 'queued' || listedAt <= now)
      .map((refund) => ({
        ...common,
        request_id: refund.requestId,
        action: 'refund',
        amt: rupeeText(refund.amount),
        token: refund.token,
        status: refund.state,
        refund_mode: 'Back to Source',
      })),
  ];
}

const checkActionStatus: Command = ({ clock }, own, { var1, var2 }) => {
  const actions =
    var2 === 'payuid'
      ? own
          .filter(({ attempt }) => attempt.payuId === var1)
          .flatMap(({ attempt }) => actionsOn(attempt, clock.now()))
      : own
          .flatMap(({ attempt }) => actionsOn(attempt, clock.now()))
          .filter((action) => action.request_id === var1);
  if (actions.length === 0) {
    return { status: 0, msg: fetched(0, 1), transaction_details: { [var1]: 'No action status found' } };
  }
  const byRequestId = Object.fromEntries(actions.map((action) => [action.request_id, action]));
  return { status: 1, msg: fetched(1, 1), transaction_details: { [var1]: byRequestId } };
};

const COMMANDS = new Map([
  ['verify_payment', verifyPayment],
  ['check_payment', checkPayment],
  ['cancel_refund_transaction', requestRefund],
  ['check_action_status', checkActionStatus],
]);

export function createCommands(context: Context): (form: URLSearchParams) => Promise<Response> {
  const badHashes = new Map<string, number[]>();
  const lockedUntil = new Map<string, number>();

  function noteBadHash(key: string, now: number): void {
    const recent = [...(badHashes.get(key) ?? []).filter((time) => time > now - MINUTE), now];
    badHashes.set(key, recent);
    if (recent.length >= MAX_BAD_HASHES_A_MINUTE) lockedUntil.set(key, now + LOCKOUT_MS);
  }

  return async (form) => {
    const field = (name: string): string => form.get(name) ?? '';
    const [key, var1, now] = [field('key'), field('var1'), context.clock.now()];
    if ((lockedUntil.get(key) ?? 0) > now)
      return new Response('Invalid requests limit reached', { status: 429 });
    const owners = (await context.accounts()).filter((account) => [key, ANY].includes(account.key));
    if (!owners.some(({ salt }) => field('hash') === sha512([key, field('command'), var1, salt]))) {
      if (owners.length > 0) noteBadHash(key, now);
      return Response.json({ status: 0, msg: 'Invalid Hash.' });
    }
    const command = COMMANDS.get(field('command'));
    if (!command) return Response.json({ status: 0, msg: 'Invalid Command.' });
    const own = payments(context.ledger.links.filter(({ account }) => account.key === key));
    const reply = await command(context, own, { var1, var2: field('var2'), var3: field('var3') });
    return new Response(stringify(reply), { headers: { 'content-type': 'application/json' } });
  };
}
