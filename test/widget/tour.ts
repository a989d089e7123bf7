import type { TestStack } from '../support/stack';
import type { Chat } from './hosts';
import { until } from './setup';

export const BUYER = {
  'First name': 'आशा',
  'Last name': 'Testwala',
  'Mobile number': '098450 12345',
  Email: 'asha.t@buyer.example',
  'PIN code': '560 038',
  'House and street': '14 Jacaranda Lane',
  'Area or landmark': 'Indiranagar',
  'Town or city': 'Bengaluru',
};

/** A ref whose form was filled in somewhere else. */
export async function filledRef({ client }: Chat) {
  const address = {
    line1: '1 Road',
    city: 'Pune',
    state: 'Maharashtra',
    postalCode: '411001',
    country: 'IN',
  };
  const details = { firstName: 'A', email: 'a@buyer.example', phone: '9845012345', address };
  return (await client.call('submitBuyerDetails', details)).structuredContent.buyerRef;
}

export const invoiceIn = (payUrl: string) => /[A-Z0-9]{16}/.exec(payUrl)[0];

export async function fillForm(chat: Chat, changes = {}) {
  await chat.fill({ ...BUYER, ...changes });
  await chat.tap('Continue');
}

/** Resolves to the number of the order whose link the widget opened. */
export async function tapPay(chat: Chat, label: string | RegExp = /^Pay /) {
  const opened = chat.links.length;
  await chat.tap(label);
  await until(() => chat.links.length > opened);
  return invoiceIn(chat.links.at(-1));
}

/** What the widget last told the model. */
export const modelFacts = ({ contexts }: Chat) => JSON.parse(/\{.*\}/s.exec(contexts.at(-1) ?? '{}')[0]);

/** Lets the widget's next poll happen, and reach PayU. */
export async function passTime(stack: TestStack, chat: Chat, ms = 31_000) {
  stack.clock.advance(ms);
  await chat.page.clock.fastForward(ms);
}

/** Walks through every view of a shop, and stops at each for `look`. */
export async function tour(
  stack: TestStack,
  chat: Chat,
  productId: string,
  look: (view: string) => Promise<void>,
) {
  async function stop(view: string, text: string | RegExp) {
    await chat.sees(text);
    await chat.widget
      .locator('[aria-busy=true], .primary[aria-disabled=true]')
      .first()
      .waitFor({ state: 'detached' });
    await look(view);
  }

  const { deliver } = await chat.modelCalls('listProducts', { limit: 8 }, { late: true });
  await look('loading');
  await deliver();
  await chat.tap(/^Add /);
  await stop('carousel', 'View cart');
  await chat.tap('See all');
  await chat.button('Leave full screen').waitFor();
  await stop('grid', 'Load more');
  await chat.modelCalls('listProducts', { searchQuery: 'xylophone' });
  await chat.button(/^About/).waitFor();
  await stop('no-results', 'Nothing matched');
  await chat.tap(/^About/);
  await stop('about', 'Online, through PayU');
  await chat.tap('Find your orders');
  await chat.fill({ Email: 'asha@' });
  await chat.tap('Email me the links');
  await stop('find-orders', 'Enter the email address');
  await chat.modelCalls('getProduct', { productId: 'no-such-product' });
  await stop('failure', 'Product not found');

  await chat.modelCalls('getProduct', { productId });
  await stop('product', 'Add to cart');
  await chat.tap('Add to cart');
  await chat.tap(/^View cart/);
  await stop('cart', 'Subtotal');
  await chat.tap('Checkout');
  await chat.tap('Continue');
  await stop('form-errors', 'Enter your first name');
  await chat.fill(BUYER);
  await chat.widget.getByText('Add a GSTIN').click();
  await stop('form', 'We deliver here');
  await chat.tap('Continue');
  await chat.fill({ 'Discount code': 'WELCOME10' });
  await chat.tap('Apply');
  await stop('review', 'WELCOME10 saves you');

  await chat.tap(/^Pay /);
  await stop('pay', 'Link expires in');
  await chat.tap('Cancel payment');
  await stop('cancelled', 'Payment cancelled');
  await chat.tap('Back to cart');
  await chat.tap(/^Pay /);
  await chat.sees('Link expires in');
  await passTime(stack, chat, 31 * 60_000);
  await stop('expired', 'The payment link expired');
  await chat.tap('Get a new link');
  await chat.tap(/^Pay /);
  await chat.sees('Link expires in');
  const invoiceNumber = invoiceIn(chat.links.at(-1));
  await stack.payu.pay(invoiceNumber, { outcome: 'failure' });
  await passTime(stack, chat);
  await stop('failed', 'Payment failed');
  const { payuId } = await stack.payu.pay(invoiceNumber, { outcome: 'pending' });
  await passTime(stack, chat);
  await stop('pending', 'Do not pay again');
  await stack.payu.settle(payuId);
  await passTime(stack, chat);
  await stop('receipt', 'Order confirmed');
  await stack.cli([
    'orders',
    'ship',
    invoiceNumber,
    '--merchant',
    'demo',
    '--carrier',
    'Delhivery',
    '--tracking',
    '1234567890',
  ]);
  await passTime(stack, chat, 61_000);
  await stop('shipped', 'Track with Delhivery');
  await chat.tap('Keep shopping');
  await chat.tap(/^Cart/);
  await stop('empty-cart', 'Your cart is empty');

  await stack.payu.refund(payuId);
  await stack.idle();
  await passTime(stack, chat, 61_000);
  await chat.modelCalls(
    'createPaymentLink',
    chat.calls.findLast(({ name }) => name === 'createPaymentLink').args,
  );
  await stop('refunded', 'Order refunded');

  await chat.modelCalls('requestBuyerDetails');
  await chat.fill(BUYER);
  await chat.tap('Save details');
  await stop('saved', 'Details saved');
}
