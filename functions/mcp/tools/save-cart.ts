import * as z from 'zod';
import { saveCart as storeCart } from '../../checkout/start-checkout';
import { checkoutUrl } from '../../merchants/urls';
import { cartSchema, MAX_CART_LINES } from '../../pricing/cart';
import { checkoutIdField, discountCodeField, fulfillmentOptionField } from '../shared-fields';
import { defineTool } from '../tool';

export const saveCart = defineTool({
  name: 'saveCart',
  title: 'Save the cart',
  description:
    'Use this only from the widget, to keep its cart where getCheckout finds it. It holds no stock. Once a checkout is paid or closed, it returns a new checkoutId.',
  input: z.strictObject({
    items: z.array(cartSchema.element).max(MAX_CART_LINES),
    checkoutId: checkoutIdField.optional().describe("Leave out for this conversation's latest."),
    fulfillmentOptionId: fulfillmentOptionField.optional(),
    discountCode: discountCodeField.optional().describe('Leave out to remove the code.'),
  }),
  output: z.object({
    checkoutId: z.string(),
    discountCode: z.string().optional().describe('Absent if it was refused.'),
  }),
  annotations: { readOnlyHint: false, destructiveHint: false, openWorldHint: false },
  invoking: 'Saving the cart…',
  invoked: 'Saved the cart',
  widgetOnly: true,

  async run(context, cart) {
    const { checkoutId, discountCode } = await storeCart(context, cart);
    const url = checkoutUrl(context.merchant, context.publicUrl, checkoutId);
    return {
      data: { checkoutId, discountCode },
      text: `The cart is saved in ${checkoutId}.`,
      meta: { checkoutUrl: url },
    };
  },
});
