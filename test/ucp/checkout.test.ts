import { randomUUID } from 'node:crypto';
import { DAY, MINUTE } from '../../functions/platform/clock';
import { linkOnPage, payAtPayu, plainBrowser, reviewOnPage } from '../support/checkout-page';
import { BUYER, FEED, later } from '../support/shopper';
import { startTestStack } from '../support/stack';
import { checkoutIdOf, checkoutOf, codesOf, platformAt, SENT, serveProfiles, totalOf } from './support';

let stack, site, profile, demo;
const COFFEE = checkoutOf({ sku_1: 2 }, { buyer: SENT });
const TEA = checkoutOf({ tea: 1 }, { buyer: SENT });
const ANY_SENT = /Platformsent|sent@platform|9123456780|Agent Street/;
const ANY_TYPED = /buyer@shop|98765 ?43210|Lake Road/;

beforeAll(async () => {
  [stack, site] = await Promise.all([startTestStack(), serveProfiles()]);
  profile = site.publish();
  demo = platformAt(stack, 'demo', profile);
}, 60_000);
afterAll(() => Promise.all([stack.stop(), site.stop()]));

async function newShop(file) {
  const { merchantKey } = await stack.addMerchant(file, { feed: FEED });
  return { merchantKey, ...platformAt(stack, merchantKey, profile) };
}
const storedDetails = async ({ merchantKey }) =>
  (await stack.scan('buyers')).filter((item) => item.merchantKey === merchantKey);

async function pay(paymentLink, fields) {
  await payAtPayu(paymentLink, fields);
  await stack.idle();
  // Past the reuse of PayU's last answer.
  stack.clock.advance(4000);
}

test.each(['rest', 'mcp'])(
  'over %s, the buyer pays on our page and the platform sees it',
  async (transport) => {
    const platform = platformAt(stack, 'demo', profile, transport);
    const created = await platform.create(checkoutOf({ sku_1: 1 }));
    expect(created).toMatchObject({ http: transport === 'rest' ? 201 : 200, status: 'requires_escalation' });
    expect(codesOf(created)).toEqual(['delivery_estimated', 'payment_required']);

    const wanted = checkoutOf(
      { sku_1: 2 },
      { buyer: SENT, discountCode: 'welcome10', fulfillmentOptionId: 'express' },
    );
    const updated = await platform.update(created, wanted);
    expect(updated).toMatchObject({
      id: created.id,
      continue_url: created.continue_url,
      buyer: wanted.buyer,
      discounts: { codes: ['WELCOME10'], applied: [{ amount: 4980 }] },
      fulfillment: {
        methods: [
          {
            destinations: wanted.fulfillment.methods[0].destinations,
            groups: [{ options: [{ id: 'standard' }, { id: 'express' }], selected_option_id: 'express' }],
          },
        ],
      },
    });
    expect(updated.totals.map(({ amount }) => amount)).toEqual([49800, -4980, 9900, 54720]);
    expect(await platform.complete(created)).toEqual(updated);

    const { paymentLink, total, review } = await linkOnPage(created.continue_url);
    expect(total).toBe(54720);
    await pay(paymentLink, { outcome: 'failure' });
    expect(codesOf(await platform.get(created))).toContain('payment_failed');
    await pay(paymentLink, { notify: '0' });
    const paid = await platform.get(created);
    expect(paid).toMatchObject({ status: 'completed', totals: updated.totals, buyer: wanted.buyer });
    expect((await fetch(paid.order.permalink_url)).status).toBe(200);
    for (const refused of [await platform.update(created, COFFEE), await platform.cancel(created)])
      expect([refused.status, codesOf(refused)[0], totalOf(refused)]).toEqual([
        'completed',
        'already_paid',
        54720,
      ]);

    await stack.idle();
    const event = JSON.stringify(
      stack.events('demo').find(({ data }) => data.invoiceNumber === paid.order.id),
    );
    expect(event).toMatch(ANY_TYPED);
    expect(event + review.html).not.toMatch(ANY_SENT);
    expect(JSON.stringify(paid)).not.toMatch(ANY_TYPED);
  },
);

describe("a platform's details", () => {
  test('reach only the holder of the id, and are stored only sealed', async () => {
    const checkout = await demo.create(COFFEE);
    const checkoutId = checkoutIdOf(checkout);
    expect(JSON.stringify(await demo.get(checkout))).toMatch(ANY_SENT);
    const strangers = [
      await demo.get({ id: checkoutId }),
      await platformAt(stack, 'demo', site.publish()).get(checkout),
      await platformAt(stack, 'demo2', profile).get(checkout),
    ];
    expect(strangers.flatMap(codesOf)).toEqual(['not_found', 'not_found', 'not_found']);

    const client = await stack.connect('demo');
    const { platformRef } = (await stack.scan('orders')).find((item) => item.checkoutId === checkoutId);
    const quote = await client.call('quoteCart', {
      items: [{ productId: 'sku_1', quantity: 1 }],
      buyerRef: platformRef,
    });
    expect(quote.structuredContent.errorCode).toBe('BUYER_REF_INVALID');
    const otherDoors = JSON.stringify([
      await client.call('getCheckout', { checkoutId }),
      (await plainBrowser().open(checkout.continue_url)).html,
    ]);
    expect(otherDoors).not.toContain(platformRef);
    const everything = JSON.stringify([
      otherDoors,
      stack.logs,
      await Promise.all(['orders', 'buyers', 'admin'].map(stack.scan)),
    ]);
    expect(everything).not.toMatch(ANY_SENT);
    expect(everything).not.toContain(checkout.id.slice(4));
  });

  test('are deleted on replacement, cancellation, erasure and after 30 minutes', async () => {
    const shop = await newShop();
    const first = await shop.create(TEA);
    await shop.update(first, TEA);
    expect(await storedDetails(shop)).toHaveLength(1);
    await shop.cancel(first);
    expect(await storedDetails(shop)).toEqual([]);

    const second = await shop.create(TEA);
    await pay((await linkOnPage(second.continue_url)).paymentLink);
    const { order } = await shop.get(second);
    expect(
      await stack.cli(['orders', 'erase', order.id, '--merchant', shop.merchantKey, '--yes']),
    ).toMatchObject({ code: 0 });
    expect(await storedDetails(shop)).toEqual([]);

    const key = randomUUID();
    const third = await shop.create(TEA, key);
    stack.clock.advance(31 * MINUTE);
    expect(JSON.stringify(await shop.get(third))).not.toMatch(ANY_SENT);
    await stack.tick();
    // A replay takes the details from its own request.
    expect(await shop.create(TEA, key)).toEqual(third);
    expect(await storedDetails(shop)).toEqual([]);
    expect((await shop.get(third)).status).toBe('requires_escalation');
  });

  test('never replace what the buyer typed', async () => {
    const checkout = await demo.create(COFFEE);
    const review = await reviewOnPage(checkout.continue_url);
    await demo.update(checkout, COFFEE);
    await pay((await review.press('Pay')).paymentLink);
    const { order } = await demo.get(checkout);
    const { data } = stack.events('demo').find((event) => event.data.invoiceNumber === order.id);
    expect(data.buyer.address).toMatchObject(BUYER.address);
  });

  const DESTINATION = '$.fulfillment.methods[0].destinations[0]';
  test.each([
    [{ email: 'nobody' }, 'invalid', '$.buyer.email'],
    [{ phone: '12345' }, 'invalid', '$.buyer.phone_number'],
    [{ address: { ...SENT.address, city: '' } }, 'missing', `${DESTINATION}.address_locality`],
    [
      { address: { ...SENT.address, country: 'IND', state: 'Kerala' } },
      'invalid',
      `${DESTINATION}.address_region`,
    ],
  ])('%j is pointed at', async (wrong, code, path) => {
    const { status, messages } = await demo.create(
      checkoutOf({ sku_1: 1 }, { buyer: { ...SENT, ...wrong } }),
    );
    expect([status, messages[0]]).toMatchObject(['incomplete', { code, path, severity: 'recoverable' }]);
  });
});

describe('idempotency', () => {
  test('one key gives one checkout: at once, later, and over either transport', async () => {
    const key = randomUUID();
    const [first, ...others] = await Promise.all([1, 2, 3].map(() => demo.create(COFFEE, key)));
    expect(others).toEqual([first, first]);
    expect((await platformAt(stack, 'demo', profile, 'mcp').create(COFFEE, key)).id).toBe(first.id);
    expect((await platformAt(stack, 'demo', site.publish()).create(COFFEE, key)).id).not.toBe(first.id);
    const otherBuyer = checkoutOf({ sku_1: 2 }, { buyer: BUYER });
    expect(await demo.create(otherBuyer, key)).toMatchObject({ http: 409, code: 'idempotency_conflict' });
    expect(await platformAt(stack, 'demo', profile, 'mcp').create(otherBuyer, key)).toMatchObject({
      http: 409,
      rpc: -32000,
    });
    expect(await demo.cancel(first, null)).toMatchObject({ http: 400, code: 'invalid_request' });
  });

  test('a late retry of an update does not undo a newer one', async () => {
    const [checkout, key] = [await demo.create(COFFEE), randomUUID()];
    const first = await demo.update(checkout, checkoutOf({ sku_1: 3 }), key);
    await demo.update(checkout, checkoutOf({ sku_1: 4 }, { buyer: BUYER }));
    expect(await demo.update(checkout, checkoutOf({ sku_1: 3 }), key)).toEqual(first);
    expect((await demo.get(checkout)).line_items[0].quantity).toBe(4);
  });

  test('a failure is not replayed', async () => {
    const shop = await newShop({ quotas: { callerCodeTries: 1 } });
    stack.clock.advance(MINUTE - (stack.clock.now() % MINUTE));
    const [guess, key] = [checkoutOf({ tea: 1 }, { discountCode: 'GUESS' }), randomUUID()];
    expect(codesOf(await shop.create(guess))).toContain('discount_code_invalid');
    expect(await shop.create(guess, key)).toMatchObject({ http: 429, code: 'rate_limited' });
    stack.clock.advance(MINUTE);
    expect(await shop.create(guess, key)).toMatchObject({ http: 201 });
  });
});

test('what cannot be stored is refused whole, and an update then changes nothing', async () => {
  const checkout = await demo.create(COFFEE);
  const byWeight = { line_items: [{ item: { id: 'sku_4', quantity_unit: { unit: 'KGM' } }, quantity: 2 }] };
  const pickup = { ...COFFEE, fulfillment: { methods: [{ type: 'pickup' }] } };
  for (const wrong of [
    checkoutOf({ sku_1: 1, none: 1 }),
    checkoutOf({ 'a~b~c': 1 }),
    checkoutOf({ araku: 1 }),
    byWeight,
    pickup,
  ]) {
    expect(await demo.create(wrong)).toMatchObject({ http: 200, ucp: { status: 'error' } });
    const { messages, line_items, buyer } = await demo.update(checkout, wrong);
    expect([messages[0].severity, line_items, buyer]).toEqual([
      'recoverable',
      checkout.line_items,
      checkout.buyer,
    ]);
  }
  expect((await demo.create(checkoutOf({ sku_1: 0 }))).content).toBe(
    '"checkout.line_items.0.quantity" must be at least 1.',
  );
  expect((await demo.create({ ...COFFEE, buyer: { first_name: '4111 1111 1111 1111' } })).content).toContain(
    'card number',
  );
});

test('repeated lines merge, and one code of several applies', async () => {
  const { line_items } = checkoutOf({ sku_1: 1, peaberry: 2 });
  const short = await demo.create({ line_items: [line_items[0], ...line_items, line_items[1]] });
  expect(short).toMatchObject({
    line_items: [{ quantity: 2 }, { quantity: 4 }],
    messages: [{ code: 'out_of_stock', path: '$.line_items[1]' }],
  });
  const coded = await demo.update(short, {
    line_items,
    discounts: { codes: ['NOPE', 'twice', 'WELCOME10'] },
  });
  expect(coded).toMatchObject({ status: 'requires_escalation', discounts: { codes: ['TWICE'] } });
  expect(codesOf(coded).slice(0, 2)).toEqual([
    'discount_code_invalid',
    'discount_code_combination_disallowed',
  ]);
});

test('cancelling kills the link, frees its stock, and closes every door', async () => {
  const shop = await newShop();
  const jam = checkoutOf({ jam: 3 });
  const checkout = await shop.create(jam);
  const { paymentLink, review } = await linkOnPage(checkout.continue_url);
  expect([(await shop.get(checkout)).status, (await shop.create(jam)).status]).toEqual([
    'requires_escalation',
    'incomplete',
  ]);
  expect((await shop.cancel(checkout)).status).toBe('canceled');
  expect((await shop.create(jam)).status).toBe('requires_escalation');

  await pay(paymentLink);
  expect((await review.press('Pay')).paymentLink).toBeUndefined();
  for (const refused of [await shop.update(checkout, jam), await shop.cancel(checkout)])
    expect([refused.status, ...codesOf(refused)]).toEqual(['canceled', 'checkout_closed']);
  expect(stack.events(shop.merchantKey)).toEqual([]);
});

test('an update kills the link, and a page left open cannot pay the old total', async () => {
  const shop = await newShop();
  const checkout = await shop.create(TEA);
  const { review } = await linkOnPage(checkout.continue_url);
  stack.payu.fail('updateLink', 'http500', { times: Infinity });
  expect(await shop.update(checkout, checkoutOf({ tea: 3 }))).toMatchObject({
    http: 503,
    code: 'unavailable',
  });
  stack.payu.reset();

  const updated = await shop.update(checkout, checkoutOf({ tea: 2 }, { fulfillmentOptionId: 'none' }));
  expect([updated.status, totalOf(updated), updated.messages[0].path]).toEqual([
    'incomplete',
    40000,
    '$.fulfillment.methods[0].groups[0].selected_option_id',
  ]);
  expect((await review.press('Pay')).paymentLink).toBeUndefined();
  expect(stack.payu.links(shop.merchantKey)).toMatchObject([{ payable: false }]);
  expect((await linkOnPage(checkout.continue_url)).total).toBe(40000);
});

test('a payment under way blocks an update and a cancellation', async () => {
  const shop = await newShop();
  const checkout = await shop.create(TEA);
  await pay((await linkOnPage(checkout.continue_url)).paymentLink, { outcome: 'pending' });
  for (const refused of [
    await shop.update(checkout, checkoutOf({ tea: 2 }, { buyer: BUYER })),
    await shop.cancel(checkout),
  ]) {
    expect(refused).toMatchObject({
      status: 'requires_escalation',
      line_items: checkout.line_items,
      buyer: checkout.buyer,
    });
    expect(codesOf(refused)[0]).toBe('payment_under_way');
  }
  expect(await storedDetails(shop)).toHaveLength(2);
});

test('writes and profile fetches spend the quota', async () => {
  const shop = await newShop({ quotas: { callerWrites: 1 } });
  stack.clock.advance(MINUTE - (stack.clock.now() % MINUTE));
  await demo.search({ query: 'tea' });
  const checkout = await shop.create(TEA);
  expect([(await shop.create(TEA)).http, (await shop.get(checkout)).http]).toEqual([429, 200]);
  const fetches = site.requests.length;
  expect((await platformAt(stack, shop.merchantKey, site.publish()).search({ query: 'tea' })).http).toBe(429);
  expect(site.requests).toHaveLength(fetches);
});

test('a suspended shop sells nothing, but shows a payment; an unpaid checkout expires', async () => {
  const shop = await newShop();
  const [paid, unpaid] = [await shop.create(TEA), await shop.create(TEA)];
  await pay((await linkOnPage(paid.continue_url)).paymentLink);
  await stack.cli(['merchant', 'suspend', shop.merchantKey]);
  stack.clock.advance(MINUTE);
  expect([await shop.search({ query: 'tea' }), await shop.create(TEA)].flatMap(codesOf)).toEqual([
    'shop_unavailable',
    'shop_unavailable',
  ]);
  expect((await shop.get(unpaid)).status).toBe('incomplete');
  await later(stack, DAY);
  expect([(await shop.get(paid)).status, (await shop.get(unpaid)).status]).toEqual(['completed', 'canceled']);
}, 30_000);
