import { parse } from 'csv-parse/sync';
import { withMerchant } from '../../functions/admin/merchants/registration';
import { exportOrders } from '../../functions/admin/orders/export';
import { readShipmentsCsv } from '../../functions/admin/orders/shipments-csv';
import { documentsIn } from '../../functions/admin/reports/period';
import { salesReport } from '../../functions/admin/reports/sales';
import { createDeploymentContext } from '../../functions/handlers/admin-context';
import { DAY, MINUTE } from '../../functions/platform/clock';
import { BUYER, newShopper } from '../support/shopper';
import { startTestStack } from '../support/stack';
import { signIn, WITH_CONSOLE } from './support';

const ITEMS = [
  { productId: 'tea', quantity: 3 },
  { productId: 'jam', quantity: 1 },
];
const GST = {
  gstin: '29AAAAA0000A1ZY',
  legalName: 'Shop',
  address: '1 Road',
  invoicePrefix: 'S',
  defaultHsn: '2106',
};

let stack;
beforeAll(async () => (stack = await startTestStack({ demo: false })));
afterAll(() => stack.stop());

async function openShop(file = {}, extras = {}) {
  const shop = await newShopper(
    stack,
    { ...WITH_CONSOLE, handoff: { webhookUrl: undefined }, ...file },
    extras,
  );
  const owner = await signIn(stack, shop.merchantKey);
  async function sell(overrides = { items: ITEMS }) {
    const order = await shop.paidOrder(overrides);
    return { ...order, path: `/console/orders/${order.invoiceNumber}` };
  }
  const refunded = () => stack.payu.refunds(shop.merchantKey).map(({ amount }) => amount);
  return { shop, owner, sell, refunded };
}

const rowsOf = ({ bytes }) => parse(bytes, { bom: true, columns: true });

test('a refund shows its amount, and is made once however it is sent again', async () => {
  const { owner, sell, refunded } = await openShop({ gst: GST });
  const { path } = await sell();
  const review = await owner.get(`${path}/refund/review?seen=0&line1=1&line2=0`);
  expect([review.text, refunded()]).toEqual([expect.stringContaining('₹200 For 1 × Assam tea'), []]);

  await Promise.all([review.submit('Refund ₹200'), review.submit('Refund ₹200')]);
  await stack.idle();
  expect((await review.submit('Refund ₹200')).text).toContain('is made only once');
  expect((await owner.get(review.path)).text).toContain('Already refunded');
  expect(refunded()).toEqual([20000]);

  const another = await owner.get(`${path}/refund/review?seen=1&line1=1`);
  expect((await another.submit('Refund ₹200')).text).toContain('in the last five minutes');
  stack.clock.advance(6 * MINUTE);
  await another.submit('Refund ₹200');
  expect(refunded()).toEqual([20000, 20000]);
  expect((await owner.get(`${path}/invoice?creditNote=1`)).bytes.toString('latin1', 0, 5)).toBe('%PDF-');
  const tooMuch = await owner.get(`${path}/refund/review?seen=2&amount=1,000`);
  expect([tooMuch.status, tooMuch.html]).toEqual([
    400,
    expect.stringMatching(/Only ₹274.95 .*value="1,000"/s),
  ]);
});

test('of two different refunds chosen from the same page, one is made and the other is a conflict', async () => {
  const { owner, sell, refunded } = await openShop();
  const { path } = await sell();
  const reviews = await Promise.all(
    [10, 20].map((amount) => owner.get(`${path}/refund/review?seen=0&amount=${amount}`)),
  );
  const replies = await Promise.all([reviews[0].submit('Refund ₹10'), reviews[1].submit('Refund ₹20')]);
  expect(replies.filter(({ status }) => status === 200)).toHaveLength(1);
  const loser = replies.findIndex(({ status }) => status !== 200);
  expect((await reviews[loser].submit(`Refund ₹${10 + 10 * loser}`)).status).toBe(409);
  expect(refunded()).toHaveLength(1);
});

test.each(['dropBefore', 'dropAfter'])(
  'a refund that meets %s is finished, and not repeated',
  async (fault) => {
    const { shop, owner, sell, refunded } = await openShop();
    const review = await owner.get(`${(await sell()).path}/refund/review?seen=0&amount=50`);
    stack.payu.fail('cancel_refund_transaction', fault, { merchantKey: shop.merchantKey });
    const failed = await review.submit('Refund ₹50');
    expect(failed.text).toContain('may have been made');
    if (fault === 'dropBefore') await failed.submit('Ask PayU again');
    await owner.post(`${failed.path}/retry`, { csrf: await owner.csrf() });
    expect(refunded()).toEqual([5000]);
  },
);

test('Today says what to do about a second payment, until it is dealt with', async () => {
  const { owner, sell, refunded } = await openShop();
  const { path, invoiceNumber } = await sell();
  const second = await stack.payu.pay(invoiceNumber, { force: true });
  await stack.idle();
  expect((await owner.get('/console')).text).toMatch(
    /Sales today ₹674.95 1 order.*Needs attention · 1.*Paid twice/,
  );
  expect((await owner.get(`${path}/refund`)).text).toContain(
    `Refund the payment with PayU ID ${second.payuId}`,
  );
  const review = await owner.get(`${path}/refund/review?seen=0&payment=${second.payuId}&amount=`);
  const page = await review.submit('Refund ₹674.95');
  expect([refunded(), page.text]).toEqual([[67495], expect.stringContaining('refund the second payment')]);
  await page.submit('Mark as dealt with');
  expect((await owner.get('/console')).text).not.toContain('Needs attention');
});

test('a parcel is recorded once, and a page that has not seen it can neither add to it nor overwrite it', async () => {
  const { shop, owner, sell } = await openShop();
  const { path, invoiceNumber } = await sell();
  const parcels = async () => (await shop.ask('getOrder', { invoiceNumber })).shipments;
  const first = await owner.get(path);
  const parcel = { carrier: 'Delhivery', trackingNumber: 'A1', line1: '1', line2: '0' };
  const shipped = await first.submit('Mark as shipped', parcel);
  expect((await first.submit('Mark as shipped', parcel)).text).toContain('already recorded');
  expect((await first.submit('Mark as shipped', { ...parcel, trackingNumber: 'B2' })).status).toBe(409);

  const corrected = await shipped.submit('Save tracking', { trackingNumber: 'A2' });
  expect((await shipped.submit('Save tracking', { trackingNumber: 'A3' })).status).toBe(409);
  expect((await shipped.submit('Mark as delivered')).status).toBe(409);
  const bad = await corrected.submit('Mark as shipped', { carrier: 'Us', trackingUrl: 'us.example' });
  expect(bad.text).toContain('Tracking link: Give a whole link');
  await (await corrected.submit('Mark as delivered')).submit('Mark as shipped', { carrier: 'Our van' });
  expect(await parcels()).toMatchObject([
    { trackingNumber: 'A2', lines: [{ line: 1, quantity: 1 }], deliveredAt: expect.any(String) },
    { carrier: 'Our van', lines: [{ quantity: 2 }, { quantity: 1 }] },
  ]);
  expect((await owner.get('/console')).text).toContain('Nothing to pack');
});

test('a file ships its good rows, names the others, and is safe to send again', async () => {
  const { owner, sell } = await openShop();
  const [a, b, c] = [await sell({}), await sell({}), await sell({})].map(
    ({ invoiceNumber }) => invoiceNumber,
  );
  expect(rowsOf(await owner.get('/console/orders/ship-many/sheet')).map(({ Order }) => Order)).toEqual([
    a,
    b,
    c,
  ]);
  const page = await owner.get('/console/orders/ship-many');
  const send = (text) => page.submit('Mark as shipped', { file: new Blob([text]), carrier: 'DTDC' });
  const reply = await send(
    `Order,Courier,Tracking number\n${a},,X1\n${b},Ekart,1.23E+11\n${c},Ekart,\nNOPE,Ekart,X4\n`,
  );
  expect(reply.text).toMatch(
    /1 order marked as shipped.*1 row with no tracking.*Row 3\. Your spreadsheet.*Row 5\. .*no order/,
  );
  const again = await send(`Order,AWB\n${a},X1\n${b},123456789012\n`);
  expect(again.text).toContain('1 order marked as shipped. 1 row already recorded.');
  expect([a, b, c].filter((number) => again.text.includes(number))).toEqual([c]);
});

test.each([
  ['semicolons and CRLF', 'Order;Courier;Tracking number\r\nA1;Ekart;007\r\n'],
  ['a title and empty rows', 'Manifest, today\n\nORDER ID\tCourier Name\tAWB No.\n\t\t\nA1\tEkart\t007'],
  ['numbers kept as text', '\uFEFFawb,order_number,carrier\n"=""007""", A1 ,Ekart\n'],
])('a shipments file with %s reads like a clean one', (_, text) => {
  expect(readShipmentsCsv(Buffer.from(text))).toMatchObject([
    { order: 'A1', carrier: 'Ekart', trackingNumber: '007', problem: undefined },
  ]);
});

test.each([
  ['Order,Courier\nA1,Ekart\n', 'row of headings'],
  ['Order,AWB,Tracking\nA1,1,2\n', 'mean the same'],
  ['Order,AWB\nA1,"7\nA2,8\n', 'Row 2 opens a quote'],
  [`Order,AWB\n${'A1,7\n'.repeat(501)}`, '500 rows'],
])('a doubtful shipments file is refused (%#)', (text, cause) => {
  expect(() => readShipmentsCsv(Buffer.from(text))).toThrow(cause);
});

test("a day's report has a refund of an older order, and an order is found by its number, payment or email", async () => {
  const { owner, sell } = await openShop({ gst: GST, notifications: { buyerEmails: true } });
  const { path, invoiceNumber, payuId } = await sell();
  stack.clock.advance(3 * DAY);
  const reports = await owner.get('/console/orders/reports');
  expect((await reports.submit('Download sales report')).text).toContain('Nothing was paid');
  await (await owner.get(`${path}/refund/review?seen=0&line2=1`)).submit('Refund ₹74.95');
  await stack.idle();
  expect(rowsOf(await reports.submit('Download sales report'))).toMatchObject([
    { Orders: '0', Net: '-74.95' },
  ]);
  expect((await reports.submit('Download GST report')).bytes.toString()).toMatch(
    /^\uFEFF[^\uFEFF]*Credit notes,-74.95/,
  );

  const list = await owner.get('/console/orders');
  for (const text of [` #${invoiceNumber.toLowerCase()}`, payuId, BUYER.email.toUpperCase()])
    expect((await list.submit('Find', { text })).path).toBe(path);
  expect((await list.submit('Find', { text: 'a@b.example' })).text).toContain('No order found');
  expect((await owner.get('/console/settings/activity')).text).toMatch(
    /Saw a buyer’s details.*Asked for a refund .*₹74.95 owner@demo.example/,
  );
});

test('a report or export that runs out of time asks for fewer days', async () => {
  const { shop, sell } = await openShop({ gst: GST });
  await sell();
  const deployment = createDeploymentContext(stack.runtime, { kind: 'cli', name: 'test' });
  const admin = { ...(await withMerchant(deployment, shop.merchantKey)), deadline: stack.clock.now() };
  const period = { since: '2020-01-01', until: '2099-01-01', environment: 'sandbox' };
  for (const read of [salesReport, documentsIn, exportOrders])
    await expect(read(admin, period)).rejects.toThrow('Choose fewer days');
});

test('markup and formulas stay text on every page, slip and export', async () => {
  const NASTY = `=1+1<x-evil src=x>'`;
  const feed = `id,name,category,price,sku\ntea,"${NASTY}","${NASTY}",200,"${NASTY}"\n`;
  const orderRules = { refundPolicy: `</textarea>${NASTY}` };
  const { shop, owner, sell } = await openShop({ name: NASTY, orderRules }, { feed });
  const buyerRef = await shop.fillForm({
    firstName: NASTY,
    address: { ...BUYER.address, line1: `@${NASTY}` },
  });
  const { path } = await sell({ buyerRef, items: [{ productId: 'tea', quantity: 2 }] });
  await (
    await owner.get(path)
  ).submit('Mark as shipped', { carrier: NASTY, trackingNumber: NASTY, line1: '1' });
  await (await owner.get('/console/settings/keys')).submit('Make a key', { name: NASTY });

  const pages = [
    ...['', '/slip', '/refund', '/refund/review?seen=0&line1=1'].map((rest) => path + rest),
    ...['', '/orders', '/orders/slips', '/discounts/new', '/catalog', '/insight'].map(
      (rest) => `/console${rest}`,
    ),
    ...['policies', 'keys', 'activity'].map((rest) => `/console/settings/${rest}`),
  ];
  const found = await (await owner.get('/console/orders')).submit('Find', { text: `">${NASTY}` });
  for (const { html } of [found, ...(await Promise.all(pages.map((page) => owner.get(page))))]) {
    expect(html).not.toContain('<x-evil');
    expect(/<main.*/s.exec(html)[0]).toContain('=1+1&lt;x-evil');
  }

  const reports = await owner.get('/console/orders/reports');
  expect(rowsOf(await reports.submit('Download orders'))).toMatchObject([
    {
      Item: `'${NASTY}`,
      'First name': `'${NASTY}`,
      Address: `'@${NASTY}`,
      Price: '200.00',
      'Order total': '400.00',
    },
  ]);
  expect(rowsOf(await owner.get('/console/orders/ship-many/sheet'))[0].Items).toBe(`1 × ${NASTY}`);
});
