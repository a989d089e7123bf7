import * as z from 'zod';
import { payUrl } from '../merchants/urls';
import { attemptStatus, isPayable, type LinkStatus, linkStatus, type Order } from '../orders/order';
import { isoTime } from '../platform/clock';
import { formatMoney } from '../platform/money';
import type { Bill } from '../pricing/bill';
import { nextStepField } from './shared-fields';
import type { Answer, ToolContext } from './tool';

export const linkStatusSchema = z.enum(['paid', 'pending', 'expired', 'cancelled', 'refunded']);

export const orderStatusSchema = z.object({
  invoiceNumber: z.string(),
  status: linkStatusSchema,
  amount: z.int(),
  currency: z.string(),
  attempt: z.enum(['under_way', 'failed', 'wrong_amount']).optional().describe('Of an unpaid order.'),
  payUrl: z.string().optional().describe('While the link can be paid.'),
  expiresAt: z.string().optional(),
  paidAt: z.string().optional(),
  payuId: z.string().optional(),
  refundedAmount: z.int().optional(),
  nextStep: nextStepField,
});

const NEXT_STEPS: Record<LinkStatus | NonNullable<ReturnType<typeof attemptStatus>>, string> = {
  pending: 'No payment has arrived yet. Wait 20 to 30 seconds, then check once more.',
  under_way:
    'A payment is being processed. Tell the buyer not to pay again, wait 20 to 30 seconds, then check once more.',
  failed: 'The last attempt failed. The buyer can try again on the same link.',
  wrong_amount:
    'A payment of another amount arrived. Ask the buyer to contact the seller and not to pay again.',
  paid: 'Call verifyPayment, then confirm the order.',
  expired: 'The link has expired. Offer a new one, with a new idempotencyKey.',
  cancelled:
    'The link is cancelled. Offer a new one, with a new idempotencyKey, if the buyer still wants the order.',
  refunded: 'The payment was refunded in full.',
};

export function nextStepFor(order: Order, now: number): string {
  const status = linkStatus(order, now);
  const attempt = attemptStatus(order);
  // A failed attempt matters only while the link can be tried again.
  return NEXT_STEPS[attempt && (attempt !== 'failed' || status === 'pending') ? attempt : status];
}

export function orderStatusAnswer(
  { merchant, publicUrl, clock }: ToolContext,
  order: Order,
): Answer<z.output<typeof orderStatusSchema>, { bill: Bill }> {
  const { invoiceNumber, bill, paidAt } = order;
  const now = clock.now();
  const status = linkStatus(order, now);
  const nextStep = nextStepFor(order, now);
  const canPay = order.paymentLink !== undefined && isPayable(order, now);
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
      refundedAmount: order.refundedAmount || undefined,
      nextStep,
    },
    text: `Order ${invoiceNumber} for ${formatMoney(bill.total, bill.currency)} is ${status}. ${nextStep}`,
    meta: { bill },
  };
}
