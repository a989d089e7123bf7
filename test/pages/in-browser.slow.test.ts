import { SECOND } from '../../functions/platform/clock';
import { expectAccessible } from '../support/accessibility';
import { describeInBrowser, launchBrowser } from '../support/browser';
import { startTestStack } from '../support/stack';
import { addShop, placeOrder } from './orders';

let stack, shop;
beforeAll(async () => {
  stack = await startTestStack({ demo: false });
  shop = await addShop(stack);
});
afterAll(() => stack.stop());

describeInBrowser('in a browser', () => {
  const complaints: string[] = [];
  let browser;
  let page;

  beforeAll(async () => {
    browser = await launchBrowser();
    page = await browser.newPage({ viewport: { width: 320, height: 640 } });
    page.on('console', (message) => complaints.push(message.text()));
    page.on('pageerror', (error) => complaints.push(error.message));
  });
  afterAll(() => browser.close());

  async function expectAccessibleInBothThemes() {
    for (const colorScheme of ['light', 'dark']) {
      await page.emulateMedia({ colorScheme });
      await expectAccessible(page);
    }
  }

  test('a buyer fails, retries by keyboard, waits, and sees the payment confirmed without a reload', async () => {
    const order = await placeOrder(stack, shop);
    const heading = (name) => page.getByRole('heading', { name }).waitFor();
    await page.goto(order.payUrl);
    await expectAccessibleInBothThemes();
    await page.getByRole('link', { name: /^Pay/ }).click();
    await page.getByRole('button', { name: 'Fail the payment' }).click();
    await heading('The payment did not go through');
    await expectAccessibleInBothThemes();

    await page.getByRole('link', { name: 'Try again' }).press('Enter');
    await page.getByRole('button', { name: 'Leave it pending' }).click();
    await page.getByRole('link', { name: 'Check again' }).waitFor();
    await expectAccessibleInBothThemes();

    await page.getByRole('link', { name: 'Privacy policy' }).focus();
    await stack.payu.settle(stack.payu.link(order.invoiceNumber).attempts.at(-1).payuId, { notify: false });
    stack.clock.advance(5 * SECOND);
    await page.getByRole('status').getByText('Your order is paid').waitFor();
    expect(await page.evaluate(() => document.activeElement.textContent)).toBe('Privacy policy');
    await expectAccessibleInBothThemes();
    expect(complaints).toEqual([]);
  });

  test('an unconfirmed landing stops checking by itself', async () => {
    const order = await placeOrder(stack, shop);
    const landing = await browser.newPage();
    await landing.addInitScript(() => {
      const wait = window.setTimeout;
      window.setTimeout = (step) => wait(step, 0);
    });
    let reads = 0;
    landing.on('request', (request) => (reads += Number(request.resourceType() === 'fetch')));
    await landing.goto(stack.url + order.returnPath('success'), { waitUntil: 'networkidle' });

    expect(reads).toBe(10);
  });
});
