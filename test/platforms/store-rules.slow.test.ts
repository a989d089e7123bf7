import { bigcommerce } from './stores/bigcommerce';
import { magento } from './stores/magento';
import { salesforce } from './stores/salesforce';
import { shopify } from './stores/shopify';
import { woocommerce } from './stores/woocommerce';
import { useShops } from './support';

const shops = useShops();
const tea = { id: 1, name: 'Tea', price: '5.00' };
const shirt = (product = {}, small = {}, large = {}) => ({
  id: 2,
  name: 'Shirt',
  variants: [
    { id: 21, size: 'S', price: '10.00', ...small },
    { id: 22, size: 'L', price: '12.00', ...large },
  ],
  ...product,
});

async function synced(platform, products, { source, tax, ...settings } = {}) {
  const shop = await shops.open(platform, { products, source, tax });
  Object.assign(shop.store, settings);
  const { error, skipped } = await shop.sync();
  expect(error).toBeUndefined();
  return { ...shop, sold: await shop.onSale(), reasons: skipped.map(({ reason }) => reason) };
}

describe('a WooCommerce variation that takes any colour', () => {
  const anyColour = ['Red', 'Blue'];

  test('is sold once in each', async () => {
    const { sold } = await synced(woocommerce, [shirt({ anyColour })]);
    expect(sold[2].variants.map(({ id, name, price }) => [id, name, price])).toEqual([
      ['21:Red', 'S / Red', 1000],
      ['21:Blue', 'S / Blue', 1000],
      ['22:Red', 'L / Red', 1200],
      ['22:Blue', 'L / Blue', 1200],
    ]);
  });

  test('never has its own count multiplied', async () => {
    const { sold, reasons } = await synced(woocommerce, [shirt({ anyColour }, { stock: 3 })]);
    expect(sold[2].variants.map(({ id }) => id)).toEqual(['22:Red', '22:Blue']);
    expect(reasons).toEqual([expect.stringContaining('any "Colour" from a stock count of its own')]);
  });
});

test.each([woocommerce, bigcommerce])(
  '$name keeps a count that variants share once, on the product',
  async (platform) => {
    const { sold, store, sync, onSale } = await synced(platform, [shirt({ stock: 3 })]);
    expect(sold[2]).toMatchObject({ stockQuantity: 3, inStock: true });
    expect(sold[2].variants.map(({ stockQuantity }) => stockQuantity)).toEqual([undefined, undefined]);
    store.update(2, { stock: 0 });
    await sync();
    expect((await onSale())[2]).toMatchObject({
      inStock: false,
      variants: [{ inStock: false }, { inStock: false }],
    });
  },
);

test('Shopify stock that is kept for a physical shop is not sold', async () => {
  const { sold } = await synced(shopify, [
    shirt({}, { stock: 2, offlineStock: 9 }, { stock: 0, offlineStock: 4 }),
  ]);
  expect(sold[2].variants).toMatchObject([{ stockQuantity: 2 }, { inStock: false }]);
});

test.each([
  ['Magento', 'a required option', magento, { engraving: 'required' }, /required custom option, "Engraving"/],
  ['Magento', 'a minimum quantity', magento, { minQuantity: 12 }, /minimum quantity/],
  [
    'BigCommerce',
    'a required option',
    bigcommerce,
    { engraving: 'required' },
    /required modifier, "Engraving"/,
  ],
  ['BigCommerce', 'a minimum quantity', bigcommerce, { minQuantity: 12 }, /minimum or maximum/],
  ['BigCommerce', 'a maximum quantity', bigcommerce, { maxQuantity: 1 }, /minimum or maximum/],
])('%s skips a product with %s', async (_store, _rule, platform, rule, reason) => {
  const { sold, reasons } = await synced(platform, [
    { ...tea, engraving: 'optional' },
    { ...tea, id: 2, ...rule },
  ]);
  expect(Object.keys(sold)).toEqual(['1']);
  expect(reasons).toEqual([expect.stringMatching(reason)]);
});

test("BigCommerce's pages of ten lose no product", async () => {
  const products = Array.from({ length: 23 }, (_, at) => ({ ...tea, id: at + 1 }));
  const { sold } = await synced(bigcommerce, products, { source: { pageSize: 100 } });
  expect(Object.keys(sold)).toHaveLength(23);
});

test.each([
  ['a signature', { source: { auth: 'integration' } }, ['1'], [/"auth" to "bearer"/, /"auth" to "bearer"/]],
  [
    'Apache',
    { source: { auth: 'bearer' }, refusesEncodedSlashes: true },
    ['1', 'S&P'],
    [/AllowEncodedSlashes/],
  ],
  ['nothing', { source: { auth: 'bearer' } }, ['1', '1/2', 'S&P'], []],
])('a Magento SKU that upsets %s leaves the rest on sale', async (_name, settings, ids, remedies) => {
  const products = [tea, { ...tea, id: 2, sku: '1/2' }, { ...tea, id: 3, sku: 'S&P' }];
  const { sold, reasons } = await synced(magento, products, settings);
  expect(Object.keys(sold).sort()).toEqual(ids);
  expect(reasons).toEqual(remedies.map((remedy) => expect.stringMatching(remedy)));
});

test.each([shopify, woocommerce, bigcommerce])(
  '$name fails the run if only the store adds tax to its prices',
  async (platform) => {
    const { store, sync } = await shops.open(platform, { products: [tea], tax: { defaultRatePercent: 18 } });
    Object.assign(store, { addsTax: true, taxRates: [] });
    expect((await sync()).error).toMatch(/do not include tax.*pricesIncludeTax is true/);
    store.addsTax = false;
    expect((await sync()).outcome).toBe('succeeded');
  },
);

test.each([magento, salesforce])(
  '$name is not read until its tax setting is stated and alike',
  async (platform) => {
    const errorWith = async (pricesIncludeTax) => {
      const settings = { products: [tea], tax: { defaultRatePercent: 18 }, source: { pricesIncludeTax } };
      return (await (await shops.open(platform, settings)).sync()).error;
    };
    expect(await errorWith(undefined)).toMatch(/does not say.*set "pricesIncludeTax" in the source/);
    expect(await errorWith(false)).toMatch(/do not include tax.*pricesIncludeTax is true/);
    expect(await errorWith(true)).toBeUndefined();
  },
);

test('a BigCommerce price list fails the run, unless it is said not to apply to guests', async () => {
  const priceLists = [{ price_list_id: 2, channel_id: 1 }];
  const { store, sync } = await shops.open(bigcommerce, { products: [tea] });
  Object.assign(store, { priceLists });
  expect((await sync()).error).toMatch(/"priceLists" to false/);
  const { sold } = await synced(bigcommerce, [tea], { priceLists, source: { priceLists: false } });
  expect(sold[1].price).toBe(500);
});

test.each([magento, bigcommerce])('$name sells no tax class at a guessed rate', async (platform) => {
  const products = [tea, { ...tea, id: 2, taxClassId: 4 }, { ...tea, id: 3, taxClassId: 5 }];
  const settings = { tax: { defaultRatePercent: 18 }, source: { taxClasses: { 4: 5 } } };
  const { sold, reasons } = await synced(platform, products, settings);
  expect(Object.values(sold).map(({ taxRatePercent }) => taxRatePercent)).toEqual([undefined, 5]);
  expect(reasons).toEqual([expect.stringMatching(/tax class 5 .*"taxClasses"/)]);
});

test("Magento's catalog price rules are applied, or the run says why not", async () => {
  const products = [{ ...tea, sale: '4.50', rulePrice: 4 }, shirt({}, {}, { rulePrice: 9 })];
  const { sold, store, sync } = await synced(magento, products);
  expect(sold).toMatchObject({ 1: { price: 400 }, 2: { variants: [{ price: 1000 }, { price: 900 }] } });
  store.hasNoGraphql = true;
  expect((await sync({ full: true })).error).toMatch(/"priceRules" to false/);
  const without = await synced(magento, products, { hasNoGraphql: true, source: { priceRules: false } });
  expect(without.sold[1].price).toBe(450);
});

describe('each variant has its own', () => {
  const products = () => [
    shirt(
      {},
      { kilograms: 0.25, hsn: '6109.10' },
      { kilograms: 1.2, hsn: '62052000', taxClass: 'zero-rate' },
    ),
  ];

  test.each([shopify, woocommerce, bigcommerce, magento])('weight from $name', async (platform) => {
    const { sold } = await synced(platform, products());
    expect(sold[2].variants).toMatchObject([{ weightGrams: 250 }, { weightGrams: 1200 }]);
  });

  test.each([shopify, woocommerce, magento])('HSN from $name', async (platform) => {
    const { sold } = await synced(platform, products());
    expect(sold[2].variants).toMatchObject([{ hsn: '610910' }, { hsn: '62052000' }]);
  });

  test('exemption from tax on Shopify', async () => {
    const { sold } = await synced(shopify, products());
    expect(sold[2].variants.map(({ taxRatePercent }) => taxRatePercent)).toEqual([undefined, 0]);
  });

  test("tax rate on WooCommerce: the sum of its class's rates in the store's state", async () => {
    const rate = (taxClass, rate, state, priority) => ({
      class: taxClass,
      rate,
      country: 'IN',
      state,
      priority,
    });
    const taxRates = [
      rate('standard', '18.0000', '', 1),
      rate('standard', '9.0000', 'KA', 1),
      rate('standard', '9.0000', 'KA', 2),
      rate('reduced-rate', '5.0000', '', 1),
      { ...rate('reduced-rate', '20.0000', '', 2), country: 'GB' },
    ];
    const { sold } = await synced(
      woocommerce,
      [tea, shirt({ taxClass: 'reduced-rate' }, {}, { taxClass: '' })],
      { taxRates },
    );
    expect(sold).toMatchObject({
      1: { taxRatePercent: 18 },
      2: { variants: [{ taxRatePercent: 5 }, { taxRatePercent: 18 }] },
    });
  });
});
