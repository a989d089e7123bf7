import * as z from 'zod';
import { payUrl } from '../merchants/urls';
import {
  ATTEMPT_STATUSES,
  attemptStatus,
  isPayable,
  type LinkStatus,
  linkStatus,
  type Order,
  refundTotal,
} from '../orders/order';
import { isoTime } from '../platform/clock';
import { formatMoney } from '../platform/money';
import type { Bill } from '../pricing/bill';
import { nextStepField } from './shared-fields';
import type { Answer, ToolContext } from './tool';

export const linkStatusSchema = z.enum(['paid', 'pending', 'expired', 'cancelled', 'refunded']);

export const refundsSchema = z.object({
  refundedAmount: z.int().optional(),
  pendingRefundAmount: z.int().optional().describe('Asked for, and not yet refunded.'),
});

export const orderStatusSchema = z.object({
  invoiceNumber: z.string(),
  status: linkStatusSchema,
  amount: z.int(),
  currency: z.string(),
  attempt: z.enum(ATTEMPT_STATUSES).optional().describe('Of an unpaid order.'),
  payUrl: z.string().optional().describe('While the link can be paid.'),
  expiresAt: z.string().optional(),
  paidAt: z.string().optional(),
  payuId: z.string().optional(),
  ...refundsSchema.shape,
  nextStep: nextStepField,
});

const NEXT_STEPS: Record<LinkStatus | NonNullable<ReturnType<typeof attemptStatus>>, string> = {
  pending: 'No payment has arrived yet. Wait 20 to 30 seconds, then check once more.',
  under_way:
    'A payment is being processed. Tell the buyer not to pay again, wait 20 to 30 seconds, then check once more.',
  failed: 'The last attempt failed. The buyer can try again on the same link.',
  wrong_amount:
    'A payment of another amount arrived. Ask the buyer to contact the seller and not to pay again.',
  wrong_amount_refunded:
    'A payment of another amount was refunded. Offer a new link, with a new idempotencyKey.',
  paid: 'Call verifyPayment, then confirm the order.',
  expired: 'The link has expired. Offer a new one, with a new idempotencyKey.',
  cancelled:
    'The link is cancelled. Offer a new one, with a new idempotencyKey, if the buyer still wants the order.',
  refunded: 'The order was refunded in full, so do not confirm it.',
};

export function nextStepFor(order: Order, now: number, isSelling = true): string {
  const status = linkStatus(order, now);
  const attempt = attemptStatus(order);
  // A failed attempt matters only while the link can be tried again.
  const step = attempt && (attempt !== 'failed' || status === 'pending') ? attempt : status;
  const invitesPayment = ['pending', 'failed', 'expired', 'cancelled', 'wrong_amount_refunded'].includes(
    step,
  );
  return invitesPayment && !isSelling
    ? 'No payment has arrived, and the shop is not taking orders at the moment. Do not ask the buyer to pay.'
    : NEXT_STEPS[step];
}

export function refundsOf(order: Order): z.output<typeof refundsSchema> {
  return {
    refundedAmount: order.refundedAmount || undefined,
    pendingRefundAmount: refundTotal(order, ['requested', 'pending']) || undefined,
  };
}

/** A host may show the model only the text or only the data, and the next step is in both. */
export function withRefundNews(order: Order, nextStep: string): string {
  const money = (amount: number): string => formatMoney(amount, order.bill.currency);
  const [done, queued] = [refundTotal(order, ['succeeded']), refundTotal(order, ['requested', 'pending'])];
  return [
    done > 0 && `Tell the buyer that ${money(done)} has been refunded.`,
    queued > 0 && `Tell the buyer that a refund of ${money(queued)} is queued and not yet complete.`,
    nextStep,
  ]
    .filter(Boolean)
    .join(' ');
}

export function orderStatusAnswer(
  { merchant, publicUrl, clock }: ToolContext,
  order: Order,
): Answer<z.output<typeof orderStatusSchema>, { bill: Bill }> {
  const { invoiceNumber, bill, paidAt } = order;
  const now = clock.now();
  const status = linkStatus(order, now);
  const nextStep = withRefundNews(order, nextStepFor(order, now, merchant.status === 'active'));
  const canPay = merchant.status === 'active' && order.paymentLink !== undefined && isPayable(order, now);
  return {
    data: {
      invoiceNumber,
      status,
      amount: bill.total,
      currency: bill.currency,
      attempt: attemptStatus(order),
      ...(canPay && {
        payUrl: payUrl(merchant, publicUrl, invoiceNumber),
        expiresAt: isoTime(order.expiresAt),
      }),
      ...(paidAt !== undefined && { paidAt: isoTime(paidAt), payuId: order.payuId }),
      ...refundsOf(order),
      nextStep,
    },
    text: `Order ${invoiceNumber} for ${formatMoney(bill.total, bill.currency)} is ${status}. ${nextStep}`,
    meta: { bill },
  };
}
