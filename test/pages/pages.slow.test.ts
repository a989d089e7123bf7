import { get } from 'node:http';
import { text } from 'node:stream/consumers';
import { load } from 'cheerio';
import { hostnameItemKey } from '../../functions/merchants/store';
import { SECOND } from '../../functions/platform/clock';
import { openTable } from '../../functions/platform/table';
import { VERSION } from '../../functions/platform/version';
import { insertItem } from '../../functions/platform/versioned';
import { storeMerchant } from '../../local/install-merchant';
import { startTestStack, type TestStack } from '../support/stack';
import { addShop, BUYER, placeOrder, STATES } from './orders';

let stack: TestStack;
let shop;

beforeAll(async () => {
  stack = await startTestStack({ demo: false });
  shop = await addShop(stack);
});
afterAll(() => stack.stop());

async function open(path: string, init?: RequestInit) {
  const response = await fetch(stack.url + path, init);
  const source = await response.text();
  const $ = load(source);
  const words = $('header, main, footer').text().replace(/\s+/g, ' ');
  return { status: response.status, headers: response.headers, source, $, words, heading: $('h1').text() };
}

/** `fetch` cannot set the Host header. */
function openOnHost(host: string, path: string) {
  return new Promise((resolve, reject) => {
    get(stack.url + path, { headers: { host } }, async (reply) =>
      resolve({ status: reply.statusCode, type: reply.headers['content-type'], body: await text(reply) }),
    ).on('error', reject);
  });
}

const jobsFromPages = () =>
  stack.awsCalls.filter(({ caller, service }) => caller === 'pages' && service === 'sqs').length;

describe('the pay page', () => {
  test('shows the seller and the whole bill, with their text as text', async () => {
    const order = await placeOrder(stack, shop);
    const { $, words } = await open(new URL(order.payUrl).pathname);

    const rows = $('tr').map((_, row) => $(row).text().replace(/\s+/g, ' ').trim());
    expect(rows.get()).toEqual([
      'Mug, hand-thrown2 × ₹61,728 ₹1,23,456',
      expect.stringMatching(/^Tea .*& "biscuits"1 × ₹74.95 ₹74.95$/),
      'Subtotal ₹1,23,530.95',
      'Post3 to 5 days ₹49',
      'Tax ₹12,353.10',
      'Total ₹1,35,933.05',
    ]);
    for (const part of [
      'Kiln & <Kettle>',
      order.invoiceNumber,
      'within 7 days',
      'Cancel <b>before</b> packing',
    ]) {
      expect(words).toContain(part);
    }
    expect($('kettle, b, img')).toHaveLength(0);
    expect(
      $('footer a')
        .get()
        .map(({ attribs }) => attribs.href),
    ).toEqual(['mailto:help@kiln.example', 'tel:+918055500100', 'https://shop.example/privacy']);
    const tokyo = new Date(Date.parse(order.expiresAt) + 9 * 3600 * SECOND);
    const minutes = String(tokyo.getUTCMinutes()).padStart(2, '0');
    expect($('time').text()).toContain(` ${tokyo.getUTCHours() % 12 || 12}:${minutes}`);
  });

  test('cannot be cached, framed, indexed or named to another site, and loads only the logo', async () => {
    const order = await placeOrder(stack, await addShop(stack, { logoUrl: 'https://cdn.example/logo.png' }));
    const { headers, $ } = await open(order.payPath);

    expect($('header img').attr('src')).toBe('https://cdn.example/logo.png');
    expect(Object.fromEntries(headers)).toMatchObject({
      'cache-control': 'no-store',
      'referrer-policy': 'same-origin',
      'x-robots-tag': 'noindex, nofollow',
      'content-security-policy': expect.stringMatching(
        /^default-src 'none';.*frame-ancestors 'none'; img-src data: https:\/\/cdn.example$/,
      ),
    });
  });

  test('its button asks PayU anew each time, and sends nobody on without an answer', async () => {
    const order = await placeOrder(stack, shop);
    const press = () => open(`${order.payPath}/payu`, { redirect: 'manual' });
    expect((await press()).headers.get('location')).toBe(order.paymentLink);
    const { payuId } = await stack.payu.pay(order.invoiceNumber, { outcome: 'pending', notify: false });
    expect((await press()).headers.get('location')).toBe(order.payPath);
    await stack.payu.settle(payuId, { outcome: 'failure' });
    await stack.idle();

    stack.payu.fail('listAttempts', 'http500', { times: Infinity });
    const asked = jobsFromPages();
    const pressed = press();
    while (jobsFromPages() === asked) await stack.clock.sleep(10);
    await stack.idle();
    stack.clock.advance(11 * SECOND);
    expect(await pressed).toMatchObject({ status: 200, heading: 'We could not reach PayU' });
    stack.payu.reset();
  });

  test("answers an unknown order, or another merchant's, with the same friendly 404", async () => {
    const [{ invoiceNumber }, other] = [await placeOrder(stack, shop), await addShop(stack)];
    const paths = [
      `${shop.merchantKey}/AAAAAAAAAAAAAAAA`,
      `${other.merchantKey}/${invoiceNumber}`,
      `nobody/${invoiceNumber}`,
      `${shop.merchantKey}/${invoiceNumber}/more`,
      '%zz/%3Cscript%3E',
      'x'.repeat(4000),
    ];
    const pages = await Promise.all(paths.map((path) => open(`/pay/${path}`)));

    expect(pages[0]).toMatchObject({ status: 404, heading: 'We could not find this order' });
    expect(new Set(pages.map(({ status, source }) => status + source)).size).toBe(1);
  });
});

describe('the return pages', () => {
  test.each(['GET', 'POST'])('a %s that claims success is neither believed nor echoed', async (method) => {
    const order = await placeOrder(stack, shop);
    const claim = new URLSearchParams({ status: 'success', firstname: 'Echoed', mihpayid: '999000111' });
    const init = { method, body: method === 'POST' ? claim : undefined };

    for (const path of [order.returnPath('success'), order.returnPath('failure'), '/payu/return/Echoed']) {
      const { status, source, words } = await open(`${path}?${claim}`, init);
      expect(status).toBe(200);
      expect(words).toMatch(/back to the chat/);
      expect(source).not.toMatch(/\bpaid\b|Echoed|999000111/i);
      expect(source).not.toContain(order.paymentLink);
    }
  });

  test('a landing has PayU asked, but not again at once, and not once the order is paid', async () => {
    const order = await placeOrder(stack, shop);
    async function land() {
      const before = jobsFromPages();
      const { heading } = await open(order.returnPath('success'));
      await stack.idle();
      return [heading, jobsFromPages() - before];
    }

    expect(await land()).toEqual(['Checking with PayU', 1]);
    expect(await land()).toEqual(['Checking with PayU', 0]);
    await stack.payu.pay(order.invoiceNumber, { notify: false });
    stack.clock.advance(5 * SECOND);
    expect(await land()).toEqual(['Checking with PayU', 1]);
    stack.clock.advance(120 * SECOND);
    expect(await land()).toEqual(['Your order is paid', 0]);
  });

  test('an earlier failure is not held against a buyer who has just tried again', async () => {
    const order = await placeOrder(stack, shop);
    await order.attempt({ outcome: 'failure' });

    const { heading, $ } = await open(order.returnPath('failure'));
    expect([heading, $('a.button').attr('href')]).toEqual([
      'The payment did not go through',
      `${order.payPath}/payu`,
    ]);
    expect((await open(order.returnPath('success'))).heading).toBe('Checking with PayU');
  });

  test('a broken queue does not fail a landing, and a broken table still gives a page', async () => {
    const order = await placeOrder(stack, shop);
    async function landWith(broken) {
      const working = { ...stack.runtime.env };
      Object.assign(stack.runtime.env, broken);
      stack.functions.coldStart();
      const { status, heading } = await open(order.returnPath('success'));
      Object.assign(stack.runtime.env, working);
      stack.functions.coldStart();
      return [status, heading];
    }

    await stack.idle();
    const ORDER_QUEUE_URL = `${stack.runtime.env.ORDER_QUEUE_URL}-missing`;
    expect(await landWith({ ORDER_QUEUE_URL })).toEqual([200, 'Checking with PayU']);
    expect(stack.logs.join()).toContain('Could not queue a check');
    expect(await landWith({ ORDERS_TABLE: 'missing' })).toEqual([500, 'We cannot show this order just now']);
  });
});

test("a merchant's own hostname serves its challenge and its orders, and nobody else's", async () => {
  const hostname = 'shop.kiln.example';
  const [own, foreign] = [await placeOrder(stack, await addShop(stack)), await placeOrder(stack, shop)];
  const merchants = openTable(stack.runtime, 'merchants');
  await storeMerchant(stack.runtime, { ...own.merchant, hostname, openaiChallenge: 'token-123' });
  await insertItem(merchants, {
    ...hostnameItemKey(hostname),
    merchantKey: own.merchant.merchantKey,
    version: 1,
  });
  const challenge = '/.well-known/openai-apps-challenge';

  expect(await openOnHost(hostname, challenge)).toEqual({
    status: 200,
    type: 'text/plain; charset=utf-8',
    body: 'token-123',
  });
  expect((await open(`${challenge}?merchantKey=${own.merchant.merchantKey}`)).status).toBe(404);
  expect((await openOnHost('other.example', challenge)).status).toBe(404);
  expect((await openOnHost(hostname, own.payPath)).body).toContain(own.invoiceNumber);
  expect((await openOnHost(hostname, foreign.payPath)).status).toBe(404);
  expect((await openOnHost(hostname, foreign.returnPath('success'))).body).not.toContain(
    foreign.invoiceNumber,
  );
});

test('/health gives liveness and the version', async () => {
  expect(await (await fetch(`${stack.url}/health`)).json()).toEqual({ status: 'ok', version: VERSION });
});

describe('in every state', () => {
  let ownShop;
  beforeAll(async () => void (ownShop = await addShop(stack)));

  test.each(STATES)('$state', async ({ reach, heading, canPay = false, says = '' }) => {
    const order = await placeOrder(stack, ownShop);
    await reach(stack, order);
    const [pay, landing] = [await open(order.payPath), await open(order.returnPath('success'))];

    expect([pay.status, pay.heading]).toEqual([200, heading]);
    expect(pay.words).toContain(says);
    const payLinks = pay.$('a').filter((_, link) => pay.$(link).text().startsWith('Pay'));
    expect(payLinks.get().map(({ attribs }) => attribs.href)).toEqual(
      canPay ? [`${order.payPath}/payu`] : [],
    );
    expect(pay.source).not.toContain(order.paymentLink);
    const sent = await open(`${order.payPath}/payu`, { redirect: 'manual' });
    expect(sent.headers.get('location')).toBe(canPay ? order.paymentLink : order.payPath);
    expect(/\bpaid\b/i.test(landing.source)).toBe(heading === 'Your order is paid');
    for (const detail of [BUYER.firstName, BUYER.email, BUYER.phone, BUYER.address.line1]) {
      expect(pay.source + landing.source).not.toContain(detail);
    }
  });
});
