import { expectAccessible } from '../support/accessibility';
import { describeInBrowser, launchBrowser } from '../support/browser';
import { BUYER, shopperAt } from '../support/shopper';
import { startTestStack } from '../support/stack';

const TYPED = {
  'First name': BUYER.firstName,
  'Mobile number': '98765',
  Email: BUYER.email,
  'PIN code': '560001',
  'House and street': BUYER.address.line1,
  'Town or city': 'Bengaluru',
};

describeInBrowser('the hosted checkout in a browser', () => {
  let stack, browser, shopper;
  beforeAll(async () => {
    [stack, browser] = await Promise.all([startTestStack(), launchBrowser()]);
    shopper = await shopperAt(stack, 'demo');
  });
  afterAll(() => Promise.all([browser?.close(), stack?.stop()]));

  async function open(options) {
    const items = [
      { productId: 'sku_1', quantity: 1 },
      { productId: 'peaberry', quantity: 1 },
    ];
    const checkout = await shopper.ask('requestBuyerDetails', { items });
    const context = await browser.newContext({ viewport: { width: 360, height: 740 }, ...options });
    context.setDefaultTimeout(20_000);
    const page = await context.newPage();
    await page.goto(checkout.checkoutUrl);
    for (const [label, value] of Object.entries(TYPED)) await page.getByLabel(label).fill(value);
    const press = (name) => page.getByRole('button', { name }).click();
    const sees = (text) => page.getByText(text).first().waitFor();
    return { ...checkout, page, press, sees };
  }

  test('with scripts off, a buyer pays once through a mistake, Back, reload and a second tab', async () => {
    const { checkoutId, checkoutUrl, page, press, sees } = await open({ javaScriptEnabled: false });
    const street = () => page.getByLabel('House and street').inputValue();
    await press('Continue');
    await page.locator('#phone[aria-invalid]:focus').waitFor();
    await page.reload();
    expect(await street()).toBe('12 Lake Road');
    await page.getByLabel('Mobile number').fill('98765 43210');
    await page.keyboard.press('Enter');
    await sees('Check and pay');
    await page.goBack();
    expect(await street()).toBe('12 Lake Road');
    await page.goForward();
    await page.reload();

    await page.getByLabel('Discount code').fill('WELCOME10');
    await page.keyboard.press('Enter');
    await page.getByRole('rowheader', { name: /Discount/ }).waitFor();
    await press(/^Pay/);
    await sees('This is a simulator');
    const link = page.url();
    await page.goBack();
    await press(/^Pay/);
    await page.waitForURL(link);

    const tab = await page.context().newPage();
    await tab.goto(`${checkoutUrl}/review`);
    await page.getByRole('button', { name: 'Pay', exact: true }).click();
    await page.waitForURL(/return\/success/);
    await tab.getByRole('button', { name: /^Pay/ }).click();
    await tab.getByRole('heading', { name: 'Your order is paid' }).waitFor();
    expect((await shopper.ask('getCheckout', { checkoutId })).status).toBe('paid');
    expect(stack.payu.links('demo')).toHaveLength(1);
  });

  test('each step is accessible in both themes, and its policy blocks nothing', async () => {
    const { page, press, sees } = await open();
    const blocked = [];
    page.on('console', (line) => /Content Security Policy/i.test(line.text()) && blocked.push(line.text()));
    async function check(text) {
      await sees(text);
      for (const colorScheme of ['light', 'dark']) {
        await page.emulateMedia({ colorScheme });
        await expectAccessible(page);
      }
    }
    await press('Continue');
    await check('Enter a 10-digit mobile number');
    await page.getByLabel('Mobile number').fill('98765 43210');
    await press('Continue');
    await check('Check and pay');
    await page.getByRole('spinbutton').last().fill('9');
    await press('Update total');
    await check('please lower the quantity');
    expect(blocked).toEqual([]);
  });
});
