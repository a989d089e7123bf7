import { spawnSync } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describeInBrowser } from '../support/browser';
import { until, useShop } from './setup';
import { fillForm, passTime, tapPay } from './tour';

const BUSINESS = { gstin: '29AAAAA0000A1ZY', businessName: 'Jacaranda Stores' };
const PERIOD = ['--since', '2020-01-01', '--until', '2099-01-01'];
const hasPdfToText = !spawnSync('pdftotext', ['-v']).error;

describeInBrowser('a discount code', () => {
  const shop = useShop();
  const cli = async (...args) => (await shop.stack.cli([...args, '--merchant', 'demo'])).stdout;
  const report = async (name) => JSON.parse(await cli('reports', name, ...PERIOD, '--json')).tables;

  test('is refused if misspelt, then used and paid, and the receipt, event and reports agree', async () => {
    const { stack } = shop;
    const chat = await shop.chat();
    await chat.modelCalls('quoteCart', { items: [{ productId: 'sku_1', quantity: 2 }] });
    await chat.fill({ 'Discount code': 'welcom10' });
    await chat.tap('Apply');
    await chat.widget.locator('#code[aria-invalid=true]').waitFor();
    expect(await chat.widget.locator('#code-note').innerText()).toMatch(/code/);
    expect(await chat.widget.getByLabel('Quantity of Cold-pressed coffee').inputValue()).toBe('2');

    await chat.fill({ 'Discount code': 'welcome10' });
    await chat.tap('Apply');
    await chat.sees('WELCOME10 saves you ₹49.80');
    await chat.tap('Checkout');
    await chat.widget.getByText('Add a GSTIN').click();
    await fillForm(chat, { GSTIN: '29AAAAA0000A1ZX', 'Business name': BUSINESS.businessName });
    await chat.widget.locator('#gstin[aria-invalid=true]:focus').waitFor();
    await fillForm(chat, { GSTIN: BUSINESS.gstin });
    const invoiceNumber = await tapPay(chat, 'Pay ₹448.20');
    await stack.payu.pay(invoiceNumber);
    await stack.idle();
    await passTime(stack, chat);
    await chat.sees('Order confirmed');

    const receipt = (await chat.widget.locator('.totals').innerText()).replace(/\s+/g, ' ');
    expect(receipt).toBe(
      'Subtotal ₹498 Discount · WELCOME10 −₹49.80 Standard delivery · 3–5 days Free Total ₹448.20 Includes ₹21.34 tax',
    );
    const event = () => stack.events('demo').find(({ data }) => data.invoiceNumber === invoiceNumber);
    await until(event);
    const { data } = event();
    expect(data).toMatchObject({
      subtotal: 49800,
      discount: 4980,
      discountCode: 'WELCOME10',
      shipping: 0,
      amount: 44820,
      tax: 2134,
      buyer: BUSINESS,
    });

    expect((await report('sales')).total).toMatchObject([
      { Orders: 1, Items: 49800, Discount: 4980, Delivery: 0, 'Tax added': 0, Sales: 44820, Net: 44820 },
    ]);
    expect((await report('gst')).b2b).toMatchObject([
      {
        'GSTIN/UIN of Recipient': BUSINESS.gstin,
        'Invoice Number': data.taxInvoiceNumber,
        'Invoice Value': 44820,
        'Taxable Value': 42686,
        'Central Tax Amount': 1067,
        'State/UT Tax Amount': 1067,
      },
    ]);
  });

  (hasPdfToText ? test : test.skip)("that purchase's invoice agrees too", async () => {
    const [{ data }] = shop.stack.events('demo');
    const folder = await mkdtemp(join(tmpdir(), 'chatshop-discount-'));
    const file = join(folder, 'invoice.pdf');
    await cli('orders', 'invoice', data.invoiceNumber, '--output', file);
    const invoice = spawnSync('pdftotext', ['-layout', file, '-'], { encoding: 'utf8' }).stdout;
    await rm(folder, { recursive: true });

    expect(invoice).toMatch(/2 NOS +426.86 +10.67 +10.67 +448.20/);
    for (const text of [data.taxInvoiceNumber, BUSINESS.businessName, 'Paid: ₹448.20', '₹49.80 (WELCOME10)'])
      expect(invoice).toContain(text);
  });
});
