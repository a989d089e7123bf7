import { PutCommand, UpdateCommand } from '@aws-sdk/lib-dynamodb';
import { productItem, writeUnlessNewer } from '../../functions/ingestion/sync/items';
import { recordReceipt, recordSale } from '../../functions/inventory/sales';
import { readStock, recordBytes, stockKey } from '../../functions/inventory/stock';
import { HOUR, MINUTE } from '../../functions/platform/clock';
import { openTable } from '../../functions/platform/table';
import { later, shopperAt } from '../support/shopper';
import { startTestStack } from '../support/stack';

const feedOf = ({ jam = 3, price = 100, nuts = 1 } = {}) =>
  `id,name,price,stock\ntea,Tea,100,\n${jam === null ? '' : `jam,Jam,${price},${jam}\n`}nuts,Nuts,100,${nuts}\n`;
const cart = (productId, quantity = 1, variantId = undefined) => [{ productId, variantId, quantity }];
const NO_WEBHOOK = { handoff: { webhookUrl: undefined } };

let stack;
beforeAll(async () => (stack = await startTestStack({ demo: false })));
afterEach(() => stack.payu.reset());
afterAll(() => stack.stop());

async function newShop(counts, file = {}, feed = feedOf(counts)) {
  const merchant = await stack.addMerchant(file, { feed });
  const shopper = await shopperAt(stack, merchant.merchantKey, cart('jam'));
  const product = async (productId) => (await shopper.ask('getProduct', { productId })).product;
  return {
    ...shopper,
    product,
    left: async (productId = 'jam') => (await product(productId)).stockQuantity,
    push: (counts) => stack.loadFeed(merchant, feedOf(counts)),
    cli: (...args) => stack.cli([...args, '--merchant', merchant.merchantKey]),
    /** Every product costs ₹100, so this needs no quote. */
    argsFor: async (items, buyerRef) => ({
      items,
      buyerRef: buyerRef ?? (await shopper.fillForm()),
      amount: items.reduce((total, { quantity }) => total + 10000 * quantity, 0),
      idempotencyKey: crypto.randomUUID(),
    }),
    async create(items, { buyerRef, meta } = {}) {
      return shopper.ask('createPaymentLink', await this.argsFor(items, buyerRef), meta);
    },
  };
}

const inventory = () => ({ products: openTable(stack.runtime, 'products'), clock: stack.clock });

/** Replaces the jam's stock record with these attributes. */
function storeRecord({ merchantKey }, attributes) {
  const { client, name } = inventory().products;
  const Item = { ...stockKey(merchantKey, 'jam'), formatVersion: 1, ...attributes };
  return client.send(new PutCommand({ TableName: name, Item }));
}

const entries = (count, entryAt) => Object.fromEntries(Array.from({ length: count }, (_, at) => entryAt(at)));

async function payLate({ invoiceNumber }) {
  await stack.payu.pay(invoiceNumber, { force: true });
  await stack.idle();
}

describe('a link', () => {
  test('holds its units at every door, for at most 30 minutes', async () => {
    const shop = await newShop();
    const link = await shop.order({ items: cart('jam', 3), expiryMinutes: 600 });
    expect(Date.parse(link.expiresAt) - stack.clock.now()).toBeLessThanOrEqual(30 * MINUTE);
    expect(await shop.product('jam')).toMatchObject({ inStock: false, stockQuantity: 0 });
    expect((await shop.ask('listProducts', { searchQuery: 'jam' })).products).toMatchObject([
      { inStock: false },
    ]);
    expect(await shop.ask('quoteCart', { items: cart('jam') })).toMatchObject({
      errorCode: 'PRODUCT_OUT_OF_STOCK',
    });
    const untracked = await shop.order({ items: cart('tea'), expiryMinutes: 600 });
    expect(Date.parse(untracked.expiresAt) - stack.clock.now()).toBeGreaterThan(9 * HOUR);
  });

  test.each([
    ['a cancel', (shop, { invoiceNumber }) => shop.ask('cancelPaymentLink', { invoiceNumber })],
    ['a new address', (shop, { args }) => shop.fillForm({ firstName: 'Other', buyerRef: args.buyerRef })],
    ['another cart', (shop, { args }) => shop.create(cart('nuts'), args)],
    ['the sweeper finding it expired', () => later(stack, 30 * MINUTE)],
    ['its expiry, with no sweeper', () => stack.clock.advance(33 * MINUTE)],
  ])('gives its units back after %s', async (_, end) => {
    const shop = await newShop();
    await end(shop, await shop.order({ items: cart('jam', 3) }));
    expect(await shop.left()).toBe(3);
  });

  test('holds all of a cart or none, when carts race', async () => {
    const shop = await newShop({ jam: 9 });
    const requests = await Promise.all(
      [1, 2, 3].map(() => shop.argsFor([...cart('jam', 2), ...cart('nuts')])),
    );
    const answers = await Promise.all(requests.map((args) => shop.ask('createPaymentLink', args)));
    expect(answers.filter(({ paymentLink }) => !paymentLink)).toMatchObject(
      Array(2).fill({ field: 'items.1' }),
    );
    expect([await shop.left(), await shop.left('nuts')]).toEqual([7, 0]);
  });

  test('holds nothing while PayU cannot make it, and holds once on the retry', async () => {
    const shop = await newShop();
    const args = await shop.argsFor(cart('jam', 2));
    stack.payu.fail('createLink', 'http500', { times: Infinity });
    expect(await shop.ask('createPaymentLink', args)).toMatchObject({ errorCode: 'PAYU_API_ERROR' });
    expect(await shop.left()).toBe(3);
    stack.payu.reset();
    await Promise.all([1, 2, 3].map(() => shop.ask('createPaymentLink', args)));
    expect(await shop.left()).toBe(1);
  });

  test('never blocks its own checkout', async () => {
    const shop = await newShop();
    const { args, checkoutId, paymentLink } = await shop.order({ items: cart('jam', 2) });
    expect(await shop.create(cart('jam', 2), args)).toMatchObject({ paymentLink });
    for (const own of [{ buyerRef: args.buyerRef }, { checkoutId }])
      expect(await shop.ask('quoteCart', { items: cart('jam', 3), ...own })).toMatchObject({ total: 30000 });
    expect(await shop.create(cart('jam', 3), args)).toMatchObject({ amount: 30000 });
    expect(await shop.left()).toBe(0);
  });

  test('takes from one pool for variants that share a count', async () => {
    const shop = await newShop();
    const offer = { price: 10000, inStock: true };
    const variants = ['S', 'M'].map((id) => ({ id, name: id, ...offer }));
    const cap = { ...(await shop.product('jam')), id: 'cap', currency: 'inr', stockQuantity: 3, variants };
    const item = productItem(shop.merchantKey, 'cap', JSON.stringify(cap), stack.clock.now());
    await writeUnlessNewer(openTable(stack.runtime, 'products'), [item]);
    const [small, medium] = variants.map(
      ({ id }) =>
        (quantity) =>
          cart('cap', quantity, id),
    );
    expect(await shop.ask('quoteCart', { items: [...small(2), ...medium(2)] })).toMatchObject({
      errorCode: 'PRODUCT_OUT_OF_STOCK',
    });
    await shop.order({ items: [...small(2), ...medium(1)] });
    expect(await shop.product('cap')).toMatchObject({
      inStock: false,
      variants: Array(2).fill({ inStock: false }),
    });
  });
});

describe('the holds of one caller and one address', () => {
  test('are bounded, and a paid or cancelled link makes room', async () => {
    const shop = await newShop({ jam: 99 }, { quotas: { callerHolds: 2, addressHolds: 3 } });
    const as = (subject, items = cart('jam')) => shop.create(items, { meta: { 'openai/subject': subject } });
    const outcomes = [await as('a'), await as('a'), await as('a'), await as('b'), await as('c')];
    expect(outcomes.map(({ reason = 'ok' }) => reason).join(' ')).toBe(
      'ok ok too_many_holds ok too_many_holds',
    );
    expect(await as('a', cart('tea'))).toHaveProperty('paymentLink');
    expect(await shop.left()).toBe(96);

    await payLate(outcomes[0]);
    await shop.ask('cancelPaymentLink', { invoiceNumber: outcomes[1].invoiceNumber });
    expect(await as('a', cart('jam', 10))).toHaveProperty('paymentLink');
  });

  test('come to 20 units each for a caller, and 5 for an address, whatever subjects it claims', async () => {
    const shop = await newShop({ jam: 999 }, { quotas: { callerHolds: 5, addressHolds: 50 } });
    const as = (subject, units) => shop.create(cart('jam', units), { meta: { 'openai/subject': subject } });
    expect(
      await shop.create([...cart('jam', 99), ...cart('nuts')], { meta: { 'openai/subject': 'a' } }),
    ).toHaveProperty('paymentLink');
    for (const [subject, units] of [
      ['b', 75],
      ['c', 75],
    ])
      expect(await as(subject, units)).toHaveProperty('paymentLink');
    expect(await as('d', 1)).toMatchObject({ reason: 'too_many_holds' });

    const small = await newShop({ jam: 99 }, { quotas: { callerHolds: 2 } });
    expect(await small.create(cart('jam', 41), { meta: { 'openai/subject': 'a' } })).toMatchObject({
      message: expect.stringContaining('at most 40 units'),
    });
  });

  test('end with the link when another caller retried it', async () => {
    const shop = await newShop({ jam: 9 }, { quotas: { callerHolds: 1 } });
    const args = await shop.argsFor(cart('jam'));
    const meta = { 'openai/subject': 'second' };
    stack.payu.fail('createLink', 'http500', { times: Infinity });
    await shop.ask('createPaymentLink', args, { 'openai/subject': 'first' });
    stack.payu.reset();
    const { invoiceNumber } = await shop.ask('createPaymentLink', args, meta);
    await shop.ask('cancelPaymentLink', { invoiceNumber });
    expect(await shop.create(cart('jam'), { meta })).toHaveProperty('paymentLink');
  });

  test('are bounded when they race', async () => {
    const shop = await newShop({ jam: 99 }, { quotas: { addressHolds: 3 } });
    const requests = await Promise.all(Array.from({ length: 8 }, () => shop.argsFor(cart('jam'))));
    const answers = await Promise.all(requests.map((args) => shop.ask('createPaymentLink', args)));
    expect(answers.filter(({ reason }) => reason === 'too_many_holds')).toHaveLength(5);
    expect(await shop.left()).toBe(96);
  });

  test('are not used up by the losers of a race for stock', async () => {
    const shop = await newShop({ jam: 3 }, { quotas: { addressHolds: 4 } });
    const requests = await Promise.all(Array.from({ length: 8 }, () => shop.argsFor(cart('jam'))));
    const answers = await Promise.all(requests.map((args) => shop.ask('createPaymentLink', args)));
    expect(answers.flatMap(({ errorCode }) => errorCode ?? [])).toEqual(
      Array(5).fill('PRODUCT_OUT_OF_STOCK'),
    );
  });
});

describe('a sale', () => {
  test('is subtracted until the count changes after the merchant has the order', async () => {
    const shop = await newShop({ jam: 10 });
    await shop.paidOrder({ items: cart('jam', 4) });
    await later(stack, HOUR);
    const leftAfter = async (counts) => (await shop.push(counts)) && shop.left();
    expect(await leftAfter({ jam: 10 })).toBe(6);
    expect(await leftAfter({ jam: 10, price: 120, nuts: 5 })).toBe(6);
    await shop.push({ jam: null });
    expect(await leftAfter({ jam: 10 })).toBe(6);
    expect(await leftAfter({ jam: 6 })).toBe(6);
    expect(await leftAfter({ jam: 10, price: 130 })).toBe(10);
  });

  test('stays subtracted from a count that changed before the merchant had the order', async () => {
    const shop = await newShop({ jam: 10 });
    stack.endpoint.behave(shop.merchantKey, 503);
    await shop.paidOrder({ items: cart('jam', 4) });
    await shop.push({ jam: 9 });
    stack.endpoint.behave(shop.merchantKey, 'ok');
    await later(stack, 5 * MINUTE);
    await shop.push({ jam: 9, price: 120 });
    expect(await shop.left()).toBe(5);
    await shop.push({ jam: 4 });
    expect(await shop.left()).toBe(4);
  });

  test('is forgotten by `catalog recount`, which leaves holds alone', async () => {
    const shop = await newShop({ jam: 10 }, NO_WEBHOOK);
    await shop.paidOrder({ items: [...cart('jam', 4), ...cart('nuts')] });
    await shop.order();
    expect((await shop.cli('catalog', 'recount', 'nuts')).stdout).toContain('Nuts');
    expect([await shop.left(), await shop.left('nuts')]).toEqual([5, 1]);
    expect(JSON.parse((await shop.cli('catalog', 'recount', '--json')).stdout)).toEqual({
      restored: [{ productId: 'jam', name: 'Jam', units: 4 }],
    });
    expect(await shop.left()).toBe(9);
    expect((await shop.cli('catalog', 'recount', 'jelly')).stderr).toContain('jelly');
  });

  test("keeps a best-seller's record small and its count exact, also while orders wait", async () => {
    const shop = await newShop({ jam: 100 });
    const attributes = async () =>
      Object.keys(
        (await stack.scan('products')).find(({ pk }) => pk.startsWith(`${shop.merchantKey}#stock#`)),
      ).length;
    const buyerRefs = await Promise.all(Array.from({ length: 24 }, () => shop.fillForm()));
    stack.endpoint.behave(shop.merchantKey, 503);
    for (const buyerRef of buyerRefs)
      await stack.payu.pay((await shop.create(cart('jam'), { buyerRef })).invoiceNumber);
    await stack.idle();
    stack.clock.advance(11 * MINUTE);
    await shop.paidOrder();
    expect(await attributes()).toBeLessThan(8);
    expect(await shop.left()).toBe(75);

    stack.endpoint.behave(shop.merchantKey, 'ok');
    await later(stack, MINUTE);
    stack.clock.advance(HOUR);
    await shop.paidOrder();
    expect(await attributes()).toBeLessThan(12);
    expect(await shop.left()).toBe(74);
    await shop.push({ jam: 74 });
    expect(await shop.left()).toBe(74);
  });
});

describe("a product's stock record", () => {
  test.each(['sale', 'receipt'])('counts a %s once, when its step is retried an hour later', async (step) => {
    const shop = await newShop({ jam: 100 });
    const sale = { merchantKey: shop.merchantKey, invoiceNumber: 'RETRIED', paidAt: stack.clock.now() };
    const old = { units: 1, soldAt: sale.paidAt };
    // Enough for merging to start: sales of a variant that has left the catalog, and four of the jam's own.
    const others = entries(20, (at) => [`sale:${at} gone${at}`, old]);
    await storeRecord(shop, {
      ...others,
      'sum:a ': { ...old, units: 4 },
      'sum:b ': { ...old, units: 1, receivedAt: 1e15 },
    });
    const run = () =>
      step === 'sale'
        ? recordSale(inventory(), sale, { items: cart('jam', 2), ownOrders: [] })
        : recordReceipt(inventory(), sale, [{ productId: 'jam', pool: '', units: 2 }], {
            receivedAt: sale.paidAt,
          });
    await run();
    if (step === 'receipt') await shop.push({ jam: 98 });
    const before = await shop.left();
    stack.clock.advance(HOUR);
    await shop.paidOrder();
    await run();
    expect(await shop.left()).toBe(before - 1);
  });

  test('takes no holds while it is full, and shrinks over all its variants until it does', async () => {
    const shop = await newShop();
    const sold = (at) => ({
      units: 1,
      soldAt: 1e12,
      receivedAt: stack.clock.now() - 2 ** (at % 19) * MINUTE,
    });
    await storeRecord(
      shop,
      entries(19 * 150, (at) => [`received:${1e11 + at} variant-${1e3 + Math.floor(at / 19)}`, sold(at)]),
    );
    const args = await shop.argsFor(cart('jam'));
    const outcomes = [];
    while (outcomes.length < 6 && !outcomes.includes('ok'))
      outcomes.push((await shop.ask('createPaymentLink', args)).errorCode ?? 'ok');
    expect([outcomes[0], outcomes.at(-1)]).toEqual(['RATE_LIMITED', 'ok']);
    const stock = (await readStock(inventory(), shop.merchantKey, ['jam'])).get('jam');
    expect(recordBytes(stock)).toBeLessThan(251_000);
    expect(
      Object.values(stock.record).reduce((total, { soldAt, units }) => total + (soldAt ? units : 0), 0),
    ).toBe(19 * 150);
  });

  test('that cannot be used keeps no paid order from its merchant, and gets the sale later', async () => {
    const shop = await newShop();
    const link = await shop.order();
    const { client, name } = inventory().products;
    const setFormat = (format) =>
      client.send(
        new UpdateCommand({
          TableName: name,
          Key: stockKey(shop.merchantKey, 'jam'),
          UpdateExpression: 'SET formatVersion = :format',
          ExpressionAttributeValues: { ':format': format },
        }),
      );
    await setFormat(99);
    await payLate(link);
    expect(shop.heard(link)).toEqual(['order.paid']);
    await setFormat(1);
    await later(stack, HOUR);
    expect([await shop.left(), shop.heard(link)]).toEqual([2, ['order.paid']]);
  });
});

describe('a late payment', () => {
  const PAID = ['order.paid'];
  const OVERSOLD = [...PAID, 'order.needs_attention:oversold'];

  test.each([
    ['its units are still there', () => undefined, PAID],
    ['another link holds them', (shop) => shop.order({ items: cart('jam', 2) }), OVERSOLD],
    ['they are sold', (shop) => shop.paidOrder({ items: cart('jam', 2) }), OVERSOLD],
    ['the item is withdrawn', (shop) => shop.push({ jam: null }), OVERSOLD],
    ['its own next link holds them', (shop, { args }) => shop.create(cart('jam', 3), args), PAID],
  ])('pays its order when %s', async (_, meanwhile, events) => {
    const shop = await newShop();
    const link = await shop.order({ items: cart('jam', 2) });
    await shop.ask('cancelPaymentLink', { invoiceNumber: link.invoiceNumber });
    await meanwhile(shop, link);
    await payLate(link);
    expect(shop.heard(link)).toEqual(events);
    if (events === PAID) expect(await shop.left()).toBe(1);
  });
});
