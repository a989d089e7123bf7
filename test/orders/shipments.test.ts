import { newShopper } from '../support/shopper';
import { startTestStack } from '../support/stack';

const ITEMS = [
  { productId: 'tea', quantity: 3 },
  { productId: 'jam', quantity: 1 },
];

let stack;
beforeAll(async () => (stack = await startTestStack({ demo: false })));
afterAll(() => stack.stop());

async function paid(file) {
  const shop = await newShopper(stack, file);
  const order = await shop.paidOrder({ items: ITEMS });
  async function run(command, ...args) {
    const result = await stack.cli([
      'orders',
      command,
      order.invoiceNumber,
      '--merchant',
      shop.merchantKey,
      ...args,
    ]);
    await stack.idle();
    return result;
  }
  const ship = (carrier, tracking, ...args) =>
    run('ship', '--carrier', carrier, '--tracking', tracking, ...args);
  const look = () => shop.ask('getOrder', { invoiceNumber: order.invoiceNumber });
  return { shop, order, run, ship, look };
}

test('a shipment is recorded once, however it is spelt, and the buyer and the merchant hear of it', async () => {
  const { shop, order, run, ship, look } = await paid();
  expect(await look()).toMatchObject({ fulfillmentStatus: 'unfulfilled', shipments: [] });
  expect((await run('show')).stdout).not.toMatch(/delivered/i);

  await ship('Blue Dart', 'AB 123/4');
  expect((await ship('bluedart express', 'ab123/4')).stdout).toContain('already recorded');
  const shipment = {
    carrier: 'Blue Dart',
    trackingNumber: 'AB 123/4',
    trackingUrl: 'https://www.bluedart.com/trackdartresultthirdparty?trackFor=0&trackNo=AB%20123%2F4',
    lines: [
      { line: 1, quantity: 3 },
      { line: 2, quantity: 1 },
    ],
  };
  expect(await look()).toMatchObject({ status: 'paid', fulfillmentStatus: 'shipped', shipments: [shipment] });
  expect(shop.heard(order)).toEqual(['order.paid', 'order.shipped']);
  expect(stack.events(shop.merchantKey).at(-1).data).toMatchObject({
    shipment: 1,
    sequence: 2,
    shipments: [shipment],
  });
  const { content } = await shop.client.call('getOrder', { invoiceNumber: order.invoiceNumber });
  expect(content[0].text).toContain(shipment.trackingUrl);

  await ship('Blue Dart', 'AB 123/4', '--delivered');
  expect((await look()).fulfillmentStatus).toBe('delivered');
  expect(shop.heard(order)).toHaveLength(2);
});

test('lines ship apart, and neither a shipped nor a refunded unit ships again', async () => {
  const { run, ship, look } = await paid();
  await ship('Delhivery', '1', '--line', '1:1');
  expect((await look()).fulfillmentStatus).toBe('partially_shipped');
  expect((await ship('Delhivery', '1', '--line', '2')).stderr).toContain('already recorded as shipment 1');
  await run('refund', '--line', '1:1', '--yes');
  expect((await ship('Delhivery', '2', '--line', '1:2')).stderr).toContain('only 1 left to ship');
  expect((await ship('Delhivery', '2', '--line', '3')).stderr).toContain('no line 3');
  await run('ship', '--carrier', 'Our own van');
  expect((await look()).shipments[1]).toEqual({
    carrier: 'Our own van',
    lines: [
      { line: 1, quantity: 1 },
      { line: 2, quantity: 1 },
    ],
    shippedAt: expect.any(String),
  });
  expect((await ship('Delhivery', '3')).stderr).toContain('nothing left to ship');
});

test('a mistyped tracking number is corrected, and announced again', async () => {
  const { shop, order, ship, look } = await paid();
  await ship('Ekart', 'FMPC1');
  expect((await ship('Ekart', 'FMPC2', '--correct', '2')).stderr).toContain('no shipment 2');
  await ship('Ekart', 'FMPC2', '--correct', '1');
  await ship('Ekart', 'FMPC2', '--correct', '1');
  expect((await look()).shipments).toMatchObject([
    { trackingUrl: 'https://ekartlogistics.com/shipmenttrack/FMPC2' },
  ]);
  expect(shop.heard(order)).toEqual(['order.paid', 'order.shipped', 'order.shipped']);
});

test('an unpaid order, one whose full refund is only queued, and a link that is no web page are refused', async () => {
  const { shop, run, ship } = await paid();
  expect((await ship('Own', '1', '--tracking-url', 'javascript:alert(1)')).stderr).toContain('trackingUrl');
  await run('refund', '--yes');
  expect((await ship('DTDC', '1')).stderr).toContain('refunded in full');
  const { invoiceNumber } = await shop.order();
  const args = ['orders', 'ship', invoiceNumber, '--merchant', shop.merchantKey, '--carrier', 'DTDC'];
  expect(await stack.cli(args)).toMatchObject({ code: 1, stderr: expect.stringContaining('is not paid') });
});

test('a shipped order has been collected, so an export does not ask for it to be packed again', async () => {
  const { shop, ship } = await paid({ handoff: { webhookUrl: undefined } });
  await ship('DTDC', '1');
  const args = ['orders', 'export', '--merchant', shop.merchantKey, '--undelivered', '--format', 'json'];
  expect(JSON.parse((await stack.cli(args)).stdout).flatMap(({ lines }) => lines)).toEqual([]);
});
