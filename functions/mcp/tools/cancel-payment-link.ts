import * as z from 'zod';
import { cancelOrder } from '../../checkout/cancel-link';
import { orderStatusAnswer, orderStatusSchema } from '../order-status';
import { buyerRefField, invoiceNumberField } from '../shared-fields';
import { defineTool } from '../tool';

export const cancelPaymentLink = defineTool({
  name: 'cancelPaymentLink',
  title: 'Cancel the payment link',
  description:
    'Use this when the buyer no longer wants to pay an unpaid link. It cannot be undone. It never refunds: a paid order stays paid, and the buyer must ask the seller.',
  input: z.strictObject({
    invoiceNumber: invoiceNumberField,
    buyerRef: buyerRefField.optional().describe('Needed outside the conversation that made the link.'),
  }),
  output: orderStatusSchema,
  annotations: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
  invoking: 'Cancelling the link…',
  invoked: 'Asked PayU to cancel the link',
  textOnly: true,

  run: async (context, { invoiceNumber, buyerRef }) =>
    orderStatusAnswer(context, await cancelOrder(context, invoiceNumber, buyerRef)),
});
