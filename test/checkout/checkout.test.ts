import { DAY, HOUR, MINUTE } from '../../functions/platform/clock';
import { BUYER, later, newShopper, TEA } from '../support/shopper';
import { startTestStack } from '../support/stack';

const ELSEWHERE = { ...BUYER, address: { ...BUYER.address, line1: 'Elsewhere' } };
const [MINE, OTHER] = [{ 'openai/session': 'mine' }, { 'openai/session': 'other' }];

let stack, shopper, ask;
beforeAll(async () => (stack = await startTestStack({ demo: false })));
beforeEach(
  async () => ({ ask } = shopper = await newShopper(stack, { support: { email: 'help@seller.example' } })),
);
afterAll(() => stack.stop());

const payable = () => stack.payu.links(shopper.merchantKey).filter((link) => link.payable);
const checkoutOf = ({ checkoutId }, meta) => ask('getCheckout', { checkoutId }, meta);

async function pay({ invoiceNumber }, options) {
  await stack.payu.pay(invoiceNumber, { force: true, ...options });
  await stack.idle();
}

async function orderIn(session) {
  const { buyerRef } = await ask('requestBuyerDetails', { items: TEA }, session);
  await ask('submitBuyerDetails', { ...BUYER, buyerRef }, session);
  const args = await shopper.linkArgs({ buyerRef });
  return { ...(await ask('createPaymentLink', args, session)), args };
}

async function orderAtNewAddress({ args }) {
  const { buyerRef } = await ask('submitBuyerDetails', { ...ELSEWHERE, buyerRef: args.buyerRef });
  return shopper.order({ buyerRef });
}

test('getCheckout follows a purchase from the form to the payment, with no webhook', async () => {
  const form = await shopper.client.call('requestBuyerDetails', { items: TEA });
  const { buyerRef, checkoutId } = form.structuredContent;
  expect(checkoutId).toMatch(/^co_[0-9a-f]{32}$/);
  expect(form.content[0].text).toContain(checkoutId);
  const priced = { total: 20000, currency: 'INR', items: TEA };
  expect(await checkoutOf({ checkoutId })).toMatchObject({ status: 'needs_details', ...priced });

  await shopper.fillForm({ buyerRef });
  expect(await checkoutOf({ checkoutId })).toMatchObject({ status: 'ready', ...priced });
  const link = await shopper.order({ buyerRef });
  const { invoiceNumber } = link;
  expect(await ask('getCheckout', { checkoutId, buyerRef })).toMatchObject({
    checkoutId,
    status: 'awaiting_payment',
    invoiceNumber,
  });

  await pay(link, { notify: false });
  stack.clock.advance(4000);
  const paid = await checkoutOf(link);
  expect(paid).toMatchObject({ status: 'paid', invoiceNumber, ...priced });
  expect([paid.paidTwice, paid.paidToEarlierAddress]).toEqual([undefined, undefined]);
});

test('an unpaid checkout is ready after a cancel, then needs details, and closes after a day', async () => {
  const link = await shopper.order();
  await ask('cancelPaymentLink', { invoiceNumber: link.invoiceNumber });
  expect(await checkoutOf(link)).toMatchObject({ status: 'ready', linkStatus: 'cancelled' });
  stack.clock.advance(2 * HOUR);
  expect(await checkoutOf(link)).toMatchObject({ status: 'needs_details' });
  stack.clock.advance(DAY);
  expect(await checkoutOf(link)).toMatchObject({ status: 'closed' });
});

test("says why a cart has no total, and knows no other shop's checkout", async () => {
  const form = await ask('requestBuyerDetails', { items: [{ productId: 'gone', quantity: 1 }] });
  expect(await checkoutOf(form)).toMatchObject({ problem: expect.stringContaining('sold out') });
  const { checkoutId } = form;
  const neighbour = await newShopper(stack);
  expect(await neighbour.ask('getCheckout', { checkoutId })).toMatchObject({
    errorCode: 'INVOICE_NOT_FOUND',
  });
  expect(await ask('getCheckout')).toMatchObject({ errorCode: 'INVALID_INPUT', field: 'checkoutId' });
});

test('getCheckout invites no second payment while one is under way, however old the checkout', async () => {
  const link = await shopper.order();
  await pay(link, { outcome: 'pending' });
  for (const [wait, status] of [
    [2 * HOUR, 'needs_details'],
    [DAY, 'closed'],
  ]) {
    await later(stack, wait);
    expect(await checkoutOf(link)).toMatchObject({
      status,
      nextStep: expect.stringContaining('not to pay again'),
    });
  }
});

test('getCheckout offers no payment at a suspended shop, and tells of a refund', async () => {
  const [open, paid] = [await orderIn(MINE), await shopper.paidOrder()];
  const form = await ask('requestBuyerDetails', { items: TEA });
  await stack.payu.refund(paid.payuId, { amount: 5000 });
  await stack.cli(['merchant', 'suspend', shopper.merchantKey]);
  await later(stack, 2 * MINUTE);
  for (const answer of [await checkoutOf(open, MINE), await checkoutOf(form)])
    expect([answer.payUrl, answer.nextStep]).toEqual([
      undefined,
      expect.stringContaining('not taking orders'),
    ]);
  expect((await checkoutOf(paid)).nextStep).toContain('₹50');
});

test.each([
  ['its first ref', false, true],
  ['its first ref, and the buyer names only the checkout', false, false],
  ['a later ref', true, true],
])('a ref that leaked before it was filled redirects no parcel: %s', async (_, isLater, namesRef) => {
  const first = await ask('requestBuyerDetails', { items: TEA });
  const { checkoutId } = first;
  const { buyerRef } = isLater ? await ask('requestBuyerDetails', { checkoutId }) : first;
  const other = await ask('saveCart', { items: TEA });
  await shopper.fillForm({ ...ELSEWHERE, buyerRef, ...other });

  const own = await shopper.fillForm({ checkoutId, buyerRef: namesRef ? buyerRef : undefined });
  expect(await ask('createPaymentLink', await shopper.linkArgs({ buyerRef }))).toMatchObject({
    errorCode: 'BUYER_REF_INVALID',
  });
  await shopper.paidOrder({ buyerRef: own });
  expect(stack.events(shopper.merchantKey)).toMatchObject([{ data: { buyer: BUYER } }]);
});

describe('after a change of address', () => {
  test('a late payment on the old link cancels the new one, and the buyer is told where it goes', async () => {
    const first = await shopper.order();
    const second = await orderAtNewAddress(first);
    expect(second.checkoutId).toBe(first.checkoutId);
    await pay(first);
    expect(payable()).toEqual([]);
    expect(await checkoutOf(first)).toMatchObject({
      status: 'paid',
      invoiceNumber: first.invoiceNumber,
      paidToEarlierAddress: true,
      nextStep: expect.stringContaining('help@seller.example'),
    });
    expect(await ask('createPaymentLink', { ...second.args, idempotencyKey: 'again' })).toMatchObject({
      errorCode: 'BUYER_REF_INVALID',
      reason: 'already_paid',
    });
  });

  test('paying both links is raised with the merchant and shown to the buyer', async () => {
    const first = await shopper.order();
    const second = await orderAtNewAddress(first);
    await pay(second);
    await pay(first);
    expect(shopper.heard(second)).toEqual(['order.paid']);
    expect(shopper.heard(first)).toEqual(['order.paid', 'order.needs_attention:second_paid_order']);
    expect(await checkoutOf(first)).toMatchObject({ invoiceNumber: second.invoiceNumber, paidTwice: true });
  });

  test('that came too late, the buyer is told how to reach the shop', async () => {
    const first = await shopper.order();
    await pay(first, { notify: false });
    expect(await ask('submitBuyerDetails', { ...ELSEWHERE, buyerRef: first.args.buyerRef })).toMatchObject({
      reason: 'already_paid',
      message: expect.stringContaining('help@seller.example'),
    });
  });

  test('a repeat whose reply was lost gets the same ref, and other details get none', async () => {
    const buyerRef = await shopper.fillForm();
    const replaced = await shopper.fillForm({ ...ELSEWHERE, buyerRef });
    expect(await shopper.fillForm({ ...ELSEWHERE, buyerRef })).toBe(replaced);
    expect(await shopper.fillForm({ firstName: 'Thief', buyerRef })).toBeUndefined();
  });

  test.each([
    [
      'submitBuyerDetails',
      ({ checkoutId, args }) => shopper.fillForm({ checkoutId, buyerRef: args.buyerRef }),
    ],
    [
      'requestBuyerDetails',
      async ({ checkoutId }) =>
        shopper.fillForm({ buyerRef: (await ask('requestBuyerDetails', { checkoutId })).buyerRef }),
    ],
  ])('checkoutId on %s keeps the purchase whose ref has expired', async (_, refill) => {
    const first = await shopper.order();
    await later(stack, 61 * MINUTE);
    const second = await shopper.order({ buyerRef: await refill(first) });
    await pay(second);
    await pay(first);
    expect(shopper.heard(first)).toContain('order.needs_attention:second_paid_order');
  });
});

describe('a known conversation', () => {
  test('gets its cart back, and a new checkout once it has paid', async () => {
    expect(await ask('getCheckout', {}, MINE)).toMatchObject({ errorCode: 'INVOICE_NOT_FOUND' });
    const { checkoutId } = await ask('saveCart', { items: TEA }, MINE);
    expect(await ask('getCheckout', {}, MINE)).toMatchObject({ checkoutId, items: TEA, total: 20000 });
    expect(await ask('getCheckout', {}, OTHER)).toMatchObject({ errorCode: 'INVOICE_NOT_FOUND' });
    expect(await ask('saveCart', { items: [] }, MINE)).toEqual({ checkoutId });

    await shopper.paidOrder({ buyerRef: await shopper.fillForm({ checkoutId }) });
    const next = await ask('saveCart', { items: TEA, checkoutId }, MINE);
    expect(next.checkoutId).not.toBe(checkoutId);
    expect(await ask('getCheckout', {}, MINE)).toMatchObject({ ...next, status: 'needs_details' });
  });

  test('gets its open payment back, unless someone else has put in an address', async () => {
    const { args, payUrl, checkoutId } = await orderIn(MINE);
    expect(await ask('getCheckout', {}, MINE)).toMatchObject({ payUrl, buyerRef: args.buyerRef });
    expect(await ask('getCheckout', { checkoutId, buyerRef: args.buyerRef })).toMatchObject({ payUrl });
    expect(await checkoutOf({ checkoutId }, OTHER)).not.toHaveProperty('buyerRef');

    const foreign = await shopper.order({ buyerRef: await shopper.fillForm({ ...ELSEWHERE, checkoutId }) });
    const taken = await ask('getCheckout', { buyerRef: args.buyerRef }, MINE);
    expect([taken.status, taken.buyerRef, taken.payUrl]).toEqual(['awaiting_payment', undefined, undefined]);
    expect(taken.nextStep).toContain('Offer only a link that createPaymentLink gave you');

    // An invoice number leads to its link.
    await pay(foreign, { outcome: 'pending' });
    const answers = [
      await shopper.client.call('getCheckout', { buyerRef: args.buyerRef }, MINE),
      await shopper.client.call('getCheckout', { checkoutId }),
      await shopper.client.call('submitBuyerDetails', { ...BUYER, checkoutId }, MINE),
    ];
    expect(answers[2].structuredContent).toMatchObject({ reason: 'payment_under_way' });
    expect(JSON.stringify([taken, answers])).not.toContain(foreign.invoiceNumber);
  });

  test.each([
    ['opened with no id', () => ask('requestBuyerDetails', { items: TEA }, MINE)],
    [
      'opened with an unknown id',
      () => ask('requestBuyerDetails', { checkoutId: `co_${'0'.repeat(32)}` }, MINE),
    ],
    ['submitted with no ref', () => ({})],
  ])('pays once when a second form is %s', async (_, open) => {
    const first = await orderIn(MINE);
    const form = { ...ELSEWHERE, buyerRef: (await open()).buyerRef };
    const second = await shopper.order({ buyerRef: (await ask('submitBuyerDetails', form, MINE)).buyerRef });
    expect([second.checkoutId, payable().length]).toEqual([first.checkoutId, 1]);
    await pay(second);
    await pay(first);
    expect(shopper.heard(first)).toContain('order.needs_attention:second_paid_order');
    expect((await orderIn(MINE)).checkoutId).not.toBe(first.checkoutId);
  });

  test('alone cancels its link, or whoever has its ref', async () => {
    const [first, second] = [await orderIn(MINE), await orderIn({ 'openai/session': 'third' })];
    const cancel = ({ invoiceNumber }, buyerRef, meta) =>
      ask('cancelPaymentLink', { invoiceNumber, buyerRef }, meta);
    for (const [buyerRef, meta] of [[], [undefined, OTHER], [second.args.buyerRef, OTHER]])
      expect(await cancel(first, buyerRef, meta)).toMatchObject({
        errorCode: 'ORDER_NOT_ALLOWED',
        reason: 'not_owner',
      });
    expect(payable()).toHaveLength(2);
    expect(await cancel(first, undefined, MINE)).toMatchObject({ status: 'cancelled' });
    expect(await cancel(second, second.args.buyerRef, OTHER)).toMatchObject({ status: 'cancelled' });
  });
});
