import { requestRefund } from '../payu/refunds';
import { HOUR } from '../platform/clock';
import { InputError } from '../platform/errors';
import { sha256 } from '../platform/hash';
import { formatMoney } from '../platform/money';
import { payuSession, type OrderDeps } from './deps';
import { type Attempt, captures, type Order, type Refund, refundedOf } from './order';
import { withCheckDueBy } from './schedule';
import { settleOrder } from './settle';
import { changeOrder } from './store';

const MAX_TOKEN_LENGTH = 23;

export interface RefundRequest {
  /** Defaults to all that is left of the payment. */
  amount?: number;
  /** Needed only where the order has more than one capture. */
  payuId?: string;
  /** Tells a second refund of the same amount from a repeat of the first. */
  reference?: string;
}

export interface RefundPlan {
  refund: Refund & { token: string };
  /** This very refund was asked for before, and PayU makes it only once. */
  isRepeat: boolean;
}

function captureToRefund(order: Order, payuId: string | undefined): Attempt {
  const all = captures(order);
  const [capture, another] = payuId ? all.filter((each) => each.payuId === payuId) : all;
  if (all.length === 0)
    throw new InputError(`Order ${order.invoiceNumber} has no captured payment to refund.`);
  if (capture && !another) return capture;
  throw new InputError(
    `Say which payment to refund with --payu-id: ${all.map((each) => each.payuId).join(' or ')}.`,
  );
}

/** Works out the refund from an order that has just been settled, so that dashboard refunds are counted. */
export function planRefund(order: Order, request: RefundRequest): RefundPlan {
  const { payuId, amount: captured = 0 } = captureToRefund(order, request.payuId);
  // The same request gives the same token, which PayU takes once. Only a failure frees the next one.
  const tokenFor = (round: number): string =>
    sha256(JSON.stringify([order.pk, payuId, request.amount, request.reference, round])).slice(
      0,
      MAX_TOKEN_LENGTH,
    );
  const recorded = (token: string): Refund | undefined =>
    order.refunds.find((refund) => refund.token === token);
  let round = 0;
  while (recorded(tokenFor(round))?.state === 'failed') round++;
  const token = tokenFor(round);

  const earlier = recorded(token);
  if (earlier) return { refund: { ...earlier, token }, isRepeat: true };

  // Until PayU lists it, nobody knows how much is left.
  const unconfirmed = refundedOf(order, payuId, ['requested']);
  if (unconfirmed > 0) {
    throw new InputError(
      `PayU has not confirmed an earlier refund of ${formatMoney(unconfirmed, order.bill.currency)}. Run that command again first; it cannot refund twice.`,
    );
  }
  const left = captured - refundedOf(order, payuId, ['pending', 'succeeded']);
  const amount = request.amount ?? left;
  if (left <= 0)
    throw new InputError(`Payment ${payuId} is already refunded in full, or its refunds are under way.`);
  if (amount > left)
    throw new InputError(
      `Only ${formatMoney(left, order.bill.currency)} of payment ${payuId} is left to refund.`,
    );
  return {
    refund: { payuId, amount, token, state: 'requested', reference: request.reference },
    isRepeat: false,
  };
}

/** Records the refund, asks PayU for it, and returns the order as PayU then reports it. */
export async function carryOutRefund(deps: OrderDeps, seen: Order, { refund }: RefundPlan): Promise<Order> {
  if (refund.state !== 'requested') return seen;
  const isThisRefund = ({ token }: Refund): boolean => token === refund.token;
  const { order } = await changeOrder(deps.orders, seen, (current) =>
    current.refunds.some(isThisRefund)
      ? undefined
      : withCheckDueBy({ ...current, refunds: [...current.refunds, refund] }, deps.clock.now() + HOUR),
  );

  const { refusal } = await requestRefund(payuSession(deps, order), {
    ...refund,
    currency: order.bill.currency,
  });
  const settled = await settleOrder(deps, order);
  // A twin of this command may have got there first, which PayU can report as a refusal.
  if (!refusal || settled.refunds.find(isThisRefund)?.state !== 'requested') return settled;

  // The token stays unspent, so that no misread refusal can ever lead to a second refund.
  await changeOrder(deps.orders, settled, (current) => ({
    ...current,
    refunds: current.refunds.filter((each) => !isThisRefund(each) || each.state !== 'requested'),
  }));
  throw new InputError(`PayU refused the refund: ${refusal}.`);
}
