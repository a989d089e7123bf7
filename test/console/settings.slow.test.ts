import { BUYER, newShopper, TEA } from '../support/shopper';
import { startTestStack } from '../support/stack';
import { signIn, WITH_CONSOLE } from './support';

let stack, shop, owner;
beforeAll(async () => (stack = await startTestStack({ demo: false })));
beforeEach(async () => {
  shop = await newShopper(stack, WITH_CONSOLE);
  owner = await signIn(stack, shop.merchantKey);
});
afterAll(() => stack.stop());

function quote(args) {
  stack.clock.advance(30_000);
  return shop.ask('quoteCart', { items: TEA, ...args });
}

test('a code is made in rupees, works for buyers and ends', async () => {
  const form = await owner.get('/console/discounts/new');
  const tooMuch = await form.submit('Make the code', { code: 'big', percent: '120%' });
  expect(tooMuch.text).toContain('Percentage: It can be at most 100.');
  expect(tooMuch.forms[0].fields).toMatchObject({ code: 'big', percent: '120%' });

  const terms = { code: 'tea', kind: 'amount', amount: '₹12.50', categories: 'Drinks' };
  const list = await form.submit('Make the code', terms);
  expect(list.text).toContain('TEA Active ₹12.50 off · only Drinks');
  expect(await quote({ discountCode: 'TEA' })).toMatchObject({ total: 18750 });
  expect((await list.submit('End this code')).text).toContain('TEA Ended');

  await form.submit('Make the code', { ...terms, amount: '20' });
  expect((await list.submit('End this code')).status).toBe(409);
  expect(await quote({ discountCode: 'TEA' })).toMatchObject({ total: 18000 });
});

test('codes are listed a page at a time', async () => {
  const form = await owner.get('/console/discounts/new');
  for (let at = 0; at < 27; at++)
    await owner.post(
      '/console/discounts',
      { ...form.forms[0].fields, code: `CODE${at}`, percent: '5' },
      { follow: false },
    );
  const first = await owner.get('/console/discounts');
  const second = await owner.get(/href="([^"]*)">Next page/.exec(first.html)[1]);
  const codesOn = ({ text }) => text.match(/CODE\d+(?= Active)/g);
  expect(codesOn(first)).toHaveLength(25);
  expect(codesOn(second)).toEqual(['CODE1', 'CODE0']);
});

test('delivery rates reach the quote, and a mistake is explained without keys', async () => {
  const form = await owner.get('/console/settings/delivery/standard');
  const typed = { fee: '49', minDays: '2', maxDays: '4', states0: 'assam, Goa', fee0: '120' };
  for (const [mistake, words] of [
    [{ states0: 'Atlantis' }, "States: Use one of India's states"],
    [{ fee0: '' }, 'Give each rate a fee'],
    [{ fee: '12,50' }, 'Fee: write an amount'],
    [{ pins: '110-119' }, 'give no ranges'],
    [{ minDays: '9' }, 'Days to deliver: The fewest cannot be more than the most.'],
  ])
    expect((await form.submit('Save', { ...typed, ...mistake })).text).toContain(words);
  expect((await form.submit('Save', typed)).text).toContain('₹49 · 1 rate by place or weight · 2 to 4 days');
  const address = { ...BUYER.address, state: 'Assam', postalCode: '781001' };
  expect(await quote({ buyerRef: await shop.fillForm({ address }) })).toMatchObject({ shipping: 12000 });
  expect(await quote({ buyerRef: await shop.fillForm() })).toMatchObject({ shipping: 4900 });

  await (await owner.get('/console/settings/delivery')).submit('Save', { label: 'Same day!', fee: '200' });
  const removed = await (await owner.get('/console/settings/delivery/standard')).submit('Remove');
  expect(removed.text).not.toContain('Standard');
  expect(await quote({})).toMatchObject({ shipping: 20000, fulfillment: { id: 'same-day' } });
});

test("the second of two people gets a conflict, with their own words and the other's", async () => {
  const form = await owner.get('/console/settings/policies');
  await form.submit('Save', { refundPolicy: 'Within 7 days.' });
  expect((await form.submit('Save', { refundPolicy: 'Within 7 days.' })).status).toBe(200);
  const mistyped = await form.submit('Save', { refundPolicy: 'Never.', minimumOrder: 'ten' });
  const second = await mistyped.submit('Save', { minimumOrder: '' });
  expect([second.status, second.text]).toEqual([
    409,
    expect.stringContaining('Never. Saved now: Within 7 days.'),
  ]);
  expect(second.text.match(/Saved now/g)).toHaveLength(1);

  const upsideDown = await second.submit('Save', { minimumOrder: '500', maximumOrder: '100' });
  expect(upsideDown.text).toContain('The smallest order cannot be more than the largest.');
  await second.submit('Save');
  stack.clock.advance(30_000);
  expect(JSON.stringify(await shop.ask('getStoreInfo'))).toContain('Never.');
  expect((await owner.get('/console/settings/activity')).text).toContain('Changed settings policies');
});

test('an API key is shown once, and can be revoked', async () => {
  const form = await owner.get('/console/settings/keys');
  expect((await form.submit('Make a key', { name: 'Tally' })).text).toMatch(/csk_\w+/);
  const reloaded = await form.submit('Make a key', { name: 'Tally' });
  expect([reloaded.status, reloaded.html.includes('csk_')]).toEqual([400, false]);
  expect((await reloaded.submit('Revoke this key')).text).toContain('No keys');
});
