import * as z from 'zod';
import { openBuyerForm } from '../../checkout/start-checkout';
import { freeText } from '../../platform/free-text';
import { cartSchema } from '../../pricing/cart';
import { checkoutIdField, discountCodeField, nextStepField, viewField } from '../shared-fields';
import { defineTool } from '../tool';

export const requestBuyerDetails = defineTool({
  name: 'requestBuyerDetails',
  title: 'Open the buyer form',
  description:
    'Use this when the buyer is ready to order. It opens a private form for their name, contact and address, which you never see and must never ask for. Pass the cart so that the form can lead on to payment.',
  input: z.strictObject({
    reason: freeText(200).optional().describe('One line shown above the form.'),
    items: cartSchema.optional(),
    checkoutId: checkoutIdField.optional().describe('To change or renew the details of an unpaid checkout.'),
    discountCode: discountCodeField.optional(),
  }),
  output: z.object({
    view: viewField('form'),
    formOpen: z.literal(true),
    buyerRef: z.string(),
    checkoutId: z.string().optional().describe('Once there is a cart. For getCheckout.'),
    nextStep: nextStepField,
  }),
  annotations: { readOnlyHint: false, destructiveHint: false, openWorldHint: false },
  invoking: 'Opening the form…',
  invoked: 'Opened the form',

  async run(context, { reason, ...request }) {
    const { buyerRef, checkout, earlier } = await openBuyerForm(context, request);
    const checkoutId = checkout.items.length > 0 ? checkout.checkoutId : undefined;
    const { discountCode } = checkout;
    const nextStep = `Ask the buyer to fill in the form, then call quoteCart with this buyerRef${discountCode ? ` and discountCode ${discountCode}` : ''}.`;
    return {
      data: { formOpen: true as const, buyerRef, checkoutId, nextStep },
      text: `The buyer form is open (buyerRef ${buyerRef}${checkoutId ? `, checkoutId ${checkoutId}` : ''}). ${nextStep} If no form shows, this app cannot take an order: do not collect the details in chat.`,
      meta: { reason, items: request.items, discountCode, earlierCheckoutId: earlier?.checkoutId },
    };
  },
});
