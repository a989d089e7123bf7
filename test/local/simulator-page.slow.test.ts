import { BUYER } from '../pages/orders';
import { expectAccessible } from '../support/accessibility';
import { describeInBrowser, launchBrowser } from '../support/browser';
import { startTestStack } from '../support/stack';

describeInBrowser("the simulator's page", () => {
  let stack, browser, client;
  beforeAll(async () => {
    [stack, browser] = await Promise.all([startTestStack(), launchBrowser()]);
    client = await stack.connect('demo');
  });
  afterAll(() => Promise.all([browser?.close(), stack?.stop()]));

  test.each([
    ['get', 'light'],
    ['post', 'dark'],
  ])('takes a payment on a phone and goes back by %s (%s)', async (redirect, colorScheme) => {
    stack.payu.switches.redirect = redirect;
    const buyer = await client.call('submitBuyerDetails', BUYER);
    const link = await client.call('createPaymentLink', {
      items: [{ productId: 'sku_1', quantity: 2 }],
      buyerRef: buyer.structuredContent.buyerRef,
      amount: 49800,
      idempotencyKey: `purchase-${redirect}`,
    });
    const { paymentLink, invoiceNumber } = link.structuredContent;

    const page = await browser.newPage({ viewport: { width: 320, height: 640 }, colorScheme });
    await page.goto(paymentLink);
    expect(await page.innerText('main')).toMatch(/This is a simulator[^]*₹498\.00/);
    await expectAccessible(page);
    await page.getByRole('button', { name: 'Pay', exact: true }).click();
    await page.waitForURL(/\/payu\/return\/success\//);

    await stack.idle();
    expect(stack.payu.webhooks.at(-1).httpStatus).toBe(200);
    expect(stack.events('demo').at(-1)).toMatchObject({ type: 'order.paid', data: { invoiceNumber } });
  });
});
