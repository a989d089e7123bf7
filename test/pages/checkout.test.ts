import { get } from 'node:http';
import { hostnameItemKey } from '../../functions/merchants/store';
import { openTable } from '../../functions/platform/table';
import { insertItem } from '../../functions/platform/versioned';
import { asFields, linkOnPage, payAtPayu, plainBrowser, reviewOnPage } from '../support/checkout-page';
import { BUYER, later, newShopper, shopperAt, TEA } from '../support/shopper';
import { startTestStack } from '../support/stack';

const MINUTE = 60_000;
const COFFEE = [{ productId: 'sku_1', quantity: 2 }];
const jam = (quantity) => [{ productId: 'jam', quantity }];
const STRANGER = {
  ...BUYER,
  firstName: 'Other',
  email: 'other@shop.example',
  address: { ...BUYER.address, line1: '9 Hill Street' },
};
const DETAILS = /Lake Road|buyer@shop|98765|560001/;
const fulfillment = {
  options: [
    { id: 'post', label: 'Post', fee: 4000, postalPrefixes: ['56', '11'] },
    { id: 'bike', label: 'Bike', fee: 9000, postalPrefixes: ['560'] },
  ],
};

let stack, demo, shop;
beforeAll(async () => {
  stack = await startTestStack();
  [demo, shop] = [await shopperAt(stack, 'demo', COFFEE), await newShopper(stack, { fulfillment })];
});
afterAll(() => stack?.stop());

const start = (shopper = shop, items = TEA, more = {}) =>
  shopper.ask('requestBuyerDetails', { items, ...more });
const ordersOf = async ({ checkoutId }) =>
  (await stack.scan('orders')).filter((item) => item.invoiceNumber && item.checkoutId === checkoutId);
async function payableAtPayu(checkout) {
  const numbers = (await ordersOf(checkout)).map(({ invoiceNumber }) => invoiceNumber);
  return stack.payu
    .links()
    .filter(({ invoiceNumber, payable }) => payable && numbers.includes(invoiceNumber));
}

async function paidEvent(shopper, { checkoutId }) {
  await stack.idle();
  const { invoiceNumber } = await shopper.ask('getCheckout', { checkoutId });
  return stack.events(shopper.merchantKey).find(({ data }) => data.invoiceNumber === invoiceNumber).data;
}

test('a client that reads only text and a browser with no scripts complete a purchase between them', async () => {
  const said = [];
  async function say(tool, args) {
    said.push((await demo.client.call(tool, args)).content[0].text);
    return said.at(-1);
  }
  expect(demo.client.getInstructions()).toMatch(/no widget.*checkoutUrl.*getCheckout/);
  const [, productId] = /\(id (\w+)/.exec(await say('listProducts', { searchQuery: 'cold-pressed coffee' }));
  expect(await say('requestBuyerDetails', {})).toContain('call this again with the items');
  const opened = await say('requestBuyerDetails', { items: [{ productId, quantity: 2 }] });
  const [[url], [checkoutId]] = [/http\S+/.exec(opened), /co_\w+/.exec(opened)];
  expect(await say('getCheckout', { checkoutId })).toMatch(/needs_details[^]*checkoutUrl: http/);

  const review = await reviewOnPage(url, { discountCode: 'welcome10' });
  expect(review.total).toBe(44820);
  expect(await say('getCheckout', { checkoutId })).toMatch(/ready.*make no link yourself/);
  const { paymentLink } = await review.press('Pay ₹448.20');
  expect(await say('getCheckout', { checkoutId })).toMatch(
    /awaiting_payment, order \w+.*make no link yourself/,
  );
  await payAtPayu(paymentLink);
  await stack.idle();

  const [, invoiceNumber] = /paid, order (\w+).*verifyPayment/.exec(await say('getCheckout', { checkoutId }));
  expect(await say('verifyPayment', { invoiceNumber })).toMatch(/success.*captured/);
  expect(await paidEvent(demo, { checkoutId })).toMatchObject({
    amount: 44820,
    buyer: { email: BUYER.email, address: BUYER.address },
  });
  expect(
    JSON.stringify([said, stack.logs, await stack.scan('orders'), await stack.scan('buyers')]),
  ).not.toMatch(/Lake Road|buyer@shop|98765 ?43210/);
  expect((await plainBrowser().open(url)).heading).toBe('Your order is paid');
});

test('each step is under 30 KB with the largest cart, runs no script, and a GET stores nothing', async () => {
  const ids = Array.from({ length: 50 }, (_, index) => `p${index}`);
  const rows = ids.map(
    (id) => `${id},Hand-woven cotton towel ${id},199,https://cdn.shop.example/files/${id}.jpg`,
  );
  const big = await newShopper(stack, {}, { feed: `id,name,price,image\n${rows.join('\n')}\n` });
  const items = ids.map((productId) => ({ productId, quantity: 1 }));
  const { checkoutUrl } = await start(big, items);
  const browser = plainBrowser();
  const form = await browser.open(checkoutUrl);
  const review = await form.press('Continue', asFields());
  for (const page of [form, review]) {
    expect(page.html).toContain('/files/p49.jpg');
    expect(Buffer.byteLength(page.html)).toBeLessThan(30_000);
    expect(page.html).not.toContain('<script');
    expect(page.headers.get('cache-control')).toBe('no-store');
  }
  await stack.idle();
  const seen = stack.awsCalls.length;
  await Promise.all([browser.open(form.url), browser.open(review.url), plainBrowser().open(review.url)]);
  const actions = stack.awsCalls
    .slice(seen)
    .flatMap(({ caller, action }) => (caller === 'checkout' ? action : []));
  expect([...new Set(actions)].sort()).toEqual(['BatchGetItem', 'Decrypt', 'GetItem']);
});

test('long names and picture URLs keep the largest cart under 30 KB', async () => {
  const ids = Array.from({ length: 50 }, (_, index) => `p${index}`);
  const rows = ids.map(
    (id) =>
      `${id},Towel ${id} ${'सूती & soft '.repeat(20)},199,https://cdn.shop.example/${'x'.repeat(200)}/${id}.jpg`,
  );
  const big = await newShopper(stack, {}, { feed: `id,name,price,image\n${rows.join('\n')}\n` });
  const items = ids.map((productId) => ({ productId, quantity: 1 }));
  const form = await plainBrowser().open((await start(big, items)).checkoutUrl);
  const withEverything = await form.press('Continue', { 'items.0': '1' });
  for (const page of [form, withEverything, await form.press('Continue', asFields())]) {
    expect(page.text).toContain('Towel p49 सूती');
    expect(Buffer.byteLength(page.html)).toBeLessThan(30_000);
  }
});

describe('the form', () => {
  test.each([
    [
      { firstName: ' ', email: 'a@b' },
      { firstName: /first name/, email: /email address/ },
    ],
    [{ phone: '12345' }, { phone: /10-digit/ }],
    [{ postalCode: '5600' }, { postalCode: /6-digit/ }],
    [{ state: 'Kerala' }, { state: /another state/ }],
    [{ postalCode: '600001', state: 'Tamil Nadu' }, { postalCode: /does not deliver there/ }],
    [{ line1: 'x'.repeat(201) }, { line1: /at most 200/ }],
    [{ line2: '4111 1111 1111 1111' }, { line2: /card number/ }],
    [{ discountCode: 'NOPE' }, { discountCode: /code/ }],
    [{ city: '"><b>&amp;', email: '' }, { email: /email address/ }],
  ])('keeps what was typed, and puts the error beside its field: %j', async (mistake, expected) => {
    const checkout = await start();
    const typed = { ...asFields(), ...mistake };
    const page = await (await plainBrowser().open(checkout.checkoutUrl)).press('Continue', typed);
    expect(page.status).toBe(422);
    expect(Object.keys(page.errors).sort()).toEqual([...Object.keys(expected), 'page'].sort());
    for (const [name, pattern] of Object.entries(expected)) expect(page.errors[name]).toMatch(pattern);
    for (const [name, value] of Object.entries(typed)) expect(page.values[name]).toBe(value);
    expect((await shop.ask('getCheckout', { checkoutId: checkout.checkoutId })).status).toBe('needs_details');
  });

  test('takes the state from the PIN code, and checks a GSTIN', async () => {
    const form = await plainBrowser().open((await start(demo, COFFEE)).checkoutUrl);
    const wrong = await form.press('Continue', { ...asFields(), state: '', gstin: '29ABC' });
    expect([wrong.values.state, wrong.errors.gstin]).toEqual([
      'Karnataka',
      expect.stringMatching(/not a GSTIN/),
    ]);
    expect((await wrong.press('Continue', { gstin: '' })).text).toContain('Bengaluru, Karnataka 560001');
  });

  test('asks for no address where the shop needs none, and takes any of several countries', async () => {
    const options = [{ id: 'any', label: 'Delivery', fee: 0 }];
    const digital = await newShopper(stack, { fulfillment: { addressRequired: false, options } });
    const form = await plainBrowser().open((await start(digital)).checkoutUrl);
    expect(form.values).not.toHaveProperty('line1');
    expect((await form.press('Continue', asFields({ ...BUYER, address: undefined }))).total).toBe(20000);

    const wide = await newShopper(stack, { fulfillment: { countries: ['IN', 'GB'], options } });
    const address = {
      line1: '1 High Street',
      city: 'Leeds',
      state: 'Yorkshire',
      postalCode: 'LS1 1UR',
      country: 'GB',
    };
    const buyer = { ...BUYER, phone: '+44 113 496 0000', address };
    expect((await reviewOnPage((await start(wide)).checkoutUrl, { buyer })).text).toContain('LS1 1UR, GB');
  });

  test('sells to a browser that blocks cookies, and shows its details to no other', async () => {
    const checkout = await start();
    const browser = plainBrowser({ blocksCookies: true });
    const review = await (await browser.open(checkout.checkoutUrl)).press('Continue', asFields());
    const byBike = await review.press('Update', { fulfillmentOptionId: 'bike' });
    expect([byBike.total, byBike.text]).toEqual([29000, expect.stringContaining('12 Lake Road')]);
    expect((await browser.open(`${checkout.checkoutUrl}/review`)).html).not.toMatch(DETAILS);
    expect((await byBike.press('Pay', { browser: undefined })).html).not.toMatch(DETAILS);
    await payAtPayu((await byBike.press('Pay')).paymentLink);
    expect(await paidEvent(shop, checkout)).toMatchObject({ amount: 29000, buyer: { email: BUYER.email } });
  });

  test('refuses another site, an oversized form and another shop', async () => {
    const { checkoutUrl } = await start();
    const post = (init) => fetch(checkoutUrl, { method: 'POST', body: 'a=1', ...init });
    expect((await post({ headers: { 'sec-fetch-site': 'cross-site' } })).status).toBe(403);
    expect((await post({ body: 'a'.repeat(70_000) })).status).toBe(413);
    for (const url of [checkoutUrl.replace(shop.merchantKey, 'demo'), checkoutUrl.slice(0, -1)])
      expect((await fetch(url)).status).toBe(404);
  });
});

describe('Pay', () => {
  test('charges only a total that the page has shown', async () => {
    const checkout = await start();
    const review = await reviewOnPage(checkout.checkoutUrl);
    const byBike = await review.press('Pay ₹240', { fulfillmentOptionId: 'bike' });
    expect(byBike).toMatchObject({ total: 29000, errors: { page: expect.stringMatching(/has changed/) } });

    await start(shop, [{ productId: 'tea', quantity: 3 }], { checkoutId: checkout.checkoutId });
    const three = await byBike.press('Pay ₹290');
    expect([three.total, await ordersOf(checkout)]).toEqual([69000, []]);
    await payAtPayu((await three.press('Pay ₹690')).paymentLink);
    expect((await paidEvent(shop, checkout)).amount).toBe(69000);
  });

  test('pressed twice, or again after Back, leads to one link, and never once a payment has begun', async () => {
    const checkout = await start();
    const review = await reviewOnPage(checkout.checkoutUrl);
    const [first, second] = await Promise.all([review.press('Pay'), review.press('Pay')]);
    const links = [first, second, await review.press('Pay')].map(({ paymentLink }) => paymentLink);
    expect(links).toEqual(Array(3).fill(expect.stringMatching(/^http/)));
    expect([new Set(links).size, (await ordersOf(checkout)).length]).toEqual([1, 1]);

    await payAtPayu(links[0], { outcome: 'pending', notify: '0' });
    expect(await review.press('Pay')).toMatchObject({
      heading: 'Your payment is under way',
      paymentLink: undefined,
    });
    const [{ invoiceNumber }] = await ordersOf(checkout);
    const seen = await plainBrowser().open(checkout.checkoutUrl);
    expect([seen.heading, seen.html.includes(invoiceNumber)]).toEqual(['Your payment is under way', false]);
  });

  test("is offered again from the order's page, until the assistant cancels the link", async () => {
    const checkout = await start();
    const browser = plainBrowser();
    const review = await (await browser.open(checkout.checkoutUrl)).press('Continue', asFields());
    const { paymentLink } = await review.press('Pay');
    const { invoiceNumber } = await shop.ask('getCheckout', { checkoutId: checkout.checkoutId });
    const { payUrl } = await shop.ask('getPaymentLinkStatus', { invoiceNumber });
    expect((await (await browser.open(`${payUrl}/payu`)).press('Pay')).paymentLink).toBe(paymentLink);
    expect((await shop.ask('cancelPaymentLink', { invoiceNumber })).status).toBe('cancelled');
    expect(await payableAtPayu(checkout)).toEqual([]);
  });

  test('holds stock, and lets a buyer who is short lower the quantity', async () => {
    const [first, second] = [await start(shop, jam(2)), await start(shop, jam(2))];
    const late = await reviewOnPage(second.checkoutUrl);
    const { review } = await linkOnPage(first.checkoutUrl);
    expect((await review.press('Update')).errors).toEqual({});

    const short = await late.press('Pay');
    expect(short.errors['items.0']).toMatch(/Only 1 of "Plum jam" left/);
    expect((await short.press('Update', { 'items.0': '1.5' })).errors['items.0']).toMatch(/Enter a quantity/);
    expect((await short.press('Update', { 'items.0': '0' })).errors['items.0']).toMatch(/at least one/);
    const one = await short.press('Update', { 'items.0': '1' });
    expect((await one.press('Pay ₹114.95')).paymentLink).toBeDefined();
  });

  test('drops a delivery option that the new address is out of reach of, and says so', async () => {
    const { checkoutUrl } = await start();
    const browser = plainBrowser();
    const review = await (await browser.open(checkoutUrl)).press('Continue', asFields());
    await review.press('Update', { fulfillmentOptionId: 'bike' });
    const moved = await (
      await browser.open(checkoutUrl)
    ).press('Continue', { postalCode: '110001', state: 'Delhi' });
    expect([moved.total, Object.keys(moved.errors)]).toEqual([24000, ['fulfillmentOptionId']]);
    expect((await review.press('Pay')).errors.page).toMatch(/has changed/);
  });
});

describe('someone who holds only checkoutUrl', () => {
  test("reads neither the buyer's details nor the buyer's link", async () => {
    const checkout = await start();
    const { paymentLink, review } = await linkOnPage(checkout.checkoutUrl);
    const [{ invoiceNumber, buyerRef }] = await ordersOf(checkout);
    const stranger = plainBrowser();
    const form = await stranger.open(checkout.checkoutUrl);
    const headers = { cookie: stranger.cookie() };
    const replay = await fetch(review.url, {
      method: 'POST',
      body: new URLSearchParams(review.values),
      headers,
    });
    const seen = JSON.stringify([
      form.html,
      (await stranger.open(review.url)).html,
      (await form.press('Continue', { email: 'wrong' })).html,
      await replay.text(),
      await stranger.open(new URL(`/pay/${shop.merchantKey}/${invoiceNumber}/payu`, form.url).href),
      await shop.client.call('getPaymentLinkStatus', { invoiceNumber }),
      await shop.client.call('getCheckout', { checkoutId: checkout.checkoutId }),
      await shop.client.call('quoteCart', { items: TEA, buyerRef: checkout.buyerRef }),
    ]);
    expect(seen).not.toMatch(DETAILS);
    for (const secret of [buyerRef, paymentLink]) expect(seen).not.toContain(secret);
  });

  test("cannot read what was typed in the widget by sending the conversation's name as a cookie", async () => {
    const { checkoutUrl, buyerRef } = await start();
    const secret = 'a'.repeat(32);
    await shop.ask(
      'submitBuyerDetails',
      { ...BUYER, buyerRef },
      { 'openai/session': `${shop.merchantKey} ${secret}` },
    );
    const html = await (await fetch(checkoutUrl, { headers: { cookie: `checkout=${secret}` } })).text();
    expect(html).toContain('entered in another window');
    expect(html).not.toMatch(DETAILS);
  });

  test.each([
    ['the page', ({ checkoutUrl }) => linkOnPage(checkoutUrl, { buyer: STRANGER })],
    [
      'the tools',
      async ({ checkoutId }) => shop.order({ buyerRef: await shop.fillForm({ ...STRANGER, checkoutId }) }),
    ],
  ])("cannot send the buyer's payment to an address put in through %s", async (_door, intrude) => {
    const checkout = await start();
    const { paymentLink: dead, review } = await linkOnPage(checkout.checkoutUrl);
    await intrude(checkout);
    await payAtPayu(dead);
    const form = await review.press('Pay');
    expect(form).toMatchObject({
      paymentLink: undefined,
      errors: { page: expect.stringMatching(/another window/) },
    });
    expect(form.html).not.toContain('Hill Street');

    await payAtPayu((await (await form.press('Continue', asFields())).press('Pay')).paymentLink);
    expect((await paidEvent(shop, checkout)).buyer.address).toEqual(BUYER.address);
    expect((await ordersOf(checkout)).map(({ state }) => state).sort()).toEqual([
      'cancelled',
      'cancelled',
      'paid',
    ]);
  });
});

test.each([0, 5, 15, 40])(
  'the tools and the page at once leave one payable link, %i ms apart',
  async (gap) => {
    const checkout = await start();
    const { checkoutId, checkoutUrl } = checkout;
    const review = await reviewOnPage(checkoutUrl);
    async function byTools() {
      await new Promise((resolve) => setTimeout(resolve, gap));
      const buyerRef = await shop.fillForm({ ...STRANGER, checkoutId });
      return shop.ask('createPaymentLink', await shop.linkArgs({ buyerRef }));
    }
    const [link] = await Promise.all([byTools(), review.press('Pay'), review.press('Pay')]);
    expect((await payableAtPayu(checkout)).map(({ invoiceNumber }) => invoiceNumber)).toEqual([
      link.invoiceNumber,
    ]);
  },
);

test("on a shop's own host the cookie is secure, and no other shop's checkout is served", async () => {
  const host = 'checkout.shop.example';
  const own = await newShopper(stack, { hostname: host });
  const claim = { ...hostnameItemKey(host), merchantKey: own.merchantKey, version: 1 };
  await insertItem(openTable(stack.runtime, 'merchants'), claim);
  const onHost = ({ checkoutUrl }) =>
    new Promise((resolve) =>
      get(stack.url + new URL(checkoutUrl).pathname, { headers: { host } }, (reply) =>
        resolve(reply.resume()),
      ),
    );
  const checkout = await start(own);
  expect(checkout.checkoutUrl).toContain(`https://${host}/checkout/`);
  expect((await onHost(checkout)).headers['set-cookie'][0]).toMatch(/^__Host-checkout=.*HttpOnly.*Secure$/);
  expect((await onHost(await start())).statusCode).toBe(404);
});

test('a PayU outage loses nothing, and a suspended shop takes no payment', async () => {
  const own = await newShopper(stack);
  const review = await reviewOnPage((await start(own)).checkoutUrl);
  stack.payu.fail('createLink', 'http500', { times: Infinity });
  const failed = await review.press('Pay');
  stack.payu.reset();
  expect([failed.errors.page, failed.text]).toEqual([
    expect.stringMatching(/PayU/),
    expect.stringMatching(DETAILS),
  ]);
  expect((await failed.press('Pay')).paymentLink).toBeDefined();

  await stack.cli(['merchant', 'suspend', own.merchantKey]);
  stack.clock.advance(MINUTE);
  expect((await review.press('Pay')).heading).toBe('This shop is not taking orders');
});

test('a new address that comes after the payment is refused, with how to reach the shop', async () => {
  const checkout = await start(demo, COFFEE);
  const form = await plainBrowser().open(checkout.checkoutUrl);
  const { paymentLink } = await (await form.press('Continue', asFields())).press('Pay');
  await payAtPayu(paymentLink, { notify: '0' });
  const page = await form.press('Continue', asFields(STRANGER));
  expect(page.text).toMatch(/paid before your change.*contact .*@/);
  expect((await paidEvent(demo, checkout)).buyer.address).toEqual(BUYER.address);
});

test('details that have expired are asked for again, and a closed checkout says so', async () => {
  const { checkoutUrl } = await start();
  const review = await reviewOnPage(checkoutUrl);
  await later(stack, 31 * MINUTE);
  const form = await review.press('Pay');
  expect(form.errors.page).toMatch(/details have expired/);
  stack.clock.advance(24 * 60 * MINUTE);
  expect(await form.press('Continue', asFields())).toMatchObject({
    status: 410,
    heading: 'This checkout has expired',
  });
});
