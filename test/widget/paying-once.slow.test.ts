import { describeInBrowser } from '../support/browser';
import { BUYER as OTHER_BUYER } from '../support/shopper';
import type { Chat } from './hosts';
import { HOSTS, until, useShop } from './setup';
import { fillForm, modelFacts, passTime, tapPay } from './tour';

const TWO_WAXES = [{ productId: 'wax', quantity: 2 }];

describeInBrowser('paying once', () => {
  const shop = useShop({
    file: { support: { email: 'help@snow.example' } },
    feed: 'id,name,price\nwax,Wax,100\n',
  });

  async function reachPayment(host) {
    const chat = await shop.chat(host);
    await chat.modelCalls('requestBuyerDetails', { items: TWO_WAXES });
    await fillForm(chat);
    const invoiceNumber = await tapPay(chat, 'Pay ₹200');
    await chat.sees('Link expires in');
    return { chat, invoiceNumber };
  }

  async function comeBack(chat: Chat, ms = 5000) {
    await shop.stack.idle();
    await passTime(shop.stack, chat, ms);
    await chat.returns();
  }

  const isGone = (chat: Chat, text) => chat.widget.getByText(text).waitFor({ state: 'detached' });

  describe.each(HOSTS)('under $kind', (host) => {
    test("the pay page's button finds a pending payment, and a buyer charged twice is told", async () => {
      const { payu } = shop.stack;
      const { chat, invoiceNumber } = await reachPayment(host);
      const tab = await chat.page.context().newPage();
      await tab.goto(chat.links[0]);
      const pending = await payu.pay(invoiceNumber, { outcome: 'pending', notify: false });
      await tab.getByRole('link', { name: /^Pay/ }).click();
      await tab.getByRole('heading', { name: 'Your payment is under way' }).waitFor();
      expect(payu.link(invoiceNumber).attempts).toHaveLength(1);

      // On a page of PayU's that was already open.
      await payu.pay(invoiceNumber);
      await payu.settle(pending.payuId);
      await comeBack(chat, 61_000);
      await chat.sees('You were charged twice. The seller has been asked to refund one payment.');
      await tab.reload();
      await tab.getByRole('heading', { name: 'you were charged twice' }).waitFor();
    });

    test('the cart and the open payment outlast the widget, and buying again gives the same link', async () => {
      const { chat, invoiceNumber } = await reachPayment(host);
      await chat.modelCalls('listProducts');
      await chat.sees('A payment is open');
      await chat.tap('View cart · 2 items');
      expect(await tapPay(chat, 'Pay ₹200')).toBe(invoiceNumber);

      await chat.modelCalls('requestBuyerDetails', { items: TWO_WAXES });
      await fillForm(chat, { 'House and street': '15 Jacaranda Lane' });
      await tapPay(chat);
      expect(shop.stack.payu.link(invoiceNumber).payable).toBe(false);
    });

    test('a paid cart that the model brings back is not offered again unasked', async () => {
      const { chat, invoiceNumber } = await reachPayment(host);
      await chat.page.evaluate(() => document.querySelector('iframe').remove());
      await shop.stack.payu.pay(invoiceNumber);
      await shop.stack.idle();

      await chat.modelCalls('requestBuyerDetails', { items: TWO_WAXES });
      await chat.sees('Order confirmed');
      await chat.button('Buy these items again').waitFor();
      expect(modelFacts(chat)).toMatchObject({ cart: [], invoiceNumber, paymentStatus: 'paid' });
      await chat.modelCalls('listProducts');
      await chat.button('Cart, 0 items').waitFor();
    });

    test('an address that comes after the old tab was paid is not passed off as taken', async () => {
      const { chat, invoiceNumber } = await reachPayment(host);
      await chat.sees('14 Jacaranda Lane');
      await chat.tap(/^Change/);
      await chat.fill({ 'House and street': '15 Jacaranda Lane' });
      await chat.settles();
      await shop.stack.payu.pay(invoiceNumber);
      await shop.stack.idle();
      await chat.tap('Continue');

      await chat.sees('it goes to the earlier address');
      await chat.sees('14 Jacaranda Lane');
      await chat.sees('help@snow.example');
      expect(await chat.button(/^Change/).count()).toBe(0);
    });

    test.each(['on return', 'at the next change'])(
      'an open cart notices a payment %s, and a new cart is a new checkout',
      async (when) => {
        const { chat, invoiceNumber } = await reachPayment(host);
        const { checkoutId } = modelFacts(chat);
        await chat.tap('Back');
        await chat.tap(/^View cart/);
        await chat.settles();
        await shop.stack.payu.pay(invoiceNumber);
        await shop.stack.idle();
        if (when === 'on return') {
          await chat.returns();
          await chat.tap('Browse the shop');
          await chat.tap('Add Wax');
          await chat.tap(/^View cart/);
        } else {
          await chat.tap('One more Wax');
          await chat.sees('What you have paid for has left the cart');
        }
        await chat.settles();

        const facts = modelFacts(chat);
        expect(facts).toMatchObject({ cart: [{ quantity: 1 }], earlierPaidOrder: invoiceNumber });
        expect([facts.paymentStatus, facts.checkoutId === checkoutId]).toEqual([undefined, false]);
        await chat.tap('Checkout');
        await chat.tap('Continue');
        expect(await tapPay(chat, 'Pay ₹100')).not.toBe(invoiceNumber);
      },
    );

    test('a returned wrong amount frees the buyer, old warnings go, and refunds show as they happen', async () => {
      const { payu } = shop.stack;
      const { chat, invoiceNumber: first } = await reachPayment(host);
      const wrong = await payu.pay(first, { amount: 100 });
      await comeBack(chat);
      await chat.sees('A different amount arrived');
      await payu.refund(wrong.payuId);
      await comeBack(chat);
      await chat.sees('Your payment was returned');
      await chat.tap('Back to cart');
      const invoiceNumber = await tapPay(chat);

      payu.fail('updateLink', 'http500', { times: Infinity });
      await chat.tap('Cancel payment');
      await chat.sees('PayU did not answer properly');
      expect(await (await fetch(chat.links.at(-1))).text()).toContain('is being cancelled');
      payu.reset();
      await payu.pay(invoiceNumber);
      await comeBack(chat);
      await chat.sees('Order confirmed');
      await isGone(chat, 'PayU did not answer properly');

      payu.switches.refunds = 'queued';
      const refund = await shop.stack.cli(['orders', 'refund', invoiceNumber, '--merchant', 'own', '--yes']);
      expect(refund.code).toBe(0);
      await comeBack(chat, 61_000);
      await chat.widget.getByRole('heading', { name: 'Refund on its way' }).waitFor();
      expect(await (await fetch(chat.links.at(-1))).text()).toContain('A refund of ₹200 is on its way');
      await payu.settleRefund(payu.refunds('own').at(-1).requestId);
      await comeBack(chat, 61_000);
      await chat.sees('Order refunded');
    });

    test('when one of two paid links is refunded, the order that stands is shown', async () => {
      const { payu } = shop.stack;
      const { chat, invoiceNumber: first } = await reachPayment(host);
      await chat.tap(/^Change/);
      await fillForm(chat, { 'House and street': '15 Jacaranda Lane' });
      const { payuId } = await payu.pay(await tapPay(chat));
      await comeBack(chat);
      await chat.sees('Order confirmed');
      await payu.pay(first, { force: true });
      await payu.refund(payuId);
      await comeBack(chat, 61_000);

      await chat.sees(first);
      await chat.sees('it goes to the earlier address');
      await chat.settles();
      expect(modelFacts(chat)).toMatchObject({ invoiceNumber: first, paymentStatus: 'paid' });
    });

    test('the review shows the address that was sent, not one typed after Continue', async () => {
      const chat = await shop.chat(host);
      await chat.modelCalls('requestBuyerDetails', { items: TWO_WAXES });
      let answer;
      const held = new Promise((resolve) => (answer = resolve));
      await chat.button('Continue').waitFor();
      chat.intercept((_name, result) => held.then(() => result));
      await fillForm(chat);
      await chat.fill({ 'House and street': '15 Jacaranda Lane' });
      answer();

      await chat.sees('Review and pay');
      expect(await chat.widget.getByText('Jacaranda Lane').innerText()).toMatch(/^14 /);
    });

    test('expired details are asked for again with the reason', async () => {
      const { chat } = await reachPayment(host);
      await comeBack(chat, 62 * 60_000);
      await chat.tap('Get a new link');
      await chat.tap('Checkout');
      await chat.sees('Your saved details have expired');
    });
  });

  test('the tab that typed the address still shows it after a remount, and no host is told it', async () => {
    const { chat, invoiceNumber } = await reachPayment({ kind: 'both' });
    await chat.remount();
    await chat.sees('14 Jacaranda Lane');
    await shop.stack.payu.pay(invoiceNumber);
    await comeBack(chat);
    await chat.sees('Order confirmed');
    await chat.sees('14 Jacaranda Lane');
    expect(chat.sent.filter((message) => JSON.stringify(message).includes('Jacaranda'))).toHaveLength(1);
  });

  test('with only the conversation to go by, a remounted quote does not undo changes to the cart', async () => {
    const chat = await shop.chat({ kind: 'AppBridge', noStorage: true, hasSession: true });
    await chat.modelCalls('quoteCart', { items: TWO_WAXES });
    await chat.tap('One more Wax');
    await until(() => modelFacts(chat).checkoutId);
    await chat.remount();
    await chat.sees('₹300');
  });

  test('a widget that gets no event on return finds its cart paid at the next tap', async () => {
    const { chat, invoiceNumber } = await reachPayment(HOSTS[1]);
    await chat.tap('Back');
    await chat.settles();
    await shop.stack.payu.pay(invoiceNumber);
    await shop.stack.idle();
    await passTime(shop.stack, chat, 5000);
    await chat.tap(/^View cart/);
    await chat.sees('Your cart is empty');
  });

  test("a link that someone else made with the checkout's id has no Pay button", async () => {
    const { chat } = await reachPayment(HOSTS[0]);
    const { checkoutId } = modelFacts(chat);
    const buyerRef = (await chat.client.call('submitBuyerDetails', { ...OTHER_BUYER, checkoutId }))
      .structuredContent.buyerRef;
    const link = { items: TWO_WAXES, buyerRef, amount: 20000, idempotencyKey: buyerRef };
    expect((await chat.client.call('createPaymentLink', link)).structuredContent.linkStatus).toBe('pending');
    await comeBack(chat);
    await chat.settles();
    await chat.button('Back to cart').waitFor();
    expect(await chat.button(/^Pay/).count()).toBe(0);
    await chat.tap('Back to cart');
    await chat.button('Checkout').waitFor();
  });
});
