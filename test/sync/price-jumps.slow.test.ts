import '@aws-sdk/client-lambda';
import { confirmPrices } from '../../functions/admin/confirm-prices';
import { createDeploymentContext } from '../../functions/handlers/admin-context';
import { deleteCatalog } from '../../functions/ingestion/sync/delete-catalog';
import { readCatalogStatus } from '../../functions/ingestion/sync/status';
import { DAY, MINUTE } from '../../functions/platform/clock';
import { woocommerce } from '../platforms/stores/woocommerce';
import { useShops } from '../platforms/support';
import { shopperAt } from '../support/shopper';
import { csv, metricCount, storedPrices } from './support';

const shops = useShops();
const heldBy = async (merchant) => (await readCatalogStatus(shops.stack.runtime, merchant, 1)).held;
const confirm = (merchant, wanted) =>
  confirmPrices(
    { ...createDeploymentContext(shops.stack.runtime, { kind: 'cli', name: 'test' }), merchant },
    wanted,
  );

async function feedShop(feed) {
  const { stack } = shops;
  const merchant = await stack.addMerchant({}, { feed });
  return {
    merchant,
    load: (next) => stack.loadFeed(merchant, next),
    prices: () => storedPrices(stack, merchant),
  };
}

test('a price below a fifth or past five times is off sale until confirmed, and the rest is synced', async () => {
  const { stack } = shops;
  const { merchant, load, prices } = await feedShop(
    csv({ cut: 12833, high: 100, fifth: 100, fivefold: 100 }),
  );
  const next = csv({ cut: 128, high: 500.01, fifth: 20, fivefold: 500, added: 1 });
  const held = [
    { id: 'cut', name: 'Item cut', jumps: [{ oldPrice: 1283300, newPrice: 12800 }] },
    { id: 'high', jumps: [{ oldPrice: 10000, newPrice: 50001 }] },
  ];
  expect(await load(next)).toMatchObject({ outcome: 'succeeded', productCount: 3, heldCount: 2, held });
  expect(await load(next)).toMatchObject({ counts: { written: 0 }, held });
  expect(metricCount(stack, 'CatalogsWithHeldPrices', merchant)).toBe(2);
  const client = await stack.connect(merchant.merchantKey);
  const quote = async () =>
    (await client.call('quoteCart', { items: [{ productId: 'cut', quantity: 1 }] })).structuredContent;
  expect((await quote()).errorCode).toBe('PRODUCT_NOT_FOUND');

  const catalog = (...args) => stack.cli(['catalog', ...args, '--merchant', merchant.merchantKey]);
  expect((await catalog('status')).stdout).toMatch(/2 products off sale[^]*cut +Item cut +₹12,833 +₹128\n/);
  expect(await catalog('confirm', 'cut')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('1 product back on sale, 1 still held'),
  });
  expect((await quote()).subtotal).toBe(12800);
  await stack.idle();
  stack.clock.advance(MINUTE);
  expect((await client.call('listProducts')).structuredContent.products).toHaveLength(4);
  expect((await load(next)).heldCount).toBe(1);
  expect(await prices()).toEqual({ cut: 128, fifth: 20, fivefold: 500, added: 1 });
});

test('a held price is measured from the last one on sale, so only a correction ends the hold', async () => {
  const { merchant, load, prices } = await feedShop(csv({ a: 1000, b: 1 }));
  for (const next of [{ a: 10 }, { a: 11 }, {}, { a: 12 }]) {
    await load(csv({ ...next, b: 1 }));
    expect(await prices()).toEqual({ b: 1 });
  }
  expect((await load(csv({ a: 900, b: 1 }))).held).toEqual([]);
  expect(await prices()).toEqual({ a: 900, b: 1 });

  shops.clock.advance(DAY);
  await load(csv({ a: 900, b: 1 }));
  const pointers = async () =>
    (await shops.stack.scan('products')).filter(({ pk }) => pk === `${merchant.merchantKey}#held`);
  expect(await pointers()).toEqual([]);
  await load(csv({ a: 9, b: 1 }));
  await deleteCatalog(shops.stack.runtime, merchant.merchantKey);
  expect(await pointers()).toEqual([]);
});

test('a confirmation covers only the products and prices that were shown', async () => {
  const { merchant, load, prices } = await feedShop(csv({ a: 1000, b: 1 }));
  const { held: shown } = await load(csv({ a: 100, b: 1 }));
  await load(csv({ a: 1, b: 1 }));
  expect(await confirm(merchant, shown)).toEqual({ confirmed: [], stillHeld: 1 });
  await expect(confirm(merchant, [{ id: 'a' }, { id: 'b' }])).rejects.toThrow('No product "b" is held');
  expect(await prices()).toEqual({ b: 1 });
  await confirm(merchant, 'all');
  expect(await prices()).toEqual({ a: 1, b: 1 });
});

const tea = (...variants) => `${JSON.stringify([{ id: 'tea', name: 'Tea', variants }])}\n`;
const [small, large] = [
  { id: 's', name: '100 g', price: 100 },
  { id: 'l', name: '5 kg', price: 4000 },
];
test.each([
  [
    'a variant that falls to the price of another',
    [small, { ...large, price: 100 }],
    [{ variantName: '5 kg' }],
  ],
  ['a variant under a new id', [small, { ...large, id: 'x', price: 100 }], [{ variantName: '5 kg' }]],
  ['the one variant that is left', [{ ...large, price: 100 }], [{ oldPrice: 400000 }]],
  [
    'variants that are all new',
    [
      { id: 'x', name: 'X', price: 1 },
      { id: 'y', name: 'Y', price: 200 },
    ],
    [{ newPrice: 100 }],
  ],
  ['a sale', [small, { ...large, sale_price: 40 }], [{ newPrice: 4000 }]],
  [
    'a sale yet to start',
    [small, { ...large, sale_price: 40, sale_price_effective_date: '2099-01-01/2099-02-01' }],
    [{ newPrice: 4000 }],
  ],
  ['no new size, however cheap', [small, large, { id: 'x', name: 'Sample', price: 5 }], []],
  [
    'no sale that is over',
    [small, { ...large, sale_price: 40, sale_price_effective_date: '2001-01-01/2001-02-01' }],
    [],
  ],
])('it holds %s', async (_name, variants, jumps) => {
  const { load } = await feedShop(tea(small, large));
  const { held } = await load(tea(...variants));
  expect(held.flatMap((product) => product.jumps)).toMatchObject(jumps);
});

test("a store's webhook is held too", async () => {
  const { store, merchant, sync, post, onSale } = await shops.open(woocommerce);
  await sync();
  store.update(1, { price: '2.00' });
  await post(woocommerce.productEvent(1, {}));
  await shops.stack.idle();
  expect(await onSale()).not.toHaveProperty('1');
  expect(await heldBy(merchant)).toMatchObject([{ id: '1', jumps: [{ oldPrice: 20000, newPrice: 200 }] }]);
  await confirm(merchant, 'all');
  await sync({ full: true });
  expect((await onSale())[1].price).toBe(200);
});

test('the price recheck before a payment is held too', async () => {
  await shops.stack.functions.warm('catalog-lookup');
  const { store, merchant, sync } = await shops.open(woocommerce);
  await sync();
  const shopper = await shopperAt(shops.stack, merchant.merchantKey, [{ productId: '1', quantity: 1 }]);
  const args = await shopper.linkArgs();
  store.update(1, { price: '2.00' });
  expect((await shopper.ask('createPaymentLink', { ...args, amount: 200 })).errorCode).toBe(
    'PRODUCT_NOT_FOUND',
  );
  expect(await heldBy(merchant)).toMatchObject([{ id: '1' }]);
});
