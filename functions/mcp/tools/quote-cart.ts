import * as z from 'zod';
import type { BuyerDetails } from '../../buyers/details';
import { readBuyerRecord } from '../../buyers/store';
import { openRef, requireFilledRef } from '../../checkout/buyer-ref';
import { tryCode } from '../../checkout/discount-code';
import { type Checkout, readCheckout } from '../../checkout/store';
import { availableProducts, readStock } from '../../inventory/stock';
import { formatMoney } from '../../platform/money';
import { billSchema } from '../../pricing/bill';
import { cartSchema } from '../../pricing/cart';
import { priceCart } from '../../pricing/price-cart';
import { shippingOfferSchema } from '../../pricing/shipping';
import { billText } from '../bill-text';
import {
  buyerRefField,
  checkoutIdField,
  discountCodeField,
  fulfillmentOptionField,
  nextStepField,
  viewField,
} from '../shared-fields';
import { defineTool, READS_THE_SHOP, type ToolContext } from '../tool';

/** The buyer, and the checkout whose own holds must not count against it. */
async function purchaseOf(
  context: ToolContext,
  buyerRef?: string,
  checkoutId?: string,
): Promise<{ buyer?: BuyerDetails; checkout?: Checkout }> {
  const { merchantKey } = context.merchant;
  if (buyerRef === undefined)
    return { checkout: await readCheckout(context.orders, merchantKey, checkoutId) };
  return openRef(
    context,
    requireFilledRef(context, await readBuyerRecord(context.buyers, merchantKey, buyerRef)),
  );
}

export const quoteCart = defineTool({
  name: 'quoteCart',
  title: 'Price the cart',
  description:
    'Use this to get the exact total with delivery and tax; never add it up yourself. Pass buyerRef once the form is filled, since delivery depends on the address.',
  input: z.strictObject({
    items: cartSchema,
    buyerRef: buyerRefField.optional(),
    checkoutId: checkoutIdField
      .optional()
      .describe('Without buyerRef, so that its own link does not count against stock or a code.'),
    fulfillmentOptionId: fulfillmentOptionField.optional(),
    discountCode: discountCodeField.optional(),
  }),
  output: billSchema.extend({
    view: viewField('cart'),
    fulfillmentOptions: z.array(shippingOfferSchema).describe('Those open to this buyer, cheapest first.'),
    nextStep: nextStepField,
  }),
  annotations: READS_THE_SHOP,
  invoking: 'Adding up the cart…',
  invoked: 'Priced the cart',

  async run(context, { buyerRef, checkoutId, discountCode, ...request }) {
    const { merchant, clock } = context;
    const [{ buyer, checkout }, stock] = await Promise.all([
      purchaseOf(context, buyerRef, checkoutId),
      readStock(
        context,
        merchant.merchantKey,
        request.items.map(({ productId }) => productId),
      ),
    ]);
    const discount = await tryCode(context, discountCode, { buyer, checkout });
    const products = availableProducts(stock, clock.now(), checkout?.orderIds);
    const { bill, offers } = priceCart(merchant, products, { ...request, buyer, discount }, clock.now());

    const withCode = discount ? ' Pass the discountCode each time.' : '';
    const nextStep = buyer
      ? `Read back the cart and total, wait for a yes, then call createPaymentLink.${withCode}`
      : `To buy, call requestBuyerDetails with these items, and follow its next step.${withCode}`;
    const others = offers
      .filter(({ id }) => id !== bill.fulfillment.id)
      .map(
        ({ id, label, fee }) =>
          `Also offered: ${label} for ${formatMoney(fee, bill.currency)} (fulfillmentOptionId ${id})`,
      );
    return {
      data: { ...bill, fulfillmentOptions: offers, nextStep },
      text: [billText(bill), ...others, nextStep].join('\n'),
    };
  },
});
