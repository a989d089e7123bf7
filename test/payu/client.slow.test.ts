import { MINUTE, SECOND } from '../../functions/platform/clock';
import { newShopper } from '../support/shopper';
import { startTestStack } from '../support/stack';

let stack;
beforeAll(async () => (stack = await startTestStack({ demo: false })));
afterEach(() => stack.payu.reset());
afterAll(() => stack.stop());

const calls = ({ merchantKey }, operation) =>
  stack.payu.calls.filter((call) => call.merchantKey === merchantKey && call.operation === operation);
const JAM = [{ productId: 'jam', quantity: 1 }];

test('one token serves waiting calls, and is renewed a minute early', async () => {
  const shopper = await newShopper(stack);
  await Promise.all(Array.from({ length: 8 }, () => shopper.order()));
  expect(calls(shopper, 'token')).toHaveLength(1);

  stack.clock.advance(7199 * SECOND - 1.5 * MINUTE);
  await shopper.order();
  expect(calls(shopper, 'token')).toHaveLength(1);
  stack.clock.advance(0.6 * MINUTE);
  await shopper.order();
  expect(calls(shopper, 'token')).toHaveLength(2);
});

test('a refused token is replaced once, however many calls it failed', async () => {
  const shopper = await newShopper(stack);
  await shopper.order();
  stack.payu.revokeTokens();
  await Promise.all(Array.from({ length: 5 }, () => shopper.order()));
  expect(calls(shopper, 'token')).toHaveLength(2);

  stack.payu.fail('createLink', 'revokeTokens', { times: Infinity });
  const before = calls(shopper, 'createLink').length;
  expect(await shopper.ask('createPaymentLink', await shopper.linkArgs())).toMatchObject({
    errorCode: 'PAYU_AUTH_FAILED',
  });
  expect(calls(shopper, 'createLink')).toHaveLength(before + 2);
});

test.each(['dropAfter', 'http500After', 'empty200After'])(
  'a link made behind a %s is found, not made again',
  async (fault) => {
    const shopper = await newShopper(stack);
    stack.payu.fail('createLink', fault);
    const { paymentLink } = await shopper.order();
    expect(stack.payu.links(shopper.merchantKey).map(({ url }) => url)).toEqual([paymentLink]);
  },
);

test('a call that hangs is given up on, and its link is still found', async () => {
  const shopper = await newShopper(stack);
  stack.payu.fail('createLink', 'hangAfter');
  const { paymentLink } = await shopper.order();
  expect(stack.payu.links(shopper.merchantKey).map(({ url }) => url)).toEqual([paymentLink]);
});

test('a failure is not replayed: the same key later gets the link that PayU made', async () => {
  const shopper = await newShopper(stack);
  const args = await shopper.linkArgs();
  stack.payu.fail('createLink', 'dropAfter');
  stack.payu.fail('readLink', 'http500');
  expect(await shopper.ask('createPaymentLink', args)).toMatchObject({ errorCode: 'PAYU_API_ERROR' });
  const { paymentLink } = await shopper.ask('createPaymentLink', args);
  expect(stack.payu.links(shopper.merchantKey).map(({ url }) => url)).toEqual([paymentLink]);
});

test('a link for a rounded total is cancelled, and the message names both amounts', async () => {
  const shopper = await newShopper(stack);
  stack.payu.switches.paise = 'truncate';
  const failure = await shopper.ask('createPaymentLink', await shopper.linkArgs({ items: JAM }));
  expect(failure).toMatchObject({
    errorCode: 'PAYU_API_ERROR',
    message: expect.stringContaining('₹74 instead of ₹74.95'),
  });
  expect(stack.payu.links(shopper.merchantKey)).toMatchObject([{ payable: false }]);
});

test('an account that refuses paise gets a message that says so', async () => {
  const shopper = await newShopper(stack);
  stack.payu.switches.paise = 'refuse';
  const { message } = await shopper.ask('createPaymentLink', await shopper.linkArgs({ items: JAM }));
  expect(message).toContain('whole amounts only');
});

test.each([
  [{ phone: '+91 98765-43210' }, '9876543210'],
  [{ phone: '098765 43210' }, '9876543210'],
  [{ phone: '(+91) 9876543210' }, '9876543210'],
  [{ phone: '+44 20 7946 0000' }, undefined],
  [{ email: 'buyer+shop@shop.example' }, undefined],
])('for %j PayU is sent the phone %s, and never the address', async (details, phone) => {
  const shopper = await newShopper(stack);
  const { invoiceNumber } = await shopper.order({ buyerRef: await shopper.fillForm(details) });
  expect(stack.payu.link(invoiceNumber).customer).toEqual(
    phone && { name: 'Test Buyer', email: 'buyer@shop.example', phone },
  );
  expect(calls(shopper, 'createLink')[0].body).not.toMatch(/Lake Road|560001/);
});

test('PayU and the buyer are given the same expiry', async () => {
  const shopper = await newShopper(stack);
  const { invoiceNumber, expiresAt } = await shopper.order({ expiryMinutes: 45 });
  expect(stack.payu.link(invoiceNumber).expiresAt).toBe(Date.parse(expiresAt));
  expect(Math.round((Date.parse(expiresAt) - stack.clock.now()) / MINUTE)).toBe(45);
});
