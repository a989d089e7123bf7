import { deleteMerchantData } from '../../functions/admin/merchants/delete-data';
import { DAY, MINUTE } from '../../functions/platform/clock';
import { shopperAt, TEA } from '../support/shopper';
import { startTestStack } from '../support/stack';
import { openShop, UNUSABLE } from './support';

let stack, shop;
beforeAll(async () => {
  stack = await startTestStack();
  shop = await openShop(stack);
});
afterAll(() => stack.stop());

const cli = (words, merchantKey = shop.merchantKey) =>
  stack.cli([...words.split(' '), '--merchant', merchantKey]);

test("the demo's code reaches the checkout, the payment, the event and the export", async () => {
  const { ask, fillForm, order } = await shopperAt(stack, 'demo');
  const cart = { items: [{ productId: 'sku_1', quantity: 2 }], discountCode: ' welcome10 ' };
  const bill = { discount: 4980, discountCode: 'WELCOME10', shipping: 0, lines: [{ discount: 4980 }] };
  expect(await ask('quoteCart', cart)).toMatchObject({ ...bill, total: 44820 });
  const { buyerRef, checkoutId } = await ask('requestBuyerDetails', cart);
  expect(await ask('getCheckout', { checkoutId })).toMatchObject({ discountCode: 'WELCOME10', total: 44820 });

  const link = await order({ ...cart, buyerRef: await fillForm({ buyerRef }), amount: 44820 });
  await stack.payu.pay(link.invoiceNumber);
  await stack.idle();
  expect(stack.events('demo')).toMatchObject([{ type: 'order.paid', data: { ...bill, amount: 44820 } }]);
  expect((await cli('orders export', 'demo')).stdout).toContain(',WELCOME10,4980');
  expect(JSON.parse((await cli('orders list --json', 'demo')).stdout)).toHaveLength(1);
  const { stdout } = await cli('discounts list', 'demo');
  expect(stdout).toMatch(/WELCOME10 +active +1 +10% off/);
  expect(stdout).toMatch(/TWICE +active +0 of 2 +0 +₹50 off/);
});

test('a code is part of the cart and of the idempotency key', async () => {
  await Promise.all([shop.add('SAME1'), shop.add('SAME2')]);
  const { args, invoiceNumber } = await shop.link('SAME1');
  const create = (changes) => shop.ask('createPaymentLink', { ...args, ...changes });
  expect(await create({ discountCode: 'SAME2' })).toMatchObject({ errorCode: 'DUPLICATE_IDEMPOTENCY_KEY' });
  const other = await create({ discountCode: 'SAME2', idempotencyKey: 'other' });
  expect(other).toMatchObject({ linkStatus: 'pending' });
  await cli('discounts end same1');
  expect(await create({ discountCode: 'same1' })).toMatchObject({ invoiceNumber, linkStatus: 'cancelled' });
  await cli('discounts end same2');
  expect(await shop.pay(other)).toBe('order.paid');
});

test('unknown, foreign, ended and used-up codes get one refusal, and the cart is kept', async () => {
  await Promise.all([shop.add('ENDED'), shop.add('SPENT', { maxUses: 1 }), shop.add('GOOD')]);
  await cli('discounts end ENDED');
  await shop.pay(await shop.link('SPENT'));
  for (const code of ['NOPE', 'no such#code', 'WELCOME10', 'ENDED', 'SPENT'])
    expect(await shop.quote(code)).toEqual(UNUSABLE);
  expect(await shop.ask('requestBuyerDetails', { items: TEA, discountCode: 'NOPE' })).toEqual(UNUSABLE);

  const { checkoutId, discountCode } = await shop.ask('saveCart', { items: [], discountCode: 'good' });
  expect(discountCode).toBe('GOOD');
  expect(await shop.ask('saveCart', { items: TEA, checkoutId, discountCode: 'NOPE' })).toEqual({
    checkoutId,
  });
  expect(await shop.ask('getCheckout', { checkoutId })).toMatchObject({ items: TEA, total: 20000 });
});

test('`discounts add` takes the terms, is safe to repeat, and changes only an ended code', async () => {
  const add = 'discounts add diwali --percent 50% --max-amount 7000 --minimum-order 25000 --category drinks';
  expect((await cli(add)).stdout).toContain('50% off, up to ₹70, for drinks, on orders from ₹250');
  expect((await cli(add)).code).toBe(0);
  expect((await shop.quote('Diwali')).message).toContain('add ₹50 more');
  const items = [{ productId: 'tea', quantity: 2 }];
  expect(await shop.quote('Diwali', { items })).toMatchObject({ discount: 7000 });
  expect((await cli('discounts add DIWALI --amount 100')).stderr).toContain('end it and add it again');
  await cli('discounts end DIWALI');
  await cli('discounts add DIWALI --amount 100 --product tea');
  expect(await shop.quote('Diwali')).toMatchObject({ discount: 100 });
});

test.each([
  ['add BAD', 'exactly one of'],
  ['add BAD --percent 10 --free-delivery', 'exactly one of'],
  ['add BAD --percent 101', '100'],
  ['add BAD --amount 49.50', 'minor units'],
  ['add BAD --amount 100 --max-amount 50', 'only with a percentage'],
  ['add BAD --amount 100 --ends-on 2027-02-30', 'YYYY-MM-DD'],
  ['add BAD --amount 100 --starts-on 2027-02-02 --ends-on 2027-02-01', 'later than the last'],
  ['add BAD --amount 100 --product coffee', '"coffee"'],
  ['add B#D --amount 100', 'letters, digits'],
  ['end BAD', 'no code "BAD"'],
])('`discounts %s` is refused', async (words, cause) => {
  expect(await cli(`discounts ${words}`)).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
});

test('guessing is throttled, and honest buyers go on', async () => {
  const guarded = await openShop(stack, { quotas: { callerCodeTries: 2, merchantCodeTries: 10 } });
  await guarded.add('RIGHT');
  const { checkoutId } = await guarded.ask('saveCart', { items: TEA, discountCode: 'RIGHT' });
  stack.clock.advance(MINUTE - (stack.clock.now() % MINUTE));
  const OUTCOMES = { DISCOUNT_INVALID: 'wrong', RATE_LIMITED: 'wait' };
  async function tries(address, subject, codes, args) {
    const answers = [];
    for (const [index, code] of codes.split(' ').entries())
      answers.push(await guarded.quote(code, args, { address, subject: subject ?? `${address} ${index}` }));
    return answers.map(({ errorCode }) => OUTCOMES[errorCode] ?? errorCode ?? 'ok').join(' ');
  }
  expect(await tries('10.0.0.1', 'a', 'RIGHT RIGHT RIGHT X X X RIGHT')).toBe(
    'ok ok ok wrong wrong wait wait',
  );
  expect(await tries('10.0.0.1', 'a', 'RIGHT', { checkoutId })).toBe('ok');
  // An address has half of the merchant's tries, however many subjects it makes up.
  expect(await tries('10.0.0.1', null, 'X X X X')).toBe('wrong wrong wrong wait');
  expect(await tries('10.0.0.2', null, 'X X X X X X')).toBe('wrong wrong wrong wrong wrong wait');
  expect(await tries('10.0.0.3', null, 'X RIGHT X X X')).toBe('wrong ok wrong wrong wait');
  stack.clock.advance(MINUTE);
  expect(await tries('10.0.0.1', 'a', 'RIGHT')).toBe('ok');
});

test("a code's days are the merchant's", async () => {
  const utcMidnight = (Math.floor(stack.clock.now() / DAY) + 2) * DAY;
  const day = new Date(utcMidnight).toISOString().slice(0, 10);
  await shop.add('ONEDAY', { startsOn: day, endsOn: day });
  const discounts = [];
  for (const sinceMidnight of [-MINUTE, 0, DAY - MINUTE, DAY]) {
    stack.clock.advance(utcMidnight - 330 * MINUTE + sinceMidnight - stack.clock.now());
    discounts.push((await shop.quote('ONEDAY')).discount);
  }
  expect(discounts).toEqual([undefined, 5000, 5000, undefined]);
});

test('removing a merchant removes its codes', async () => {
  const { merchantKey, add } = await openShop(stack, { status: 'inactive' });
  await add('LAST', { oncePerBuyer: true });
  await deleteMerchantData(stack.runtime, merchantKey);
  expect((await stack.scan('orders')).filter(({ pk }) => pk.startsWith(`${merchantKey}#`))).toEqual([]);
});
