import { describeInBrowser } from '../support/browser';
import { useShop } from './setup';
import { fillForm, passTime, tapPay } from './tour';

const BUSINESS = { gstin: '29AAAAA0000A1ZY', businessName: 'Jacaranda Stores' };

describeInBrowser('a discount code', () => {
  const shop = useShop();

  test("is refused if misspelt, then used and paid, and the receipt agrees with the merchant's event", async () => {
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
    const { data } = stack.events('demo').find((event) => event.data.invoiceNumber === invoiceNumber);
    expect(data).toMatchObject({
      subtotal: 49800,
      discount: 4980,
      discountCode: 'WELCOME10',
      shipping: 0,
      amount: 44820,
      tax: 2134,
      buyer: BUSINESS,
    });
  });
});
