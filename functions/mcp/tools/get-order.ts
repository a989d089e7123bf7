import * as z from 'zod';
import { checkOrder } from '../../checkout/payment-status';
import { payUrl } from '../../merchants/urls';
import { linkStatus } from '../../orders/order';
import {
  FULFILLMENT_STATUSES,
  type FulfillmentStatus,
  fulfillmentStatus,
  type ShipmentData,
  shipmentData,
  shipmentDataSchema,
} from '../../orders/shipments';
import { isoTime } from '../../platform/clock';
import { formatMoney } from '../../platform/money';
import { billSchema } from '../../pricing/bill';
import { lineText } from '../bill-text';
import { linkStatusSchema, nextStepFor, refundsOf, refundsSchema, withRefundNews } from '../order-status';
import { invoiceNumberField, nextStepField, viewField } from '../shared-fields';
import { defineTool } from '../tool';

const PAID_NEXT_STEPS: Record<FulfillmentStatus, string> = {
  unfulfilled: 'Tell the buyer that the order is paid, and that the shop has not reported a shipment yet.',
  partially_shipped: 'Tell the buyer that part of the order has shipped, and give its tracking.',
  shipped: 'Tell the buyer that the order has shipped, and give its tracking.',
  delivered: 'Tell the buyer that the shop reports the order as delivered.',
};

function shipmentText({ carrier, trackingNumber, trackingUrl, shippedAt }: ShipmentData): string {
  const tracking = trackingNumber ? `, tracking number ${trackingNumber}` : '';
  return ` Shipped at ${shippedAt} by ${carrier}${tracking}${trackingUrl ? ` (${trackingUrl})` : ''}.`;
}

const lineSchema = billSchema.shape.lines.element.pick({
  productId: true,
  variantId: true,
  name: true,
  variantName: true,
  quantity: true,
  lineTotal: true,
});

export const getOrder = defineTool({
  name: 'getOrder',
  title: 'Look up an order',
  description:
    'Use this when the buyer asks about an earlier order: where it is, its items, refunds or tax invoice number. With no order number, call findOrders.',
  input: z.strictObject({ invoiceNumber: invoiceNumberField }),
  output: z.object({
    view: viewField('tracking'),
    invoiceNumber: z.string(),
    status: linkStatusSchema,
    fulfillmentStatus: z.enum(FULFILLMENT_STATUSES),
    lines: z.array(lineSchema),
    shipments: z.array(shipmentDataSchema),
    orderUrl: z.string().describe("The order's page."),
    amount: z.int(),
    currency: z.string(),
    paidAt: z.string().optional(),
    ...refundsSchema.shape,
    refundedAmount: z.int(),
    taxInvoiceNumber: z.string().optional().describe('From a GST seller, shortly after payment.'),
    nextStep: nextStepField,
  }),
  annotations: { readOnlyHint: true, destructiveHint: false, openWorldHint: true },
  invoking: 'Looking up the order…',
  invoked: 'Looked up the order',
  whileSuspended: true,

  async run(context, input) {
    const order = await checkOrder(context, input.invoiceNumber, 'poll');
    const { invoiceNumber, bill, paidAt, refundedAmount, taxInvoiceNumber } = order;
    const { lines, total: amount, currency } = bill;
    const now = context.clock.now();
    const status = linkStatus(order, now);
    const fulfillment = fulfillmentStatus(order);
    const shipments = shipmentData(order);
    const isSelling = context.merchant.status === 'active';
    const nextStep = withRefundNews(
      order,
      status === 'paid' ? PAID_NEXT_STEPS[fulfillment] : nextStepFor(order, now, isSelling),
    );
    const items = lines.map(lineText);
    const invoice = taxInvoiceNumber ? ` Its tax invoice is ${taxInvoiceNumber}.` : '';
    const orderUrl = payUrl(context.merchant, context.publicUrl, invoiceNumber);
    return {
      data: {
        invoiceNumber,
        status,
        fulfillmentStatus: fulfillment,
        lines,
        shipments,
        orderUrl,
        amount,
        currency,
        paidAt: paidAt === undefined ? undefined : isoTime(paidAt),
        ...refundsOf(order),
        refundedAmount,
        taxInvoiceNumber,
        nextStep,
      },
      text: `Order ${invoiceNumber} for ${formatMoney(amount, currency)} is ${status}: ${items.join(', ')}.${invoice}${shipments.map(shipmentText).join('')} ${nextStep}\nThe order's page: ${orderUrl}`,
      meta: { bill },
    };
  },
});
