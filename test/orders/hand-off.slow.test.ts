import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { Webhook } from 'standardwebhooks';
import { exportOrders, markExported } from '../../functions/admin/orders/export';
import { requireOrder } from '../../functions/admin/orders/select';
import { createDeploymentContext } from '../../functions/handlers/admin-context';
import { readMerchant } from '../../functions/merchants/store';
import { settleOrder } from '../../functions/orders/settle';
import { isPublicAddress } from '../../functions/platform/address-guard';
import { DAY, HOUR, MINUTE } from '../../functions/platform/clock';
import { openTable } from '../../functions/platform/table';
import { BUYER, later, newShopper } from '../support/shopper';
import { startTestStack } from '../support/stack';

const newSecret = () => `whsec_${randomBytes(24).toString('base64')}`;

let stack, server, endpointUrl, received, answer;
beforeAll(async () => {
  stack = await startTestStack({ demo: false, settings: { ALLOWED_PRIVATE_HOSTS: '127.0.0.1' } });
  server = createServer(async (request, response) => {
    received.push({
      url: request.url,
      headers: request.headers,
      body: Buffer.concat(await request.toArray()).toString(),
    });
    response.writeHead(...answer).end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  endpointUrl = `http://127.0.0.1:${server.address().port}/orders`;
});
beforeEach(() => ([received, answer] = [[], [200]]));
afterAll(() => stack.stop().then(() => server.close()));

/** What a command acts with, but on the stack's clock, which these tests move. */
async function adminOf({ merchantKey }) {
  const context = createDeploymentContext(
    { ...stack.runtime, writeLine: () => undefined },
    { kind: 'cli', name: 'test' },
  );
  return { ...context, merchant: await readMerchant(openTable(stack.runtime, 'merchants'), merchantKey) };
}

const alarms = ({ invoiceNumber }) =>
  stack.logs.filter((line) => line.includes('"OrdersUndelivered":1') && line.includes(invoiceNumber));

// First, because the package compares the timestamp with the real time.
test('the standardwebhooks package verifies an event with the old secret and the new', async () => {
  const [current, retiring, retired] = [newSecret(), newSecret(), newSecret()];
  const now = stack.clock.now();
  const webhookSecrets = [
    { secret: current },
    { secret: retiring, retiresAt: now + DAY },
    { secret: retired, retiresAt: now },
  ];
  const shopper = await newShopper(
    stack,
    { handoff: { webhookUrl: endpointUrl } },
    { secrets: { webhookSecrets } },
  );
  const { invoiceNumber } = await shopper.paidOrder();

  const [{ body, headers }] = received;
  for (const secret of [current, retiring]) {
    expect(new Webhook(secret).verify(body, headers)).toMatchObject({
      type: 'order.paid',
      data: { invoiceNumber, buyer: BUYER },
    });
  }
  expect(() => new Webhook(retired).verify(body, headers)).toThrow();
});

test('a redirect is a failure, Retry-After is honoured, and the id stays the same', async () => {
  const shopper = await newShopper(stack, { handoff: { webhookUrl: endpointUrl } });
  answer = [307, { location: '/elsewhere', 'retry-after': '600' }];
  await shopper.paidOrder();
  answer = [204];
  await later(stack, 5 * MINUTE);
  expect(received).toHaveLength(1);
  await later(stack, 6 * MINUTE);
  await later(stack, HOUR);
  expect(received.map(({ url }) => url)).toEqual(['/orders', '/orders']);
  expect(received[1].headers['webhook-id']).toBe(received[0].headers['webhook-id']);
});

test('retries last three days and raise the alarm, and the details wait for the whole retention', async () => {
  const shopper = await newShopper(stack, { handoff: { webhookUrl: endpointUrl, retentionDays: 6 } });
  answer = [500];
  const order = await shopper.paidOrder();
  for (let step = 0; step < 20; step++) await later(stack, 6 * HOUR);
  // Both from the header, which drops the milliseconds.
  const tries = received.map(({ headers }) => headers['webhook-timestamp'] * 1000);
  expect(Math.floor((tries.at(-1) - tries[0]) / DAY)).toBe(3);
  expect(alarms(order).length).toBeGreaterThan(0);
  expect(await shopper.holdsDetails(order)).toBe(true);
  await later(stack, DAY);
  expect(await shopper.holdsDetails(order)).toBe(false);
});

test.each([
  ['plain HTTP', 'http', 'must use HTTPS'],
  ['a name that resolves to a private address', 'https', 'is a private address'],
])('an endpoint on %s is never called', async (_, scheme, words) => {
  const webhookUrl = `${scheme}://localhost:${server.address().port}/orders`;
  const shopper = await newShopper(stack, { handoff: { webhookUrl } });
  const { invoiceNumber } = await shopper.paidOrder();
  expect(received).toEqual([]);
  expect(
    stack.logs.find((line) => line.includes('Delivery failed') && line.includes(invoiceNumber)),
  ).toContain(words);
});

test('only public addresses pass the guard', () => {
  const refused =
    '0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.169.254 172.31.0.1 192.168.1.1 255.255.255.255 :: ::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: fd00:ec2::254 fe80::1 name';
  expect(refused.split(' ').filter(isPublicAddress)).toEqual([]);
  expect(['203.0.114.1', '172.32.0.1', '2400:1::1'].every(isPublicAddress)).toBe(true);
});

test('a merchant with no webhook is reminded well before its details go', async () => {
  const shopper = await newShopper(stack, { handoff: { webhookUrl: undefined } });
  const order = await shopper.paidOrder();
  await later(stack, 7 * DAY);
  expect(alarms(order)).toEqual([]);
  await later(stack, DAY);
  expect([alarms(order).length, await shopper.holdsDetails(order)]).toEqual([1, true]);
});

test('an order that nobody collects keeps its address for a year, and an exported one for 30 days more', async () => {
  const shopper = await newShopper(stack, { handoff: { webhookUrl: undefined } });
  const exported = await shopper.paidOrder();
  await later(stack, 40 * DAY);
  const admin = await adminOf(shopper);
  await markExported(admin, await exportOrders(admin, {}));
  const uncollected = await shopper.paidOrder();
  const held = async (days) => {
    await later(stack, days * DAY);
    return Promise.all([exported, uncollected].map(shopper.holdsDetails));
  };
  expect(await held(29)).toEqual([true, true]);
  expect(await held(2)).toEqual([false, true]);
  expect(await held(333)).toEqual([false, true]);
  expect(await held(2)).toEqual([false, false]);
});

test('an order.paid that arrives after a full refund says so', async () => {
  const shopper = await newShopper(stack, { handoff: { webhookUrl: endpointUrl } });
  answer = [503];
  await stack.payu.refund((await shopper.paidOrder()).payuId);
  await stack.idle();
  [received, answer] = [[], [200]];
  await later(stack, MINUTE);
  const refunded = { status: 'refunded', refundedAmount: 20000 };
  expect(received.map(({ body }) => JSON.parse(body))).toMatchObject([
    { type: 'order.paid', data: { ...refunded, sequence: 1 } },
    { type: 'order.refunded', data: { ...refunded, sequence: 2 } },
  ]);
});

test('the worker raises the attention alarm from the stored event, whoever stored it', async () => {
  const shopper = await newShopper(stack, { handoff: { webhookUrl: undefined } });
  const { invoiceNumber } = await shopper.paidOrder();
  await stack.payu.pay(invoiceNumber, { force: true, notify: false });
  // A command finds the second payment, and its own log reaches no alarm.
  const admin = await adminOf(shopper);
  await settleOrder(admin, await requireOrder(admin, invoiceNumber));
  await later(stack, 2 * MINUTE);
  await later(stack, 2 * MINUTE);
  const raised = stack.logs.filter(
    (line) => line.includes('"OrdersNeedingAttention":1') && line.includes(invoiceNumber),
  );
  expect(raised).toEqual([expect.stringContaining('second_capture')]);
});

test('details are deleted by the worker, when the ref and its orders no longer need them', async () => {
  const shopper = await newShopper(stack);
  const unused = { args: { buyerRef: await shopper.fillForm() } };
  const [unpaid, delivered] = [await shopper.order({ expiryMinutes: 120 }), await shopper.paidOrder()];
  const held = () => Promise.all([unused, delivered, unpaid].map(shopper.holdsDetails));

  await later(stack, 29 * MINUTE);
  expect(await held()).toEqual([true, true, true]);
  await later(stack, 2 * MINUTE);
  expect(await held()).toEqual([false, true, true]);
  await later(stack, 23 * HOUR);
  expect(await held()).toEqual([false, true, true]);
  await later(stack, 30 * MINUTE);
  expect(await held()).toEqual([false, false, true]);
  await later(stack, 2 * HOUR);
  expect(await held()).toEqual([false, false, false]);
});
