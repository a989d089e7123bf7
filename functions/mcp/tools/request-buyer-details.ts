import * as z from 'zod';
import { openBuyerForm } from '../../checkout/buyer-ref';
import { freeText } from '../../platform/free-text';
import { cartSchema } from '../../pricing/cart';
import { nextStepField } from '../shared-fields';
import { defineTool } from '../tool';

export const requestBuyerDetails = defineTool({
  name: 'requestBuyerDetails',
  title: 'Open the buyer form',
  description:
    'Use this when the buyer is ready to order. It opens a private form for their name, contact and address, which you never see and must never ask for. Pass the cart so that the form can lead on to payment.',
  input: z.strictObject({
    reason: freeText(200).optional().describe('One line shown above the form.'),
    items: cartSchema.optional(),
  }),
  output: z.object({ formOpen: z.literal(true), buyerRef: z.string(), nextStep: nextStepField }),
  annotations: { readOnlyHint: false, destructiveHint: false, openWorldHint: false },
  invoking: 'Opening the form…',
  invoked: 'Opened the form',

  async run(context, { reason, items }) {
    const { buyerRef } = await openBuyerForm(context);
    const nextStep = 'Ask the buyer to fill in the form, then call quoteCart with this buyerRef.';
    return {
      data: { formOpen: true as const, buyerRef, nextStep },
      text: `The buyer form is open (buyerRef ${buyerRef}). ${nextStep} If no form shows, this app cannot take an order: do not collect the details in chat.`,
      meta: { reason, items },
    };
  },
});
