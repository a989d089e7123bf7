import { DAY, MINUTE } from '../../functions/platform/clock';
import { createTestClock } from '../support/clock';
import { newShopper } from '../support/shopper';
import { startTestStack } from '../support/stack';
import { signIn, WITH_CONSOLE } from './support';

let stack;
beforeAll(async () => {
  // Ten minutes before midnight in India.
  stack = await startTestStack({ demo: false, clock: createTestClock(Date.parse('2027-03-10T18:20Z')) });
});
afterAll(() => stack.stop());

async function openShop() {
  const shopper = await newShopper(stack, WITH_CONSOLE);
  const user = await signIn(stack, shopper.merchantKey);
  const search = async (searchQuery) => (await shopper.ask('listProducts', { searchQuery })).products;
  /** A search's reply does not wait for its count. */
  async function insightWith(text) {
    let page;
    for (let tries = 0; tries < 50 && !page?.text.includes(text); tries++)
      page = await user.get('/console/insight');
    expect(page.text).toContain(text);
    return page;
  }
  return { shopper, user, search, insightWith };
}

test('counts searches, checkouts, paid orders and sales on the shop’s own days', async () => {
  const { shopper, search, insightWith } = await openShop();
  await search('tea');
  await shopper.paidOrder({ items: [{ productId: 'jam', quantity: 2 }] });
  stack.clock.advance(20 * MINUTE);
  await search('jam');
  await search('sofa');
  await shopper.paidOrder();
  await shopper.order();
  const page = await insightWith('11 Mar 2 2 1 ₹200 10 Mar 1 1 1 ₹149.90 9 Mar 0 0 0 ₹0');
  expect(page.text).toContain('Sales ₹349.90');
  expect(page.text).toContain('Best sellers Plum jam 2 sold Assam tea 1 sold');
});

test('the catalog shows what is on hand, held and sold, until the count is declared current', async () => {
  const { shopper, user } = await openShop();
  const items = [{ productId: 'jam', quantity: 1 }];
  await shopper.paidOrder({ items });
  await shopper.order({ items });
  const page = await user.get('/console/catalog');
  expect(page.text).toContain('Plum jam 2 on hand 1 held 1 sold');
  expect((await page.submit('Yes, all my counts are current')).text).toContain(
    'Plum jam 3 on hand 1 held 0 sold',
  );
});

test('a search that found nothing becomes a synonym that search then uses', async () => {
  const { search, insightWith } = await openShop();
  for (const query of ['Murabba', 'murabba', '<i>sofa</i> for me@shop.example 98765 43210'])
    await search(query);
  await insightWith('“<i>sofa</i> for” 1 time');
  const page = await insightWith('“murabba” 2 times');
  expect(page.html).not.toMatch(/<i>|shop\.example|98765/);

  const refused = await page.submit('Add synonym', { 'meaning of murabba': 'xylophone' });
  expect(refused.text).toContain('“xylophone” would find nothing either');
  expect(refused.html.match(/value="xylophone"/g)).toHaveLength(1);
  const added = await page.submit('Add synonym', { 'meaning of murabba': 'jam' });
  expect(added.text).not.toContain('2 times');
  expect((await page.submit('Add synonym', { 'meaning of murabba': 'jam' })).text).toContain(
    'Your synonyms (1) jam murabba ✕ Best',
  );
  stack.clock.advance(MINUTE);
  expect(await search('murabba')).toMatchObject([{ name: 'Plum jam' }]);

  await added.submit('murabba ✕', { phrase: 'murabba' });
  stack.clock.advance(MINUTE);
  expect(await search('murabba')).toEqual([]);
});

test('a search’s text is gone after 30 days', async () => {
  const { shopper, search, insightWith } = await openShop();
  await search('sofa');
  await insightWith('“sofa”');
  stack.clock.advance(30 * DAY);
  const user = await signIn(stack, shopper.merchantKey);
  expect((await user.get('/console/insight')).text).not.toContain('sofa');
});
