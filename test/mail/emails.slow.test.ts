import { DAY, HOUR, MINUTE } from '../../functions/platform/clock';
import { BUYER, later, newShopper } from '../support/shopper';
import { startTestStack } from '../support/stack';

const OWNER = 'owner@shop.example';
const MAILING = { notifications: { buyerEmails: true, merchantEmails: [OWNER] } };
const BUYERS_ONLY = { notifications: { buyerEmails: true } };
const GST = {
  gst: { gstin: '29AAAAA0000A1ZY', legalName: 'Shop', address: '1 Test Street' },
  tax: { defaultRatePercent: 5 },
};
const TEA_AND_JAM = [
  { productId: 'tea', quantity: 2 },
  { productId: 'jam', quantity: 1 },
];

let stack;
beforeAll(async () => (stack = await startTestStack({ demo: false })));
afterEach(() => stack.aws.ses.refuse());
afterAll(() => stack.stop());

async function newShop(file = MAILING, extras = {}, on = stack) {
  const shopper = await newShopper(on, file, extras);
  const { merchantKey } = shopper;
  const settle = async () => void (await on.idle(), await on.functions.settled());
  async function orders(...args) {
    const result = await on.cli(['orders', ...args, '--merchant', merchantKey]);
    await settle();
    return result;
  }
  return {
    ...shopper,
    orders,
    inbox: (address = BUYER.email) => on.emails(merchantKey).filter(({ to }) => to === address),
    async buyAs(details) {
      const order = await shopper.paidOrder({ buyerRef: await shopper.fillForm(details) });
      await settle();
      return order;
    },
    deliveries: async ({ invoiceNumber }) =>
      JSON.parse((await orders('show', invoiceNumber, '--json')).stdout).events.at(-1).deliveries,
    async askForLinks(email) {
      const result = await shopper.client.call('emailOrderLinks', { email });
      await settle();
      return result;
    },
  };
}

describe('order emails', () => {
  test('a buyer gets a receipt with the invoice, each shipment and each refund, and all link to the order', async () => {
    const shop = await newShop({ ...MAILING, ...GST });
    const { invoiceNumber, payUrl } = await shop.paidOrder({ items: TEA_AND_JAM });
    const ship = (...flags) => shop.orders('ship', invoiceNumber, '--carrier', 'Delhivery', ...flags);
    await ship('--tracking', 'D1', '--line', '1');
    await ship('--tracking', 'D1', '--line', '1');
    await ship('--tracking', 'D2', '--correct', '1');
    await shop.orders('refund', invoiceNumber, '--line', '2', '--yes');
    await later(stack, 2 * HOUR);

    const [receipt, shipped, corrected, refunded] = shop.inbox();
    expect(shop.inbox().map(({ subject }) => subject)).toEqual([
      `[Test] Receipt for order ${invoiceNumber}`,
      `[Test] Part of your order ${invoiceNumber} has shipped`,
      `[Test] New tracking for order ${invoiceNumber}`,
      `[Test] Refund of ₹74.95 for order ${invoiceNumber}`,
    ]);
    expect(receipt.text).toMatch(/2 × Assam tea: ₹400[^]*Total.*: ₹474.95[^]*12 Lake Road/);
    expect(shipped.text).toMatch(/package\/D1[^]*2 × Assam tea[^]*Still to come\s+1 × Plum jam/);
    expect(corrected.text).toContain('package/D2');
    expect(refunded.text).toMatch(/Refunded items\s+1 × Plum jam[^]*Credit note \S+ is attached/);
    for (const { attachments } of [receipt, refunded]) {
      expect(attachments).toHaveLength(1);
      expect(Buffer.from(attachments[0].base64, 'base64').toString()).toMatch(/^%PDF[^]*%%EOF\s*$/);
    }
    for (const { text, html } of stack.emails(shop.merchantKey)) {
      expect(text).toContain(payUrl);
      expect(html).toContain(`href="${payUrl}"`);
    }
    const listed = await fetch(`${stack.url}/local/emails?merchantKey=${shop.merchantKey}`);
    expect(await listed.json()).toEqual(stack.emails(shop.merchantKey));
  });

  test('each of two refunds is told with its own amount', async () => {
    const shop = await newShop(BUYERS_ONLY);
    const { payuId } = await shop.paidOrder();
    for (const amount of [5000, 15000]) {
      await stack.payu.refund(payuId, { amount });
      await later(stack, 2 * HOUR);
    }
    expect(shop.inbox().map(({ subject }) => /Refund of (\S+)/.exec(subject)?.[1])).toEqual([
      undefined,
      '₹50',
      '₹150',
    ]);
  });

  test('a buyer who has not paid the right amount gets nothing, and the merchant hears what to do', async () => {
    const shop = await newShop();
    const { invoiceNumber } = await shop.order();
    await stack.payu.pay(invoiceNumber, { outcome: 'failure' });
    const { payuId } = await stack.payu.pay(invoiceNumber, { amount: 100 });
    await later(stack, HOUR);
    await stack.payu.refund(payuId);
    await later(stack, HOUR);

    expect(stack.emails(shop.merchantKey)).toMatchObject([
      {
        to: OWNER,
        subject: expect.stringContaining('needs attention: Wrong amount paid'),
        text: expect.stringContaining(`PayU payment: ${payuId}, for ₹1`),
      },
    ]);
  });

  test('typed text stays text in headers and bodies', async () => {
    const name = 'चाय "Bar" <b> =?UTF-8?B?eA==?=, and a name that is too long for one word';
    const feed = 'id,name,price\ntea,Tea & "more" < 5,200\n';
    const shop = await newShop({ ...BUYERS_ONLY, name }, { feed });
    await shop.buyAs({ firstName: '<a href="https://x.example">Al</a>' });

    const [{ from, html, text }] = shop.inbox();
    const words = [...from.matchAll(/=\?UTF-8\?B\?(.+?)\?=/g)].map(([, word]) => Buffer.from(word, 'base64'));
    expect(words.join('')).toBe(name.replace('=?', '= ?').replace('=?=', '= ?='));
    expect(html).not.toMatch(/<b>|<a href="https:\/\/x/);
    expect(text).toContain('Thank you, <a href="https://x.example">Al</a>');
    expect(text).toContain('Tea & "more" < 5');
  });

  test('while SES is down the webhook goes on, and a late email tells of the refund', async () => {
    const shop = await newShop();
    stack.aws.ses.refuse('SendingPausedException');
    const order = await shop.paidOrder();
    expect(await shop.deliveries(order)).toMatchObject({
      webhook: { state: 'delivered' },
      buyer_email: { state: 'pending', lastResult: 'Could not be sent (SendingPausedException).' },
      merchant_email: { state: 'pending' },
    });
    await stack.payu.refund(order.payuId);
    await later(stack, 2 * HOUR);
    expect(stack.logs.join()).toContain('"EmailsFailing":1');

    stack.aws.ses.refuse();
    await later(stack, 2 * HOUR);
    expect(shop.inbox(OWNER)).toMatchObject([{ subject: expect.stringContaining('do not ship') }]);
    expect(shop.inbox()[0].text).toContain('has since been refunded in full');
  });

  test("one refused address costs the merchant's others no repeat", async () => {
    const packer = 'packer@shop.example';
    const shop = await newShop({ notifications: { merchantEmails: [OWNER, packer] } });
    stack.aws.ses.refuse('MessageRejected', packer);
    await shop.paidOrder();
    await later(stack, HOUR);
    stack.aws.ses.refuse();
    await later(stack, HOUR);

    expect(stack.emails(shop.merchantKey).map(({ to }) => to)).toEqual([OWNER, packer]);
  });

  test('redeliver repeats an email only when it is named', async () => {
    const shop = await newShop();
    const { invoiceNumber } = await shop.paidOrder();
    await shop.orders('redeliver', invoiceNumber);
    await shop.orders('redeliver', invoiceNumber, '--to', 'buyer_email');

    expect([shop.inbox().length, shop.inbox(OWNER).length]).toEqual([2, 1]);
  });

  test('a stage with no sender sells as before, whatever the merchant asks for', async () => {
    const bare = await startTestStack({ demo: false, settings: { MAIL_FROM: '' } });
    try {
      const shop = await newShop(MAILING, {}, bare);
      const order = await shop.paidOrder();
      expect(Object.keys(await shop.deliveries(order))).toEqual(['webhook']);
      expect((await shop.askForLinks(BUYER.email)).structuredContent.errorCode).toBe('ORDER_NOT_ALLOWED');
      await later(bare, DAY + HOUR);
      expect(await shop.holdsDetails(order)).toBe(false);
    } finally {
      await bare.stop();
    }
  });

  test("once deployed, a sandbox order costs nothing and so mails only the shop's own addresses", async () => {
    const deployed = await startTestStack({ demo: false, settings: { MAIL_TEST_RECIPIENTS: 'merchant' } });
    try {
      const shop = await newShop(MAILING, {}, deployed);
      const order = await shop.buyAs({});
      await shop.askForLinks(BUYER.email);
      await shop.buyAs({ email: 'Owner@shop.example' });
      expect([shop.inbox().length, shop.inbox('Owner@shop.example').length]).toEqual([0, 1]);
      expect((await shop.deliveries(order)).buyer_email.lastResult).toContain("shop's own addresses");
      expect((await deployed.cli(['health', '--merchant', shop.merchantKey])).stdout).not.toContain(
        'Not sent',
      );

      const live = await newShop(
        { ...BUYERS_ONLY, payu: { environment: 'production', merchantId: '7' } },
        {},
        deployed,
      );
      await live.buyAs({});
      expect(live.inbox()).toHaveLength(1);
    } finally {
      await deployed.stop();
    }
  });
});

describe('bounces and complaints', () => {
  test.each([
    ['bounce', 5],
    ['complaint', 2],
  ])("%s number %i pauses that merchant's buyer emails, and nobody else's", async (kind, limit) => {
    const [shop, other] = [await newShop(), await newShop()];
    const email = `${kind}+0@shop.example`;
    await shop.buyAs({ email });
    const again = await shop.buyAs({ email });
    expect(shop.inbox(email)).toHaveLength(1);
    expect((await shop.deliveries(again)).buyer_email.state).toBe('failed');
    for (let count = 1; count < limit; count++) await shop.buyAs({ email: `${kind}+${count}@shop.example` });
    expect(stack.emails(shop.merchantKey).filter(({ to }) => to !== OWNER)).toHaveLength(limit);

    await Promise.all([shop.paidOrder(), other.paidOrder()]);
    expect([shop.inbox().length, other.inbox().length, shop.inbox(OWNER).length]).toEqual([0, 1, limit + 2]);
    expect(
      stack.logs.find((line) => line.includes('EmailsPaused') && line.includes(`"${shop.merchantKey}"`)),
    ).toBeDefined();

    await stack.cli(['merchant', 'resume-emails', shop.merchantKey]);
    await later(stack, 2 * MINUTE);
    expect([shop.inbox().length, shop.inbox(email).length]).toEqual([1, 1]);
  });
});

describe('order links by email', () => {
  const links = (shop, address) =>
    shop.inbox(address).filter(({ subject }) => subject.startsWith('Your orders'));

  test('a buyer gets their own paid orders, and everyone gets the same answer', async () => {
    const [shop, other] = [await newShop(), await newShop()];
    const own = [await shop.paidOrder(), await shop.paidOrder()];
    await shop.order();
    await shop.buyAs({ email: 'else@shop.example' });
    await shop.order({ buyerRef: await shop.fillForm({ email: 'unpaid@shop.example' }) });
    await other.paidOrder();
    const before = stack.emails(shop.merchantKey).length;

    const answers = [];
    for (const email of [
      ` ${BUYER.email.toUpperCase()} `,
      'unpaid@shop.example',
      'nobody@shop.example',
      BUYER.email,
    ])
      answers.push({ ...(await shop.askForLinks(email)), _meta: undefined });

    expect(answers).toEqual(answers.map(() => answers[0]));
    const sent = stack.emails(shop.merchantKey).slice(before);
    expect(sent.map(({ to }) => to)).toEqual([BUYER.email]);
    expect(sent[0].text.match(/http\S+/g)).toEqual([own[1].payUrl, own[0].payUrl]);
    expect((await shop.askForLinks('nobody')).structuredContent).toMatchObject({
      errorCode: 'INVALID_INPUT',
      field: 'email',
    });
  });

  test('a mailbox gets at most three a day, however they are asked for', async () => {
    const shop = await newShop();
    await shop.paidOrder();
    await Promise.all([1, 2, 3, 4].map(() => shop.askForLinks(BUYER.email)));
    expect(links(shop)).toHaveLength(1);
    for (let round = 0; round < 4; round++) {
      stack.clock.advance(6 * MINUTE);
      await shop.askForLinks(BUYER.email);
    }
    expect(links(shop)).toHaveLength(3);
    stack.clock.advance(DAY);
    await shop.askForLinks(BUYER.email);
    expect(links(shop)).toHaveLength(4);
  });

  test('erasing a buyer leaves nothing that finds their orders', async () => {
    const shop = await newShop();
    const order = await shop.paidOrder();
    await shop.orders('erase', order.invoiceNumber, '--yes');
    await shop.askForLinks(BUYER.email);
    await shop.orders('ship', order.invoiceNumber, '--carrier', 'Delhivery', '--tracking', 'D1');

    expect(shop.inbox()).toHaveLength(1);
    expect((await stack.scan('buyers')).filter(({ pk }) => pk.startsWith(`${shop.merchantKey}#`))).toEqual(
      [],
    );
    expect((await shop.deliveries(order)).buyer_email.lastResult).toContain('have been deleted');
  });
});

test('details go a day after the webhook has them, unless the merchant uses more than its webhook', async () => {
  const files = {
    webhook: {},
    emails: BUYERS_ONLY,
    invoices: GST,
    console: { console: { users: [{ email: OWNER, role: 'owner' }] } },
    ownLimit: { ...BUYERS_ONLY, handoff: { retentionDays: 5 } },
    uncollected: { ...MAILING, handoff: { webhookUrl: undefined } },
  };
  const sales = [];
  for (const [name, file] of Object.entries(files)) {
    const shop = await newShop(file);
    sales.push({ name, shop, order: await shop.paidOrder() });
  }
  async function keptAfter(ms) {
    await later(stack, ms);
    const refs = (await stack.scan('buyers')).map(({ buyerRef }) => buyerRef);
    return sales.filter(({ order }) => refs.includes(order.args.buyerRef)).map(({ name }) => name);
  }

  expect(await keptAfter(DAY + HOUR)).toEqual(['emails', 'invoices', 'console', 'ownLimit', 'uncollected']);
  expect(await keptAfter(28 * DAY)).toEqual(['emails', 'invoices', 'console', 'uncollected']);
  expect(await keptAfter(DAY)).toEqual(['uncollected']);
  const prefix = `${sales[1].shop.merchantKey}#`;
  expect((await stack.scan('buyers')).filter(({ pk }) => pk.startsWith(prefix))).toEqual([]);
});
