import { DAY, HOUR, MINUTE, SECOND } from '../../functions/platform/clock';
import { BUYER, later, newShopper } from '../support/shopper';
import { startTestStack } from '../support/stack';

let stack, payu, shopper, order;
beforeAll(async () => ({ payu } = stack = await startTestStack({ demo: false })));
beforeEach(async () => {
  shopper = await newShopper(stack);
  order = await shopper.order();
});
afterEach(() => payu.reset());
afterAll(() => stack.stop());

const pay = (options, { invoiceNumber } = order) => payu.pay(invoiceNumber, options);
const heard = async (which = order) => stack.idle().then(() => shopper.heard(which));
const callsToPayu = () => payu.calls.filter(({ merchantKey }) => merchantKey === shopper.merchantKey).length;

describe('attempts', () => {
  test.each(['fresh', 'reused'])('a failure and then a success, under a %s txnid', async (retryTxnId) => {
    payu.switches.retryTxnId = retryTxnId;
    expect(await shopper.verify(order)).toMatchObject({ status: 'pending', payuId: null });
    await pay({ outcome: 'failure' });
    expect(await shopper.status(order)).toMatchObject({
      status: 'pending',
      attempt: 'failed',
      payUrl: order.payUrl,
    });
    expect(await shopper.verify(order)).toMatchObject({ status: 'failure', unmappedStatus: 'failed' });
    const { payuId } = await pay({ notify: false });
    expect(await shopper.verify(order)).toMatchObject({
      status: 'success',
      unmappedStatus: 'captured',
      payuId,
    });
    expect(await heard()).toEqual(['order.paid']);
  });

  test.each([
    ['pending', 'pending'],
    ['authorised', 'auth'],
  ])('a %s payment is not paid until it is captured', async (outcome, unmappedStatus) => {
    const { payuId } = await pay({ outcome });
    expect(await shopper.verify(order)).toMatchObject({ status: 'pending', unmappedStatus });
    expect(await shopper.ask('cancelPaymentLink', { invoiceNumber: order.invoiceNumber })).toMatchObject({
      reason: 'payment_under_way',
    });
    await later(stack, 35 * MINUTE);
    expect(await shopper.status(order)).toMatchObject({ status: 'pending', attempt: 'under_way' });
    expect(await heard()).toEqual([]);
    await payu.settle(payuId, { notify: false });
    await later(stack, 5 * MINUTE);
    expect(await heard()).toEqual(['order.paid']);
  });

  test("PayU's added fee does not make the amount wrong", async () => {
    await pay({ fee: 472 });
    expect(await heard()).toEqual(['order.paid']);
  });

  test('a wrong amount never pays the order', async () => {
    await pay({ amount: 19999 });
    expect(await shopper.verify(order)).toMatchObject({
      status: 'failure',
      unmappedStatus: 'amount_mismatch',
    });
    expect(await heard()).toEqual(['order.needs_attention:wrong_amount']);
    expect(stack.events(shopper.merchantKey)[0].data).toMatchObject({ amount: 20000, capturedAmount: 19999 });
  });

  test('a listed success that verify_payment does not tie to the order is raised, and pays nothing', async () => {
    payu.link(order.invoiceNumber).udf.udf1 = 'ANOTHERORDER0000';
    await pay();
    expect(await shopper.verify(order)).toMatchObject({ status: 'pending' });
    await later(stack, 16 * MINUTE);
    await later(stack, 5 * MINUTE);
    expect(await heard()).toEqual(['order.needs_attention:unverified_capture']);
  });

  test('a second capture is raised, and giving back either one leaves the order paid', async () => {
    const first = await pay();
    await pay({ force: true });
    await payu.refund(first.payuId);
    expect(await heard()).toEqual(['order.paid', 'order.needs_attention:second_capture']);
    expect(await shopper.verify(order)).toMatchObject({ status: 'success' });
  });

  test('refunds in the dashboard are announced, with or without their webhook', async () => {
    const { payuId } = await pay();
    await stack.idle();
    await payu.refund(payuId, { amount: 5000 });
    expect(await shopper.status(order)).toMatchObject({ status: 'paid', refundedAmount: 5000 });
    await stack.idle();
    await payu.refund(payuId, { notify: false });
    await later(stack, 20 * DAY);
    expect(await heard()).toEqual(['order.paid', 'order.refunded', 'order.refunded']);
    expect(stack.events(shopper.merchantKey).map(({ data }) => data.refundedAmount)).toEqual([
      0, 5000, 20000,
    ]);
    expect(await shopper.verify(order)).toMatchObject({ status: 'failure', linkStatus: 'refunded' });
  });
});

describe("a buyer who only opens PayU's page", () => {
  const cancel = () => shopper.ask('cancelPaymentLink', { invoiceNumber: order.invoiceNumber });

  test.each(['pending', 'initiated', 'unlisted'])(
    'can still pay or cancel, when listed as %s',
    async (shown) => {
      payu.switches.initiatedTxns = shown;
      await fetch(order.paymentLink);
      const status = await shopper.status(order);
      expect([status.status, status.attempt, status.payUrl]).toEqual(['pending', undefined, order.payUrl]);
      const button = await fetch(`${order.payUrl}/payu`, { redirect: 'manual' });
      expect(button.headers.get('location')).toBe(order.paymentLink);
      expect(await cancel()).toMatchObject({ status: 'cancelled' });

      await payu.settle(payu.link(order.invoiceNumber).attempts[0].payuId, { notify: false });
      await later(stack, 3 * MINUTE);
      expect(await heard()).toEqual(['order.paid']);
    },
  );
});

describe('a fault in the list of attempts', () => {
  test("does not stop a webhook's txnid from paying the order, and the list is read later", async () => {
    payu.fail('listAttempts', 'http500', { times: Infinity });
    await pay();
    expect(await heard()).toEqual(['order.paid']);
    await pay({ force: true, notify: false });
    payu.reset();
    await later(stack, 2 * MINUTE);
    expect(await heard()).toEqual(['order.paid', 'order.needs_attention:second_capture']);
  });

  test('a malformed row blocks closing the order, but not paying it', async () => {
    (await pay({ outcome: 'failure', notify: false })).listedWithoutId = true;
    expect(await shopper.ask('cancelPaymentLink', { invoiceNumber: order.invoiceNumber })).toMatchObject({
      errorCode: 'PAYU_API_ERROR',
    });
    (await pay({ notify: false })).listedWithoutId = true;
    expect(await shopper.verify(order)).toMatchObject({ status: 'success' });
  });
});

describe('status and verify', () => {
  const texts = () =>
    Promise.all(
      ['getPaymentLinkStatus', 'verifyPayment'].map(
        async (tool) =>
          (await shopper.client.call(tool, { invoiceNumber: order.invoiceNumber })).content[0].text,
      ),
    );

  test('say what has been refunded and what is queued, even where PayU labels a waiting refund a failure', async () => {
    await payu.refund((await pay()).payuId, { amount: 5000 });
    for (const text of await texts()) expect(text).toMatch(/₹50(\.00)? has been refunded/);

    Object.assign(payu.switches, { refunds: 'queued', queuedRefundCode: 109 });
    const refund = ['orders', 'refund', order.invoiceNumber, '--merchant', shopper.merchantKey, '--yes'];
    expect(await stack.cli(refund)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('is with PayU'),
    });
    for (const text of await texts()) expect(text).toMatch(/refund of ₹150(\.00)? is queued/);
    expect(await shopper.verify(order)).toMatchObject({
      refundedAmount: 5000,
      pendingRefundAmount: 15000,
      nextStep: expect.not.stringContaining('Confirm the order'),
    });

    await payu.settleRefund(payu.refunds(shopper.merchantKey).at(-1).requestId, { notify: false });
    await later(stack, HOUR);
    expect(await shopper.status(order)).toMatchObject({ status: 'refunded' });
  });

  test('answer the buyers of a suspended shop, and invite no payment', async () => {
    const unpaid = await shopper.order();
    await pay({ notify: false });
    await stack.cli(['merchant', 'suspend', shopper.merchantKey]);
    stack.clock.advance(30 * SECOND);
    expect(await shopper.ask('listProducts')).toMatchObject({ errorCode: 'MERCHANT_INACTIVE' });
    expect(await shopper.verify(order)).toMatchObject({ status: 'success' });
    const { status, payUrl, nextStep } = await shopper.status(unpaid);
    expect([status, payUrl, nextStep]).toEqual([
      'pending',
      undefined,
      expect.stringContaining('not taking orders'),
    ]);
  });
});

describe('late payments', () => {
  test('an attempt that stays pending for weeks keeps its address', async () => {
    const { payuId } = await pay({ outcome: 'pending' });
    for (const days of [1, 1, 20, 20]) await later(stack, days * DAY);
    await payu.settle(payuId, { notify: false });
    await later(stack, 7 * HOUR);
    expect(stack.events(shopper.merchantKey)).toMatchObject([{ type: 'order.paid', data: { buyer: BUYER } }]);
  });

  test('the address goes soon after such an attempt fails', async () => {
    const { payuId } = await pay({ outcome: 'pending' });
    await later(stack, 3 * DAY);
    expect(await shopper.holdsDetails(order)).toBe(true);
    await payu.settle(payuId, { outcome: 'failure' });
    await later(stack, HOUR);
    expect(await shopper.holdsDetails(order)).toBe(false);
  });

  test('an expired order can still be paid, with its address', async () => {
    await later(stack, 31 * MINUTE);
    expect(await shopper.verify(order)).toMatchObject({ status: 'failure', linkStatus: 'expired' });
    await pay({ force: true, notify: false });
    await later(stack, HOUR);
    expect(stack.events(shopper.merchantKey)).toMatchObject([{ type: 'order.paid', data: { buyer: BUYER } }]);
  });

  test('paying a replaced link closes its successor, and paying that too is raised', async () => {
    const second = await shopper.order({
      buyerRef: order.args.buyerRef,
      items: [{ productId: 'tea', quantity: 2 }],
    });
    await pay({ force: true });
    expect(await heard()).toEqual(['order.paid']);
    expect(payu.link(second.invoiceNumber).payable).toBe(false);
    await pay({ force: true }, second);
    expect(await heard(second)).toEqual(['order.paid', 'order.needs_attention:second_paid_order']);
  });

  test('a buyer who keeps polling does not put off the cancelling of a link', async () => {
    payu.fail('updateLink', 'http500');
    await shopper.ask('cancelPaymentLink', { invoiceNumber: order.invoiceNumber });
    for (let poll = 0; poll < 3; poll++) {
      await shopper.status(order);
      await later(stack, 30 * SECOND);
    }
    expect(payu.link(order.invoiceNumber).payable).toBe(false);
  });

  test('a payment that cannot be verified for days keeps its address', async () => {
    payu.fail('verify_payment', 'http500', { times: Infinity });
    await pay();
    await later(stack, 2 * DAY);
    payu.reset();
    await later(stack, 2 * HOUR);
    expect(stack.events(shopper.merchantKey)).toMatchObject([{ type: 'order.paid', data: { buyer: BUYER } }]);
  });

  test('details wait for PayU to say that an order is unpaid, but no longer than the retention', async () => {
    payu.fail('any', 'http500', { times: Infinity, merchantKey: shopper.merchantKey });
    await later(stack, 30 * DAY);
    expect(await shopper.holdsDetails(order)).toBe(true);
    await later(stack, HOUR);
    expect(await shopper.holdsDetails(order)).toBe(false);
  });

  test('a capture after the details are gone is raised', async () => {
    await later(stack, 2 * DAY);
    await pay({ force: true });
    expect(await heard()).toEqual(['order.paid', 'order.needs_attention:details_gone']);
    expect(stack.events(shopper.merchantKey)[0].data.buyer).toBeNull();
  });
});

describe('the sweeper', () => {
  test.each([0, 12, 27])(
    'delivers a silent payment made at minute %i within three minutes',
    async (minute) => {
      for (let tick = 0; tick < minute; tick++) await later(stack, MINUTE);
      await pay({ notify: false });
      for (let tick = 0; tick < 2; tick++) await later(stack, MINUTE);
      expect(await heard()).toEqual(['order.paid']);
    },
  );

  test('leaves alone what is not due, and in the end lets go', async () => {
    await pay();
    await stack.idle();
    const before = callsToPayu();
    await later(stack, 10 * MINUTE);
    expect(callsToPayu()).toBe(before);
    await later(stack, 31 * DAY);
    const stored = (await stack.scan('orders')).find(({ pk }) => pk.endsWith(order.invoiceNumber));
    expect([stored.state, stored.dueAt]).toEqual(['paid', undefined]);
  });

  test('backs off from a merchant that PayU limits, and from no other', async () => {
    const neighbour = await newShopper(stack);
    const theirs = await neighbour.order();
    await Promise.all([order, theirs].map((each) => pay({ notify: false }, each)));
    payu.fail('any', 'http429', { times: Infinity, merchantKey: shopper.merchantKey });
    const before = callsToPayu();
    for (let tick = 0; tick < 10; tick++) await later(stack, MINUTE);
    expect(neighbour.heard(theirs)).toEqual(['order.paid']);
    expect(callsToPayu() - before).toBeLessThanOrEqual(4);
    payu.reset();
    await later(stack, 10 * MINUTE);
    expect(await heard()).toEqual(['order.paid']);
  });
});

describe("PayU's webhook", () => {
  const post = (
    body,
    { query = `?merchantKey=${shopper.merchantKey}`, type = 'application/x-www-form-urlencoded' } = {},
  ) =>
    fetch(`${stack.url}/payu/notify${query}`, {
      method: 'POST',
      headers: { 'content-type': type },
      body,
    }).then(({ status }) => status);

  test.each([
    { webhookSecret: 'clientSecret' },
    { webhookEncoding: 'multipart' },
    { webhookFeeField: 'additional_charges' },
    { txnsLagSeconds: 90 },
  ])('settles the order under %j', async (switches) => {
    Object.assign(payu.switches, switches);
    await pay({ fee: 100 });
    expect(await heard()).toEqual(['order.paid']);
  });

  test('a bad hash gets 401 and changes nothing', async () => {
    payu.switches.webhookSecret = 'unknown';
    await pay();
    expect([payu.webhooks.at(-1).httpStatus, await heard()]).toEqual([401, []]);
  });

  test('repeats get 200 and are heard once, also when the merchant comes from the key field', async () => {
    await pay();
    const { body } = payu.webhooks.at(-1);
    expect(await Promise.all([post(body), post(body), post(body, { query: '' })])).toEqual([200, 200, 200]);
    expect(await heard()).toEqual(['order.paid']);
  });

  test('an unsigned refund event is not believed', async () => {
    const { payuId } = await pay();
    const body = `{"action":"refund","status":"success","mihpayid":${payuId},"amt":"200.00"}`;
    expect(await post(body, { type: 'application/json' })).toBe(200);
    expect(await heard()).toEqual(['order.paid']);
  });

  test('what cannot be read is refused by its cause', async () => {
    expect(await post('{', { type: 'application/json' })).toBe(400);
    expect(await post(`a=${'x'.repeat(70_000)}`)).toBe(413);
    expect(await post('key=nobody', { query: '' })).toBe(404);
  });
});
