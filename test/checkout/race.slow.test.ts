import { shopperAt } from '../support/shopper';
import { startTestStack } from '../support/stack';

// RACE=500,100 runs a larger one.
const [buyers, units] = (process.env.RACE ?? '200,50').split(',').map(Number);

let stack;
beforeAll(async () => (stack = await startTestStack({ demo: false })));
afterAll(() => stack.stop());

test(`${buyers} buyers racing for ${units} units get exactly ${units} links, and the rest hear "sold out"`, async () => {
  const { merchantKey } = await stack.addMerchant(
    {},
    { feed: `id,name,price,stock\njam,Jam,100,${units}\n` },
  );
  const { client, fillForm } = await shopperAt(stack, merchantKey);
  const buyerRefs = await Promise.all(Array.from({ length: buyers }, () => fillForm()));
  const items = [{ productId: 'jam', quantity: 1 }];
  const answers = await Promise.all(
    buyerRefs.map((buyerRef) =>
      client.call('createPaymentLink', { items, buyerRef, amount: 10000, idempotencyKey: buyerRef }),
    ),
  );
  const refusals = answers.filter(({ isError }) => isError).map(({ structuredContent }) => structuredContent);
  expect([...new Set(refusals.map(({ errorCode }) => errorCode))]).toEqual(['PRODUCT_OUT_OF_STOCK']);
  expect(refusals.filter(({ message }) => message.includes('sold out'))).toHaveLength(buyers - units);
  expect(stack.payu.links(merchantKey)).toHaveLength(units);
}, 240_000);
