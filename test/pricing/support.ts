import { parseMerchant } from '../../functions/merchants/merchant';
import { priceCart } from '../../functions/pricing/price-cart';
import { BUYER } from '../support/shopper';

// Made-up numbers whose check characters are right.
export const KARNATAKA_GSTIN = '29AAAAA0000A1ZY';
export const CHANDIGARH_GSTIN = '04AAAAA0000A1ZA';

export const gstOf = (gstin, more = {}) => ({
  gstin,
  legalName: 'Test Traders',
  address: '1 Test Street',
  ...more,
});

export const merchantWith = (file = {}) =>
  parseMerchant({
    merchantKey: 'shop',
    name: 'Shop',
    support: { email: 'help@shop.example' },
    privacyPolicyUrl: 'https://shop.example/privacy',
    payu: { environment: 'sandbox', merchantId: '1' },
    catalog: { source: { kind: 'feed', channel: 'push' } },
    ...file,
  });

export const flatFee = (fee) => ({ options: [{ id: 'post', label: 'Post', fee }] });

export const buyerIn = (state, postalCode, more = {}) => ({
  ...BUYER,
  address: { ...BUYER.address, state, postalCode },
  ...more,
});

/** Each item is part of a product, with the `quantity` to buy. */
export function billFor(merchant, items, request = {}) {
  const products = items.map(({ quantity, ...product }, index) => ({
    id: `p${index}`,
    name: `Item ${index}`,
    category: '',
    subcategory: '',
    currency: 'inr',
    inStock: true,
    variants: [],
    ...product,
  }));
  const cart = items.map(({ quantity = 1 }, index) => ({ productId: `p${index}`, quantity }));
  const stored = new Map(products.map((product) => [product.id, product]));
  return priceCart(merchant, stored, { items: cart, buyer: BUYER, ...request }, 0).bill;
}
