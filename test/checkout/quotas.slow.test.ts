import { MINUTE } from '../../functions/platform/clock';
import { BUYER, newShopper } from '../support/shopper';
import { startTestStack } from '../support/stack';

let stack;
const QUOTAS = { merchantWrites: 600, callerWrites: 3, merchantPayuChecks: 1200, callerPayuChecks: 40 };
beforeAll(
  async () => (stack = await startTestStack({ demo: false, settings: { QUOTAS: JSON.stringify(QUOTAS) } })),
);
afterAll(() => stack.stop());

const startOfMinute = () => stack.clock.advance(MINUTE - (stack.clock.now() % MINUTE));

/** As API Gateway would pass it on from that address. Resolves to the error code, or "ok". */
async function callFrom(sourceIp, { merchantKey }, name, args, subject) {
  const params = { name, arguments: args, _meta: { 'openai/subject': subject } };
  const { body } = await stack.functions.invoke('mcp', {
    rawPath: '/mcp',
    rawQueryString: `merchantKey=${merchantKey}`,
    headers: { host: new URL(stack.url).host, 'content-type': 'application/json' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }),
    requestContext: { http: { method: 'POST', sourceIp } },
  });
  return JSON.parse(body).result.structuredContent.errorCode ?? 'ok';
}

async function writes(shop, sourceIp, subjects) {
  const outcomes = [];
  for (const subject of subjects)
    outcomes.push(await callFrom(sourceIp, shop, 'requestBuyerDetails', {}, subject));
  return outcomes.join(' ').replaceAll('RATE_LIMITED', 'no');
}

test("a caller's quota stops only that caller, and the merchant's stops everyone", async () => {
  const shop = await newShopper(stack, { quotas: { callerWrites: 2, merchantWrites: 6 } });
  const neighbour = await newShopper(stack);
  startOfMinute();
  expect(await writes(shop, '192.0.2.1', ['a', 'a', 'a', 'a', 'b'])).toBe('ok ok no no ok');
  expect(await writes(shop, '192.0.2.2', [undefined, undefined, undefined])).toBe('ok ok no');
  expect(await writes(shop, '192.0.2.3', ['c', 'd'])).toBe('ok no');
  expect(await neighbour.ask('requestBuyerDetails')).toMatchObject({ formOpen: true });
  startOfMinute();
  expect(await writes(shop, '192.0.2.1', ['a'])).toBe('ok');
});

test('made-up subjects from one address spend half of the quota, and other buyers get the rest', async () => {
  const shop = await newShopper(stack, { quotas: { merchantWrites: 6 } });
  startOfMinute();
  expect(await writes(shop, '192.0.2.1', [...'abcdef'])).toBe('ok ok ok no no no');
  expect(await writes(shop, '192.0.2.2', [...'xyz'])).toBe('ok ok ok');
});

test("buyers behind one host's address are not held to one caller's quota, with or without subjects", async () => {
  const shop = await newShopper(stack, { quotas: { merchantWrites: 12 } });
  startOfMinute();
  expect(await writes(shop, '192.0.2.1', [...'aaaab'])).toBe('ok ok ok no ok');
  expect(await writes(shop, '192.0.2.2', Array(5).fill(undefined))).toBe('ok ok ok ok ok');
});

test('guesses at the details behind a replaced ref are metered, the right one too', async () => {
  const shop = await newShopper(stack);
  const buyerRef = await shop.fillForm({ firstName: 'Earlier' });
  await shop.fillForm({ buyerRef });
  startOfMinute();
  const outcomes = [];
  for (const firstName of ['One', 'Two', 'Three', BUYER.firstName])
    outcomes.push(
      await callFrom('192.0.2.1', shop, 'submitBuyerDetails', { ...BUYER, firstName, buyerRef }, 'a'),
    );
  expect(outcomes).toEqual([...Array(3).fill('BUYER_REF_INVALID'), 'RATE_LIMITED']);
});

test("checks of unpaid orders starve neither another order nor a payment's webhook", async () => {
  const shop = await newShopper(stack, { quotas: { merchantPayuChecks: 4 } });
  const orders = [];
  for (let count = 0; count < 5; count++) orders.push({ invoiceNumber: (await shop.order()).invoiceNumber });
  const verify = (sourceIp, index, subject) =>
    callFrom(sourceIp, shop, 'verifyPayment', orders[index], subject);
  startOfMinute();
  const outcomes = [];
  for (const subject of 'abcd') outcomes.push(await verify('192.0.2.1', 0, subject));
  for (const index of [1, 2]) outcomes.push(await verify('192.0.2.1', index));
  for (const index of [2, 3]) outcomes.push(await verify('192.0.2.2', index));
  expect(outcomes.join(' ').replaceAll('RATE_LIMITED', 'no')).toBe('ok no no no ok no ok ok');

  for (const order of [orders[0], orders[4]]) await stack.payu.pay(order.invoiceNumber);
  await stack.idle();
  expect([shop.heard(orders[0]), shop.heard(orders[4])]).toEqual([['order.paid'], ['order.paid']]);
});

test('replays are free, and polls reuse a recent answer', async () => {
  const shopper = await newShopper(stack, { quotas: { callerWrites: 2, callerPayuChecks: 2 } });
  startOfMinute();
  const order = await shopper.order();
  const { invoiceNumber } = order;
  expect(await shopper.ask('createPaymentLink', order.args)).toMatchObject({ invoiceNumber });
  expect(await shopper.fillForm({ buyerRef: order.args.buyerRef })).toBe(order.args.buyerRef);

  for (let poll = 0; poll < 4; poll++) await shopper.ask('getPaymentLinkStatus', { invoiceNumber });
  const listings = stack.payu.calls.filter(
    (call) => call.merchantKey === shopper.merchantKey && call.operation === 'listAttempts',
  );
  expect(listings).toHaveLength(1);
  expect(await shopper.status(order)).toMatchObject({ status: 'pending' });
  expect(await shopper.status(order)).toMatchObject({
    errorCode: 'RATE_LIMITED',
    retryAfterSeconds: expect.any(Number),
  });
});
