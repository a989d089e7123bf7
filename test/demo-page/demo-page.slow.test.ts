import { expectAccessible } from '../support/accessibility';
import { describeInBrowser, launchBrowser } from '../support/browser';
import { startTestStack, type TestStack } from '../support/stack';

const DETAILS = {
  'given-name': 'Zyxwana',
  tel: '9876501234',
  email: 'zyxwana@buyer.example',
  'postal-code': '570017',
  'address-line1': '7 Quokka Lane',
  'address-level2': 'Mysuru',
};

describeInBrowser('the demo page', () => {
  let stack: TestStack;
  let browser;

  beforeAll(async () => void ([stack, browser] = await Promise.all([startTestStack(), launchBrowser()])));
  afterAll(() => Promise.all([browser.close(), stack.stop()]));

  async function openDemo() {
    const page = await (await browser.newContext()).newPage();
    const logged = [];
    page.on('console', (message) => logged.push(message.text()));
    page.on('pageerror', (error) => logged.push(error.message));
    await page.goto(stack.url);
    const widget = page.frameLocator('iframe');
    // By keyboard: just after a frame moves, Chromium routes a click by where the frame was.
    const tap = (name) => widget.getByRole('button', { name, disabled: false }).first().press('Enter');
    const press = (name) => page.getByRole('button', { name, exact: true }).press('Enter');
    async function fillForm() {
      for (const [field, value] of Object.entries(DETAILS)) {
        await widget.locator(`[autocomplete$="${field}"]`).fill(value);
      }
      await tap(/^(Continue|Save details)/);
    }
    return { page, logged, widget, tap, press, fillForm };
  }

  test("a purchase reaches the merchant with the buyer's details, and the model without them", async () => {
    const { page, logged, widget, tap, press, fillForm } = await openDemo();
    await widget.getByText('Basmati rice').first().waitFor();
    await page.getByRole('searchbox').fill('coffee');
    await press('Search');
    await page.getByText('"searchQuery":"coffee"').waitFor();
    await tap(/^Cold-pressed coffee/);
    await tap('Add to cart');
    await page.getByText('"productId":"sku_1","quantity":1').waitFor();
    await press('Browse');
    await tap(/^View cart/);
    await tap('Checkout');
    await fillForm();
    const [payTab] = await Promise.all([page.context().waitForEvent('page'), tap('Pay ₹298')]);
    await page.reload();
    await tap('See order');
    await widget.getByText('7 Quokka Lane').waitFor();
    await payTab.getByRole('link', { name: /^Pay/ }).click();
    await payTab.getByRole('button', { name: 'Pay', exact: true }).click();
    await payTab.getByRole('heading', { name: 'Your order is paid' }).waitFor();
    await payTab.close();
    await widget.getByText('Order confirmed').waitFor();
    await press('Verify payment');
    await page.getByText('your order is confirmed').waitFor();

    const merchantPane = page.getByRole('region', { name: 'What the merchant receives' });
    await merchantPane.getByRole('heading', { name: 'order.paid ₹298' }).waitFor();
    const modelPane = page.getByRole('region', { name: 'What the model sees' });
    const [merchantSees, modelSees] = [await merchantPane.textContent(), await modelPane.textContent()];
    for (const detail of Object.values(DETAILS)) {
      expect(merchantSees).toContain(detail);
      expect(modelSees).not.toContain(detail);
    }
    expect(modelSees).toContain('You are the shop assistant of Demo Pantry');
    expect(modelSees).toContain('"unmappedStatus":"captured"');
    expect(modelSees).not.toMatch(/productsById|submitBuyerDetails/);
    const calls = await modelPane.locator('h3 code:not(:empty)').allTextContents();
    expect(calls).toEqual(['listProducts', 'verifyPayment']);
    await press('Open the buyer form');
    await widget.getByRole('heading', { name: 'Your details' }).waitFor();
    expect(await widget.getByText('Cold-pressed coffee').count()).toBe(0);

    await stack.cli(['merchant', 'check', 'demo']);
    const { invoiceNumber, payuId } = stack.events('demo')[0].data;
    await stack.payu.refund(payuId, { amount: 5000 });
    await stack.idle();
    await stack.payu.pay(invoiceNumber, { force: true });
    for (const name of ['webhook.test', 'order.refunded ₹50 of ₹298', '₹298 · second_capture'])
      await merchantPane.getByRole('heading', { name }).waitFor();
    expect(logged).toEqual([]);

    await expectAccessible(page);
    await press('Dark theme');
    await widget.locator('html[data-theme=dark]').waitFor();
    await page.setViewportSize({ width: 320, height: 640 });
    await expectAccessible(page);
  });

  test('one can pay, read the receipt, ship, and see the tracking in the widget and in a second email', async () => {
    const { page, logged, widget, tap, press, fillForm } = await openDemo();
    await page.getByRole('searchbox').fill('coffee');
    await press('Search');
    await page.getByText('"searchQuery":"coffee"').waitFor();
    await tap(/^Cold-pressed coffee/);
    await tap('Add to cart');
    await tap(/^View cart/);
    await tap('Checkout');
    await fillForm();
    const [payTab] = await Promise.all([page.context().waitForEvent('page'), tap('Pay ₹298')]);
    const invoiceNumber = /[A-Z0-9]{16}$/.exec(payTab.url())[0];
    await payTab.getByRole('link', { name: /^Pay/ }).click();
    await payTab.getByRole('button', { name: 'Pay', exact: true }).click();
    await payTab.getByRole('heading', { name: 'Your order is paid' }).waitFor();
    await payTab.close();

    const dialog = page.getByRole('dialog');
    const email = dialog.frameLocator('iframe');
    await page.getByRole('button', { name: `Receipt for order ${invoiceNumber}` }).click();
    await email.getByRole('heading', { name: 'Thank you, Zyxwana' }).waitFor();
    expect(await dialog.getByRole('link').getAttribute('download')).toMatch(/\.pdf$/);
    await press('Close');

    const order = page.getByRole('listitem').filter({ hasText: `order.paid ₹298 · ${invoiceNumber}` });
    await order.getByLabel('Tracking number').fill('D4455');
    await order.getByRole('button', { name: 'Ship' }).click();
    await order.getByLabel('Tracking number').waitFor({ state: 'detached' });
    await press('Where is my order?');
    await page.getByText('It has been shipped by Delhivery.').waitFor();
    await widget.getByText('D4455').first().waitFor();

    await page.getByRole('button', { name: `Your order ${invoiceNumber} has shipped` }).click();
    expect(await email.getByRole('link', { name: 'Track the parcel' }).getAttribute('href')).toMatch(
      /delhivery.*D4455$/,
    );
    const [orderTab] = await Promise.all([
      page.context().waitForEvent('page'),
      email.getByRole('link', { name: 'View your order' }).press('Enter'),
    ]);
    await orderTab.getByText('D4455').first().waitFor();
    await press('Close');

    const [consoleTab] = await Promise.all([
      page.context().waitForEvent('page'),
      page.getByRole('link', { name: 'Open the console' }).click(),
    ]);
    await consoleTab.getByLabel(/email/i).waitFor();
    expect(logged).toEqual([]);
  });

  test("it opens on the user's own shop, and a form filled first still leads to the pay button", async () => {
    await stack.addMerchant({ merchantKey: 'myshop' }, { feed: 'id,name,price\nkite,Paper kite,74.95\n' });
    const { page, widget, tap, press, fillForm } = await openDemo();
    await widget.getByText('Paper kite').first().waitFor();
    await press('Open the buyer form');
    await fillForm();
    await tap(/^Paper kite/);
    await tap('Add to cart');
    await tap(/^View cart/);

    await widget.getByRole('button', { name: 'Pay ₹74.95' }).waitFor();
    expect(await page.getByRole('heading', { name: 'The widget says' }).count()).toBe(1);
  });

  test('a key that no shop has opens none', async () => {
    const page = await browser.newPage();
    await page.goto(`${stack.url}/?merchantKey=nobody`);
    await page.getByText('There is no shop with the key “nobody”').waitFor();
    expect(await page.locator('iframe').count()).toBe(0);
  });

  test('the widget runs apart from the page, under the CSP that it declares', async () => {
    const { page, widget } = await openDemo();
    await page.getByRole('combobox').selectOption('demo2');
    const picture = widget.locator('img[src*=lamp]');

    expect(await picture.evaluate((image) => image.decode().then(() => image.naturalWidth))).toBe(600);
    const reach = await picture.evaluate(async () => ({
      origin: window.origin,
      fetched: await fetch('/health', { mode: 'no-cors' }).then(
        () => true,
        () => false,
      ),
    }));
    expect(reach).toEqual({ origin: 'null', fetched: false });
  });
});
