import { randomUUID } from 'node:crypto';
import { MINUTE } from '../../functions/platform/clock';
import { storeMerchant } from '../../local/install-merchant';
import type { TestStack } from '../support/stack';

export const BUYER = {
  firstName: 'Zyxwana',
  email: 'zyxwana@buyer.example',
  phone: '9876501234',
  address: {
    line1: '7 Quokka Lane',
    city: 'Mysuru',
    state: 'Karnataka',
    postalCode: '570017',
    country: 'IN',
  },
};

const FEED = `id,name,price\nmug,"Mug, hand-thrown",61728.00\ntea,"Tea <img src=x> & ""biscuits""",74.95\n`;

export function addShop(stack: TestStack, file = {}) {
  const shop = {
    name: 'Kiln & <Kettle>',
    timeZone: 'Asia/Tokyo',
    support: { email: 'help@kiln.example', phone: '+91 80 5550 0100' },
    orderRules: {
      refundPolicy: 'Refunds within 7 days.',
      cancellationPolicy: 'Cancel <b>before</b> packing.',
    },
    fulfillment: { options: [{ id: 'post', label: 'Post', fee: 4900, deliveryDays: { min: 3, max: 5 } }] },
    tax: { pricesIncludeTax: false, defaultRatePercent: 10 },
  };
  return stack.addMerchant({ ...shop, ...file }, { feed: FEED });
}

/** A new order, made through the tools. */
export async function placeOrder(stack: TestStack, merchant) {
  const client = await stack.connect(merchant.merchantKey);
  const call = async (name, args) => {
    const { isError, structuredContent } = await client.call(name, args);
    if (isError) throw new Error(JSON.stringify(structuredContent));
    return structuredContent;
  };
  const items = [
    { productId: 'mug', quantity: 2 },
    { productId: 'tea', quantity: 1 },
  ];
  const { buyerRef } = await call('submitBuyerDetails', BUYER);
  const { total } = await call('quoteCart', { items, buyerRef });
  const link = await call('createPaymentLink', {
    items,
    buyerRef,
    amount: total,
    idempotencyKey: randomUUID(),
  });
  const { invoiceNumber } = link;
  const names = `${merchant.merchantKey}/${invoiceNumber}`;
  return {
    ...link,
    merchant,
    payPath: `/pay/${names}`,
    returnPath: (outcome) => `/payu/return/${outcome}/${names}`,
    cancel: () => call('cancelPaymentLink', { invoiceNumber }),
    /** Pays at the simulator, and has the order brought up to date. */
    async attempt(options = {}) {
      const attempt = await stack.payu.pay(invoiceNumber, options);
      await call('getPaymentLinkStatus', { invoiceNumber });
      await stack.idle();
      return attempt;
    },
  };
}

async function suspend(stack: TestStack, { merchant }) {
  await storeMerchant(stack.runtime, { ...merchant, status: 'inactive' });
  stack.clock.advance(MINUTE);
}

async function refund(stack: TestStack, order, amount?: number) {
  const { payuId } = await order.attempt();
  stack.clock.advance(2 * MINUTE);
  await stack.payu.refund(payuId, { amount });
  await stack.idle();
}

/** Each state: how a new order gets there, and its heading. The last leaves the shop suspended. */
export const STATES = [
  { state: 'pending', heading: 'Your order is ready to pay', canPay: true, reach: () => undefined },
  {
    state: 'failed',
    heading: 'Your order is ready to pay',
    says: 'An earlier attempt did not go through',
    canPay: true,
    reach: (_, order) => order.attempt({ outcome: 'failure' }),
  },
  {
    state: 'under way',
    heading: 'Your payment is under way',
    says: 'do not pay again',
    reach: (_, order) => order.attempt({ outcome: 'pending' }),
  },
  {
    state: 'wrong amount',
    heading: 'A different amount arrived',
    says: 'do not pay again',
    reach: (_, order) => order.attempt({ amount: 100 }),
  },
  {
    state: 'paid',
    heading: 'Your order is paid',
    says: 'PayU reference 4',
    reach: (_, order) => order.attempt(),
  },
  {
    state: 'partly refunded',
    heading: 'Your order is paid',
    says: '₹50 has been refunded',
    reach: (stack, order) => refund(stack, order, 5000),
  },
  { state: 'refunded', heading: 'This order was refunded', reach: refund },
  { state: 'cancelled', heading: 'This payment link was cancelled', reach: (_, order) => order.cancel() },
  {
    state: 'expired',
    heading: 'This payment link has expired',
    reach: (stack) => stack.clock.advance(31 * MINUTE),
  },
  { state: 'suspended', heading: 'This shop is not taking orders', reach: suspend },
];
