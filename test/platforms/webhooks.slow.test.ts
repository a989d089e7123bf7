import { PutSecretValueCommand } from '@aws-sdk/client-secrets-manager';
import { requireRegistered, register } from '../../functions/admin/merchants/registration';
import { openSecretStore, secretName } from '../../functions/merchants/secrets';
import { MINUTE, SECOND } from '../../functions/platform/clock';
import { storeMerchant } from '../../local/install-merchant';
import { bigcommerce } from './stores/bigcommerce';
import { customApi } from './stores/custom';
import { magento } from './stores/magento';
import { shopify } from './stores/shopify';
import { failure } from './stores/store';
import { woocommerce } from './stores/woocommerce';
import { PLATFORMS, SOLD, useShops } from './support';

const shops = useShops();
const custom = customApi();
const signing = (more = {}) => ({ now: shops.clock.now(), ...more });

async function syncedShop(platform, options?) {
  const shop = await shops.open(platform, options);
  await shop.sync();
  shop.store.requests.length = 0;
  async function deliver(event) {
    expect((await shop.post(event)).status).toBe(200);
    await shops.stack.idle();
  }
  return { ...shop, deliver, tell: (id) => deliver(platform.productEvent(id, signing())) };
}

describe.each(PLATFORMS.filter(({ productEvent }) => productEvent))('$name', (platform) => {
  test('shows a new price at once, and answers before it asks the store', async () => {
    const { store, post, merchantKey } = await syncedShop(platform);
    store.update(1, { price: '180.50' });
    shops.stack.queues.pause();
    const reply = await post(platform.productEvent(1, signing())).finally(() =>
      expect(store.requests).toEqual([]),
    );
    shops.stack.queues.resume();
    await shops.stack.idle();
    expect(reply).toEqual({ status: 200, ok: true });
    const { structuredContent } = await (
      await shops.stack.connect(merchantKey)
    ).call('getProduct', { productId: '1' });
    expect(structuredContent.product.price).toBe(18050);
  });

  test("re-reads the product when a variant's stock changes", async () => {
    const { store, deliver, onSale } = await syncedShop(platform);
    store.update(62, { stock: 0 });
    await deliver(platform.variantEvent(6, 62, signing()));
    expect((await onSale())[6].inStock).toBe(false);
  });

  test('takes deleted and unpublished products off sale, and a late or repeated event changes nothing', async () => {
    const { store, tell, deliver, idsOnSale } = await syncedShop(platform);
    const late = platform.productEvent(1, signing());
    store.remove(1);
    store.update(2, { draft: true });
    for (const id of [1, 2, 3, 99]) await tell(id);
    await deliver(late);
    await deliver(late);
    expect(await idsOnSale()).toEqual(['3', '4', '6']);
  });

  test('refuses a wrong, missing or outgrown signature, and any for a merchant with no secret', async () => {
    const { store, post } = await syncedShop(platform);
    const good = platform.productEvent(1, signing());
    const bad = [
      platform.productEvent(1, signing({ secret: 'another' })),
      { body: good.body },
      { ...good, body: `${good.body} ` },
    ];
    for (const event of bad) expect((await post(event)).status).toBe(401);
    expect((await (await shops.open(platform, { secrets: {} })).post(good)).status).toBe(401);
    await shops.stack.idle();
    expect(store.requests).toEqual([]);
  });
});

test('a slow full sync neither holds up nor overwrites a newer change', async () => {
  const { store, sync, post, onSale } = await syncedShop(bigcommerce);
  store.update(1, { price: '150.00' });
  store.update(2, { price: '60.00' });
  // The last page is held back until events about products on the first have been acted on.
  store.intercept = async ({ query }) => {
    if (query['id:greater'] !== '6') return undefined;
    const last = bigcommerce.answer(store.requests.at(-1), store);
    store.update(1, { price: '120.00' });
    store.remove(2);
    store.add({ id: 8, name: 'Clay pot', price: '80.00' });
    for (const id of [1, 2, 8]) await post(bigcommerce.productEvent(id, signing()));
    for (let now = {}; now[1]?.price !== 12000 || now[2] || !now[8];) now = await onSale();
    return last;
  };
  expect((await sync({ full: true })).outcome).toBe('succeeded');
  const products = await onSale();
  expect(Object.keys(products)).toEqual(['1', '3', '4', '6', '8']);
  expect(products[1].price).toBe(12000);
});

test('a burst of new products is searchable after one tick, for one rebuild and one sign-in', async () => {
  const { store, post, merchantKey } = await syncedShop(shopify);
  const { stack } = shops;
  stack.awsCalls.length = 0;
  const ids = Array.from({ length: 20 }, (_, at) => 100 + at);
  for (const id of ids) store.add({ id, name: `Saffron tin ${id}`, price: '80.00' });
  await Promise.all(ids.map((id) => post(shopify.productEvent(id, {}))));
  await stack.idle();
  await stack.tick();
  await stack.tick();
  shops.clock.advance(MINUTE);

  const { structuredContent } = await (
    await stack.connect(merchantKey)
  ).call('listProducts', { searchQuery: 'saffron' });
  expect(structuredContent.products).toHaveLength(20);
  const builds = stack.awsCalls.filter(
    ({ action, path }) => action === 'PutObject' && path.includes(`/search/${merchantKey}/`),
  );
  expect(builds).toHaveLength(1);
  expect(store.signIns).toBe(1);
});

test('one look answers a backlog of events about a product', async () => {
  const { store, post, tell } = await syncedShop(bigcommerce);
  const { stack } = shops;
  stack.queues.pause();
  for (let count = 0; count < 30; count++) await post(bigcommerce.productEvent(1, signing()));
  shops.clock.advance(5 * SECOND);
  stack.queues.resume();
  await stack.idle();
  // Up to eight jobs run side by side.
  expect(store.requests.length).toBeLessThanOrEqual(8);
  store.requests.length = 0;
  await tell(1);
  expect(store.requests).toHaveLength(1);
});

test('keeps the product while the store is down, and tries again', async () => {
  const { store, tell, onSale } = await syncedShop(woocommerce);
  store.update(1, { price: '180.00' });
  store.intercept = () => failure(503);
  await tell(1);
  expect((await onSale())[1].price).toBe(20000);
  store.intercept = undefined;
  shops.clock.advance(5 * SECOND);
  await shops.stack.idle();
  expect((await onSale())[1].price).toBe(18000);
});

test('tries again within seconds if the secret could not be read', async () => {
  const { store, post, onSale, merchantKey } = await syncedShop(woocommerce);
  const { stack } = shops;
  const secretStore = openSecretStore(stack.runtime);
  store.update(1, { price: '180.00' });
  stack.queues.pause();
  await post(woocommerce.productEvent(1, signing()));
  const SecretId = secretName(secretStore, 'catalog', merchantKey);
  const broken = await secretStore.client.send(new PutSecretValueCommand({ SecretId, SecretString: '{' }));
  const seen = await requireRegistered(stack.runtime, merchantKey);
  const secretVersions = { ...seen.merchant.secretVersions, catalog: { id: broken.VersionId } };
  await register(stack.runtime, merchantKey, seen, { merchant: { ...seen.merchant, secretVersions } });
  stack.queues.resume();
  await stack.idle();
  await storeMerchant(stack.runtime, seen.merchant, { catalog: store.secrets });
  shops.clock.advance(5 * SECOND);
  await stack.idle();
  expect((await onSale())[1].price).toBe(18000);
});

test('WooCommerce: answers its unsigned ping, and finds the parent of a deleted variation', async () => {
  const { store, post, deliver, onSale } = await syncedShop(woocommerce);
  const ping = { body: 'webhook_id=12', headers: { 'content-type': 'application/x-www-form-urlencoded' } };
  expect((await post(ping)).status).toBe(200);
  store.update(6, { variants: store.find(6).variants.slice(1), trashedVariation: 61 });
  store.remove(1);
  for (const id of [61, 1]) await deliver(woocommerce.event('product.deleted', { id }));
  const products = await onSale();
  expect(products[6]).toMatchObject({ price: 64900, variants: [] });
  expect(products[1]).toBeUndefined();
});

test("Shopify: takes the store's own webhook key, and an id too long for a double", async () => {
  const secrets = { ...shopify.secrets, webhookSecret: 'admin-key' };
  const { store, deliver } = await syncedShop(shopify, { secrets });
  await deliver(shopify.event('products/delete', '{"id":788032119674292922}', 'admin-key'));
  expect(store.requests[0].body).toContain('gid://shopify/Product/788032119674292922');
});

test('BigCommerce: reads SKU events, and refuses an old signature', async () => {
  const { store, post, deliver, onSale } = await syncedShop(bigcommerce);
  store.update(6, { variants: store.find(6).variants.slice(1) });
  await deliver(
    bigcommerce.event('store/sku/deleted', { type: 'sku', id: 1, sku: { product_id: 6 } }, signing()),
  );
  expect((await onSale())[6].price).toBe(64900);
  expect((await post(bigcommerce.productEvent(1, { now: shops.clock.now() - 6 * MINUTE }))).status).toBe(401);
});

test.each([
  [shopify, () => shopify.event('orders/create', '{"id": 1}')],
  [woocommerce, () => woocommerce.event('order.created', { id: 1 })],
  [bigcommerce, () => bigcommerce.event('store/order/created', { type: 'order', id: 1 }, signing())],
  [custom, () => custom.event({ type: 'order.created', data: { id: 1 } }, signing())],
])('accepts and ignores an event that is not about products (%#)', async (platform, event) => {
  const { store, deliver } = await syncedShop(platform);
  await deliver(event());
  expect(store.requests).toEqual([]);
});

test('names what is wrong with a signed event', async () => {
  const { post, idsOnSale } = await syncedShop(custom);
  for (const [payload, message] of [
    ['text', /not a JSON object/],
    [{ data: {} }, /id is missing/],
    [{ data: { ids: [1, {}] } }, /id is missing/],
    [{ data: { ids: Array(1001).fill(1) } }, /at most 1000/],
  ])
    expect(await post(custom.event(payload, signing()))).toMatchObject({
      status: 400,
      message: expect.stringMatching(message),
    });
  expect(await idsOnSale()).toEqual(SOLD);
});

test('answers 404 for an unknown merchant, and for a source that takes no events', async () => {
  const { stack } = shops;
  const keys = [
    'nobody',
    (await stack.addMerchant()).merchantKey,
    (await shops.open(magento)).merchantKey,
    (await shops.open(customApi({ productUrl: undefined }))).merchantKey,
  ];
  for (const key of keys) {
    const reply = await fetch(`${stack.url}/catalog/webhook?merchantKey=${key}`, {
      method: 'POST',
      body: '{}',
    });
    expect([reply.status, (await reply.json()).ok]).toEqual([404, false]);
  }
});
