// CHATSHOP_SCREENSHOTS=folder saves a picture of each screen, light and dark.
import { readFile } from 'node:fs/promises';
import { expectAccessible } from '../support/accessibility';
import { describeInBrowser, launchBrowser } from '../support/browser';
import { startTestStack } from '../support/stack';
import { signInBrowser, WITH_CONSOLE } from './support';

const PHONE = { width: 360, height: 740 };
const DESK = { width: 1200, height: 760 };
const LOOKS = [
  [DESK, 'dark'],
  [DESK, 'light'],
  [PHONE, 'dark'],
];
const FILE = 'Name,Category,Price,Stock,SKU\nPaper kite,Toys,120,10,K1\nSpinning top,Toys,74.95,5,T1\n';
const DETAILS = {
  'given-name': 'Test',
  email: 'buyer@shop.example',
  tel: '9876543210',
  'address-line1': '12 Lake Road',
  'address-level2': 'Bengaluru',
  'postal-code': '560001',
};

describeInBrowser('the console', () => {
  let stack, browser;
  beforeAll(async () => {
    [stack, browser] = await Promise.all([startTestStack({ demo: false }), launchBrowser()]);
  });
  afterAll(() => Promise.all([browser.close(), stack.stop()]));

  async function buyInDemoPage(context) {
    const page = await context.newPage();
    await page.setViewportSize(DESK);
    await page.goto(stack.url);
    const widget = page.frameLocator('iframe');
    const tap = (name) => widget.getByRole('button', { name, disabled: false }).first().press('Enter');
    await tap(/^Paper kite/);
    await tap('Add to cart');
    await tap(/^View cart/);
    await tap('Checkout');
    for (const [field, value] of Object.entries(DETAILS))
      await widget.locator(`[autocomplete$="${field}"]`).fill(value);
    await tap(/^(Continue|Save details)/);
    const [payTab] = await Promise.all([context.waitForEvent('page'), tap(/^Pay ₹/)]);
    await payTab.getByRole('link', { name: /^Pay/ }).click();
    await payTab.getByRole('button', { name: 'Pay', exact: true }).click();
    await payTab.getByRole('heading', { name: 'Your order is paid' }).waitFor();
    await Promise.all([page.close(), payTab.close(), stack.idle()]);
  }

  test("a new shopkeeper's first day, on a phone and by keyboard", async () => {
    await stack.addMerchant({
      merchantKey: 'myshop',
      name: 'Kite Corner',
      handoff: { webhookUrl: undefined },
      ...WITH_CONSOLE,
    });
    const context = await browser.newContext({ viewport: PHONE });
    const page = await context.newPage();
    const logged = [];
    let screens = 0;
    page.on('console', (message) => /status of 4/.test(message.text()) || logged.push(message.text()));
    page.on('pageerror', (error) => logged.push(error.message));

    /** Reaches a link, button or disclosure with Tab alone, and presses Enter. */
    async function press(name) {
      await page.waitForLoadState();
      for (let tabs = 0; tabs < 60; tabs++) {
        await page.keyboard.press('Tab');
        const text = await page.evaluate(
          () => document.activeElement.matches('a, button, summary') && document.activeElement.textContent,
        );
        if (text && text.startsWith(name)) return page.keyboard.press('Enter');
      }
      throw new Error(`The keyboard does not reach "${name}" at ${page.url()}`);
    }
    async function see(text, picture?) {
      await page.locator('main').getByText(text).first().waitFor();
      const folder = process.env.CHATSHOP_SCREENSHOTS;
      // Each screen is checked on a phone, and every fourth on a dark desk too, unless pictures are wanted.
      const others = folder ? LOOKS : LOOKS.slice(0, picture && screens++ % 4 === 0 ? 1 : 0);
      for (const [size, colorScheme] of picture ? [...others, [PHONE, 'light']] : []) {
        await Promise.all([page.setViewportSize(size), page.emulateMedia({ colorScheme })]);
        if (folder)
          await page.screenshot({
            path: `${folder}/${picture}-${size.width}-${colorScheme}.png`,
            fullPage: true,
          });
        await expectAccessible(page);
      }
    }
    async function open(name, text, picture?) {
      await press(name);
      await see(text, picture);
    }

    await page.goto(`${stack.url}/console?merchantKey=myshop`);
    await see('Sign in to', 'sign-in');
    await signInBrowser(page, stack, 'myshop');
    await see('There is nothing to sell yet', 'first-day');
    await open('Open the catalog', 'Upload a file');
    await press('Upload a file');
    await page
      .locator('input[type=file]')
      .setInputFiles({ name: 'toys.csv', mimeType: 'text/csv', buffer: Buffer.from(FILE) });
    await page.getByRole('button', { name: 'Publish' }).press('Enter');
    await page.getByRole('heading', { name: 'Published' }).waitFor();

    await open('Discounts', 'No codes yet');
    await open('New code', 'What it gives');
    await page.getByLabel('Code').fill('kites10');
    await page.getByLabel('Percentage', { exact: true }).fill('110');
    await open('Make the code', 'at most 100', 'new-code');
    await page.getByLabel('Percentage', { exact: true }).fill('10');
    await open('Make the code', 'KITES10 is saved', 'discounts');

    stack.clock.advance(60_000);
    await buyInDemoPage(context);
    await open('Today', 'To pack · 1', 'today');
    await open('1 × Paper kite', '12 Lake Road', 'order');
    await open('Packing slip', 'Send by', 'slip');
    await page.goBack();
    await page.getByLabel('Courier', { exact: true }).fill('Delhivery');
    await page.getByLabel('Tracking number').fill('1234567890');
    await open('Mark as shipped', 'Marked as shipped');

    await open('Refund', 'Refund items', 'refund');
    await page.getByLabel('Paper kite').fill('1');
    await open('Review refund', 'cannot be undone', 'review');
    await page.getByRole('button', { name: 'Refund ₹120' }).dblclick();
    await see('The refund of ₹120', 'refunded');
    await page.reload();
    await page.goBack();
    await see('Already refunded');
    await page.reload();
    await stack.idle();
    expect(stack.payu.refunds('myshop').map(({ amount }) => amount)).toEqual([12000]);

    await open('Orders', 'Choose days', 'orders');
    await open('Ship many', 'Upload the file', 'ship-many');
    await open('Today', 'Nothing to pack');
    await open('Reports', 'Sales report', 'reports');
    const [download] = await Promise.all([page.waitForEvent('download'), press('Download sales report')]);
    expect(await readFile(await download.path(), 'utf8')).toMatch(/,INR,1,120.00,.*,0.00\n$/);

    await open('Settings', 'Connector URL', 'settings');
    await open('Standard delivery', 'Fewest days');
    await open('Charge by place', 'New rate', 'delivery');
    for (const [link, text] of [
      ['Policies', 'How buyers reach you'],
      ['API keys', 'New key'],
      ['Activity', 'Asked for a refund'],
    ]) {
      await open('Settings', 'Connector URL');
      await open(link, text, link.toLowerCase().replace(' ', '-'));
    }
    expect(logged).toEqual([]);
  }, 240_000);
});
