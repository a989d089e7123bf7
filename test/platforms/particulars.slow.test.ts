import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { catalogConfigSchema } from '../../functions/merchants/config/catalog';
import { secretFieldsOf } from '../../functions/merchants/config/secret-fields';
import { DAY, HOUR } from '../../functions/platform/clock';
import { bigcommerce } from './stores/bigcommerce';
import { customApi, startCustomApi } from './stores/custom';
import { magento } from './stores/magento';
import { salesforce } from './stores/salesforce';
import { shopify } from './stores/shopify';
import { failure } from './stores/store';
import { woocommerce } from './stores/woocommerce';
import { PLATFORMS, SOLD, useShops } from './support';

const shops = useShops();
const plain = (count) =>
  Array.from({ length: count }, (_, at) => ({ id: at + 1, name: `Item ${at}`, price: '5.00' }));
const asGiven = (settings) => customApi({ toRecord: (record) => record, ...settings });

test.each([
  ['WooCommerce keys in the query', woocommerce, { credentialsIn: 'query' }],
  ["a Magento integration's signature", magento, { auth: 'integration' }],
  ["a Magento integration's bearer token", magento, { auth: 'bearer' }],
  ['no credentials', customApi({ auth: { kind: 'none' } })],
  ['a key in a header', customApi({ auth: { kind: 'key' } })],
  ['basic auth', customApi({ auth: { kind: 'basic' } })],
  ['a bearer token', customApi({ auth: { kind: 'bearer' } })],
  ['OAuth credentials in the body', customApi({ auth: { kind: 'oauth', credentialsIn: 'body' } })],
  ['pages and no total', customApi({ paging: { kind: 'page' } })],
  ['offsets', customApi({ paging: { kind: 'offset', totalPath: 'meta.total' } })],
  ['offsets and no total', customApi({ paging: { kind: 'offset' } })],
  ['cursors', customApi({ paging: { kind: 'cursor', nextPath: 'meta.cursor' } })],
  ['Link headers', customApi({ paging: { kind: 'link' } })],
  [
    'relative links and a key in the query',
    customApi({
      paging: { kind: 'link', nextPath: 'meta.next' },
      auth: { kind: 'key', in: 'query', name: 'key' },
    }),
  ],
])('reads a store with %s', async (_name, platform, source = {}) => {
  const { sync, idsOnSale } = await shops.open(platform, { source });
  expect((await sync()).error).toBeUndefined();
  expect(await idsOnSale()).toEqual(SOLD);
});

test.each([shopify, woocommerce, magento, salesforce])(
  '$name skips a bundle, with its reason',
  async (platform) => {
    const products = [...plain(1), { id: 2, name: 'Hamper', price: '9.00', bundle: true }];
    const { skipped } = await (await shops.open(platform, { products })).sync();
    expect(skipped).toEqual([{ row: 2, id: '2', reason: expect.stringMatching(/bundle|grouped/) }]);
  },
);

test('keeps a token between syncs, and replaces it before it expires', async () => {
  const { store, sync } = await shops.open(salesforce);
  await sync();
  await sync();
  expect(store.signIns).toBe(1);
  shops.clock.advance(HOUR / 2);
  await sync();
  expect(store.signIns).toBe(2);
});

test('follows a redirect within the origin, and gives up at once on a very long wait', async () => {
  const { store, sync } = await shops.open(bigcommerce);
  store.intercept = ({ url, query }) =>
    query.moved ? undefined : failure(301, { location: `?moved=1&${url.searchParams}` });
  expect((await sync()).outcome).toBe('succeeded');
  store.intercept = () => failure(429, { 'retry-after': '3600' });
  expect((await sync()).error).toMatch(/rate limit did not lift/);
  expect(shops.waits).toEqual([]);
});

describe('Shopify', () => {
  const refusal = (code, extensions?) => ({
    body: { errors: [{ message: 'No', extensions: { code } }], extensions },
  });

  test('waits for the points that a throttled query lacks, and retries an internal error', async () => {
    const { store, sync } = await shops.open(shopify);
    const cost = { requestedQueryCost: 400, throttleStatus: { currentlyAvailable: 50, restoreRate: 100 } };
    const replies = [refusal('THROTTLED', { cost }), refusal('INTERNAL_SERVER_ERROR')];
    store.intercept = (request) => (shopify.isListing(request) ? replies.shift() : undefined);
    expect((await sync()).outcome).toBe('succeeded');
    expect(shops.waits).toEqual([3500, 1000]);
  });

  test('takes a fixed access token, and names missing scopes', async () => {
    const { store, sync } = await shops.open(shopify, {
      source: { auth: 'accessToken' },
      secrets: { accessToken: 'shpat_1' },
    });
    store.intercept = ({ headers }) =>
      headers['x-shopify-access-token'] === 'shpat_1' ? refusal('ACCESS_DENIED') : undefined;
    expect((await sync()).error).toMatch(/read_products and read_inventory/);
  });
});

describe('Magento', () => {
  test('stops by the total when the last page repeats for ever', async () => {
    const { store, sync } = await shops.open(magento, { products: plain(3) });
    expect((await sync()).productCount).toBe(3);
    expect(store.listings()).toHaveLength(2);
  });

  test('reads dated sales, back-orders, odd SKUs and websites', async () => {
    const saleEnds = new Date(shops.clock.now() + 2 * DAY).toISOString().slice(0, 10);
    const products = [
      { id: 1, name: 'Lamp', price: '10.00', sale: '8.00', saleEnds },
      { id: 2, sku: "Mum's 1, (big)", name: 'Rug', price: '10.00', stock: 0, backOrder: true },
      { id: 3, name: 'Abroad', price: '10.00', websiteId: 2 },
    ];
    const { sync, onSale } = await shops.open(magento, { products, source: { auth: 'integration' } });
    expect((await sync()).skipped).toEqual([
      { row: 3, id: '3', reason: "It is not in this store view's website." },
    ]);
    shops.clock.advance(Date.parse(`${saleEnds}T23:00+05:30`) - shops.clock.now());
    expect(await onSale()).toMatchObject({ 1: { price: 800 }, "Mum's 1, (big)": { inStock: true } });
    shops.clock.advance(HOUR);
    expect((await onSale())[1].price).toBe(1000);
  });
});

test('Salesforce is asked for at most 24 products at a time, with commas in ids kept', async () => {
  const products = [...plain(59), { id: 'a,b%', name: 'Odd', price: '1.00' }];
  const { sync } = await shops.open(salesforce, { products, source: { pageSize: 200 } });
  expect((await sync()).productCount).toBe(60);
});

describe('a custom API', () => {
  const unpaged = { paging: { kind: 'none' }, productUrl: undefined };

  test('keeps the digits of long ids and of prices', async () => {
    const { store, sync, onSale } = await shops.open(customApi({ auth: { kind: 'none' }, ...unpaged }));
    const items =
      '{"id": 9007199254740993, "name": "A", "price": 34.990000000000002}, {"id": 2, "name": "B", "price": 0.29}';
    store.intercept = () => ({ body: `\ufeff[${items}]` });
    await sync();
    expect(await onSale('9007199254740993')).toMatchObject({
      '9007199254740993': { price: 3499 },
      2: { price: 29 },
    });
  });

  test('maps fields, and joins variants that lie on different pages', async () => {
    const row = (id, style, paise) => ({ id, style, info: { label: `${style} - ${id}` }, paise });
    const mapping = {
      records: 'items',
      groupBy: 'style',
      name: 'info.label',
      price: 'paise',
      priceUnit: 'minor',
    };
    const products = [row('S', 'Tee', 900), row('One', 'Cap', 500), row('L', 'Tee', 1100)];
    const api = await startCustomApi(shops.clock, products, { mapping, productUrl: undefined });
    try {
      const { sync, onSale } = await shops.open(customApi(), { source: api.source });
      await sync();
      expect((await onSale('Tee')).Tee).toMatchObject({
        name: 'Tee',
        variants: [{ price: 900 }, { price: 1100 }],
      });
      const polled = await shops.open(asGiven({ mapping, productUrl: undefined }), { products });
      expect((await polled.sync()).error).toMatch(/Remove "changedSinceParameter"/);
    } finally {
      await api.stop();
    }
  });

  test('sells nothing that is priced in another currency', async () => {
    const products = [{ id: 1, name: 'Tea', price: '2.00', currency: 'USD' }];
    const { sync } = await shops.open(asGiven(), { products });
    expect((await sync()).error).toMatch(/priced in "USD"/);
  });

  test('stops when its last page repeats', async () => {
    const { store, sync } = await shops.open(customApi({ paging: { kind: 'page' } }), { products: plain(3) });
    store.intercept = ({ query }) => void (query.page > 2 && (query.page = 2));
    expect(await sync()).toMatchObject({ productCount: 3, counts: { skipped: 0 } });
  });

  const items = plain(2);
  test.each([
    [
      'ignores its paging parameter',
      { paging: { kind: 'page', parameter: 'p' } },
      undefined,
      /first page twice.*"p"/,
    ],
    [
      'has no total where the file says',
      { paging: { kind: 'page', totalPath: 'count' } },
      undefined,
      /no count in "count"/,
    ],
    ['has no list where the file says', { mapping: { records: 'rows' } }, undefined, /no list at "rows"/],
    [
      'repeats a page short of its total',
      {},
      ({ query }) => ({ items: query.page > 1 ? plain(4).slice(2) : items, meta: { total: 9 } }),
      /list ended with 5 of its records/,
    ],
    [
      'repeats a cursor',
      { paging: { kind: 'cursor', nextPath: 'next' } },
      () => ({ items, next: 'a' }),
      /in a circle/,
    ],
    [
      'promises more but gives no cursor',
      { paging: { kind: 'cursor', nextPath: 'next', hasMorePath: 'more' } },
      () => ({ items, more: true }),
      /no cursor at "next"/,
    ],
  ])('fails if it %s', async (_name, settings, body, error) => {
    const platform = customApi(settings);
    const { store, sync } = await shops.open(platform);
    store.intercept = (request) =>
      body && platform.isListing(request) ? { body: body(request) } : undefined;
    expect((await sync()).error).toMatch(error);
  });

  test("gives no credentials to a next-page link's other origin", async () => {
    const platform = customApi({ auth: { kind: 'bearer' }, paging: { kind: 'link' }, productUrl: undefined });
    const { store, sync } = await shops.open(platform);
    const other = await shops.start(platform);
    store.intercept = () => ({ body: items, headers: { link: `<${other.url}/products>; rel=next` } });
    expect((await sync()).error).toContain(`pointed to ${other.url}`);
    expect(other.requests).toEqual([]);
  });

  test.each([
    ['does not find what the list holds', failure(404)],
    ['gives no price', { body: { id: 1, name: 'Assam tea' } }],
  ])('fails if productUrl %s', async (_name, reply) => {
    const { store, sync } = await shops.open(customApi());
    store.intercept = ({ path }) => (path.startsWith('/products/') ? reply : undefined);
    expect((await sync()).error).toBe('"productUrl" does not give the product "1" as the list does.');
  });
});

test("the manual's examples are valid, cover every platform, and name each secret that they need", () => {
  const manual = readFileSync(join(import.meta.dirname, '../../docs/catalog-platforms.md'), 'utf8');
  const platforms = manual.split(/^## /m).flatMap((section) =>
    [...section.matchAll(/```json\n(\{\s*"source"[^`]*)```/g)].map(([, example]) => {
      const { source } = catalogConfigSchema.parse(JSON.parse(example));
      for (const field of secretFieldsOf(source)) expect(section).toContain(`\`${field}\``);
      return source.platform;
    }),
  );
  expect(platforms).toEqual(PLATFORMS.map(({ name }) => name));
});
