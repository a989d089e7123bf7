import { DAY, MINUTE } from '../../functions/platform/clock';
import { BUYER, later, newShopper, shopperAt, TEA } from '../support/shopper';
import { startTestStack } from '../support/stack';

const TWO_TEAS = [{ productId: 'tea', quantity: 2 }];

let stack, shopper;
beforeAll(async () => (stack = await startTestStack({ demo: false })));
beforeEach(async () => (shopper = await newShopper(stack)));
afterEach(() => stack.payu.reset());
afterAll(() => stack.stop());

const create = (args, meta) => shopper.ask('createPaymentLink', args, meta);
const links = () => stack.payu.links(shopper.merchantKey);
const payable = () =>
  links()
    .filter((link) => link.payable)
    .map(({ url }) => url);
const changedCart = ({ args }) => shopper.linkArgs({ buyerRef: args.buyerRef, items: TWO_TEAS });

describe('idempotency', () => {
  test.each([
    ['one key', () => 'key'],
    ['twenty keys for one cart', (index) => `key-${index}`],
  ])('twenty concurrent calls with %s all return the same link', async (_, keyOf) => {
    const args = await shopper.linkArgs();
    const answers = await Promise.all(
      Array.from({ length: 20 }, (_, index) => create({ ...args, idempotencyKey: keyOf(index) })),
    );
    expect(links()).toHaveLength(1);
    expect(answers.map(({ paymentLink }) => paymentLink)).toEqual(Array(20).fill(links()[0].url));
  });

  test('concurrent calls with different carts leave one payable link', async () => {
    const buyerRef = await shopper.fillForm();
    const carts = await Promise.all(
      [1, 2, 3, 4].map((quantity) => shopper.linkArgs({ buyerRef, items: [{ productId: 'tea', quantity }] })),
    );
    const answers = await Promise.all(carts.map((args) => create(args)));
    expect(payable()).toHaveLength(1);
    expect(answers.map(({ paymentLink }) => paymentLink)).toContain(payable()[0]);
  });

  test('one key raced on two refs makes one link', async () => {
    const both = await Promise.all([1, 2].map(() => shopper.linkArgs({ idempotencyKey: 'key' })));
    const answers = await Promise.all(both.map((args) => create(args)));
    expect(answers.map(({ errorCode = 'ok' }) => errorCode).sort()).toEqual([
      'DUPLICATE_IDEMPOTENCY_KEY',
      'ok',
    ]);
    expect(links()).toHaveLength(1);
  });

  test('a key still answers after the ref is spent and deleted, with the state of the link now', async () => {
    const order = await shopper.paidOrder();
    await later(stack, 2 * DAY);
    expect(await shopper.holdsDetails(order)).toBe(false);
    expect(await create(order.args)).toMatchObject({
      paymentLink: order.paymentLink,
      status: 'created',
      linkStatus: 'paid',
    });
  });

  test('a refused call does not use up its key', async () => {
    const args = await shopper.linkArgs();
    expect(await create({ ...args, amount: 1 })).toMatchObject({
      errorCode: 'AMOUNT_MISMATCH',
      expectedAmount: 20000,
    });
    expect(await create(args)).toMatchObject({ status: 'created' });
  });

  test('the checks run in order: key, ref, products, amount', async () => {
    const { args } = await shopper.order();
    const bad = { ...args, buyerRef: 'br_none', items: [{ productId: 'gone', quantity: 1 }], amount: 1 };
    const codeFor = async (fixes) => (await create({ ...bad, ...fixes })).errorCode;
    expect(await codeFor({})).toBe('DUPLICATE_IDEMPOTENCY_KEY');
    expect(await codeFor({ idempotencyKey: 'new' })).toBe('BUYER_REF_INVALID');
    expect(await codeFor({ idempotencyKey: 'new', buyerRef: args.buyerRef })).toBe('PRODUCT_OUT_OF_STOCK');
    expect(await codeFor({ idempotencyKey: 'new', buyerRef: args.buyerRef, items: TEA })).toBe(
      'AMOUNT_MISMATCH',
    );
  });
});

describe('a changed cart', () => {
  test('cancels the earlier link first', async () => {
    const first = await shopper.order();
    const second = await create(await changedCart(first));
    expect(payable()).toEqual([second.paymentLink]);
    expect(await create(first.args)).toMatchObject({
      invoiceNumber: first.invoiceNumber,
      linkStatus: 'cancelled',
    });
  });

  test.each([
    ['pending', 0, 'ORDER_NOT_ALLOWED'],
    ['authorised', 0, 'ORDER_NOT_ALLOWED'],
    ['success', 0, 'BUYER_REF_INVALID'],
    ['success', 90, 'ORDER_NOT_ALLOWED'],
  ])('is refused after an unannounced %s attempt, listed %i s late', async (outcome, lag, errorCode) => {
    const first = await shopper.order();
    stack.payu.switches.txnsLagSeconds = lag;
    await stack.payu.pay(first.invoiceNumber, { outcome, notify: false });
    expect(await create(await changedCart(first))).toMatchObject({ errorCode });
    expect(links()).toHaveLength(1);
  });

  test('is refused while PayU cannot cancel, and the sweeper finishes the cancelling', async () => {
    const first = await shopper.order();
    stack.payu.fail('updateLink', 'http500');
    expect(await create(await changedCart(first))).toMatchObject({ errorCode: 'PAYU_API_ERROR' });
    expect(links()).toHaveLength(1);
    await later(stack, 2 * MINUTE);
    expect([payable(), (await shopper.status(first)).status]).toEqual([[], 'cancelled']);
  });
});

describe('a buyer ref', () => {
  const quoteWith = (buyerRef, meta) => shopper.ask('quoteCart', { items: TEA, buyerRef }, meta);
  const submit = (details, meta) => shopper.ask('submitBuyerDetails', { ...BUYER, ...details }, meta);

  test('lasts 30 minutes, or 30 past its link, which needs no retyping after it expires', async () => {
    const unused = await shopper.fillForm();
    const first = await shopper.order();
    stack.clock.advance(55 * MINUTE);
    expect(await quoteWith(unused)).toMatchObject({ errorCode: 'BUYER_REF_INVALID' });
    expect(await shopper.status(first)).toMatchObject({ status: 'expired' });
    const second = await shopper.order({ buyerRef: first.args.buyerRef });
    expect(payable()).toEqual([second.paymentLink]);
  });

  test('is spent by a payment, not by cancelling', async () => {
    const { invoiceNumber, args } = await shopper.order();
    expect(await shopper.ask('cancelPaymentLink', { invoiceNumber })).toMatchObject({ status: 'cancelled' });
    const paid = await shopper.paidOrder({ buyerRef: args.buyerRef });
    expect(await create({ ...args, idempotencyKey: 'again' })).toMatchObject({
      errorCode: 'BUYER_REF_INVALID',
    });
    expect(await shopper.ask('cancelPaymentLink', { invoiceNumber: paid.invoiceNumber })).toMatchObject({
      status: 'paid',
    });
  });

  test('takes the same details again unchanged, and answers other details with a new ref', async () => {
    const { args, invoiceNumber } = await shopper.order();
    const { buyerRef } = args;
    expect(await submit({ buyerRef })).toMatchObject({ buyerRef });
    expect(payable()).toHaveLength(1);

    const replaced = await submit({ buyerRef, address: { ...BUYER.address, line1: 'Elsewhere' } });
    expect(replaced.buyerRef).not.toBe(buyerRef);
    expect([payable(), (await shopper.status({ invoiceNumber })).status]).toEqual([[], 'cancelled']);
    expect(await quoteWith(buyerRef)).toMatchObject({ errorCode: 'BUYER_REF_INVALID' });
    expect(await quoteWith(replaced.buyerRef)).toMatchObject({ total: 20000 });
  });

  test('cannot redirect a parcel that is being paid for', async () => {
    const order = await shopper.order();
    const { payuId } = await stack.payu.pay(order.invoiceNumber, { outcome: 'pending' });
    expect(await submit({ buyerRef: order.args.buyerRef, firstName: 'Thief' })).toMatchObject({
      errorCode: 'ORDER_NOT_ALLOWED',
    });
    await stack.payu.settle(payuId);
    await stack.idle();
    expect(stack.events(shopper.merchantKey)).toMatchObject([{ data: { buyer: BUYER } }]);
  });

  test('belongs to the conversation that opened it, and must be filled', async () => {
    const [mine, other] = [{ 'openai/session': 'mine' }, { 'openai/session': 'other' }];
    const { buyerRef } = await shopper.ask('requestBuyerDetails', {}, mine);
    expect((await quoteWith(buyerRef, mine)).message).toContain('not finished');
    expect(await submit({ buyerRef }, other)).toMatchObject({ buyerRef });
    expect(await quoteWith(buyerRef, other)).toMatchObject({ errorCode: 'BUYER_REF_INVALID' });
    expect(await create(await shopper.linkArgs({ buyerRef }), other)).toMatchObject({
      errorCode: 'BUYER_REF_INVALID',
    });
    expect(await quoteWith(buyerRef, mine)).toMatchObject({ total: 20000 });
  });

  test('needs no address where the merchant needs none', async () => {
    const { merchantKey } = await newShopper(stack, { fulfillment: { addressRequired: false } });
    const pickup = await shopperAt(stack, merchantKey);
    expect(await pickup.order({ buyerRef: await pickup.fillForm({ address: undefined }) })).toMatchObject({
      amount: 20000,
    });
  });
});
