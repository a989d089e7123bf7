import * as z from 'zod';
import { linkForCart } from '../../checkout/payment-link';
import { payUrl } from '../../merchants/urls';
import { isPayable, linkStatus } from '../../orders/order';
import { isoTime, MINUTE } from '../../platform/clock';
import { freeText } from '../../platform/free-text';
import { formatMoney } from '../../platform/money';
import { cartSchema } from '../../pricing/cart';
import { linkStatusSchema, nextStepFor } from '../order-status';
import {
  buyerRefField,
  discountCodeField,
  fulfillmentOptionField,
  nextStepField,
  viewField,
} from '../shared-fields';
import { defineTool } from '../tool';

export const createPaymentLink = defineTool({
  name: 'createPaymentLink',
  title: 'Create the payment link',
  description:
    "Use this after the buyer has filled in the form and said yes to quoteCart's total. It creates a PayU link and charges nothing by itself. It is safe to retry with the same idempotencyKey. A changed cart cancels the earlier link.",
  input: z.strictObject({
    items: cartSchema,
    buyerRef: buyerRefField,
    amount: z.int().min(1).describe("quoteCart's total, in minor units."),
    idempotencyKey: z
      .string()
      .min(1)
      .max(255)
      .describe('A new UUID per purchase attempt; the same one only to retry it.'),
    description: freeText(255).optional().describe("Shown on PayU's page. No personal details."),
    expiryMinutes: z
      .int()
      .min(1)
      .max(1440)
      .default(30)
      .describe('A link that holds limited stock or a limited code gets 30 at most.'),
    fulfillmentOptionId: fulfillmentOptionField.optional(),
    discountCode: discountCodeField.optional().describe('The one that quoteCart was given.'),
  }),
  output: z.object({
    view: viewField('order'),
    paymentLink: z.string().describe("PayU's page."),
    payUrl: z.string().describe('The link to give the buyer.'),
    invoiceNumber: z.string(),
    merchantTransactionId: z.string(),
    checkoutId: z.string().optional(),
    amount: z.int(),
    currency: z.string(),
    expiresAt: z.string(),
    status: z.literal('created'),
    linkStatus: linkStatusSchema,
    nextStep: nextStepField,
  }),
  // It can cancel an earlier link at PayU, which cannot be undone.
  annotations: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
  invoking: 'Creating your payment link…',
  invoked: 'Created your payment link',

  async run(context, request) {
    const order = await linkForCart(context, request);
    const { invoiceNumber, bill, expiresAt } = order;
    const now = context.clock.now();
    const url = payUrl(context.merchant, context.publicUrl, invoiceNumber);
    const status = linkStatus(order, now);
    const nextStep =
      isPayable(order, now) && order.attempts.length === 0
        ? `Ask the buyer to pay within ${Math.ceil((expiresAt - now) / MINUTE)} minutes, then call getPaymentLinkStatus.`
        : nextStepFor(order, now);
    return {
      data: {
        paymentLink: order.paymentLink,
        payUrl: url,
        invoiceNumber,
        merchantTransactionId: invoiceNumber,
        checkoutId: order.checkoutId,
        amount: bill.total,
        currency: bill.currency,
        expiresAt: isoTime(expiresAt),
        status: 'created' as const,
        linkStatus: status,
        nextStep,
      },
      text: `Order ${invoiceNumber} for ${formatMoney(bill.total, bill.currency)}: ${url}\n${nextStep}`,
      meta: { bill },
    };
  },
});
