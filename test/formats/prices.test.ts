import fc from 'fast-check';
import { readPrice } from '../../functions/ingestion/mapping/price';
import { minorDigits, minorToDecimal } from '../../functions/platform/money';
import { pricesIn, read, workbook } from './feeds';

const table = (...prices) =>
  `id,name,price\n${prices.map((price, at) => `p${at},Tea,"${price}"\n`).join('')}`;

test.each([
  ['3,5', 'eur', 350],
  ['1,299.00', 'inr', 129900],
  ['1,24,999.50', 'inr', 12499950],
  ['24.99', 'usd', 2499],
  ['1500 JPY', 'jpy', 1500],
  ['890.0 ISK', 'isk', 890],
  ['2.750 KWD', 'kwd', 2750],
  ['1.15', 'usd', 115],
  ['0.29', 'usd', 29],
  ['.50', 'usd', 50],
  ['$.50', 'usd', 50],
  ['Rs.50', 'inr', 5000],
  ['Rs. 1,500/-', 'inr', 150000],
  ['रु.50', 'inr', 5000],
  ['₹ 2,599', 'inr', 259900],
  ['２４．９９', 'usd', 2499],
  ['₹४९९', 'inr', 49900],
  ['499 rupees only', 'inr', 49900],
  ['1.299,95 €', 'eur', 129995],
  ['1\u202f299,95', 'eur', 129995],
  ['12,- €', 'eur', 1200],
  ["CHF 1'299.50", 'chf', 129950],
  ['10,00 USD', 'usd', 1000],
  ['US$5', 'usd', 500],
  ['34.000000', 'usd', 3400],
  ['¥1,500', 'jpy', 1500],
  ['1.250.000 ₫', 'vnd', 1250000],
])('%s in %s is %d minor units', async (price, currency, minor) => {
  expect(await pricesIn(table(price), { currency })).toEqual([minor]);
});

test.each([
  ['1.299', 'eur', /"1.299" is ambiguous.*decimalSeparator.*--decimal-separator/],
  ['1,299', 'eur', /ambiguous/],
  ['12.500', 'usd', /ambiguous/],
  ['2,750', 'kwd', /ambiguous/],
  ['15.000', 'vnd', /ambiguous/],
  ['10.00 USD', 'inr', /not in the shop's currency, INR/],
  ['$10', 'inr', /shop's currency/],
  ['CA$10', 'usd', /shop's currency/],
  ['€10', 'usd', /shop's currency/],
  ['10 euros', 'usd', /not a plain amount/],
  ['1.5 lakh', 'inr', /not a plain amount/],
  ['2k', 'inr', /not a plain amount/],
  ['10%', 'inr', /not a plain amount/],
  ['from 10', 'usd', /not a plain amount/],
  ['-5', 'usd', /negative/],
  ['(5.00)', 'usd', /negative/],
  ['10-20', 'usd', /not a number/],
  ['10 20', 'usd', /not a number/],
  ['1,2,3', 'usd', /not a number/],
  ['1e3', 'usd', /not a number/],
  ['12.03.2027', 'eur', /not a number/],
  ['Call us', 'usd', /not a number/],
  ['0.125', 'usd', /more decimals than USD/],
  ['9.5', 'jpy', /more decimals than JPY/],
  ['99999999999999999999', 'usd', /not a usable amount/],
  ['0.00', 'usd', /zero/],
  ['', 'usd', /no price/],
])('%j in %s is skipped with its row and cause', async (price, currency, reason) => {
  expect(await read(table(price), { currency })).toMatchObject({
    products: [],
    skipped: [{ row: 2, id: 'p0', reason: expect.stringMatching(reason) }],
  });
});

test.each([
  ['a later decimal comma', ['1.299', '4,50'], {}, [129900, 450]],
  ['a later decimal point', ['1,299', '4.50'], {}, [129900, 450]],
  ['the setting', ['1.299', '12,500'], { decimalSeparator: ',' }, [129900, 1250]],
  ['nothing when the file is mixed', ['1.299', '4,50', '4.50'], {}, [450, 450]],
  ['no mistyped price that would make it decimals', ['1,500', '12,99'], { currency: 'inr' }, [1299]],
  ['no point that would make it decimals', ['1.500', '4.50'], {}, [450]],
  ['nothing against the setting', ['4,50', '4.50'], { decimalSeparator: '.' }, [450]],
])('a two-way price is settled by %s', async (_, prices, settings, expected) => {
  expect(await pricesIn(table(...prices), { currency: 'eur', ...settings })).toEqual(expected);
});

test('number cells are exact whatever the separator setting', async () => {
  const rows = [
    ['id', 'name', 'price'],
    ['a', 'Jam', 12.5],
    ['b', 'Jam', '12,5'],
    ['c', 'Jam', 19.989999999999995],
  ];
  for (const decimalSeparator of [',', undefined])
    expect(await pricesIn(workbook({ Prices: rows }), { currency: 'eur', decimalSeparator })).toEqual([
      1250, 1250, 1999,
    ]);
});

test.each([
  ['a mapping in minor units', table('640'), { mapping: { priceUnit: 'minor' } }, [640]],
  ['a fraction of a minor unit', table('6.40'), { mapping: { priceUnit: 'minor' } }, []],
  ['a header in cents', 'id,name,price_cents\na,Tea,640', {}, [640]],
  ['a header in another currency', 'id,name,Price (EUR)\na,Tea,5', {}, []],
  ['a column per currency', 'id,name,Price (EUR),Price (USD)\na,Tea,5,6', {}, [600]],
  ['a currency column', 'id,name,price,currency\na,Tea,5,EUR\nb,Tea,6,usd', {}, [600]],
  ['a sale in another currency', 'id,name,price,sale price\na,Tea,5,4 EUR', {}, []],
  [
    'a selling price beside a list price and a cost',
    'Item,Cost price,MRP,Selling price\nTea,3,9,7',
    {},
    [700],
  ],
  [
    'a sale price that is none, zero or higher',
    'name,price,sale price\na,5,-\nb,5,0\nc,5,6',
    {},
    [500, 500, 500],
  ],
  [
    'an amount with its currency',
    [
      { name: 'a', price: { amount: 5, currency: 'USD' } },
      { name: 'b', price: { amount: 5, currency: 'EUR' } },
    ],
    {},
    [500],
  ],
  ['a price per kilo beside the price', 'name,price,price per kg\nTea,5,50', {}, [500]],
  ['a sale that is switched off', 'name,price,sale price,on sale\na,5,4,no\nb,5,4,yes', {}, [500, 400]],
  ['an offer that has run out', 'name,price,offer price,Offer Expiry Date\na,5,4,2020-01-01', {}, [500]],
  ['a total', 'name,price\nTea,5\nTotal,5', {}, [500]],
  ['a total under a Shopify export', 'Title,URL handle,Price\nTea,tea,5\nCap,,4\nTotal,,9\n', {}, [500, 400]],
  [
    'a record that lacks the price the others have',
    [
      { name: 'a', price: 5, mrp: 9 },
      { name: 'b', mrp: 9 },
    ],
    {},
    [500],
  ],
  ['a scaled amount', [{ name: 'a', price: { amount: 500, divisor: 100 } }], {}, []],
  ['two prices in one field', [{ name: 'a', price: [5, 6] }], {}, []],
  ['an unquoted thousands comma', 'id,name,price,note\na,Sofa,1,299.00,\nb,Cap,5,\n', {}, [500]],
  [
    'an unquoted thousands comma in most rows',
    'id,name,price,note\na,Sofa,1,299.00,\nb,Bed,2,499.00,\nc,Cap,5,\n',
    {},
    [500],
  ],
  ['a trailing separator after two numbers', 'name,price,stock\na,5,100,\nb,6,200,\n', {}, [500, 600]],
  ["a billing program's sale rate", 'Item,M.R.P.,Sale Rate,Purchase Rate\nSoap,50,45,38', {}, [4500]],
  ['an MRP beside what the shop paid', 'Item,MRP,Purchase Price,GST Rate\nSoap,50,38,18', {}, [5000]],
  ['a sale price with a blank MRP', 'Item,MRP,Sale price\nTea,,90\nJam,120,110', {}, [9000, 11000]],
  ['a discount already taken off', 'Item,MRP,Discount %,Price\nSoap,50,10,45', {}, [4500]],
  ['a discount with its sale price', 'Item,Price,Discount,Offer price\nSoap,50,10%,45', {}, [4500]],
  [
    'a discount beside a mapped price',
    'Item,Price,Discount\nSoap,45,5',
    { mapping: { price: 'Price' } },
    [4500],
  ],
  ['an offer valid up to a past day', 'name,price,offer price,Offer valid upto\na,5,4,2020-01-31', {}, [500]],
  ['a sale with a bare end date', 'name,price,special price,End Date\na,5,4,2020-01-31', {}, [500]],
  ["a food's expiry date", 'name,price,special price,Expiry Date\na,5,4,2020-01-31', {}, [400]],
])('%s never gives a wrong price', async (_, content, settings, expected) => {
  expect(await pricesIn(content, settings)).toEqual(expected);
});

test.each([
  ['name,Price,Price (incl. GST)\nTea,100,118', /could each be the price.*mapping/],
  ['Item,MRP,Festive Price,Cost Price\nSoap,50,45,38', /"MRP" and "Festive Price" could each be the price/],
  ['Dish,Price,\n,Half,Full\nDal,90,160', /Row 2 divides the price/],
])('%j leaves the price column in doubt, and is refused', async (csv, message) => {
  await expect(read(csv)).rejects.toThrow(message);
});

test.each([
  ['Item,MRP,Discount %\nSoap,50,10\nOil,9,0', /before or after its discount of "10".*mapping/],
  ['name,price,discountMode,discountValue\nTee,50,PERCENT,20\nCap,9,PERCENT,0.0', /discount of "20"/],
  ['name,Usual,offer price,offer ends\nTea,10,8,2020-01-31\nJam,10,9,', /no regular price.*mapping/],
  ['Item,Quantity,Price\nRice,5 kg,280\nEggs,12,9', /"5 kg" could be the pack size or the stock/],
])('%j leaves one price in doubt, and skips that row', async (csv, reason) => {
  expect(await read(csv)).toMatchObject({
    products: [{ price: 900 }],
    skipped: [{ row: 2, reason: expect.stringMatching(reason) }],
  });
});

describe('any amount', () => {
  const runs = { seed: 4217, numRuns: 3000 };
  const amount = fc.integer({ min: 1, max: 11 }).chain((length) => fc.integer({ min: 1, max: 10 ** length }));
  const currency = fc.constantFrom('INR', 'USD', 'EUR', 'JPY', 'KWD', 'IDR');
  const written = fc
    .record({
      minor: amount,
      currency,
      locale: fc.constantFrom('en-US', 'en-IN', 'de-DE', 'de-CH', 'fr-FR', 'pt-BR'),
      useGrouping: fc.boolean(),
      trailingZeroDisplay: fc.constantFrom('auto', 'stripIfInteger'),
      sign: fc.constantFrom('#', 'CODE #', '# CODE', 'CODE#'),
    })
    .map(({ minor, currency, locale, sign, ...style }) => {
      const digits = minorDigits(currency);
      const format = new Intl.NumberFormat(locale, { minimumFractionDigits: digits, ...style });
      const text = sign.replace('CODE', currency).replace('#', format.format(minorToDecimal(minor, digits)));
      return { minor, currency, text, separator: (1.5).toLocaleString(locale)[1] };
    });

  test('reads back exactly once its separator is known', () => {
    fc.assert(
      fc.property(written, ({ minor, currency, text, separator }) => {
        expect(readPrice(text, { currency, decimalSeparator: separator })).toBe(minor);
        expect(readPrice(text, { currency, evidence: { decimalSeparator: separator } })).toBe(minor);
      }),
      runs,
    );
  });

  test('is otherwise exact or called ambiguous', () => {
    fc.assert(
      fc.property(written, ({ minor, currency, text, separator }) => {
        // With three decimals, a lone point is the decimal point.
        fc.pre(!(currency === 'KWD' && separator === ',' && !text.includes(',')));
        const price = readPrice(text, { currency });
        expect(price).toEqual(
          typeof price === 'number' ? minor : { problem: expect.stringContaining('ambiguous') },
        );
      }),
      runs,
    );
  });

  test('loses nothing as a floating-point number', () => {
    fc.assert(
      fc.property(amount, currency, (minor, currency) => {
        expect(readPrice(minor / 10 ** minorDigits(currency), { currency })).toBe(minor);
      }),
      runs,
    );
  });

  test('is refused in another currency', () => {
    fc.assert(
      fc.property(written, ({ currency, text }) => {
        fc.pre(text.includes(currency));
        expect(readPrice(text, { currency: 'gbp' })).toEqual({
          problem: expect.stringContaining("shop's currency"),
        });
      }),
      runs,
    );
  });

  test('and any other text gives a whole number or a problem', () => {
    const text = fc.string({ unit: fc.constantFrom(..."0123456789.,' -₹eRs") });
    fc.assert(
      fc.property(text, currency, (text, currency) => {
        const price = readPrice(text, { currency });
        expect(
          typeof price === 'number' ? Number.isSafeInteger(price) && price >= 0 : price.problem !== '',
        ).toBe(true);
      }),
      runs,
    );
  });
});
