import { plainBrowser } from '../support/checkout-page';
import { BUYER, newShopper } from '../support/shopper';
import { startTestStack } from '../support/stack';

let stack, shop, order;
beforeAll(async () => {
  stack = await startTestStack({ demo: false });
  shop = await newShopper(stack, { notifications: { buyerEmails: true } });
  order = await shop.paidOrder();
});
afterAll(() => stack?.stop());

async function ask(url, email) {
  const page = await (await plainBrowser().open(url)).press('Email me', { email });
  await stack.idle();
  return page;
}
const linkIn = ({ content }) => /http\S+/.exec(content[0].text)[0];

test("an order's page mails a buyer their links, and answers a stranger alike", async () => {
  const before = stack.emails(shop.merchantKey).length;
  const [buyer, stranger] = [
    await ask(order.payUrl, BUYER.email),
    await ask(order.payUrl, 'no@shop.example'),
  ];
  expect([buyer.heading, buyer.url, buyer.html]).toEqual(['Check your email', stranger.url, stranger.html]);
  expect(stack.emails(shop.merchantKey).slice(before)).toMatchObject([
    { to: BUYER.email, text: expect.stringContaining(order.payUrl) },
  ]);
});

test("a mistyped order's page and findOrders lead to the form, which keeps a wrong address", async () => {
  for (const url of [order.payUrl.slice(0, -1), linkIn(await shop.client.call('findOrders'))]) {
    expect(await ask(url, '"buyer@')).toMatchObject({
      values: { email: '"buyer@' },
      errors: { email: expect.stringMatching(/email address/) },
    });
  }
});

test('a shop that sends no emails offers no form, and gives its contact', async () => {
  const silent = await newShopper(stack);
  const { payUrl } = await silent.paidOrder();
  expect((await plainBrowser().open(payUrl)).html).not.toContain('<form');
  expect((await silent.ask('findOrders')).message).toMatch(/no emails.*contact .* at /);
  expect((await plainBrowser().open(`${stack.url}/orders/${silent.merchantKey}`)).text).toMatch(
    /contact .* at /,
  );
});
