import { BUYER } from '../support/shopper';
import { startTestStack } from '../support/stack';

let stack;
beforeAll(async () => (stack = await startTestStack()));
afterAll(() => stack.stop());

const payOnPage = (paymentLink, fields) =>
  fetch(paymentLink, { method: 'POST', body: new URLSearchParams(fields) });

test.each([
  ['with', {}],
  ['without', { notify: '0' }],
])('two coffees are found, quoted, paid and verified %s a webhook', async (_, fields) => {
  const client = await stack.connect('demo');
  const ask = async (tool, args) => (await client.call(tool, args)).structuredContent;

  const { products } = await ask('listProducts', { searchQuery: 'cold pressed coffee' });
  expect(products[0]).toMatchObject({
    id: 'sku_1',
    name: 'Cold-pressed coffee',
    price: 24900,
    currency: 'INR',
    inStock: true,
  });

  const items = [{ productId: 'sku_1', quantity: 2 }];
  const { buyerRef, formOpen } = await ask('requestBuyerDetails', { items });
  expect([formOpen, buyerRef]).toEqual([true, expect.stringMatching(/^br_[0-9a-f]{32}$/)]);
  expect(await ask('submitBuyerDetails', { ...BUYER, buyerRef })).toEqual({
    buyerRef,
    expiresAt: expect.any(String),
  });
  expect(await ask('quoteCart', { items, buyerRef })).toMatchObject({
    subtotal: 49800,
    shipping: 0,
    total: 49800,
  });

  const link = await ask('createPaymentLink', { items, buyerRef, amount: 49800, idempotencyKey: buyerRef });
  const { invoiceNumber } = link;
  expect(invoiceNumber).toMatch(/^[A-Z0-9]{16}$/);
  expect(link).toMatchObject({
    status: 'created',
    linkStatus: 'pending',
    amount: 49800,
    merchantTransactionId: invoiceNumber,
  });
  const button = await fetch(`${link.payUrl}/payu`, { redirect: 'manual' });
  expect(button.headers.get('location')).toBe(link.paymentLink);
  // The buyer takes longer at PayU than the button's check is reused for.
  stack.clock.advance(4000);

  await payOnPage(link.paymentLink, { outcome: 'success', ...fields });
  const [{ payuId, txnId }] = stack.payu.link(invoiceNumber).attempts;
  expect(await ask('getPaymentLinkStatus', { invoiceNumber })).toMatchObject({
    status: 'paid',
    amount: 49800,
    payuId,
  });
  expect(await ask('verifyPayment', { merchantTransactionId: invoiceNumber })).toMatchObject({
    status: 'success',
    unmappedStatus: 'captured',
    amount: 49800,
    payuId,
    txnId,
  });

  await stack.idle();
  const events = await (await fetch(`${stack.url}/local/events?merchantKey=demo`)).json();
  expect(events.filter(({ data }) => data.invoiceNumber === invoiceNumber)).toMatchObject([
    {
      type: 'order.paid',
      data: {
        payuId,
        livemode: false,
        amount: 49800,
        currency: 'INR',
        lines: [{ productId: 'sku_1', quantity: 2 }],
        buyer: BUYER,
      },
    },
  ]);
});
