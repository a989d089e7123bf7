import { newShopper, shopperAt } from '../support/shopper';
import { customApi } from './stores/custom';
import { shopify } from './stores/shopify';
import { failure } from './stores/store';
import { woocommerce } from './stores/woocommerce';
import { PLATFORMS, SOLD, useShops } from './support';

const shops = useShops();
const CART = [
  { productId: '2', quantity: 2 },
  { productId: '6', variantId: '62', quantity: 1 },
];
const TOTAL = 2 * 7495 + 64900;
const lookups = () => shops.stack.awsCalls.filter(({ service }) => service === 'lambda');

async function atCheckout(platform) {
  const shop = await shops.open(platform);
  await shop.sync();
  const shopper = await shopperAt(shops.stack, shop.merchantKey, CART);
  const args = await shopper.linkArgs();
  shop.store.requests.length = 0;
  return { ...shop, shopper, pay: (more = {}) => shopper.ask('createPaymentLink', { ...args, ...more }) };
}

test.each(PLATFORMS)('$name: a changed price, stock or status is caught before payment', async (platform) => {
  const { store, shopper, pay } = await atCheckout(platform);
  store.update(62, { price: '700.00' });
  const amount = TOTAL + 5100;
  expect(await pay()).toMatchObject({ errorCode: 'AMOUNT_MISMATCH', expectedAmount: amount });
  expect((await shopper.ask('quoteCart', { items: CART })).total).toBe(amount);

  store.update(2, { stock: 1 });
  expect((await pay({ amount })).errorCode).toBe('PRODUCT_OUT_OF_STOCK');
  store.update(2, { stock: 2 });
  expect(await pay({ amount })).toMatchObject({ status: 'created', amount });

  store.remove(2);
  expect((await pay({ amount, idempotencyKey: 'another-attempt' })).errorCode).toBe('PRODUCT_NOT_FOUND');
});

test.each([
  ['is down', woocommerce, () => failure(503)],
  ['refuses the credentials', woocommerce, () => failure(401)],
  ['answers nonsense', shopify, () => ({ body: { data: {} } })],
  [
    'has lost its product route',
    customApi(),
    ({ path }) => (path.startsWith('/products/') ? failure(404) : undefined),
  ],
])('sells from the stored records when the store %s', async (_name, platform, reply) => {
  const { store, pay, idsOnSale } = await atCheckout(platform);
  store.intercept = reply;
  expect(await pay()).toMatchObject({ status: 'created', amount: TOTAL });
  expect(store.requests).not.toEqual([]);
  expect(await idsOnSale()).toEqual(SOLD);
});

test('does not wait for a store that hangs, and stores its late answer', async () => {
  const { store, pay, onSale } = await atCheckout(woocommerce);
  let answer;
  const held = new Promise((resolve) => (answer = resolve));
  store.intercept = () => {
    shops.clock.advance(2500);
    return held;
  };
  store.update(2, { price: '80.00' });
  expect(await pay()).toMatchObject({ status: 'created', amount: TOTAL });
  expect(shops.stack.logs.join()).toContain('There was no answer in time.');
  answer();
  await shops.stack.functions.settled();
  expect((await onSale())[2].price).toBe(8000);
});

test('asks nothing for a replay, an unusable ref or an unknown product', async () => {
  const { store, pay } = await atCheckout(shopify);
  expect((await pay({ buyerRef: `br_${'a'.repeat(32)}` })).errorCode).toBe('BUYER_REF_INVALID');
  expect((await pay({ items: [{ productId: '999', quantity: 1 }] })).errorCode).toBe('PRODUCT_NOT_FOUND');
  expect(store.requests).toEqual([]);
  const link = await pay();
  store.requests.length = 0;
  expect(await pay()).toEqual(link);
  expect(store.requests).toEqual([]);
});

test('costs no call where the source cannot answer for one product', async () => {
  const listOnly = await atCheckout(customApi({ productUrl: undefined }));
  const before = lookups().length;
  expect((await listOnly.pay()).status).toBe('created');
  await (await newShopper(shops.stack)).order();
  expect(lookups()).toHaveLength(before);
});
