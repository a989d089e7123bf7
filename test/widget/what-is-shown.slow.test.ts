import { describeInBrowser } from '../support/browser';
import type { Chat } from './hosts';
import { HOSTS, until, useShop } from './setup';
import { BUYER, fillForm, modelFacts, tapPay } from './tour';

const FEED = `id,variant_of,name,category,price,stock,size,colour,image
m1,moto,Moto,Boots,180,4,7.5,Black,https://cdn.example/black.png
m2,moto,Moto,Boots,180,4,12,Black,
m3,moto,Moto,Boots,180,4,7.5,Gray/Green,
v1,vapen,Vapen,Boots,200,,13,,
j1,,Rain jacket,Jackets,120,,,,
j2,,Down jacket,Jackets,1799,,,,
w1,,Rain hat,Hats,30,4,,,
`;
const fulfillment = {
  options: [
    { id: 'post', label: 'Post', fee: 4900, freeAbove: 40000, rates: [{ states: ['Assam'], fee: 18000 }] },
    { id: 'express', label: 'Express', fee: 9900, deliveryDays: { min: 1, max: 1 }, postalPrefixes: ['560'] },
  ],
};

describeInBrowser('what the widget shows', () => {
  const shop = useShop({
    file: { fulfillment, orderRules: { refundPolicy: 'Returns within 7 days.' } },
    feed: FEED,
  });
  const radio = (chat: Chat, name) => chat.widget.getByRole('radio', { name });
  const names = (chat: Chat) => chat.widget.locator('.card .name').allInnerTexts();

  async function open(host, tool, args) {
    const chat = await shop.chat(host);
    await chat.page.route('https://cdn.example/*', (route) =>
      route.fulfill({ contentType: 'image/svg+xml', body: '<svg xmlns="http://www.w3.org/2000/svg"/>' }),
    );
    await chat.modelCalls(tool, args);
    return chat;
  }

  describe.each(HOSTS)('under $kind', (host) => {
    test('a choice changes no other, outlasts Back, and is what the cart gets', async () => {
      const chat = await open(host, 'getProduct', { productId: 'moto' });
      await radio(chat, /^12/).check();
      expect(await chat.widget.getByText('may show another option').count()).toBe(0);
      await radio(chat, 'Gray/Green , not available').check();
      await chat.sees('It does not come in Gray/Green / 12');
      expect(await chat.button('Not available').isDisabled()).toBe(true);

      await radio(chat, /^7.5/).check();
      await chat.sees('This picture may show another option');
      await chat.sees('Fee varies by address or weight · Free from ₹400');
      await chat.sees('₹49');
      await chat.tap('Delivery, returns and contact');
      await chat.sees('Returns within 7 days');
      await chat.tap('Back');
      await chat.fill({ 'Quantity of Moto': '9' });
      await chat.sees('You can add at most 4');
      expect(await chat.button('Add to cart').isDisabled()).toBe(true);
      await chat.fill({ 'Quantity of Moto': '1' });
      await chat.tap('Add to cart');
      await chat.tap(/^View cart/);
      await chat.widget.locator('.line .blank').waitFor();
      expect(modelFacts(chat).cart).toMatchObject([{ variantId: 'm3', quantity: 1 }]);
      await chat.tap('Back');
      expect(await radio(chat, /^Gray/).isChecked()).toBe(true);
    });

    test('a lone size shows on the product, the cart and the order, and the form names each fault', async () => {
      const chat = await open(host, 'getProduct', { productId: 'vapen' });
      await chat.widget.locator('.offer', { hasText: '13' }).waitFor();
      await chat.tap('Add to cart');
      await chat.tap(/^View cart/);
      await chat.widget.locator('.line small', { hasText: '13' }).waitFor();
      await chat.tap('Checkout');
      await chat.fill(BUYER);
      await chat.sees('We deliver here · Post · Express 1 day');
      expect(await chat.widget.getByLabel('State').inputValue()).toBe('Karnataka');
      expect(await chat.widget.getByText('GSTIN').count()).toBe(0);

      for (const [label, value, id, message] of [
        ['House and street', 'x'.repeat(225), 'line1', 'Use at most 200 characters.'],
        ['Mobile number', '+98765 43210', 'phone', 'That is not a working phone number'],
        ['Mobile number', '+091 98765 43210', 'phone', 'That is not a working phone number'],
        ['Email', 'priya..s@gmail.com', 'email', 'This must be an email address'],
        ['State', 'Goa', 'state', 'The PIN code is in another state'],
      ]) {
        await chat.fill({ [label]: value });
        await chat.tap('Continue');
        await chat.widget.locator(`#${id}-note`, { hasText: message }).waitFor();
        expect(await chat.widget.locator(`#${id}:focus`).inputValue()).toBe(value);
        await chat.fill({ [label]: BUYER[label] ?? 'Karnataka' });
      }
      await chat.tap('Continue');
      await tapPay(chat);
      await chat.sees('13 · Qty 1');
    });

    test('a typed quantity is kept as typed, and the first tap on Pay counts', async () => {
      const chat = await open(host, 'requestBuyerDetails', { items: [{ productId: 'w1', quantity: 1 }] });
      await fillForm(chat);
      await chat.fill({ 'Quantity of Rain hat': '9' });
      await chat.sees(/Only \d of "Rain hat" left/);
      expect(await chat.widget.getByLabel('Quantity of Rain hat').inputValue()).toBe('9');
      await chat.fill({ 'Quantity of Rain hat': '2' });
      await tapPay(chat, 'Pay ₹109');
    });

    test('a budget, a partial match and an emptying filter are named, and the keyboard is served', async () => {
      const chat = await open(host, 'listProducts', { searchQuery: 'jackets under 100', limit: 2 });
      await chat.sees('Results for “jackets”');
      await chat.sees('All cost more than your limit');
      await chat.button('Remove filter: Up to ₹100').waitFor();
      await chat.tap('Remove that filter');
      await chat.sees('₹1,799');

      await chat.tap('See all');
      await chat.fill({ 'Search the shop': 'rain jacket' });
      await chat.page.keyboard.press('Enter');
      await chat.widget
        .locator('.card:last-of-type, .card:nth-child(2)', { hasText: 'Partial match' })
        .waitFor();
      expect((await names(chat))[0]).toBe('Rain jacket');
      // What the box's X does.
      await chat.fill({ 'Search the shop': '' });
      await chat.sees('All products');
      await chat.button('Load more').press('Enter');
      await until(async () => (await names(chat)).length === 4);
      await chat.widget.locator('.card:nth-child(3) > button:focus').waitFor();
      await chat.page.keyboard.press('Escape');
      await chat.button('See all').waitFor();
    });
  });
});
