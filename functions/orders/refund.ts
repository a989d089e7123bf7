import * as z from 'zod';
import { requestRefund } from '../payu/refunds';
import { HOUR } from '../platform/clock';
import { sum } from '../platform/collections';
import { ConflictError, InputError } from '../platform/errors';
import { sha256 } from '../platform/hash';
import { formatMoney } from '../platform/money';
import { refundOfLine } from '../pricing/line-amounts';
import { payuSession, type OrderDeps } from './deps';
import { type Attempt, captures, type Order, type Refund, refundedOf, type RefundLine } from './order';
import { chooseLines, lineRequestsSchema, refundedUnits, unrefundedLines } from './refund-lines';
import { withCheckDueBy } from './schedule';
import { settleOrder } from './settle';
import { changeOrder } from './store';

const MAX_TOKEN_LENGTH = 23;
const MAX_REASON_LENGTH = 200;

export const refundRequestSchema = z.strictObject({
  amount: z.int().positive().optional().describe('Defaults to all that is left of the payment.'),
  payuId: z.string().max(64).optional().describe('Needed only where the order has more than one payment.'),
  lines: lineRequestsSchema
    .optional()
    .describe('In place of an amount. Each returns its shares of discount, delivery and tax.'),
  reason: z.string().optional().describe('Printed on the credit note.'),
  restock: z
    .boolean()
    .optional()
    .describe('Puts the lines, or all that is left of the order, back on sale once the refund succeeds.'),
});

export interface RefundRequest extends z.output<typeof refundRequestSchema> {
  /** Tells a second refund of the same amount or lines from a repeat of the first. */
  reference?: string;
}

export interface RefundPlan {
  refund: Refund & { token: string };
  /** This very refund was asked for before, and PayU makes it only once. */
  isRepeat: boolean;
  /** If given, the refund is made only while the order has this many. */
  refundsSeen?: number;
}

function captureToRefund(order: Order, payuId: string | undefined): Attempt {
  const all = captures(order);
  const [capture, another] = payuId ? all.filter((each) => each.payuId === payuId) : all;
  if (all.length === 0)
    throw new InputError(`Order ${order.invoiceNumber} has no captured payment to refund.`);
  if (capture && !another) return capture;
  throw new InputError(
    `Say which payment to refund, by its PayU id: ${all.map((each) => each.payuId).join(' or ')}.`,
  );
}

function checkRequest({ amount, lines, restock, reason = '' }: RefundRequest): void {
  if (amount !== undefined && lines) throw new InputError('Give an amount or lines, not both.');
  if (amount !== undefined && restock)
    throw new InputError('An amount names no units to restock, so give lines in its place.');
  if (reason.length > MAX_REASON_LENGTH)
    throw new InputError(`The reason can have at most ${MAX_REASON_LENGTH} characters.`);
}

/** Goods come back only against the one payment that the order keeps. */
function linesToRefund(
  order: Order,
  capture: Attempt,
  { lines, restock }: RefundRequest,
): RefundLine[] | undefined {
  if (!lines && !restock) return undefined;
  const { total } = order.bill;
  if (capture.amount !== total)
    throw new InputError(
      `Payment ${capture.payuId} did not pay for the order, so refund it with no lines and no restocking.`,
    );
  const extra = captures(order).find(
    (other) =>
      other !== capture && other.amount === total && refundedOf(order, other.payuId, ['succeeded']) < total,
  );
  if (extra)
    throw new InputError(
      `The order was paid twice. First refund payment ${extra.payuId} in full, with no lines and no restocking.`,
    );
  const left = unrefundedLines(order);
  return lines ? chooseLines(order, lines, left, 'refund') : left;
}

/** Works out the refund from an order that has just been settled, so that dashboard refunds are counted. */
export function planRefund(order: Order, request: RefundRequest): RefundPlan {
  checkRequest(request);
  const capture = captureToRefund(order, request.payuId);
  const { payuId, amount: captured = 0 } = capture;
  const named = request.lines?.map(({ line, quantity = 'all' }) => `${line}:${quantity}`).sort();
  // The same request gives the same token, which PayU takes once. Only a failure frees the next one.
  const tokenFor = (round: number): string =>
    sha256(JSON.stringify([order.pk, payuId, named ?? request.amount, request.reference, round])).slice(
      0,
      MAX_TOKEN_LENGTH,
    );
  const recorded = (token: string): Refund | undefined =>
    order.refunds.find((refund) => refund.token === token);
  let round = 0;
  while (recorded(tokenFor(round))?.state === 'failed') round++;
  const token = tokenFor(round);

  const earlier = recorded(token);
  if (earlier && request.restock && !earlier.restock)
    throw new InputError('This refund was already made without restocking. Correct the count at its source.');
  if (earlier) return { refund: { ...earlier, token }, isRepeat: true };

  // Until PayU lists it, nobody knows how much is left.
  const unconfirmed = refundedOf(order, payuId, ['requested']);
  if (unconfirmed > 0) {
    throw new InputError(
      `PayU has not confirmed an earlier refund of ${formatMoney(unconfirmed, order.bill.currency)}. Ask for that one again first; it cannot be made twice.`,
    );
  }
  const left = captured - refundedOf(order, payuId, ['pending', 'succeeded']);
  if (left <= 0)
    throw new InputError(`Payment ${payuId} is already refunded in full, or its refunds are under way.`);
  const lines = linesToRefund(order, capture, request);
  const ofLines =
    named && lines && sum(lines.map((line) => refundOfLine(order.bill, line.index, line).amount));
  // An earlier refund by amount may have left less than the lines cost.
  const amount = request.amount ?? Math.min(ofLines ?? left, left);
  if (amount === 0) throw new InputError('Those lines cost nothing, so there is nothing to refund.');
  if (amount > left)
    throw new InputError(
      `Only ${formatMoney(left, order.bill.currency)} of payment ${payuId} is left to refund.`,
    );
  const { reference, reason } = request;
  const restock = request.restock ? 'wanted' : undefined;
  return {
    refund: { payuId, amount, token, state: 'requested', reference, lines, reason, restock },
    isRepeat: false,
  };
}

export function checkRefundCount({ refunds }: Order, seen = refunds.length): void {
  if (refunds.length !== seen)
    throw new ConflictError(
      'Another refund was asked for meanwhile, so this one was not made. Look at the order again.',
    );
}

function withRefundRequested(
  order: Order,
  { refund, refundsSeen }: RefundPlan,
  now: number,
): Order | undefined {
  if (order.refunds.some(({ token }) => token === refund.token)) return undefined;
  checkRefundCount(order, refundsSeen);
  if (refund.lines?.some(({ index, alreadyRefunded }) => refundedUnits(order, index) !== alreadyRefunded))
    throw new InputError(
      'Another refund of these lines was made meanwhile, so this one was not. Look at the order again.',
    );
  return withCheckDueBy({ ...order, refunds: [...order.refunds, refund] }, now + HOUR);
}

/** Records the refund, asks PayU for it, and returns the order as PayU then reports it. */
export async function carryOutRefund(deps: OrderDeps, seen: Order, plan: RefundPlan): Promise<Order> {
  const { refund } = plan;
  if (refund.state !== 'requested') return seen;
  const isThisRefund = ({ token }: Refund): boolean => token === refund.token;
  const { order } = await changeOrder(deps.orders, seen, (current) =>
    withRefundRequested(current, plan, deps.clock.now()),
  );

  const { refusal } = await requestRefund(payuSession(deps, order), {
    ...refund,
    currency: order.bill.currency,
  });
  const settled = await settleOrder(deps, order);
  // A concurrent run of this command may have made the refund, which PayU can report as a refusal.
  if (!refusal || settled.refunds.find(isThisRefund)?.state !== 'requested') return settled;

  // The token stays unspent, so that no misread refusal can ever lead to a second refund.
  await changeOrder(deps.orders, settled, (current) => ({
    ...current,
    refunds: current.refunds.filter((each) => !isThisRefund(each) || each.state !== 'requested'),
  }));
  throw new InputError(`PayU refused the refund: ${refusal}.`);
}
