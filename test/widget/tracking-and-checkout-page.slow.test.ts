import { describeInBrowser } from '../support/browser';
import { linkOnPage } from '../support/checkout-page';
import { shopperAt } from '../support/shopper';
import { until, useShop } from './setup';
import { fillForm, passTime } from './tour';

const items = [{ productId: 'sku_1', quantity: 2 }];

describeInBrowser('the widget', () => {
  const shop = useShop();

  test("getOrder's view follows an order through its shipments and a refund", async () => {
    const { stack } = shop;
    const { invoiceNumber, payuId } = await (await shopperAt(stack, 'demo', items)).paidOrder();
    const ship = (...args) => stack.cli(['orders', 'ship', invoiceNumber, '--merchant', 'demo', ...args]);
    await ship('--carrier', 'Delhivery', '--tracking', '1234567890', '--line', '1:1');
    const chat = await shop.chat({ dropMeta: true });
    const { shipments, taxInvoiceNumber } = await chat.modelCalls('getOrder', { invoiceNumber });
    for (const text of ['Part of your order has shipped', '1 × Cold-pressed coffee', taxInvoiceNumber])
      await chat.sees(text);
    await chat.widget.getByRole('link', { name: 'Track with Delhivery' }).click();
    await until(() => chat.links[0] === shipments[0].trackingUrl);

    await ship('--carrier', 'Our own van');
    await stack.payu.refund(payuId, { amount: 5000 });
    await stack.idle();
    await passTime(stack, chat, 61_000);
    for (const text of ['Your order has shipped', 'No tracking number', '₹50']) await chat.sees(text);
  });

  test('a buyer with no order number has the links emailed, and the model is not told the address', async () => {
    const { stack } = shop;
    const shopper = await shopperAt(stack, 'demo', items);
    const email = 'lost@buyer.example';
    const { payUrl } = await shopper.paidOrder({ buyerRef: await shopper.fillForm({ email }) });
    const inbox = () => stack.emails('demo').filter(({ to }) => to === email);
    await until(() => inbox().length === 1);
    const chat = await shop.chat();
    await chat.modelCalls('findOrders');
    await chat.fill({ Email: email });
    await chat.page.keyboard.press('Enter');
    await chat.sees('is on its way');
    await until(() => inbox()[1]?.text.includes(payUrl));
    expect(JSON.stringify([chat.contexts, chat.messages])).not.toContain(email);
  });

  describe('offers the checkout page', () => {
    const offered = (chat) => chat.widget.locator('.notice .copy').innerText();

    test('under a host that does not open links, for the cart as the buyer has made it', async () => {
      const chat = await shop.chat({ capabilities: { serverTools: {} } });
      await chat.modelCalls('getProduct', { productId: 'sku_1' });
      await chat.tap('Add to cart');
      await chat.tap(/^View cart/);
      await chat.tap('One more Cold-pressed coffee');
      await chat.settles();
      expect((await linkOnPage(await offered(chat))).total).toBe(49800);
    });

    test('under a host whose calls fail, or has the assistant give it', async () => {
      const chat = await shop.chat();
      chat.intercept(() => Promise.reject(new Error('Not allowed')));
      await chat.modelCalls('quoteCart', { items });
      await chat.tap('Ask for the link');
      await until(() => chat.messages[0]?.includes('checkout page'));
      const { checkoutUrl } = await chat.modelCalls('requestBuyerDetails', { items });
      await chat.widget.getByRole('link', { name: 'Open the checkout page' }).click();
      await until(() => chat.links[0] === checkoutUrl);
    });

    test('only once a host refuses the form', async () => {
      const chat = await shop.chat();
      chat.intercept((name, result) => (name === 'submitBuyerDetails' ? {} : result));
      const { checkoutUrl } = await chat.modelCalls('requestBuyerDetails', { items });
      await chat.sees('First name');
      expect(await chat.widget.getByText('checkout page').count()).toBe(0);
      await fillForm(chat);
      expect(await offered(chat)).toBe(checkoutUrl);
    });
  });
});
