import * as z from 'zod';
import { openBuyerForm } from '../../checkout/start-checkout';
import { checkoutUrl } from '../../merchants/urls';
import { freeText } from '../../platform/free-text';
import { cartSchema } from '../../pricing/cart';
import {
  checkoutIdField,
  checkoutUrlField,
  discountCodeField,
  nextStepField,
  viewField,
} from '../shared-fields';
import { defineTool } from '../tool';

export const requestBuyerDetails = defineTool({
  name: 'requestBuyerDetails',
  title: 'Open the buyer form',
  description:
    'Use this when the buyer is ready to order. It opens a private form for their name, contact and address, which you never see and must never ask for. Pass the cart: the form then leads on to payment, and you get a checkoutUrl for an app that shows no form.',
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
    checkoutUrl: checkoutUrlField.optional(),
    nextStep: nextStepField,
  }),
  annotations: { readOnlyHint: false, destructiveHint: false, openWorldHint: false },
  invoking: 'Opening the form…',
  invoked: 'Opened the form',

  async run(context, { reason, ...request }) {
    const { buyerRef, checkout, earlier } = await openBuyerForm(context, request);
    const checkoutId = checkout.items.length > 0 ? checkout.checkoutId : undefined;
    const { discountCode } = checkout;
    const url = checkoutId && checkoutUrl(context.merchant, context.publicUrl, checkoutId);
    const withNoForm = url
      ? 'give the buyer the checkoutUrl, where they enter their details and pay, then call getCheckout with the checkoutId'
      : 'call this again with the items, to get a link to the checkout page';
    const nextStep = `Ask the buyer to fill in the form, then call quoteCart with this buyerRef${discountCode ? ` and discountCode ${discountCode}` : ''}. If no form shows, ${withNoForm}. Never collect the details in chat.`;
    return {
      data: { formOpen: true as const, buyerRef, checkoutId, checkoutUrl: url, nextStep },
      text: `The buyer form is open (buyerRef ${buyerRef}${checkoutId ? `, checkoutId ${checkoutId}` : ''}). ${nextStep}${url ? `\ncheckoutUrl: ${url}` : ''}`,
      meta: { reason, items: request.items, discountCode, earlierCheckoutId: earlier?.checkoutId },
    };
  },
});
