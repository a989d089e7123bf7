import { describeInBrowser } from '../support/browser';
import type { Chat } from './hosts';
import { until, useShop } from './setup';
import { BUYER, filledRef, fillForm, passTime, tapPay } from './tour';

const TWO_COFFEES = [{ productId: 'sku_1', quantity: 2 }];
const PRIVATE = /आशा|Testwala|98450|asha\.t|560 ?038|Jacaranda|Indiranagar|Bengaluru|Karnataka/;
const callsTo = (chat: Chat, tool: string) =>
  chat.calls.filter(({ name }) => name === tool).map(({ args }) => args);

describeInBrowser('buying in the widget', () => {
  const shop = useShop();

  async function reachReview(chat: Chat, items = TWO_COFFEES) {
    const buyerRef = await filledRef(chat);
    await chat.modelCalls('quoteCart', { items, buyerRef });
    await chat.sees('Review and pay');
  }

  test.each([{ kind: 'AppBridge' }, { kind: 'window.openai', noStorage: true }, { kind: 'both' }] as const)(
    'a whole purchase by tapping, with remounts, under $kind',
    async (options) => {
      const { stack } = shop;
      const chat = await shop.chat(options);
      await chat.modelCalls('listProducts', { searchQuery: 'cold pressed coffee' });
      await chat.tap('Add Cold-pressed coffee');
      await chat.tap('One more Cold-pressed coffee');
      await until(() =>
        chat.contexts.at(-1)?.includes('{"productId":"sku_1","quantity":2,"name":"Cold-pressed coffee"}'),
      );

      await chat.remount();
      await chat.tap('View cart · 2 items');
      await chat.widget.getByLabel('Express delivery').check();
      await chat.sees('₹597');
      await chat.tap('Checkout');
      await chat.fill(BUYER);
      await chat.widget.getByLabel('Email').press('Enter');
      const invoiceNumber = await tapPay(chat, 'Pay ₹597');
      expect(chat.links).toEqual([expect.stringContaining(`${stack.url}/pay/`)]);

      // A phone may discard the chat while its owner is in a UPI app.
      await chat.remount();
      await chat.sees('Link expires in');
      await fetch(stack.payu.link(invoiceNumber).url, {
        method: 'POST',
        body: new URLSearchParams({ outcome: 'success', notify: '0' }),
        redirect: 'manual',
      });
      await passTime(stack, chat);
      await chat.sees('Order confirmed');
      await chat.sees(invoiceNumber);
      await chat.sees('help@pantry.example');
      expect(callsTo(chat, 'verifyPayment')).toEqual([{ invoiceNumber }]);
      await until(() => chat.contexts.at(-1).includes('"paymentStatus":"paid"'));

      await stack.idle();
      const event = (await stack.events('demo')).find(({ data }) => data.invoiceNumber === invoiceNumber);
      expect(event.data).toMatchObject({
        amount: 59700,
        buyer: { firstName: 'आशा', phone: '+919845012345', address: { postalCode: '560038', country: 'IN' } },
      });

      const leaks = chat.sent.filter((message) => PRIVATE.test(JSON.stringify(message)));
      expect(leaks.map(({ params, args }) => params?.name ?? args[0])).toEqual(['submitBuyerDetails']);
      const stored = await chat.page.context().storageState({ indexedDB: true });
      const inFrame = options.noStorage
        ? ''
        : await chat.frame().evaluate(() => JSON.stringify(localStorage));
      expect(JSON.stringify(stored) + inFrame).not.toMatch(PRIVATE);
      expect(new Set(chat.requests.map((request) => request.resourceType()))).toEqual(new Set(['image']));

      await chat.tap('Keep shopping');
      await chat.button('Cart, 0 items').waitFor();
    },
  );

  test("the form fills the model's ref and hands back to the chat, and a change gives the model a new one", async () => {
    const chat = await shop.chat();
    const { buyerRef } = await chat.modelCalls('requestBuyerDetails', { reason: 'For the parcel' });
    await chat.sees('For the parcel');
    await chat.fill(BUYER);
    await chat.tap('Save details');
    await until(() => chat.messages[0]?.includes(buyerRef));
    expect((await chat.client.call('quoteCart', { items: TWO_COFFEES, buyerRef })).isError).toBeFalsy();

    await chat.tap('Change your details');
    await chat.fill({ 'House and street': '15 Jacaranda Lane' });
    await chat.tap('Save details');
    await until(() => chat.messages.length === 2);
    const [newRef] = /br_[\w-]+/.exec(chat.messages[1]);
    expect(newRef).not.toBe(buyerRef);
    expect(
      (await chat.client.call('quoteCart', { items: TWO_COFFEES, buyerRef: newRef })).isError,
    ).toBeFalsy();
    expect(JSON.stringify([chat.messages, chat.contexts])).not.toMatch(PRIVATE);
  });

  test('a ref that has expired or belongs to another conversation is replaced without retyping', async () => {
    const chat = await shop.chat({ widgetMeta: { 'openai/session': 'widget' } });
    const meta = { 'openai/session': 'model' };
    const { buyerRef } = await chat.modelCalls('requestBuyerDetails', { items: TWO_COFFEES }, { meta });
    await fillForm(chat);
    await chat.sees('Review and pay');
    expect(callsTo(chat, 'submitBuyerDetails').map((args) => args.buyerRef)).toEqual([buyerRef, undefined]);

    await passTime(shop.stack, chat, 31 * 60_000);
    await chat.tap('Pay ₹498');
    await chat.sees('fill in the form again');
    await chat.tap('Continue');
    expect(shop.stack.payu.link(await tapPay(chat)).totalAmount).toBe(49800);
  });

  test('a lost answer is retried under the same key, and an expired link under a new one', async () => {
    const chat = await shop.chat();
    await reachReview(chat);
    const linksBefore = shop.stack.payu.links('demo').length;
    chat.intercept((name, result) =>
      name === 'createPaymentLink' ? Promise.reject(new Error('lost')) : result,
    );
    await chat.tap('Pay ₹498');
    await chat.sees('did not answer');
    chat.intercept((_, result) => result);
    await chat.remount();
    const first = await tapPay(chat);
    expect(shop.stack.payu.links('demo')).toHaveLength(linksBefore + 1);

    await chat.sees('Link expires in');
    await passTime(shop.stack, chat, 31 * 60_000);
    await chat.tap('Get a new link');
    expect(await tapPay(chat)).not.toBe(first);
    const keys = callsTo(chat, 'createPaymentLink').map(({ idempotencyKey }) => idempotencyKey);
    expect(keys.map((key) => key === keys[0])).toEqual([true, true, false]);
  });

  test('a payment under way cannot be made again, and leaves later additions in the cart', async () => {
    const chat = await shop.chat();
    await reachReview(chat);
    const { payuId } = await shop.stack.payu.pay(await tapPay(chat), { outcome: 'pending' });
    shop.stack.clock.advance(5000);
    await chat.modelCalls('getProduct', { productId: 'sku_2' });
    await chat.tap('Add to cart');
    await chat.tap('View cart · 3 items');
    await chat.tap(/^Pay /);
    await chat.sees('Do not pay again');
    expect(await chat.button(/^Pay|Try again|Cancel/).count()).toBe(0);
    expect(callsTo(chat, 'createPaymentLink')).toHaveLength(1);

    await shop.stack.payu.settle(payuId);
    await passTime(shop.stack, chat);
    await chat.tap('Keep shopping');
    await chat.button('Cart, 1 item').waitFor();
  });

  test('an order paid while no widget watched leaves the cart, and is not bought twice when its check fails', async () => {
    const chat = await shop.chat();
    await reachReview(chat);
    const invoiceNumber = await tapPay(chat);
    chat.intercept((name, result) => (name === 'getCheckout' ? Promise.reject(new Error('lost')) : result));
    await chat.modelCalls('listProducts');
    await shop.stack.payu.pay(invoiceNumber);
    await shop.stack.idle();
    await chat.tap('View cart · 2 items');
    await chat.tap('Checkout');
    await fillForm(chat);
    await chat.sees('did not answer');
    expect(callsTo(chat, 'submitBuyerDetails')).toEqual([]);

    chat.intercept((_, result) => result);
    await chat.tap('Continue');
    await chat.sees('Order confirmed');
    await chat.tap('Keep shopping');
    await chat.button('Cart, 0 items').waitFor();
    expect(callsTo(chat, 'submitBuyerDetails')).toEqual([]);
  });

  test.each(['Change in the cart', 'a new form from the model'])(
    'another address, by %s, closes the link that would ship to the old one',
    async (way) => {
      const chat = await shop.chat();
      await reachReview(chat);
      const first = await tapPay(chat);
      if (way.startsWith('Change')) {
        await chat.tap('Back');
        await chat.tap(/^View cart/);
        await chat.tap(/^Change/);
      } else await chat.modelCalls('requestBuyerDetails', { items: TWO_COFFEES });
      await fillForm(chat, { 'First name': 'W'.repeat(80) });
      await chat.sees('14 Jacaranda Lane');

      expect(await chat.widget.getByText('A payment is open').count()).toBe(0);
      expect(await chat.frame().evaluate(() => document.documentElement.scrollWidth)).toBe(360);
      const { structuredContent } = await chat.client.call('getPaymentLinkStatus', { invoiceNumber: first });
      expect(structuredContent.status).toBe('cancelled');
      expect(await tapPay(chat)).not.toBe(first);
    },
  );

  test('another address is not taken while the old link cannot be closed', async () => {
    const chat = await shop.chat();
    await reachReview(chat);
    const first = await tapPay(chat);
    await chat.modelCalls('requestBuyerDetails', { items: TWO_COFFEES });
    shop.stack.payu.fail('updateLink', 'http500', { times: Infinity });
    await fillForm(chat);
    await chat.sees('PayU did not answer properly');
    shop.stack.payu.reset();

    await chat.tap('Continue');
    await chat.sees('Review and pay');
    expect(shop.stack.payu.link(first).payable).toBe(false);
  });

  test("a change of details after payment does not pass for a change of the order's address", async () => {
    const chat = await shop.chat();
    const { buyerRef } = await chat.modelCalls('requestBuyerDetails', {});
    await chat.fill(BUYER);
    await chat.tap('Save details');
    await until(() => chat.messages.length === 1);
    const args = { items: TWO_COFFEES, buyerRef, amount: 49800, idempotencyKey: buyerRef };
    const { structuredContent } = await chat.client.call('createPaymentLink', args);
    await chat.tap('Change your details');
    await chat.fill({ 'House and street': '15 Jacaranda Lane' });
    await chat.settles();

    await shop.stack.payu.pay(structuredContent.invoiceNumber);
    await shop.stack.idle();
    await chat.tap('Save details');
    await chat.sees('goes to the earlier address');
    expect(chat.messages).toHaveLength(1);
  });

  test('a double tap counts once, except on a stepper', async () => {
    const chat = await shop.chat();
    await reachReview(chat, [{ productId: 'sku_2', quantity: 1 }, ...TWO_COFFEES]);
    await chat.button('Remove Masala chai').dblclick();
    await chat.button('One more Cold-pressed coffee').dblclick();
    await tapPay(chat, 'Pay ₹996');
    await chat.sees('Link expires in');
    await chat.button('Pay ₹996').dblclick();
    await chat.tap('Cancel payment');
    await chat.sees('Payment cancelled');
    expect(chat.links).toHaveLength(2);
  });

  test('there is no receipt until verifyPayment agrees', async () => {
    const chat = await shop.chat();
    await reachReview(chat);
    chat.intercept((name, result) => (name === 'verifyPayment' ? Promise.reject(new Error('lost')) : result));
    await shop.stack.payu.pay(await tapPay(chat));
    await passTime(shop.stack, chat);
    await chat.sees('Checking with PayU');
    await chat.tap('Check again');
    await until(() => callsTo(chat, 'verifyPayment').length > 1);
    expect(await chat.widget.getByText('Order confirmed').count()).toBe(0);
    chat.intercept((_, result) => result);
    await passTime(shop.stack, chat);
    await chat.sees('Order confirmed');
  });

  test('a changed price or stock is shown, and nothing is paid unasked', async () => {
    const feed = (price, stock) => `id,name,price,stock\nlamp,Lamp,${price},${stock}\n`;
    const merchant = await shop.stack.addMerchant({}, { feed: feed(100, 5) });
    const chat = await shop.chat({}, merchant.merchantKey);
    await reachReview(chat, [{ productId: 'lamp', quantity: 3 }]);

    await shop.stack.loadFeed(merchant, feed(110, 5));
    await chat.tap('Pay ₹300');
    await chat.sees('The total is ₹330');
    await shop.stack.loadFeed(merchant, feed(110, 2));
    await chat.tap('Pay ₹330');
    await chat.sees('Only 2 of "Lamp" left');
    expect(shop.stack.payu.links(merchant.merchantKey)).toEqual([]);
    await chat.tap('One less Lamp');
    expect(shop.stack.payu.link(await tapPay(chat, 'Pay ₹220')).totalAmount).toBe(22000);
  });

  test('an address out of reach is refused at its PIN code, with or without the list of areas', async () => {
    const fulfillment = { options: [{ id: 'van', label: 'Van', postalPrefixes: ['560'] }] };
    const { merchantKey } = await shop.stack.addMerchant(
      { fulfillment },
      { feed: 'id,name,price\nlamp,Lamp,100\n' },
    );
    for (const dropMeta of [false, true]) {
      const chat = await shop.chat({ dropMeta }, merchantKey);
      await chat.modelCalls('requestBuyerDetails', { items: [{ productId: 'lamp', quantity: 1 }] });
      await fillForm(chat, { 'PIN code': '110001' });
      await chat.widget.locator('#postalCode[aria-invalid=true]:focus').waitFor();
      await chat.sees('does not deliver there');
      expect(callsTo(chat, 'submitBuyerDetails')).toHaveLength(dropMeta ? 1 : 0);
      await chat.fill({ 'PIN code': '560001' });
      await chat.tap('Continue');
      await chat.button('Pay ₹100').waitFor();
    }
  });

  test('a delivery option that misses the address gives way, and a refused link can be copied', async () => {
    const chat = await shop.chat({ refuseLinks: true });
    await chat.modelCalls('quoteCart', { items: TWO_COFFEES, fulfillmentOptionId: 'express' });
    await chat.tap('Checkout');
    await fillForm(chat, { 'PIN code': '600001' });
    await chat.sees('not available for this address');
    await tapPay(chat, 'Pay ₹498');
    await chat.sees(chat.links[0]);
  });

  test('coming back from another app checks the payment sooner than the next poll', async () => {
    const chat = await shop.chat();
    const buyerRef = await filledRef(chat);
    const link = { items: TWO_COFFEES, buyerRef, amount: 49800, idempotencyKey: buyerRef };
    const { invoiceNumber } = await chat.modelCalls('createPaymentLink', link);
    await chat.widget.locator('.primary[aria-disabled=false]').waitFor();
    await shop.stack.payu.pay(invoiceNumber);

    await chat.page.clock.pauseAt((await chat.page.evaluate(() => Date.now())) + 5000);
    await chat.returns();
    await chat.page.clock.runFor(1);
    await chat.sees('Order confirmed');
  });
});
