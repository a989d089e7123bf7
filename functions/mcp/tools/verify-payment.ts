import * as z from 'zod';
import { checkOrder } from '../../checkout/payment-status';
import { linkStatus, type Order, refundedOfTotal } from '../../orders/order';
import { isoTime } from '../../platform/clock';
import { ShopError } from '../../platform/errors';
import { formatMoney } from '../../platform/money';
import { linkStatusSchema, nextStepFor, refundsOf, refundsSchema, withRefundNews } from '../order-status';
import { invoiceNumberField, nextStepField } from '../shared-fields';
import { defineTool } from '../tool';

const verdictSchema = z.object({
  status: z.enum(['success', 'pending', 'failure']),
  unmappedStatus: z.string().describe('"captured" only for a paid order.'),
  txnId: z.string().nullable(),
  payuId: z.string().nullable(),
});

function verdictOn(order: Order, now: number): z.output<typeof verdictSchema> {
  const attempt = order.attempts.find(({ payuId }) => payuId === order.payuId) ?? order.attempts.at(-1);
  const ids = { txnId: attempt?.txnId ?? null, payuId: attempt?.payuId ?? null };
  const status = linkStatus(order, now);
  if (status === 'paid') return { status: 'success', unmappedStatus: 'captured', ...ids };
  if (status !== 'pending') return { status: 'failure', unmappedStatus: status, ...ids };
  // A capture that left the order unpaid was for another amount.
  if (attempt?.outcome === 'captured')
    return { status: 'failure', unmappedStatus: 'amount_mismatch', ...ids };
  return {
    status: attempt?.outcome === 'failed' ? 'failure' : 'pending',
    unmappedStatus: attempt?.unmappedStatus ?? 'pending',
    ...ids,
  };
}

function stepWhenPaid(order: Order): string {
  return refundedOfTotal(order, ['requested', 'pending', 'succeeded']) === order.bill.total
    ? 'The whole order is being refunded, so do not say that it will be sent.'
    : 'Confirm the order, and give its number.';
}

export const verifyPayment = defineTool({
  name: 'verifyPayment',
  title: 'Verify the payment',
  description:
    'Use this as the last step, before confirming any order. Confirm only if status is "success" and unmappedStatus is "captured". Give invoiceNumber or merchantTransactionId.',
  input: z.strictObject({
    invoiceNumber: invoiceNumberField.optional(),
    merchantTransactionId: invoiceNumberField.optional(),
  }),
  output: verdictSchema.extend({
    invoiceNumber: z.string(),
    linkStatus: linkStatusSchema,
    amount: z.int(),
    currency: z.string(),
    ...refundsSchema.shape,
    verifiedAt: z.string(),
    nextStep: nextStepField,
  }),
  annotations: { readOnlyHint: true, destructiveHint: false, openWorldHint: true },
  invoking: 'Verifying with PayU…',
  invoked: 'Asked PayU about the payment',
  textOnly: true,
  whileSuspended: true,

  async run(context, { merchantTransactionId, invoiceNumber = merchantTransactionId }) {
    if (!invoiceNumber || invoiceNumber !== (merchantTransactionId ?? invoiceNumber)) {
      throw new ShopError('INVALID_INPUT', 'Give one order, by "invoiceNumber" or "merchantTransactionId".');
    }
    const order = await checkOrder(context, invoiceNumber, 'verify');
    const { bill } = order;
    const now = context.clock.now();
    const verdict = verdictOn(order, now);
    const nextStep = withRefundNews(
      order,
      verdict.status === 'success'
        ? stepWhenPaid(order)
        : nextStepFor(order, now, context.merchant.status === 'active'),
    );
    return {
      data: {
        ...verdict,
        invoiceNumber: order.invoiceNumber,
        linkStatus: linkStatus(order, now),
        amount: bill.total,
        currency: bill.currency,
        ...refundsOf(order),
        verifiedAt: isoTime(order.checkedAt ?? now),
        nextStep,
      },
      text: `Payment of ${formatMoney(bill.total, bill.currency)} for order ${order.invoiceNumber}: ${verdict.status} (${verdict.unmappedStatus}). ${nextStep}`,
      meta: { bill },
    };
  },
});
