import { readFileSync } from 'node:fs';
import { codes } from 'currency-codes';
import { buyerDetailsSchema } from '../../functions/buyers/details';
import { readDraft, stateOfPin } from '../../functions/buyers/form-rules';
import { statesOfPin } from '../../functions/platform/indian-states';
import { formatMoney as serverFormat } from '../../functions/platform/money';
import { buildWidget, PRIVATE_PROPERTIES } from '../../widget/build';
import { formatMoney } from '../../widget/shop/format';
import { describeForModel } from '../../widget/shop/model-context';
import { axesOf, firstChoice, pictureOf, variantWith } from '../../widget/shop/variants';

test('the whole widget is one document of at most 80,000 bytes that refers to no other', async () => {
  const html = await buildWidget();
  expect(Buffer.byteLength(html)).toBeLessThanOrEqual(80_000);
  expect(html).not.toMatch(/<link|<script[^>]|@import|url\(|https?:\/\/(?!www\.w3\.org)/);
  expect([html.includes('Odisha'), html.includes('Orissa')]).toEqual([true, false]);
});

test('no tool has a field whose name the build shortens', () => {
  const names = readFileSync('functions/mcp/descriptors.json', 'utf8').match(/\w+(?=":)/g);
  expect(names).toContain('checkoutId');
  expect(names.filter((name) => PRIVATE_PROPERTIES.test(name))).toEqual([]);
});

test("the model is not told a paid order's status as that of a new cart or an open order", () => {
  const told = (basket) =>
    describeForModel({
      screen: {},
      products: new Map(),
      basket: { items: [], lastPaid: { invoiceNumber: 'OLD' }, ...basket },
    });
  expect(told({})).toContain('"invoiceNumber":"OLD","paymentStatus":"paid"}');
  expect(told({ invoiceNumber: 'NEW' })).toContain('"invoiceNumber":"NEW","paymentStatus":"pending"');
  expect(told({ items: [{ productId: 'tea', quantity: 1 }] })).not.toContain('paymentStatus');
});

test('a PIN code fills in the state exactly where the server allows only one', () => {
  for (let prefix = 100; prefix < 1000; prefix++) {
    const states = statesOfPin(`${prefix}001`);
    expect(stateOfPin(`${prefix} 001`)).toBe(states.length === 1 ? states[0].name : undefined);
  }
});

describe('money', () => {
  test.each([
    [12_345_600, 'INR', 'en-US', '₹1,23,456'],
    [7495, 'INR', undefined, '₹74.95'],
    [123_450, 'EUR', 'de-DE', '1.234,50\u00a0€'],
    [123_450, 'USD', 'not_a_locale', '$1,234.50'],
  ])('%d %s in %s is %s', (minor, currency, locale, text) => {
    expect(formatMoney(minor, currency, locale)).toBe(text);
  });

  test('reads as the server writes it, in every currency that a shop can sell in', () => {
    // Metals, units of account and test codes.
    const notMoney = /^(X(?!AF|OF|PF|CD|CG)|CLF|UYW)/;
    const currencies = codes().filter((code) => !notMoney.test(code));
    expect(currencies.map((code) => formatMoney(1_234_567, code))).toEqual(
      currencies.map((code) => serverFormat(1_234_567, code)),
    );
  });
});

describe('the form', () => {
  const info = {
    name: 'Shop',
    fulfillment: { addressRequired: true, countries: ['IN', 'GB'], options: [{ id: 'van' }] },
    postalPrefixes: { van: ['560', 'sw1'] },
  };
  const draft = {
    firstName: ' முருகன் ',
    email: 'a@buyer.example',
    phone: '9845012345',
    postalCode: '560038',
    line1: '1 Road',
    city: 'Bengaluru',
    state: 'Karnataka',
  };
  const faults = (change) =>
    Object.entries(readDraft({ ...draft, ...change }, info).errors).flatMap(([name, error]) =>
      error ? [name] : [],
    );

  test.each([
    '+91 98450 12345',
    '098450-12345',
    '919845012345',
    '0091 (98450) 12345',
    '+91 098450 12345',
    '९८४५०१२३४५',
    '௯௮௪௫௦௧௨௩௪௫',
    '\u202a+91 98450‑12345\u202c',
  ])('reads the mobile number %s', (phone) =>
    expect(readDraft({ ...draft, phone }, info).details.phone).toBe('+919845012345'),
  );

  test.each([
    {},
    { phone: '9198450123' },
    { phone: '+44 20 7946 0000' },
    { postalCode: '५६० ०३८' },
    { country: 'GB', postalCode: 'SW1A 1AA', phone: '020 7946 0000' },
  ])('takes %j, and so does the server', (change) => {
    expect(faults(change)).toEqual([]);
    expect(
      buyerDetailsSchema.safeParse(readDraft({ ...draft, ...change }, info).details).error,
    ).toBeUndefined();
  });

  test('faults a line that is too long, and does not cut it', () => {
    const { details, errors } = readDraft({ ...draft, line1: 'x'.repeat(225) }, info);
    expect([details.address.line1.length, errors.line1]).toEqual([225, 'Use at most 200 characters.']);
  });

  test.each([
    ['firstName', '  '],
    ['phone', '98450 1234'],
    ['phone', '1234567890'],
    ['phone', 'call me'],
    ['email', 'a@buyer'],
    ['email', 'a b@buyer.example'],
    ['postalCode', '56003'],
    ['postalCode', '060038'],
    ['postalCode', '110001'],
  ])('faults %s for "%s"', (name, value) => expect(faults({ [name]: value })).toEqual([name]));
});

describe('variants', () => {
  const variant = (Size, Colour, price = 100, inStock = true) => ({
    id: Size + Colour,
    name: `${Size} / ${Colour}`,
    price,
    inStock,
    options: { Size, Colour },
  });
  const variants = [
    variant('S', 'Red', 50, false),
    variant('M', 'Red'),
    variant('S', 'Blue', 80),
    variant('L', 'Green'),
  ];

  test('the first choice is the cheapest in stock', () => expect(firstChoice(variants).id).toBe('SBlue'));

  test('a combination that does not exist is no variant', () => {
    const axes = axesOf(variants);
    expect(variantWith(variants, axes, ['S', 'Red']).id).toBe('SRed');
    expect(variantWith(variants, axes, ['L', 'Red'])).toBeUndefined();
  });

  test("a variant with no picture has its colour's, or else the product's, in doubt", () => {
    const product = {
      imageUrl: 'red.png',
      variants: variants.with(0, { ...variants[0], imageUrl: 'red.png' }),
    };
    expect(pictureOf(product, variants[1])).toEqual({ url: 'red.png' });
    expect(pictureOf(product, variants[2])).toEqual({ url: 'red.png', isDoubtful: true });
    expect(pictureOf({ ...product, variants: variants.slice(0, 2) }, variants[1]).isDoubtful).toBe(false);
  });

  test('each can be chosen even when options and names do not tell them apart', () => {
    const twins = [variant('S', 'Red'), { ...variant('S', 'Red'), id: 'other' }];
    const [axis] = axesOf(twins);
    expect(twins.map(axis.valueOf)).toEqual(['S / Red (SRed)', 'S / Red (other)']);
  });
});
