import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { DAY, HOUR, MINUTE } from '../../functions/platform/clock';
import { BUYER, newShopper } from '../support/shopper';
import { startTestStack } from '../support/stack';

let stack, shopper;
beforeAll(async () => (stack = await startTestStack({ demo: false })));
afterEach(() => stack.payu.reset());
afterAll(() => stack.stop());

const orders = (...args) => stack.cli(['orders', ...args, '--merchant', shopper.merchantKey]);
const ordersJson = async (...args) => JSON.parse((await orders(...args, '--json')).stdout);

test('list and show give orders without buyer details unless asked', async () => {
  shopper = await newShopper(stack);
  const [paid, open] = [await shopper.paidOrder(), await shopper.order()];
  const [listed, shown, withBuyer, badDay] = await Promise.all([
    ordersJson('list', '--since', '2020-01-01'),
    orders('show', paid.payuId),
    ordersJson('show', paid.invoiceNumber, '--buyer'),
    orders('list', '--until', '31/01/2027'),
  ]);
  expect(listed).toMatchObject([
    { invoiceNumber: open.invoiceNumber, status: 'pending', handOff: null },
    { invoiceNumber: paid.invoiceNumber, status: 'paid', handOff: 'delivered', amount: 20000 },
  ]);
  expect(shown.stdout).toMatch(/Order \w+: paid[^]*Assam tea[^]*order\.paid/);
  expect(shown.stdout).not.toContain(BUYER.email);
  expect(withBuyer.buyer).toEqual(BUYER);
  expect(badDay).toMatchObject({ code: 1, stderr: expect.stringContaining('YYYY-MM-DD') });
});

test('export keeps formulas as text, and marks the orders as collected', async () => {
  shopper = await newShopper(stack, { handoff: { webhookUrl: undefined } });
  const address = { ...BUYER.address, line1: '@home, "rear"', city: 'पुणे' };
  const { invoiceNumber } = await shopper.paidOrder({
    buyerRef: await shopper.fillForm({ firstName: '=1+1', address }),
  });
  await shopper.order();

  const { stdout } = await orders('export', '--undelivered', '--mark-collected');
  expect(parse(stdout, { columns: true, bom: true })).toMatchObject([
    {
      invoiceNumber,
      orderTotalMinor: '20000',
      firstName: "'=1+1",
      phone: `'${BUYER.phone}`,
      line1: `'@home, "rear"`,
      city: 'पुणे',
    },
  ]);
  const [again, all] = await Promise.all([ordersJson('export', '--undelivered'), ordersJson('export')]);
  expect([again, all]).toMatchObject([[], [{ invoiceNumber, buyer: { firstName: '=1+1', address } }]]);
});

test('a look at an export collects nothing, a file does, and a missing address is named', async () => {
  shopper = await newShopper(stack, { handoff: { webhookUrl: undefined } });
  const { invoiceNumber } = await shopper.paidOrder();
  await orders('erase', invoiceNumber, '--yes', '--force');
  const look = await orders('export', '--undelivered');
  expect(parse(look.stdout, { columns: true, bom: true })).toMatchObject([
    { invoiceNumber, detailsDeleted: 'true' },
  ]);
  expect(look.stderr).toMatch(new RegExp(`Nothing was marked[^]*${invoiceNumber} has no address`));

  const folder = await mkdtemp(join(tmpdir(), 'chatshop-export-'));
  const { stderr } = await orders('export', '--undelivered', '--output', join(folder, 'orders.csv'));
  await rm(folder, { recursive: true });
  expect([stderr, await ordersJson('export', '--undelivered')]).toEqual([
    expect.stringContaining('Exported 1 order'),
    [],
  ]);
});

test('an export tells of attention events once, and offers nothing to ship twice', async () => {
  shopper = await newShopper(stack, { handoff: { webhookUrl: undefined } });
  const collect = async () =>
    parse((await orders('export', '--undelivered', '--mark-collected')).stdout, { columns: true, bom: true });
  const [twice, wrong] = [await shopper.paidOrder(), await shopper.order()];
  expect(await collect()).toMatchObject([{ productId: 'tea', attention: '' }]);
  const second = await stack.payu.pay(twice.invoiceNumber, { force: true });
  await stack.payu.pay(wrong.invoiceNumber, { amount: 100 });
  expect(await collect()).toMatchObject([
    {
      invoiceNumber: twice.invoiceNumber,
      productId: '',
      attention: `second_capture (payment ${second.payuId})`,
    },
    {
      invoiceNumber: wrong.invoiceNumber,
      productId: '',
      status: 'pending',
      attention: expect.stringContaining('wrong_amount'),
    },
  ]);
  expect(await collect()).toEqual([]);
});

test('a refund needs a yes, and is safe to run twice or after a lost reply', async () => {
  shopper = await newShopper(stack);
  const order = await shopper.paidOrder();
  const refund = (...args) => orders('refund', order.invoiceNumber, ...args);
  const refunded = () => stack.payu.refunds(shopper.merchantKey).map(({ amount }) => amount);

  const [unconfirmed, tooMuch] = await Promise.all([refund(), refund('--amount', '20001', '--yes')]);
  expect([unconfirmed.stderr, tooMuch.stderr]).toEqual([
    expect.stringContaining('--yes'),
    expect.stringContaining('Only ₹200'),
  ]);

  stack.payu.fail('cancel_refund_transaction', 'dropAfter');
  expect(await refund('--amount', '5000', '--yes')).toMatchObject({ code: 1 });
  expect(await refund('--amount', '5000', '--yes')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('nothing more'),
  });
  expect(refunded()).toEqual([5000]);

  expect(await Promise.all([refund('--yes'), refund('--yes')])).toMatchObject([{ code: 0 }, { code: 0 }]);
  expect(refunded()).toEqual([5000, 15000]);
  await stack.idle();
  expect(shopper.heard(order)).toEqual(['order.paid', 'order.refunded', 'order.refunded']);
  expect(await shopper.status(order)).toMatchObject({ status: 'refunded' });
});

test('a refund that never reached PayU is finished before another is made', async () => {
  shopper = await newShopper(stack);
  const { invoiceNumber } = await shopper.paidOrder();
  const refund = (...args) => orders('refund', invoiceNumber, '--yes', ...args);
  stack.payu.fail('cancel_refund_transaction', 'dropBefore');
  await refund('--amount', '500');
  expect(await refund()).toMatchObject({ code: 1, stderr: expect.stringContaining('earlier refund of ₹5.') });
  await refund('--amount', '500');
  expect(stack.payu.refunds(shopper.merchantKey)).toMatchObject([{ amount: 500 }]);
});

test('erase spares an undelivered order until redeliver has sent it', async () => {
  shopper = await newShopper(stack);
  stack.endpoint.behave(shopper.merchantKey, 503);
  const order = await shopper.paidOrder();
  expect(await orders('erase', order.invoiceNumber, '--yes')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--force'),
  });

  stack.endpoint.behave(shopper.merchantKey, 'ok');
  expect(await orders('redeliver', '--undelivered', '--event', 'evt_1')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('cannot be used with'),
  });
  const { queued } = await ordersJson('redeliver', '--undelivered');
  await stack.idle();
  expect(await ordersJson('erase', order.invoiceNumber, '--yes')).toMatchObject({ erased: true });
  await orders('redeliver', order.invoiceNumber);
  await stack.idle();
  expect(stack.events(shopper.merchantKey)).toMatchObject([
    { id: queued[0], data: { buyer: BUYER } },
    { id: queued[0], data: { buyer: null } },
  ]);
});

test('erase cancels an open link, since its payment would have no address', async () => {
  shopper = await newShopper(stack);
  const order = await shopper.order();
  const { payuId } = await stack.payu.pay(order.invoiceNumber, { outcome: 'pending' });
  expect((await orders('erase', order.invoiceNumber, '--yes')).stderr).toContain('nothing was erased');
  await stack.payu.settle(payuId, { outcome: 'failure' });
  expect(await orders('erase', order.invoiceNumber, '--yes')).toMatchObject({ code: 0 });
  expect([stack.payu.link(order.invoiceNumber).payable, await shopper.holdsDetails(order)]).toEqual([
    false,
    false,
  ]);
});

// Last, because it moves the stack's clock past the command's.
test("a day's export goes by the time of payment, however old the order", async () => {
  shopper = await newShopper(stack, { timeZone: 'UTC' });
  const old = await shopper.order();
  stack.clock.advance(10 * DAY - (stack.clock.now() % DAY) - 5 * MINUTE);
  const lastNight = await shopper.order();
  stack.clock.advance(10 * MINUTE);
  for (const { invoiceNumber } of [old, lastNight]) await stack.payu.pay(invoiceNumber, { force: true });
  const paidOn = async (time) => {
    const day = new Date(time).toISOString().slice(0, 10);
    return (await ordersJson('export', '--since', day, '--until', day)).map((order) => order.invoiceNumber);
  };
  expect(await paidOn(stack.clock.now())).toEqual([old.invoiceNumber, lastNight.invoiceNumber]);
  expect(await paidOn(stack.clock.now() - HOUR)).toEqual([]);
});
