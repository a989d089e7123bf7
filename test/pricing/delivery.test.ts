import { BUYER, newShopper } from '../support/shopper';
import { startTestStack } from '../support/stack';
import { gstOf, KARNATAKA_GSTIN, merchantWith } from './support';

const FEED = `id,name,price,weight (g)
lehenga,Lehenga,4000,1400
scarf,Scarf,300,
`;
const rates = [
  { fee: 9000 },
  { states: ['assam', 'ML'], fee: 18000, perKg: 5000 },
  { postalPrefixes: ['7810'], fee: 15000 },
  { postalPrefixes: ['781 001'], fee: 12000 },
];

let stack, shopper;
beforeAll(async () => {
  stack = await startTestStack({ demo: false });
  const fulfillment = { countries: ['IN', 'GB'], options: [{ id: 'post', label: 'Post', rates }] };
  shopper = await newShopper(stack, { fulfillment, gst: gstOf(KARNATAKA_GSTIN) }, { feed: FEED });
});
afterAll(() => stack.stop());

const livingAt = (state, postalCode) => ({ address: { ...BUYER.address, state, postalCode } });
const submit = (details) => shopper.ask('submitBuyerDetails', { ...BUYER, ...details });
const quote = async (who, state, postalCode, productId, quantity = 1) =>
  who.ask('quoteCart', {
    items: [{ productId, quantity }],
    buyerRef: await who.fillForm(livingAt(state, postalCode)),
  });

test.each([
  ['Maharashtra', '400001', 3, 9000],
  ['Assam', '786001', 1, 28000],
  ['Meghalaya', '793001', 3, 43000],
  ['Assam', '781005', 3, 15000],
  ['Assam', '781001', 3, 12000],
])('to %s %s, %d lehengas ship for %d', async (state, postalCode, quantity, shipping) => {
  const answer = await quote(shopper, state, postalCode, 'lehenga', quantity);
  expect(answer).toMatchObject({ shipping, total: 400000 * quantity + shipping });
  expect(JSON.stringify(answer)).not.toContain(state);
});

test('before the address is known, the fee is said to be open', async () => {
  expect(await shopper.ask('quoteCart', { items: [{ productId: 'scarf', quantity: 1 }] })).toMatchObject({
    fulfillmentOptions: [{ fee: 9000, feeMayChange: true }],
  });
});

test('an item with no weight is not shipped as weightless', async () => {
  expect(await quote(shopper, 'Assam', '786001', 'scarf')).toMatchObject({
    errorCode: 'ORDER_NOT_ALLOWED',
    message: expect.stringContaining('"Scarf" has none listed'),
  });
});

test('a default weight stands in, and a place with no rate is not served', async () => {
  const fulfillment = {
    defaultWeightGrams: 600,
    options: [{ id: 'post', label: 'Post', rates: [rates[1]] }],
  };
  const regional = await newShopper(stack, { fulfillment }, { feed: FEED });
  expect(await quote(regional, 'Assam', '786001', 'scarf', 2)).toMatchObject({ shipping: 28000 });
  expect(await quote(regional, 'Goa', '403001', 'scarf')).toMatchObject({ reason: 'address_not_served' });
});

test.each([
  [livingAt('Narnia', '560001'), 'address.state'],
  [livingAt('1', '560001'), 'address.state'],
  [livingAt('Maharashtra', '560001'), 'address.state'],
  [livingAt('Karnataka', '999999'), 'address.postalCode'],
  [{ phone: '+98765 43210' }, 'phone'],
  [{ phone: '+65912 34567' }, 'phone'],
  [{ phone: '+091 98765 43210' }, 'phone'],
  [{ phone: '98765 4321' }, 'phone'],
  [{ email: 'priya..s@shop.example' }, 'email'],
  [{ firstName: '\u200b\u0007\u3164' }, 'firstName'],
  [{ gstin: '29AAAAA0000A1Z0', businessName: 'Test Works' }, 'gstin'],
  [{ gstin: KARNATAKA_GSTIN }, 'businessName'],
])('%j is refused on its field', async (details, field) => {
  expect(await submit(details)).toMatchObject({ errorCode: 'INVALID_INPUT', field });
});

test.each([
  livingAt('tamilnadu', '600 001'),
  livingAt('J&K', '190001'),
  livingAt('IN-DL', '110001'),
  livingAt('Orissa', '751001'),
  livingAt('27', '400001'),
  livingAt('उत्तर प्रदेश', '226001'),
  livingAt('Pondicherry', '533464'),
  livingAt('Bihar', '814131'),
  livingAt('जम्मू-कश्मीर', '180001'),
  livingAt('The Dadra And Nagar Haveli And Daman And Diu', '396230'),
  { phone: '098765 43210' },
  { phone: '+44 20 7946 0000' },
  {
    phone: '020 7946 0000',
    address: { ...BUYER.address, country: 'GB', state: 'London', postalCode: 'SW1A 1AA' },
  },
  { gstin: ' 29aaaaa 0000a1zy', businessName: 'Test Works' },
])('%j is taken', async (details) => {
  expect(await submit(details)).toMatchObject({ buyerRef: expect.stringMatching(/^br_/) });
});

test('the merchant gets the state by its usual name', async () => {
  const buyerRef = await shopper.fillForm(livingAt('ka', '560001'));
  await shopper.paidOrder({ buyerRef, items: [{ productId: 'scarf', quantity: 1 }] });
  expect(stack.events(shopper.merchantKey)[0].data.buyer.address.state).toBe('Karnataka');
});

describe('a merchant file', () => {
  const days = (min, max) => ({ deliveryDays: { min, max } });
  const rest = { id: 'rest', label: 'Rest of India', fee: 9000, ...days(4, 7) };
  const northEast = {
    id: 'ne',
    label: 'North East',
    fee: 18000,
    postalPrefixes: ['78', '79'],
    ...days(7, 10),
  };
  const withOptions = (...options) => ({ fulfillment: { options } });

  test.each([
    [withOptions(rest, northEast), '"rates": [{"postalPrefixes":["78","79"],"fee":18000},{"fee":9000}]'],
    [withOptions({ ...rest, rates: [...rates, { states: ['AS'], fee: 1 }] }), 'both give a fee for Assam'],
    [withOptions({ ...rest, rates: [{ states: ['Asam'], fee: 1 }] }), "Use one of India's states"],
    [{ gst: gstOf('29AAAAA0000A1Z0') }, 'is not a GSTIN'],
    [{ gst: gstOf(KARNATAKA_GSTIN), currency: 'USD' }, 'needs the currency INR'],
  ])('with %j is refused', (file, words) => {
    expect(() => merchantWith(file)).toThrow(words);
  });

  test.each([days(1, 2), { deliveryDays: undefined }, { freeAbove: 100000 }])(
    'may have a dearer option with %j',
    (change) => {
      expect(merchantWith(withOptions(rest, { ...northEast, ...change })).fulfillment.options).toHaveLength(
        2,
      );
    },
  );
});
