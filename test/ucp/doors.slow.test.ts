// The widget's tools, the hosted page and UCP are three doors to one checkout.
import { randomUUID } from 'node:crypto';
import { installDiscounts } from '../../local/install-merchant';
import { linkOnPage, reviewOnPage } from '../support/checkout-page';
import { BUYER, FEED, shopperAt } from '../support/shopper';
import { startTestStack } from '../support/stack';
import { checkoutIdOf, checkoutOf, platformAt, serveProfiles, totalOf } from './support';

let stack, site, profile;
const shoppers = {};
/** Each runs to its end before a function's next call to PayU is sent. */
const interruptions = [];

const livingAt = (state, postalCode) => ({ ...BUYER, address: { ...BUYER.address, state, postalCode } });
const ASSAM = livingAt('Assam', '781001');
const KERALA = livingAt('Kerala', '682001');

const itemsOf = (quantities) =>
  Object.entries(quantities).map(([id, quantity]) => ({
    productId: id.split('~')[0],
    variantId: id.split('~')[1],
    quantity,
  }));

beforeAll(async () => {
  const interruptible = async (...args) => {
    await interruptions.shift()?.();
    return fetch(...args);
  };
  [stack, site] = await Promise.all([startTestStack({ fetch: interruptible }), serveProfiles()]);
  profile = site.publish();
  const rates = [
    { states: ['Karnataka'], fee: 3000 },
    { states: ['Assam'], fee: 9000 },
  ];
  const file = {
    merchantKey: 'rates',
    orderRules: { minimumOrder: 10000, maximumOrder: 100000 },
    tax: { pricesIncludeTax: false, defaultRatePercent: 18 },
    fulfillment: { options: [{ id: 'post', label: 'Post', rates }] },
  };
  await installDiscounts(stack.runtime, await stack.addMerchant(file, { feed: FEED }), [
    { code: 'SHIP', freeDelivery: true },
    { code: 'BIG', percent: 15, minimumOrder: 40000 },
  ]);
  for (const key of ['demo', 'rates']) shoppers[key] = await shopperAt(stack, key);
}, 60_000);
afterAll(() => Promise.all([stack.stop(), site.stop()]));

/** Each gives the total, or the words of its refusal. */
const DOORS = {
  async tools(merchantKey, cart, { buyer, ...choices }) {
    const { ask } = shoppers[merchantKey];
    const { buyerRef, message } = await ask('submitBuyerDetails', buyer);
    const quote = buyerRef && (await ask('quoteCart', { items: itemsOf(cart), buyerRef, ...choices }));
    return message ?? quote.message ?? quote.total;
  },
  async page(merchantKey, cart, choices) {
    const { checkoutUrl } = await shoppers[merchantKey].ask('requestBuyerDetails', { items: itemsOf(cart) });
    const { errors, total } = await reviewOnPage(checkoutUrl, choices);
    return Object.values(errors).at(-1) ?? total;
  },
  async ucp(merchantKey, cart, choices) {
    const checkout = await platformAt(stack, merchantKey, profile).create(checkoutOf(cart, choices));
    const refusal = checkout.messages.find(
      ({ code, severity }) => code.startsWith('discount') || severity?.endsWith('recoverable'),
    );
    return refusal?.content ?? totalOf(checkout);
  },
};

test.each([
  ['demo', { sku_1: 1 }, {}, 29800],
  ['demo', { sku_1: 2 }, {}, 49800],
  ['demo', { sku_1: 2 }, { fulfillmentOptionId: 'express' }, 59700],
  ['demo', { 'araku~araku_500': 1, sku_4: 3 }, { discountCode: 'welcome10' }, 124785],
  ['demo', { sku_1: 1 }, { discountCode: 'TWICE', buyer: ASSAM }, 24800],
  ['rates', { tea: 1 }, {}, 26600],
  ['rates', { tea: 1, jam: 3 }, { buyer: ASSAM }, 59132],
  ['rates', { tea: 1 }, { discountCode: 'SHIP', buyer: ASSAM }, 23600],
  ['rates', { tea: 2 }, { discountCode: 'BIG' }, 43120],
  ['rates', { tea: 1 }, { discountCode: 'BIG' }, /needs an order of ₹400/],
  ['rates', { tea: 1 }, { discountCode: 'NOPE' }, /code is not valid/],
  ['rates', { jam: 1 }, {}, /minimum order/],
  ['rates', { tea: 6 }, {}, /maximum order/],
  ['rates', { tea: 1, jam: 4 }, {}, /Only 3 of "Plum jam" left/],
  ['rates', { tea: 1, gone: 1 }, {}, /sold out/],
  ['rates', { tea: 1, none: 1 }, {}, /not sold here/],
  ['demo', { araku: 1 }, {}, /several options/],
  ['rates', { tea: 1 }, { buyer: KERALA }, /does not deliver/],
  ['demo', { sku_1: 1 }, { buyer: livingAt('Kerala', '560001') }, /PIN code is in another state/],
])('every door gives the same answer: %s %j (%#)', async (merchantKey, cart, choices, expected) => {
  const [tools, page, ucp] = await Promise.all(
    Object.values(DOORS).map((door) => door(merchantKey, cart, { buyer: BUYER, ...choices })),
  );
  expect(tools).toEqual(typeof expected === 'number' ? expected : expect.stringMatching(expected));
  expect({ page, ucp }).toEqual({ page: tools, ucp: tools });
});

describe('two doors at once', () => {
  /** Each gets ready, and returns the step that races. */
  const MOVES = {
    async page(checkout) {
      const review = await reviewOnPage(checkout.continue_url);
      return () => review.press('Pay');
    },
    async tools(checkout) {
      const { ask } = shoppers.demo;
      return async () => {
        const { buyerRef } = await ask('submitBuyerDetails', {
          ...ASSAM,
          checkoutId: checkoutIdOf(checkout),
        });
        return ask('createPaymentLink', {
          items: itemsOf({ sku_1: 3 }),
          buyerRef,
          amount: 74700,
          idempotencyKey: randomUUID(),
        });
      };
    },
    update: (checkout, platform) => () => platform.update(checkout, checkoutOf({ sku_1: 4 })),
    cancel: (checkout, platform) => () => platform.cancel(checkout),
  };

  test.each([
    ['page', 'tools'],
    ['page', 'update'],
    ['page', 'cancel'],
    ['tools', 'update'],
    ['tools', 'cancel'],
  ])(
    '%s and %s leave at most one link that PayU would take, and none after a cancellation',
    async (first, second) => {
      const platform = platformAt(stack, 'demo', profile);
      // The second starts after so many of the first's calls to AWS.
      for (const headStart of [0, 8, 16, 24, 32]) {
        const checkout = await platform.create(checkoutOf({ sku_1: 2 }));
        const steps = [await MOVES[first](checkout, platform), await MOVES[second](checkout, platform)];
        const startAt = stack.awsCalls.length + headStart;
        let isDone = false;
        const running = steps[0]().finally(() => (isDone = true));
        while (!isDone && stack.awsCalls.length < startAt) await new Promise(setImmediate);
        const [, reply] = await Promise.all([running, steps[1]()]);

        const orders = (await stack.scan('orders')).filter(
          (item) => item.checkoutId === checkoutIdOf(checkout) && item.invoiceNumber,
        );
        const payable = stack.payu
          .links('demo')
          .filter(
            (link) =>
              link.payable && orders.some(({ invoiceNumber }) => invoiceNumber === link.invoiceNumber),
          );
        expect(payable.length).toBeLessThanOrEqual(reply.status === 'canceled' ? 0 : 1);
        if (second === 'cancel') expect(reply.status).toBe('canceled');
      }
    },
    30_000,
  );

  test.each(['update', 'cancel'])(
    'a link that another door makes during a UCP %s is closed too',
    async (move) => {
      const { merchantKey } = await stack.addMerchant({}, { feed: FEED });
      const platform = platformAt(stack, merchantKey, profile);
      const checkout = await platform.create(checkoutOf({ tea: 1 }));
      await linkOnPage(checkout.continue_url);
      await stack.idle();
      interruptions.push(() => linkOnPage(checkout.continue_url, { buyer: ASSAM }));
      await platform[move](checkout, move === 'update' ? checkoutOf({ tea: 2 }) : undefined);
      expect(stack.payu.links(merchantKey)).toMatchObject([{ payable: false }, { payable: false }]);
    },
  );
});
