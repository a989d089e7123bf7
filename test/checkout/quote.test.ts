import fc from 'fast-check';
import { BUYER, newShopper, TEA } from '../support/shopper';
import { startTestStack } from '../support/stack';

const fulfillment = {
  options: [
    { id: 'post', label: 'Post', fee: 5000, freeAbove: 60000, postalPrefixes: ['5', '4'] },
    { id: 'bike', label: 'Bike', fee: 2000, postalPrefixes: ['560'] },
  ],
};
const tea = (quantity) => [{ productId: 'tea', quantity }];

let stack, shopper;
beforeAll(async () => {
  stack = await startTestStack({ demo: false });
  shopper = await newShopper(stack, {
    fulfillment,
    tax: { pricesIncludeTax: false, defaultRatePercent: 18 },
    orderRules: { minimumOrder: 10000, maximumOrder: 500000 },
  });
});
afterAll(() => stack.stop());

const STATES = { 110001: 'Delhi', 400001: 'Maharashtra' };
const livingAt = (address) =>
  shopper.fillForm({
    address: { ...BUYER.address, state: STATES[address.postalCode] ?? 'Karnataka', ...address },
  });

test.each([
  [
    'the cheapest option that serves the address',
    '560 001',
    1,
    undefined,
    { id: 'bike', shipping: 2000, total: 25600 },
  ],
  ['the only option that serves it', '400001', 1, undefined, { id: 'post', shipping: 5000, total: 28600 }],
  ['a chosen option', '560001', 1, 'post', { id: 'post', shipping: 5000, total: 28600 }],
  ['free delivery from its threshold', '560001', 3, undefined, { id: 'post', shipping: 0, total: 70800 }],
])('a quote takes %s', async (_, postalCode, quantity, fulfillmentOptionId, { id, ...totals }) => {
  const buyerRef = await livingAt({ postalCode, country: 'india' });
  const quote = await shopper.ask('quoteCart', { items: tea(quantity), buyerRef, fulfillmentOptionId });
  expect(quote).toMatchObject({ ...totals, tax: 3600 * quantity, taxIncluded: false, fulfillment: { id } });
});

test.each([
  [{ postalCode: '110001' }, undefined],
  [{ postalCode: '560001', country: 'US' }, undefined],
  [{ postalCode: '400001' }, 'bike'],
])('%j is not served by option %s', async (address, fulfillmentOptionId) => {
  const quote = await shopper.ask('quoteCart', {
    items: TEA,
    buyerRef: await livingAt(address),
    fulfillmentOptionId,
  });
  expect(quote).toMatchObject({ errorCode: 'ORDER_NOT_ALLOWED', reason: 'address_not_served' });
  expect(quote.message).not.toContain(address.postalCode);
});

test.each([
  [[{ productId: 'jam', quantity: 1 }], 'add ₹25.05 more'],
  [tea(26), 'maximum order is ₹5,000'],
])('order limits are explained', async (items, words) => {
  expect(await shopper.ask('quoteCart', { items })).toMatchObject({
    errorCode: 'ORDER_NOT_ALLOWED',
    message: expect.stringContaining(words),
  });
});

test('stock is checked against the sum of repeated lines', async () => {
  const twice = (quantity) => [2, quantity].map((each) => ({ productId: 'jam', quantity: each }));
  expect(await shopper.ask('quoteCart', { items: twice(1) })).toMatchObject({
    lines: [{ quantity: 3, lineTotal: 22485, tax: 4047 }],
  });
  expect(await shopper.ask('quoteCart', { items: twice(2) })).toMatchObject({
    errorCode: 'PRODUCT_OUT_OF_STOCK',
  });
});

test('a variant sets the price, and is required', async () => {
  const feed = 'Handle,Title,Option1 Name,Option1 Value,Variant Price\ntee,Tee,Size,S,300\ntee,,,L,350\n';
  const { ask } = await newShopper(stack, {}, { feed });
  const { product } = await ask('getProduct', { productId: 'tee' });
  const quoteFor = (variantId) => ask('quoteCart', { items: [{ productId: 'tee', variantId, quantity: 1 }] });
  expect(await quoteFor(product.variants[1].id)).toMatchObject({
    total: 35000,
    lines: [{ variantName: 'L' }],
  });
  expect(await quoteFor(undefined)).toMatchObject({ errorCode: 'INVALID_INPUT' });
  expect(await quoteFor('xxl')).toMatchObject({ errorCode: 'PRODUCT_NOT_FOUND' });
});

test('included tax is the nearest whole share of each line, and adds nothing', async () => {
  const { ask } = await newShopper(stack, { tax: { defaultRatePercent: 12.5 } });
  const property = fc.asyncProperty(
    fc.integer({ min: 1, max: 999 }),
    fc.integer({ min: 1, max: 3 }),
    async (teas, jams) => {
      const quote = await ask('quoteCart', { items: [...tea(teas), { productId: 'jam', quantity: jams }] });
      expect(quote.total).toBe(teas * 20000 + jams * 7495);
      expect(quote.tax).toBe(Math.round((teas * 20000) / 9) + Math.round((jams * 7495) / 9));
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 25 });
});
