import * as catalogQueries from '../../functions/ingestion/sources/api/shopify/queries';
import { syncNow } from '../../functions/ingestion/sync/operator';
import { DAY, HOUR, MINUTE } from '../../functions/platform/clock';
import { FUNCTIONS } from '../../functions/platform/topology';
import * as orderQueries from '../../functions/stores/orders/shopify-queries';
import { API_VERSION } from '../../functions/stores/shopify-client';
import { GRANTS } from '../../lib/grants';
import { installDiscounts, storeMerchant } from '../../local/install-merchant';
import { merchantFile, PAYU, refusal, runMerchant, scratchFolder } from '../merchants/support';
import { shopifyWithOrders as shopify } from '../platforms/stores/shopify-orders';
import { failure } from '../platforms/stores/store';
import { woocommerceWithOrders as woocommerce } from '../platforms/stores/woocommerce-orders';
import { useShops } from '../platforms/support';
import { flatFee, gstOf, KARNATAKA_GSTIN } from '../pricing/support';
import { BUYER, later, shopperAt } from '../support/shopper';
import { SCHEMA_FILE, schemaErrors } from './shopify-schema';

/** Two of the three jams, and one of the seven kurtas in M. */
const CART = [
  { productId: '2', quantity: 2 },
  { productId: '6', variantId: '62', quantity: 1 },
];
const STORE_TAX = [{ country: 'IN', state: '', rate: '5.0000', class: 'standard', priority: 1 }];
const NEXT_ATTEMPT_MS = 7 * MINUTE;

const shops = useShops();
const wait = (ms) => later(shops.stack, ms);
const opened = [];
let merchantId = 100;

// The stores stop after each test, so their merchants must stop calling them.
afterEach(async () => {
  for (const { merchant, store } of opened.splice(0)) {
    await storeMerchant(shops.stack.runtime, { ...merchant, handoff: {} });
    const calls = store.requests.filter(({ path }) => SCHEMA_FILE && path.endsWith('graphql.json'));
    expect(calls.flatMap(({ body }) => schemaErrors(JSON.parse(body)))).toEqual([]);
  }
});

async function open(platform, { file, environment = 'production', ...settings } = {}) {
  const { stack } = shops;
  const store = Object.assign(await shops.start(platform), settings);
  const added = await stack.addMerchant({
    payu: { environment, merchantId: String(++merchantId) },
    catalog: { schedule: 'manual', source: store.source },
    handoff: { store: true },
    fulfillment: flatFee(4900),
    ...file,
  });
  const merchant = await storeMerchant(stack.runtime, added, {
    catalog: store.secrets,
    store: platform.orderSecrets,
  });
  opened.push({ merchant, store });
  await syncNow(stack.runtime, merchant);
  const { merchantKey } = merchant;
  const shopper = await shopperAt(stack, merchantKey, CART);

  async function orders(command, { invoiceNumber }, ...args) {
    const run = await stack.cli([
      'orders',
      command,
      invoiceNumber,
      '--merchant',
      merchantKey,
      '--json',
      ...args,
    ]);
    expect(run).toMatchObject({ code: 0 });
    await stack.idle();
    return JSON.parse(run.stdout);
  }
  async function post(event) {
    const { status } = await fetch(`${stack.url}/store/webhook?merchantKey=${merchantKey}`, {
      method: 'POST',
      ...event,
    });
    await stack.idle();
    return status;
  }
  return {
    ...shopper,
    store,
    merchant,
    orders,
    post,
    refund: (order, ...args) => orders('refund', order, '--yes', ...args),
    show: (order) => orders('show', order),
    announce: () => post(platform.orderEvent(store.orders[0])),
    jamLeft: async () => (await shopper.ask('getProduct', { productId: '2' })).product.stockQuantity,
    parcels: async ({ invoiceNumber }) => (await shopper.ask('getOrder', { invoiceNumber })).shipments,
  };
}

async function payWithCode(shop, terms, details) {
  await installDiscounts(shops.stack.runtime, shop.merchant, [{ code: 'DIWALI', ...terms }]);
  const buyerRef = await shop.fillForm(details);
  const { total } = await shop.ask('quoteCart', { items: CART, discountCode: 'DIWALI', buyerRef });
  return { ...(await shop.paidOrder({ buyerRef, discountCode: 'DIWALI', amount: total })), total };
}

/** Leaves the catalog's own calls alone. */
const ordersAreDown = ({ path, body }) =>
  /orders/.test(path) || /Order/.test(body) ? failure(503) : undefined;

describe.each([shopify, woocommerce])('$name', (platform) => {
  test("a paid order is created once, as paid, and takes the store's stock in place of ours", async () => {
    const shop = await open(platform, { file: { handoff: { store: true, webhookUrl: undefined } } });
    const order = await shop.paidOrder();
    const items = [
      [2, 2],
      [62, 1],
    ];
    expect(shop.store.orders).toMatchObject([{ items, total: 84790, isPaid: true, isTest: false }]);
    expect([shop.store.find(2).stock, await shop.jamLeft()]).toEqual([1, 1]);
    expect(await shop.show(order)).toMatchObject({
      storeOrder: '#1001',
      handOff: 'delivered',
      attention: [],
    });

    await shop.orders('redeliver', order, '--to', 'store');
    expect(shop.store.orders).toHaveLength(1);
  });

  test.each([
    ['included', false, { percent: 15 }],
    ['added', true, { amount: 3333 }],
    ['added, with free delivery', true, { freeDelivery: true }],
  ])('the total is what was paid, with a code and GST %s', async (_, addsTax, terms) => {
    const file = { gst: gstOf(KARNATAKA_GSTIN), tax: { defaultRatePercent: 5, pricesIncludeTax: !addsTax } };
    const shop = await open(platform, { file, addsTax, taxRates: STORE_TAX });
    const order = await payWithCode(shop, terms);
    // WooCommerce rounds its own tax on each line.
    expect(Math.abs(shop.store.orders[0].total - order.total)).toBeLessThanOrEqual(
      platform === shopify ? 0 : 2,
    );
    expect([shop.store.orders[0].isPaid, (await shop.show(order)).attention]).toEqual([true, []]);
  });

  test('a lost reply makes no second order, and the sale is not subtracted twice for good', async () => {
    const shop = await open(platform, { traps: { loseReply: 1 } });
    const order = await shop.paidOrder();
    await syncNow(shops.stack.runtime, shop.merchant);
    await shop.orders('redeliver', order, '--to', 'store');
    expect((await shop.show(order)).storeOrder).toBeUndefined();

    await wait(NEXT_ATTEMPT_MS);
    expect(shop.store.orders).toHaveLength(1);
    expect([(await shop.show(order)).storeOrder, await shop.jamLeft()]).toEqual(['#1001', 1]);
  });

  test('a store that is down delays no webhook, keeps the sale subtracted, and is given up on after a day', async () => {
    const shop = await open(platform, { intercept: ordersAreDown });
    const order = await shop.paidOrder();
    expect(shop.heard(order)).toEqual(['order.paid']);
    shop.store.update(2, { stock: 10 });
    await syncNow(shops.stack.runtime, shop.merchant);
    expect(await shop.jamLeft()).toBe(8);

    await wait(DAY + HOUR);
    expect(shop.heard(order)).toEqual(['order.paid', 'order.needs_attention:store_unreachable']);
    await wait(DAY);
    shop.store.intercept = undefined;
    await shop.orders('redeliver', order, '--to', 'store');
    await wait(NEXT_ATTEMPT_MS);
    expect(shop.store.orders).toMatchObject([{ isPaid: true }]);
  });

  test("a refusal raises attention at once, and the buyer's details in it go nowhere", async () => {
    const shop = await open(platform, { traps: { refuse: 1 } });
    const order = await shop.paidOrder();
    const shown = await shop.show(order);
    expect(shown).toMatchObject({ attention: ['store_refused'] });
    expect(shown.events[0].deliveries.store.lastResult).toMatch(/refused the order \((INVALID|rest_invalid)/);
    expect(JSON.stringify([shops.stack.logs, await shops.stack.scan('orders')])).not.toContain(
      BUYER.address.line1,
    );
  });

  test('an order that is refunded before the store has it never goes there', async () => {
    const shop = await open(platform, { intercept: ordersAreDown });
    const order = await shop.paidOrder();
    await shop.refund(order);
    shop.store.intercept = undefined;
    await wait(NEXT_ATTEMPT_MS);
    await wait(NEXT_ATTEMPT_MS);
    expect(shop.store.orders).toEqual([]);
    expect((await shop.show(order)).events[0].deliveries.store).toBeUndefined();
  });

  test('tracking comes back by a signed webhook, once', async () => {
    const shop = await open(platform);
    const order = await shop.paidOrder();
    platform.ship(shop.store.orders[0], 'Delhivery', 'DL123');
    expect(await shop.post(platform.orderEvent(shop.store.orders[0], 'another secret'))).toBe(401);
    expect(await shop.parcels(order)).toEqual([]);

    expect([await shop.announce(), await shop.announce()]).toEqual([200, 200]);
    const trackingUrl = expect.stringContaining('DL123');
    expect(await shop.parcels(order)).toMatchObject([{ carrier: 'Delhivery', trackingUrl }]);
    expect(shop.heard(order)).toEqual(['order.paid', 'order.shipped']);
  });

  test('tracking comes back by polling when the webhook is never sent, past a failed poll', async () => {
    const shop = await open(platform);
    const order = await shop.paidOrder();
    platform.ship(shop.store.orders[0], 'Delhivery', 'DL123');
    shop.store.intercept = ordersAreDown;
    await wait(31 * MINUTE);
    shop.store.intercept = undefined;
    await wait(31 * MINUTE);
    expect(await shop.parcels(order)).toMatchObject([{ trackingNumber: 'DL123' }]);
  });

  test('a refund on one side only raises attention, and one on both sides does not', async () => {
    const shop = await open(platform);
    const order = await shop.paidOrder();
    const [copy] = shop.store.orders;
    await shop.refund(order, '--amount', '1000');
    copy.refunded = 1000;
    await shop.announce();
    expect((await shop.show(order)).attention).toEqual([]);

    await shop.refund(order, '--line', '1');
    await shop.announce();
    expect((await shop.show(order)).attention).toEqual(['store_not_refunded']);

    platform.cancel(copy);
    await shop.announce();
    await shop.announce();
    expect(await shop.show(order)).toMatchObject({
      status: 'paid',
      attention: ['store_not_refunded', 'refunded_in_store'],
    });
  });

  test('the merchant commands take, try, replace and drop the credentials that write orders', async () => {
    const { stack } = shops;
    const store = await shops.start(platform);
    const named = (prefix, secrets) =>
      Object.entries(secrets).map(([field, value]) => [
        `${prefix}_${field.replace(/[A-Z]/g, '_$&').toUpperCase()}`,
        value,
      ]);
    const envWith = (secrets) => ({
      env: {
        ...PAYU,
        ...Object.fromEntries([...named('CATALOG', store.secrets), ...named('STORE', secrets)]),
      },
    });
    const key = `own-${platform.name}`;
    const fileWith = (handoff) =>
      scratchFolder().write(
        'shop.json',
        merchantFile(key, { catalog: { schedule: 'manual', source: store.source }, handoff }),
      );
    const run = (args, secrets = {}) => runMerchant(stack, args, envWith(secrets));
    const add = ['add', fileWith({ store: true })];

    expect(await run(add)).toMatchObject(refusal(/missing.*STORE_C/));
    expect(await run(add, store.secrets)).toMatchObject(refusal(/store's credentials are the catalog's/));
    expect((await run(add, platform.orderSecrets)).stdout).toContain(`/store/webhook?merchantKey=${key}`);
    expect((await run(['check', key])).stdout).toContain('The credentials can write orders.');
    store.isReadOnly = true;
    expect(await run(['check', key])).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/write_orders|Read\/Write/),
    });
    expect(store.orders).toEqual([]);

    const rotated = await run(['rotate', key, '--store'], { webhookSecret: 'new' });
    expect(rotated.stdout).toContain('Replaced the store secrets webhookSecret');
    expect(await run(['update', fileWith({})])).toMatchObject({ code: 0 });
    expect(await run(['update', fileWith({ store: true })])).toMatchObject(refusal(/missing.*STORE_C/));
  });
});

const ODISHA = { address: { ...BUYER.address, city: 'Puri', state: 'Odisha', postalCode: '752001' } };

describe('Shopify', () => {
  (SCHEMA_FILE ? test : test.skip)('every operation is valid in the published Admin schema', () => {
    expect(SCHEMA_FILE).toContain(API_VERSION);
    const queries = [...Object.values(catalogQueries), ...Object.values(orderQueries)];
    expect(queries.flatMap((query) => schemaErrors({ query }))).toEqual([]);
    const misspelt = { query: orderQueries.CREATE_ORDER, variables: { order: { taxIncluded: true } } };
    expect(schemaErrors(misspelt)).toEqual([expect.stringContaining('taxIncluded')]);
  });

  test('the order has the address, the code, the tax and the payment', async () => {
    const shop = await open(shopify, {
      file: { gst: gstOf(KARNATAKA_GSTIN), tax: { defaultRatePercent: 5 } },
    });
    const { payuId } = await payWithCode(shop, { amount: 5000 }, ODISHA);
    const rupees = (amount) => ({ shopMoney: { amount, currencyCode: 'INR' } });
    const igst = (amount) => [{ title: 'IGST', rate: '0.05', priceSet: rupees(amount) }];
    expect(shop.store.orders[0].input).toMatchObject({
      email: BUYER.email,
      shippingAddress: {
        address1: '12 Lake Road',
        provinceCode: 'OR',
        zip: '752001',
        countryCode: 'IN',
        phone: '+919876543210',
      },
      lineItems: [
        { priceSet: rupees('74.95'), requiresShipping: true, taxLines: igst('6.69') },
        { priceSet: rupees('649.00'), taxLines: igst('28.97') },
      ],
      shippingLines: [{ priceSet: rupees('49.00'), taxLines: igst('2.34') }],
      discountCode: { itemFixedDiscountCode: { code: 'DIWALI', amountSet: rupees('50.00') } },
      transactions: [{ authorizationCode: payuId, amountSet: rupees('797.90') }],
    });
  });

  test('a sandbox order is a test order that takes no stock, and waits out the limit on orders a minute', async () => {
    const shop = await open(shopify, { environment: 'sandbox', traps: { tooMany: 1 } });
    await shop.paidOrder();
    await wait(NEXT_ATTEMPT_MS);
    expect([shop.store.orders, shop.store.find(2).stock]).toMatchObject([[{ isTest: true }], 3]);
  });

  test('parcels come back by line, and one that is cancelled and made again is corrected', async () => {
    const shop = await open(shopify);
    const order = await shop.paidOrder();
    const [copy] = shop.store.orders;
    shopify.ship(copy, 'Delhivery', 'WRONG', [[1, 1]]);
    await shop.announce();
    copy.fulfillments[0].status = 'CANCELLED';
    shopify.ship(copy, 'Blue Dart', 'RIGHT', [[1, 1]]);
    shopify.ship(copy, 'Delhivery', 'JAM', [[0, 1]]);
    copy.fulfillments[2].deliveredAt = '2027-01-02T00:00:00Z';
    await shop.announce();
    expect(await shop.parcels(order)).toMatchObject([
      { trackingNumber: 'RIGHT', lines: [{ line: 2, quantity: 1 }] },
      { trackingNumber: 'JAM', lines: [{ line: 1, quantity: 1 }], deliveredAt: expect.any(String) },
    ]);
  });

  test('a cancelled parcel can be split, and two fulfilments can share a tracking number', async () => {
    const shop = await open(shopify);
    const order = await shop.paidOrder();
    const [copy] = shop.store.orders;
    shopify.ship(copy, 'Delhivery', 'WHOLE');
    await shop.announce();
    copy.fulfillments[0].status = 'CANCELLED';
    for (const line of [1, 0, 0]) shopify.ship(copy, 'Blue Dart', 'BOX', [[line, 1]]);
    await shop.announce();
    await shop.announce();
    expect(await shop.parcels(order)).toMatchObject(
      [2, 1, 1].map((line) => ({ trackingNumber: 'BOX', lines: [{ line, quantity: 1 }] })),
    );
    expect((await shop.show(order)).fulfillmentStatus).toBe('shipped');
  });
});

describe('WooCommerce', () => {
  test('the order has the address, the discounted lines and the payment', async () => {
    const shop = await open(woocommerce);
    const { payuId } = await payWithCode(shop, { amount: 5000 }, ODISHA);
    expect(shop.store.orders[0].input).toMatchObject({
      transaction_id: payuId,
      billing: { email: BUYER.email },
      shipping: { address_1: '12 Lake Road', state: 'OD', postcode: '752001', country: 'IN' },
      line_items: [
        { subtotal: '149.90', total: '140.52' },
        { subtotal: '649.00', total: '608.38' },
      ],
      shipping_lines: [{ total: '49.00' }],
    });
  });

  test('a sandbox order is not sent, since there are no test orders', async () => {
    const shop = await open(woocommerce, { environment: 'sandbox' });
    expect(shop.heard(await shop.paidOrder())).toEqual(['order.paid']);
    expect(shop.store.orders).toEqual([]);
  });

  test.each(['leaveDraft', 'crash'])('an order left unpaid by %s is paid, not made again', async (trap) => {
    const shop = await open(woocommerce, { traps: { [trap]: 1 } });
    await shop.paidOrder();
    await wait(NEXT_ATTEMPT_MS);
    expect([shop.store.orders, shop.store.find(2).stock]).toMatchObject([
      [{ isPaid: true, total: 84790 }],
      1,
    ]);
  });

  test('a draft that lacks its lines is never paid', async () => {
    const shop = await open(woocommerce, { traps: { leaveEmptyDraft: 1 } });
    expect((await shop.show(await shop.paidOrder())).attention).toEqual(['store_refused']);
    expect(shop.store.orders).toMatchObject([{ isPaid: false }]);
  });

  test('tax that the store works out differently raises attention', async () => {
    const shop = await open(woocommerce, { taxRates: STORE_TAX });
    const link = await shop.order({ items: CART.slice(1) });
    shop.store.taxRates = [{ ...STORE_TAX[0], rate: '12.0000' }];
    await shops.stack.payu.pay(link.invoiceNumber);
    await shops.stack.idle();
    expect(await shop.show(link)).toMatchObject({ storeOrder: '#1001', attention: ['store_total_differs'] });
  });

  test("with no tracking extension a completed order is shipped, and the store's own orders are let by", async () => {
    const shop = await open(woocommerce, { lacksTracking: true });
    const order = await shop.paidOrder();
    expect(await shop.post({ body: 'webhook_id=7' })).toBe(200);
    expect(
      await shop.post(
        woocommerce.event('order.updated', { id: 9, meta_data: [] }, woocommerce.orderSecrets.webhookSecret),
      ),
    ).toBe(200);
    woocommerce.ship(shop.store.orders[0]);
    await shop.announce();
    expect(await shop.show(order)).toMatchObject({ fulfillmentStatus: 'shipped' });
  });
});

test('no function that reads catalogs can read the store secret, or call one that can', () => {
  const holders = (kind) =>
    Object.keys(FUNCTIONS).filter((name) => GRANTS[name].some(({ secrets }) => secrets === kind));
  expect(holders('store')).toEqual(['order-worker', 'store-webhook']);
  const reach = holders('catalog').flatMap((name) => GRANTS[name]);
  expect(
    reach.filter((grant) => grant.secrets === 'store' || grant.queue === 'orders' || grant.function),
  ).toEqual([]);
});
