import { spawnSync } from 'node:child_process';
import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { writeRegistration } from '../../functions/merchants/registry';
import { readRegistration } from '../../functions/merchants/store';
import { DAY } from '../../functions/platform/clock';
import { openTable } from '../../functions/platform/table';
import { CHANDIGARH_GSTIN, flatFee, gstOf, KARNATAKA_GSTIN } from '../pricing/support';
import { createTestClock } from '../support/clock';
import { BUYER, later, newShopper } from '../support/shopper';
import { startTestStack } from '../support/stack';

const FEED = `id,name,price,stock,hsn,tax rate
tea,Assam tea,210.00,,0902,5
lamp,Brass lamp,1180.00,5,9405,18
`;
const CART = [
  { productId: 'tea', quantity: 2 },
  { productId: 'lamp', quantity: 3 },
];
const SELLER = { gst: gstOf(KARNATAKA_GSTIN), fulfillment: flatFee(0) };
const ASSAM = { ...BUYER.address, city: 'Guwahati', state: 'Assam', postalCode: '781001' };
const PERIOD = ['--since', '2020-01-01', '--until', '2099-01-01'];
const hasPdfToText = !spawnSync('pdftotext', ['-v']).error;

// The tests follow one shop's books, in order.
let stack, shopper, folder, retail, business;
beforeAll(async () => {
  stack = await startTestStack({ demo: false });
  folder = await mkdtemp(join(tmpdir(), 'chatshop-invoices-'));
  shopper = await newShopper(
    stack,
    { ...SELLER, payu: { environment: 'production', merchantId: '77' } },
    { feed: FEED },
  );
});
afterAll(() => Promise.all([stack.stop(), rm(folder, { recursive: true })]));

const cli = (...args) => stack.cli([...args, '--merchant', shopper.merchantKey]);
const report = async (...args) =>
  JSON.parse((await cli('reports', ...args, ...PERIOD, '--json')).stdout).tables;
const eventsOf = ({ invoiceNumber }) =>
  stack.events(shopper.merchantKey).flatMap(({ data }) => (data.invoiceNumber === invoiceNumber ? data : []));
const lampsLeft = async () => (await shopper.ask('getProduct', { productId: 'lamp' })).product.stockQuantity;
const csvRows = (text) => parse(text, { columns: true, bom: true });

async function refund(order, ...args) {
  const result = await cli('orders', 'refund', order.invoiceNumber, '--yes', ...args);
  await stack.idle();
  return result;
}

test('orders paid at once get consecutive numbers, which order.paid and getOrder carry', async () => {
  retail = await shopper.order({ items: CART, buyerRef: await shopper.fillForm({ firstName: 'क्षितिज' }) });
  const details = { gstin: CHANDIGARH_GSTIN, businessName: '=Traders', address: ASSAM };
  business = await shopper.order({ buyerRef: await shopper.fillForm(details) });
  const far = await shopper.order({ buyerRef: await shopper.fillForm({ address: ASSAM }) });
  const orders = [retail, business, far];
  await Promise.all(
    orders.map(async (order) =>
      Object.assign(order, { payuId: (await stack.payu.pay(order.invoiceNumber)).payuId }),
    ),
  );
  await stack.idle();

  const numbers = orders.map((order) => eventsOf(order)[0].taxInvoiceNumber);
  expect(numbers.toSorted().join()).toMatch(/^(CS\/\d{4})\/000001,\1\/000002,\1\/000003$/);
  const result = await shopper.client.call('getOrder', { invoiceNumber: retail.invoiceNumber });
  expect(result.structuredContent).toMatchObject({
    status: 'paid',
    lines: CART,
    refundedAmount: 0,
    taxInvoiceNumber: numbers[0],
  });
  expect(JSON.stringify([result, await stack.scan('invoices')])).not.toMatch(
    /क्षितिज|Lake Road|Guwahati|=Traders/,
  );
});

test('a refund by line is made once, restocks, and gets a credit note', async () => {
  expect(await lampsLeft()).toBe(2);
  const args = ['--line', '2:2', '--restock', '--reason', 'Dented'];
  expect((await refund(retail, ...args)).stdout).toContain('₹2,360');
  expect((await refund(retail, ...args)).stdout).toContain('nothing more is refunded');
  expect(stack.payu.refunds(shopper.merchantKey)).toMatchObject([{ amount: 236000 }]);
  expect(await lampsLeft()).toBe(4);
  expect(eventsOf(retail).at(-1).credits).toMatchObject([
    {
      amount: 236000,
      creditNoteNumber: expect.stringMatching(/^CS\/C\d{4}\/000001$/),
      lines: [{ line: 2, quantity: 2 }],
      reason: 'Dented',
      restock: true,
    },
  ]);
});

test.each([
  [['--line', '2:2', '--reference', 'again'], 'only 1 left'],
  [['--line', '3'], 'no line 3'],
  [['--line', '1', '--line', '1:1'], 'named twice'],
  [['--line', 'tea'], "line's number"],
  [['--line', '1', '--amount', '5'], 'not both'],
  [['--amount', '5', '--restock'], 'no units to restock'],
])('refund %j is refused', async (args, message) => {
  expect(await refund(retail, ...args)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
});

test("a refund in PayU's dashboard gets a credit note, and giving back a second payment gets none", async () => {
  const second = await stack.payu.pay(business.invoiceNumber, { force: true });
  await stack.payu.refund(second.payuId);
  await stack.payu.refund(business.payuId, { amount: 2100 });
  await stack.idle();
  expect(eventsOf(business).at(-1).credits).toMatchObject([
    { amount: 2100, creditNoteNumber: expect.stringMatching(/000002$/) },
  ]);
});

test('the sales report and the export add up to what PayU captured and returned', async () => {
  const sum = (rows, column) => rows.reduce((total, row) => total + Number(row[column]), 0);
  const captured = sum(stack.payu.attempts(), 'amount');
  const returned = sum(stack.payu.refunds(shopper.merchantKey), 'amount');
  const { sales, total } = await report('sales');
  expect([sum(sales, 'Captured'), sum(sales, 'Returned')]).toEqual([captured, returned]);
  expect(total).toMatchObject([
    { Orders: 3, Sales: 438000, 'Other captured': 21000, Refunds: 238100, 'Other returned': 21000 },
  ]);
  expect(sum((await report('gst')).reconciliation, 'Amount')).toBe(captured - returned);
  expect(await report('sales', '--environment', 'sandbox')).toEqual({ sales: [], total: [] });

  const exported = csvRows((await cli('orders', 'export')).stdout);
  expect(
    ['orderTotalMinor', 'linePaidMinor', 'orderRefundedMinor'].map((column) => sum(exported, column)),
  ).toEqual([438000, 438000, 238100]);
});

test("the GST report has GSTR-1's tables, safe for a spreadsheet", async () => {
  const taxed = (value, igst, half = 0) => ({
    'Taxable Value': value,
    'Integrated Tax Amount': igst,
    'Central Tax Amount': half,
    'State/UT Tax Amount': half,
  });
  expect(await report('gst')).toMatchObject({
    b2b: [
      {
        'GSTIN/UIN of Recipient': CHANDIGARH_GSTIN,
        'Place Of Supply': '04-Chandigarh',
        Rate: 5,
        ...taxed(20000, 1000),
      },
    ],
    b2cs: [
      { 'Place Of Supply': '18-Assam', Rate: 5, ...taxed(20000, 1000) },
      { 'Place Of Supply': '29-Karnataka', Rate: 5, ...taxed(40000, 0, 1000) },
      { 'Place Of Supply': '29-Karnataka', Rate: 18, ...taxed(100000, 0, 9000) },
    ],
    cdnr: [{ 'Note Value': 2100, ...taxed(2000, 100) }],
    'hsn-b2b': [{ HSN: '0902', 'Total Quantity': 1, 'Total Value': 18900 }],
    'hsn-b2c': [
      { HSN: '0902', 'Total Quantity': 3, 'Total Value': 63000 },
      { HSN: '9405', 'Total Quantity': 1, 'Total Value': 118000 },
    ],
    docs: [{ 'Total Number': 3 }, { 'Nature of Document': 'Credit Note', 'Total Number': 2 }],
  });
  await cli('reports', 'gst', ...PERIOD, '--output', join(folder, 'gst'));
  const read = async (name) => csvRows(await readFile(join(folder, 'gst', name), 'utf8'));
  expect(await read('b2b.csv')).toMatchObject([{ 'Receiver Name': "'=Traders", 'Invoice Value': '210.00' }]);
  expect(await read('reconciliation.csv')).toContainEqual({ Item: 'Credit notes', Amount: '-2381.00' });
});

test('the invoice outlives the details, and erase says so', async () => {
  expect((await cli('orders', 'erase', retail.invoiceNumber, '--yes')).stdout).toMatch(
    /tax invoice keeps .* until 31-Dec-20\d\d/,
  );
  const save = (name, ...args) =>
    cli('orders', 'invoice', retail.invoiceNumber, '--output', join(folder, name), ...args);
  expect((await save('invoice.pdf')).stdout).toContain(`Tax invoice ${eventsOf(retail)[0].taxInvoiceNumber}`);
  expect((await save('note.pdf', '--credit-note', '1')).stdout).toMatch(/Credit note CS\/C\d{4}\/000001/);
  expect((await save('invoice.pdf')).stderr).toContain('already exists');
  expect((await save('other.pdf', '--credit-note', '2')).stderr).toContain('no credit note "2"');
});

(hasPdfToText ? test : test.skip)('the PDFs say what rule 46 asks for', () => {
  const textOf = (name) =>
    spawnSync('pdftotext', ['-layout', join(folder, name), '-'], { encoding: 'utf8' }).stdout;
  const invoice = textOf('invoice.pdf');
  for (const text of [
    KARNATAKA_GSTIN,
    '12 Lake Road',
    '29-Karnataka',
    'Reverse charge: No',
    '₹3,960.00',
    'signatory',
  ])
    expect(invoice).toContain(text);
  expect(invoice).toMatch(/Brass lamp +9405 +3 NOS +3,000.00 +270.00 +270.00 +3,540.00/);
  expect(textOf('note.pdf')).toMatch(
    /Against invoice: CS[^]*Dented[^]*2 NOS +2,000.00 +180.00 +180.00 +2,360.00/,
  );
});

test('a suspended shop still answers getOrder, and is not removed with its invoices unasked', async () => {
  const { merchantKey } = shopper;
  await stack.cli(['merchant', 'suspend', merchantKey]);
  // Backdated, so that the removal need not wait for checkouts in progress.
  const seen = await readRegistration(openTable(stack.runtime, 'merchants'), merchantKey);
  await writeRegistration({ ...stack.runtime, clock: createTestClock(1) }, merchantKey, seen, seen);
  await later(stack, DAY);
  expect(await shopper.ask('getOrder', { invoiceNumber: retail.invoiceNumber })).toMatchObject({
    refundedAmount: 236000,
  });

  const remove = (...args) => stack.cli(['merchant', 'remove', merchantKey, '--yes', ...args]);
  expect(await remove()).toMatchObject({ code: 1, stderr: expect.stringContaining('reports invoices') });
  await cli('reports', 'invoices', ...PERIOD, '--output', join(folder, 'all'));
  expect(await readdir(join(folder, 'all'))).toHaveLength(5);
  expect(await remove('--delete-invoices')).toMatchObject({ code: 0 });
  expect((await stack.scan('invoices')).map(({ pk }) => pk)).toEqual(Array(2).fill(`${merchantKey}#counter`));
});

test('sandbox orders have a test series, and stay out of real reports', async () => {
  shopper = await newShopper(stack, SELLER, { feed: FEED });
  const order = await shopper.paidOrder();
  expect(eventsOf(order)[0].taxInvoiceNumber).toMatch(/^TEST\/\d{4}\/000001$/);
  expect((await cli('reports', 'gst', ...PERIOD)).stdout).toMatch(/TEST payments[^]*29-Karnataka +5 +200.00/);
  expect(await report('gst', '--environment', 'production')).toMatchObject({ states: [], docs: [] });
});

test('a repeat that adds --restock is refused, not ignored', async () => {
  const order = await shopper.paidOrder();
  await refund(order, '--line', '1');
  expect(await refund(order, '--line', '1', '--restock')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('without restocking'),
  });
});
