import { MINUTE } from '../../functions/platform/clock';
import { later } from '../support/shopper';
import { startTestStack } from '../support/stack';
import { openShop, UNUSABLE } from './support';

const OVER_LIMIT = 'order.paid discount_over_limit';

let stack, shop;
let serial = 0;
beforeAll(async () => {
  stack = await startTestStack({ demo: false });
  shop = await openShop(stack);
});
afterEach(() => stack.payu.reset());
afterAll(() => stack.stop());

const newCode = async (terms) => (await shop.add(`CODE${++serial}`, terms)).code;
const cancel = ({ invoiceNumber }) => shop.ask('cancelPaymentLink', { invoiceNumber });

test('racing buyers get no more links than there are uses', async () => {
  const code = await newCode({ maxUses: 2 });
  const requests = await Promise.all([1, 2, 3, 4, 5].map(() => shop.argsFor(code)));
  const answers = await Promise.all(
    requests.map((args) => shop.ask('createPaymentLink', { ...args, expiryMinutes: 600 })),
  );
  expect(answers.filter(({ paymentLink }) => !paymentLink)).toEqual(Array(3).fill(UNUSABLE));
  const link = answers.find(({ paymentLink }) => paymentLink);
  expect(Date.parse(link.expiresAt) - stack.clock.now()).toBeLessThanOrEqual(30 * MINUTE);
  expect(await shop.pay(link)).toBe('order.paid');
  expect(await shop.counts(code)).toEqual({ used: 1, held: 1 });
});

test('a failure burns no use, and retries hold one', async () => {
  const code = await newCode({ maxUses: 1, oncePerBuyer: true });
  const args = await shop.argsFor(code);
  stack.payu.fail('createLink', 'http500', { times: Infinity });
  expect(await shop.ask('createPaymentLink', args)).toMatchObject({ errorCode: 'PAYU_API_ERROR' });
  expect(await shop.counts(code)).toEqual({ used: 0, held: 0 });
  stack.payu.reset();
  const answers = await Promise.all([1, 2, 3].map(() => shop.ask('createPaymentLink', args)));
  expect(answers).toMatchObject(Array(3).fill({ linkStatus: 'pending' }));
  expect(await shop.counts(code)).toEqual({ used: 0, held: 1 });
});

test("a checkout's own hold never blocks it", async () => {
  const code = await newCode({ maxUses: 1, oncePerBuyer: true });
  const { args, checkoutId } = await shop.link(code);
  expect(await shop.quote(code)).toEqual(UNUSABLE);
  for (const own of [{ buyerRef: args.buyerRef }, { checkoutId }])
    expect(await shop.quote(code, own)).toMatchObject({ total: 15000 });
  const more = { items: [{ productId: 'tea', quantity: 2 }], amount: 35000, idempotencyKey: 'more' };
  expect(await shop.pay(await shop.ask('createPaymentLink', { ...args, ...more }))).toBe('order.paid');
  expect(await shop.counts(code)).toEqual({ used: 1, held: 0 });
});

test.each([
  ['a cancel', cancel],
  [
    'a link with no code',
    ({ args }) =>
      shop.ask('createPaymentLink', { ...args, discountCode: null, amount: 20000, idempotencyKey: 'plain' }),
  ],
  ['the sweeper finding it expired', () => later(stack, 30 * MINUTE)],
  ['its expiry, with no sweeper', () => stack.clock.advance(33 * MINUTE)],
])('a link gives its use back after %s', async (_, end) => {
  const code = await newCode({ maxUses: 1, oncePerBuyer: true });
  await end(await shop.link(code));
  expect(await shop.link(code)).toMatchObject({ amount: 15000 });
});

test.each([
  ['a use is left', { maxUses: 2 }, 'order.paid'],
  ['the last use is held', { maxUses: 1 }, OVER_LIMIT],
  ['the buyer has used it again', { oncePerBuyer: true }, OVER_LIMIT],
])('a late payment is paid and counted when %s', async (_, terms, heard) => {
  const code = await newCode(terms);
  const late = await shop.link(code);
  await cancel(late);
  const next = await shop.link(code);
  expect([await shop.pay(late), await shop.pay(next)]).toEqual([heard, 'order.paid']);
  expect(await shop.counts(code)).toEqual({ used: 2, held: 0 });
});

test('a buyer is known by email or phone, also after the secrets change', async () => {
  const code = await newCode({ oncePerBuyer: true });
  const links = await Promise.all([shop.link(code), shop.link(code)]);
  expect(links.filter(({ paymentLink }) => !paymentLink)).toMatchObject([{ reason: 'too_many_holds' }]);
  await shop.pay(links.find(({ paymentLink }) => paymentLink));

  const webhookSecrets = [{ secret: `whsec_${'b'.repeat(32)}` }];
  await stack.addMerchant({ merchantKey: shop.merchantKey }, { secrets: { webhookSecrets } });
  stack.functions.coldStart();
  const other = { email: 'other@shop.example', phone: '9876500000' };
  expect(await shop.link(code, { ...other, email: 'BUYER+2@shop.example' })).toMatchObject(UNUSABLE);
  expect(await shop.link(code, { ...other, phone: '098765 43210' })).toMatchObject(UNUSABLE);
  expect(await shop.link(code, other)).toMatchObject({ amount: 15000 });
  expect(JSON.stringify(await stack.scan('orders'))).not.toMatch(/shop\.example|98765 ?43210/);
});

test('one caller or address cannot tie up a limited code', async () => {
  const guarded = await openShop(stack, { quotas: { addressCodePercent: 50, callerHolds: 1 } });
  await guarded.add('FOUR', { maxUses: 4 });
  const outcome = async (from) => (await guarded.link('FOUR', {}, from)).reason ?? 'ok';
  const raced = await Promise.all([1, 2, 3, 4].map(() => outcome({ address: '10.0.0.1' })));
  expect(raced.sort()).toEqual(['ok', 'ok', 'too_many_holds', 'too_many_holds']);
  const caller = { address: '10.0.0.2', subject: 'a' };
  expect([await outcome(caller), await outcome(caller)]).toEqual(['ok', 'too_many_holds']);
  expect(await outcome({ ...caller, subject: 'b' })).toBe('ok');
});

test("a much-used code's record stays small, and its count exact", async () => {
  const busy = await openShop(stack);
  await busy.add('BUSY');
  for (const link of await Promise.all(Array.from({ length: 10 }, () => busy.link('BUSY'))))
    await busy.pay(link);
  stack.clock.advance(11 * MINUTE);
  await busy.pay(await busy.link('BUSY'));
  const record = (await stack.scan('orders')).find(({ pk }) => pk.endsWith('#BUSY'));
  expect(Object.keys(record).filter((name) => name.includes(':'))).toHaveLength(2);
  expect(await busy.counts('BUSY')).toEqual({ used: 11, held: 0 });
});
