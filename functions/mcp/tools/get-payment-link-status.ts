import * as z from 'zod';
import { checkOrder } from '../../checkout/payment-status';
import { orderStatusAnswer, orderStatusSchema } from '../order-status';
import { invoiceNumberField } from '../shared-fields';
import { defineTool } from '../tool';

export const getPaymentLinkStatus = defineTool({
  name: 'getPaymentLinkStatus',
  title: 'Check the payment link',
  description:
    'Use this once the buyer says they paid, or about 30 seconds after creating the link, to see where it stands.',
  input: z.strictObject({ invoiceNumber: invoiceNumberField }),
  output: orderStatusSchema,
  annotations: { readOnlyHint: true, destructiveHint: false, openWorldHint: true },
  invoking: 'Checking the payment…',
  invoked: 'Checked the payment',
  textOnly: true,
  whileSuspended: true,

  run: async (context, { invoiceNumber }) =>
    orderStatusAnswer(context, await checkOrder(context, invoiceNumber, 'poll')),
});
