import type { BuyerDetails } from '../../buyers/details';
import type { CatalogProduct } from '../../catalog/product';
import { tryCode } from '../../checkout/discount-code';
import { readAvailableProducts } from '../../inventory/stock';
import { ShopError } from '../../platform/errors';
import type { Bill } from '../../pricing/bill';
import { priceCart } from '../../pricing/price-cart';
import type { ShippingOffer } from '../../pricing/shipping';
import type { Errors, Visit } from './visit';

export interface Quote {
  products: Map<string, CatalogProduct>;
  /** Absent if the cart cannot be ordered as it is. */
  bill?: Bill;
  offers: ShippingOffer[];
  /** Why there is no bill, or why it lacks the checkout's code or delivery option. */
  errors: Errors;
  isUnserved?: boolean;
}

/** Beside the line or the code that it is about, or else at the top of the page. */
export function errorsOf({ message, facts: { field } }: ShopError): Errors {
  return { [field && /^(items\.\d+|discountCode)$/.test(field) ? field : 'page']: message };
}

/** Prices the cart now. A code or delivery option that no longer suits it is left out, so the buyer can go on. */
export async function quoteCheckout(
  { context, checkout }: Pick<Visit, 'context' | 'checkout'>,
  buyer: BuyerDetails | undefined,
): Promise<Quote> {
  const { merchant, clock } = context;
  const { items, orderIds } = checkout;
  const productIds = items.map(({ productId }) => productId);
  const products = await readAvailableProducts(context, merchant.merchantKey, productIds, orderIds);

  async function price(code: string | undefined, fulfillmentOptionId: string | undefined): Promise<Quote> {
    try {
      const discount = await tryCode(context, code, { buyer, checkout });
      const request = { items, fulfillmentOptionId, buyer, discount };
      return { products, errors: {}, ...priceCart(merchant, products, request, clock.now()) };
    } catch (error) {
      if (!(error instanceof ShopError)) throw error;
      const { field, reason } = error.facts;
      const isUnserved = reason === 'address_not_served';
      if (code && field === 'discountCode') {
        const quote = await price(undefined, fulfillmentOptionId);
        return { ...quote, errors: { ...quote.errors, discountCode: error.message } };
      }
      if (
        fulfillmentOptionId &&
        (isUnserved || reason === 'weight_unknown' || field === 'fulfillmentOptionId')
      ) {
        const quote = await price(code, undefined);
        const notice =
          'The delivery option that you chose is not open to this order, so check the one below.';
        return { ...quote, errors: { ...quote.errors, fulfillmentOptionId: notice } };
      }
      return { products, offers: [], errors: errorsOf(error), isUnserved };
    }
  }
  return price(checkout.discountCode, checkout.fulfillmentOptionId);
}
