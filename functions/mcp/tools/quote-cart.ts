import * as z from 'zod';
import type { BuyerDetails } from '../../buyers/details';
import { readBuyerRecord } from '../../buyers/store';
import { readProducts } from '../../catalog/store';
import { requireFilledRef } from '../../checkout/buyer-ref';
import { formatMoney } from '../../platform/money';
import { billSchema } from '../../pricing/bill';
import { cartSchema } from '../../pricing/cart';
import { priceCart } from '../../pricing/price-cart';
import { shippingOfferSchema } from '../../pricing/shipping';
import { billText } from '../bill-text';
import { buyerRefField, fulfillmentOptionField, nextStepField } from '../shared-fields';
import { defineTool, READS_THE_SHOP, type ToolContext } from '../tool';

async function buyerOf(context: ToolContext, buyerRef: string): Promise<BuyerDetails> {
  const found = await readBuyerRecord(context.buyers, context.merchant.merchantKey, buyerRef);
  const { record, sealed } = await requireFilledRef(context, found);
  return context.cipher.open(record, sealed);
}

export const quoteCart = defineTool({
  name: 'quoteCart',
  title: 'Price the cart',
  description:
    'Use this to get the exact total with delivery and tax; never add it up yourself. Pass buyerRef once the form is filled, since delivery depends on the address.',
  input: z.strictObject({
    items: cartSchema,
    buyerRef: buyerRefField.optional(),
    fulfillmentOptionId: fulfillmentOptionField.optional(),
  }),
  output: billSchema.extend({
    fulfillmentOptions: z.array(shippingOfferSchema).describe('Those open to this buyer, cheapest first.'),
    nextStep: nextStepField,
  }),
  annotations: READS_THE_SHOP,
  invoking: 'Adding up the cart…',
  invoked: 'Priced the cart',

  async run(context, { buyerRef, ...request }) {
    const { merchant, clock } = context;
    const [buyer, products] = await Promise.all([
      buyerRef === undefined ? undefined : buyerOf(context, buyerRef),
      readProducts(
        context.products,
        clock,
        merchant.merchantKey,
        request.items.map(({ productId }) => productId),
      ),
    ]);
    const { bill, offers } = priceCart(merchant, products, { ...request, buyer }, clock.now());

    const nextStep = buyer
      ? 'Read back the cart and total, wait for a yes, then call createPaymentLink.'
      : 'To buy, call requestBuyerDetails, then quote again with its buyerRef.';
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
