import { PutCommand } from '@aws-sdk/lib-dynamodb';
import { productKey } from '../../functions/catalog/store';
import { ERROR_CODES } from '../../functions/platform/errors';
import { openTable } from '../../functions/platform/table';
import { BUYER, newShopper, TEA } from '../support/shopper';
import { startTestStack } from '../support/stack';

let stack, shopper;
beforeAll(async () => {
  stack = await startTestStack({ demo: false });
  shopper = await newShopper(stack);
});
afterAll(() => stack.stop());

const call = (tool, args) => shopper.client.call(tool, args);

/** The official client cannot get as far as a tool call with a merchant that refuses `initialize`. */
async function bareCall(merchantKey, args) {
  const body = JSON.stringify({
    jsonrpc: '2.0',
    id: 1,
    method: 'tools/call',
    params: { name: 'listProducts', arguments: args },
  });
  const reply = await fetch(stack.connectorUrl(merchantKey), {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body,
  });
  return (await reply.json()).result;
}

async function linkAt(file, extras) {
  const { client, linkArgs } = await newShopper(stack, file, extras);
  return client.call('createPaymentLink', await linkArgs());
}

const PROVOKE = {
  INVALID_INPUT: () => call('listProducts', { limit: 51 }),
  MERCHANT_NOT_FOUND: () => bareCall('nobody'),
  MERCHANT_INACTIVE: async () => bareCall((await stack.addMerchant({ status: 'inactive' })).merchantKey),
  PRODUCT_NOT_FOUND: () => call('getProduct', { productId: 'nothing' }),
  PRODUCT_OUT_OF_STOCK: () => call('quoteCart', { items: [{ productId: 'gone', quantity: 1 }] }),
  AMOUNT_MISMATCH: async () => call('createPaymentLink', await shopper.linkArgs({ amount: 200 })),
  DUPLICATE_IDEMPOTENCY_KEY: async () =>
    call('createPaymentLink', { ...(await shopper.order()).args, expiryMinutes: 5 }),
  BUYER_REF_INVALID: () => call('quoteCart', { items: TEA, buyerRef: 'br_unknown' }),
  PAYU_AUTH_FAILED: () => linkAt({}, { secrets: { clientSecret: 'wrong-secret' } }),
  PAYU_API_ERROR() {
    stack.payu.fail('createLink', 'http500');
    return linkAt();
  },
  INVOICE_NOT_FOUND: () => call('verifyPayment', { invoiceNumber: 'AAAAAAAAAAAAAAAA' }),
  DISCOUNT_INVALID: () => call('quoteCart', { items: TEA, discountCode: 'NOSUCHCODE' }),
  ORDER_NOT_ALLOWED: async () =>
    (await newShopper(stack, { orderRules: { minimumOrder: 50000 } })).client.call('quoteCart', {
      items: TEA,
    }),
  async RATE_LIMITED() {
    const { client } = await newShopper(stack, { quotas: { merchantWrites: 1 } });
    const results = await Promise.all([1, 2, 3].map(() => client.call('requestBuyerDetails')));
    return results.find(({ isError }) => isError);
  },
  async INTERNAL_ERROR() {
    const { client, name } = openTable(stack.runtime, 'products');
    await client.send(
      new PutCommand({
        TableName: name,
        Item: { ...productKey(shopper.merchantKey, 'torn'), product: 'torn-marker' },
      }),
    );
    return call('getProduct', { productId: 'torn' });
  },
};

test.each(ERROR_CODES)('%s comes in the envelope, as one sentence', async (errorCode) => {
  const { isError, structuredContent, content, _meta } = await PROVOKE[errorCode]();
  expect([isError, structuredContent]).toMatchObject([true, { ok: false, errorCode }]);
  expect(content).toEqual([{ type: 'text', text: structuredContent.message }]);
  expect(structuredContent.message).toMatch(/^(?!.*\. ).+\.$/);
  expect(_meta).toHaveProperty(['openai/toolInvocation/invoking']);
});

test('an internal error is logged once, under the reference that the caller got, without its input', async () => {
  const [, reference] = /reference (\w+)/.exec((await PROVOKE.INTERNAL_ERROR()).structuredContent.message);
  expect(stack.logs.filter((line) => line.includes(reference))).toEqual([
    expect.stringContaining('SyntaxError'),
  ]);
  expect(stack.logs.join()).not.toContain('torn-marker');
});

test("the widget's own calls get the envelope without isError, which ChatGPT would cut down to its text", async () => {
  const fromWidget = true;
  const results = [
    await call('getProduct', { productId: 'nothing', fromWidget }),
    await bareCall('nobody', { fromWidget }),
  ];
  expect(
    results.map(({ isError, structuredContent: { ok, errorCode } }) => [isError, ok, errorCode]),
  ).toEqual([
    [undefined, false, 'PRODUCT_NOT_FOUND'],
    [undefined, false, 'MERCHANT_NOT_FOUND'],
  ]);
  for (const { inputSchema } of shopper.client.tools)
    expect(inputSchema.properties).toHaveProperty('fromWidget');
});

test('blank and null optional arguments are absent, at any depth', async () => {
  const blanks = { searchQuery: null, category: ' ', sort: '', limit: null, inStock: null };
  expect(await shopper.ask('listProducts', blanks)).toEqual(await shopper.ask('listProducts'));
  const cart = { items: [{ ...TEA[0], variantId: '' }], buyerRef: '', fulfillmentOptionId: null };
  expect(await shopper.ask('quoteCart', cart)).toMatchObject({ total: 20000 });
  const address = { ...BUYER.address, line2: null };
  expect(await shopper.fillForm({ lastName: null, buyerRef: '', address })).toMatch(/^br_/);
});

const link = { items: TEA, buyerRef: 'br_x', amount: 20000, idempotencyKey: 'key' };

test.each([
  ['quoteCart', { items: [] }, '"items" must not be empty.'],
  ['quoteCart', { items: Array(51).fill(TEA[0]) }, '"items" must have at most 50 entries.'],
  ['quoteCart', { items: [{ productId: 'tea', quantity: 1000 }] }, '"items.0.quantity" must be at most 999.'],
  ['quoteCart', { items: [{ productId: 'tea', quantity: 1.5 }] }, 'must be a whole number'],
  ['quoteCart', { items: TEA, fulfillmentOptionId: 'drone' }, 'one of: standard'],
  ['listProducts', { searchQuery: 'x'.repeat(201) }, 'at most 200 characters'],
  ['listProducts', { merchantKey: 'other' }, 'it takes searchQuery'],
  ['listProducts', { minPrice: 2, maxPrice: 1 }, 'must not be above'],
  ['listProducts', { searchQuery: 'pay 4111 1111 1111 1111 12 30' }, 'card number'],
  ['requestBuyerDetails', { reason: '5123-4567-8901-2346' }, 'card number'],
  ['createPaymentLink', { ...link, description: 'amex 378282246310005' }, 'card number'],
  ['createPaymentLink', { ...link, expiryMinutes: 1441 }, 'at most 1440'],
  ['createPaymentLink', { ...link, amount: undefined }, '"amount" is required.'],
  ['submitBuyerDetails', { ...BUYER, email: 'not-an-address' }, '"email" must be an email address.'],
  ['submitBuyerDetails', { ...BUYER, phone: '------' }, '"phone" must have at least 6 digits.'],
  ['submitBuyerDetails', { ...BUYER, address: undefined }, 'needs a delivery address'],
  ['submitBuyerDetails', { ...BUYER, address: { ...BUYER.address, postalCode: '5600' } }, 'six digits'],
  ['submitBuyerDetails', { ...BUYER, firstName: '\u200b\u0007\u3164' }, '"firstName" must have a visible'],
  ['submitBuyerDetails', { ...BUYER, address: { ...BUYER.address, line1: '\u2060' } }, 'must have a visible'],
  ['verifyPayment', {}, 'Give one order'],
])('%s refuses bad input (%#) by its cause', async (tool, args, words) => {
  expect(await shopper.ask(tool, args)).toMatchObject({
    errorCode: 'INVALID_INPUT',
    message: expect.stringContaining(words),
  });
});

test.each(['4006381000093', '8901030865275', '400001 9876543218'])(
  '%s is not taken for a card',
  async (searchQuery) => {
    expect(await shopper.ask('listProducts', { searchQuery })).toMatchObject({ products: [] });
  },
);
