import { HOUR, MINUTE } from '../../functions/platform/clock';
import { failure } from './stores/store';
import { PLATFORMS, SOLD, useShops } from './support';

const shops = useShops();

describe.each(PLATFORMS)('$name', (platform) => {
  /** Lets the first page through, and then gives `reply()` for as long as it gives one. */
  function afterFirstPage(store, reply) {
    let pages = 0;
    store.intercept = (request) => (platform.isListing(request) && ++pages > 1 ? reply(pages) : undefined);
  }

  test('reads several pages, with prices, sales, stock, variants and drafts', async () => {
    const { store, sync, onSale } = await shops.open(platform);
    const report = await sync();
    expect(report).toMatchObject({ outcome: 'succeeded', scope: 'full', counts: { read: 5, added: 5 } });
    expect(report.skipped).toContainEqual({ row: expect.any(Number), id: '7', reason: 'Its price is zero.' });
    expect(store.listings().length).toBeGreaterThanOrEqual(3);

    const products = await onSale();
    expect(Object.keys(products)).toEqual(SOLD);
    expect(products[1]).toMatchObject({
      name: 'Assam tea',
      price: 20000,
      currency: 'INR',
      inStock: true,
      variants: [],
      category: 'Home',
      subcategory: 'Everyday',
      description: 'Made well.',
      imageUrl: 'https://img.shop.example/catalog/product/1.jpg',
    });
    expect(products[1].stockQuantity).toBeUndefined();
    expect(products[2]).toMatchObject({ price: 7495, inStock: true, stockQuantity: 3 });
    expect(products[3].price).toBe(99929);
    expect(products[4].inStock).toBe(false);
    expect(products[6]).toMatchObject({
      price: 115,
      inStock: true,
      variants: [
        { id: '61', name: 'S', price: 115, inStock: false, options: { Size: 'S' } },
        { id: '62', name: 'M', price: 64900, inStock: true, options: { Size: 'M' } },
      ],
    });
  });

  test('reads every variant of a product that has more than a page of them', async () => {
    const variants = Array.from({ length: 130 }, (_, at) => ({
      id: 100 + at,
      size: `No. ${at}`,
      price: `${900 - at}.00`,
    }));
    const { sync, onSale } = await shops.open(platform, { products: [{ id: 1, name: 'Ring', variants }] });
    await sync();
    const { 1: ring } = await onSale();
    expect(ring.variants.map(({ name }) => name)).toEqual(variants.map(({ size }) => size));
    expect(ring.price).toBe(77100);
  });

  test('says that an empty shop is empty, and holds back emptying a catalog', async () => {
    const { store, sync, idsOnSale } = await shops.open(platform);
    const stocked = store.products.splice(0);
    expect(await sync()).toMatchObject({
      outcome: 'failed',
      error: 'The source lists no product that can be sold.',
    });
    store.products = stocked;
    await sync();
    store.products = [];
    expect((await sync({ full: true })).outcome).toBe('held');
    expect(await idsOnSale()).toEqual(SOLD);
  });

  test('waits as long as a 429 asks, and retries a fault and a dropped connection', async () => {
    const { store, sync, idsOnSale } = await shops.open(platform);
    const faults = [platform.tooFast, failure(503), 'hang up'];
    afterFirstPage(store, () => faults.shift());
    expect((await sync()).outcome).toBe('succeeded');
    expect(shops.waits).toEqual([7000, 750, 2250]);
    expect(await idsOnSale()).toEqual(SOLD);
  });

  test(`${platform.hasTokens ? 'renews' : 'reports'} a token that expires mid-way`, async () => {
    const { store, sync } = await shops.open(platform);
    afterFirstPage(store, (page) =>
      platform.hasTokens ? void (page === 2 && store.expireTokens()) : failure(401),
    );
    const { outcome, error } = await sync();
    expect({ outcome, error, signIns: store.signIns }).toEqual(
      platform.hasTokens
        ? { outcome: 'succeeded', signIns: 2 }
        : { outcome: 'failed', signIns: 0, error: expect.stringMatching(/HTTP 401.*credentials/) },
    );
  });

  test('removes and changes nothing after a failure mid-way', async () => {
    const { store, sync, onSale } = await shops.open(platform);
    await sync();
    const before = await onSale();
    store.update(1, { price: '1.00' });
    for (const [reply, error] of [
      [failure(500), /answered HTTP 500/],
      [{ body: '<html>Down for maintenance</html>' }, /other than JSON/],
      [{ body: '{"items": [{"id": 3, "na' }, /other than JSON/],
      [{ body: { message: 'Try later' } }, /reply/],
    ]) {
      afterFirstPage(store, () => reply);
      expect(await sync({ full: true })).toMatchObject({
        outcome: 'failed',
        error: expect.stringMatching(error),
      });
      expect(await onSale()).toEqual(before);
    }
  });

  // Shopify's list has no total to fall short of.
  if (platform.name !== 'shopify') {
    test('removes nothing when a page is empty short of the total', async () => {
      const { store, sync, idsOnSale } = await shops.open(platform);
      await sync();
      afterFirstPage(store, () => {
        const { body, headers } = platform.answer(store.requests.at(-1), store);
        return { headers, body: Array.isArray(body) ? [] : { ...body, items: [], data: [], hits: [] } };
      });
      expect((await sync({ full: true })).error).toMatch(/list ended/);
      expect(await idsOnSale()).toEqual(SOLD);
    });
  }

  test('misses no product when another is deleted during the read', async () => {
    const { store, sync, idsOnSale } = await shops.open(platform);
    afterFirstPage(store, () => store.remove(1));
    const { skipped } = await sync();
    expect(await idsOnSale()).toEqual(SOLD);
    expect(skipped.map(({ reason }) => reason).join()).not.toMatch(/same id/);
  });

  test('goes on in another invocation when time is short', async () => {
    const { store, sync, idsOnSale } = await shops.open(platform);
    afterFirstPage(store, (page) => void (page === 2 && shops.clock.advance(12 * MINUTE)));
    expect(await sync()).toMatchObject({ outcome: 'succeeded', invocations: 2, counts: { read: 5 } });
    expect(await idsOnSale()).toEqual(SOLD);
  });

  test('picks up changes, by polling where it can, and deletions at the next full read', async () => {
    const { store, sync, onSale, idsOnSale } = await shops.open(platform);
    await sync();
    shops.clock.advance(HOUR);
    store.update(62, { price: '599.00' });
    store.update(2, { draft: true });
    store.add({ id: 8, name: 'Clay pot', price: '80.00' });
    store.remove(4);
    expect(await sync()).toMatchObject(
      platform.polls
        ? { scope: 'changes', counts: { read: 2, removed: 1 } }
        : { scope: 'full', counts: { removed: 2 } },
    );
    expect((await onSale())[6].variants[1].price).toBe(59900);
    shops.clock.advance(24 * HOUR);
    expect((await sync()).scope).toBe('full');
    expect(await idsOnSale()).toEqual(['1', '3', '6', '8']);
  });

  test('names wrong credentials without repeating them', async () => {
    const secrets = Object.fromEntries(
      Object.keys(platform.secrets).map((field) => [field, `mistyped-${field}`]),
    );
    const report = await (await shops.open(platform, { secrets })).sync();
    expect(report.error).toMatch(/Check the credentials/);
    expect(JSON.stringify([report, shops.stack.logs])).not.toContain('mistyped');
  });

  test("gives no credentials to a redirect's other origin", async () => {
    const { store, sync } = await shops.open(platform);
    const other = await shops.start(platform);
    afterFirstPage(store, () => failure(307, { location: `${other.url}/moved` }));
    expect((await sync()).error).toContain(`pointed to ${other.url}`);
    expect(other.requests).toEqual([]);
  });

  if (platform.name !== 'custom') {
    test("fails if the store's currency is not the merchant's", async () => {
      const { store, sync, idsOnSale } = await shops.open(platform);
      await sync();
      store.currency = 'USD';
      expect((await sync()).error).toBe(
        `The store's prices are in "USD", but the merchant file's currency is INR.`,
      );
      expect(await idsOnSale()).toEqual(SOLD);
    });
  }
});
