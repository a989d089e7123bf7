import fc from 'fast-check';
import { mapValues, sum } from '../../functions/platform/collections';
import { paidByLine, refundOfLine } from '../../functions/pricing/line-amounts';
import { billFor, buyerIn, CHANDIGARH_GSTIN, flatFee, gstOf, KARNATAKA_GSTIN, merchantWith } from './support';

const registered = (file = {}, gst = {}) => merchantWith({ gst: gstOf(KARNATAKA_GSTIN, gst), ...file });
const inMumbai = buyerIn('Maharashtra', '400001');
const taxes = (amounts) => ({ cgst: 0, sgst: 0, utgst: 0, igst: 0, ...amounts });

test('a runaway name that an earlier release stored is cut on the bill', () => {
  const long = 'Tea '.repeat(40_000);
  const [line] = billFor(merchantWith(), [{ price: 500, name: long, variantName: long }]).lines;
  expect([line.name.length, line.variantName.length]).toEqual([400, 255]);
});

describe('GST', () => {
  test('within a state it is half CGST and half SGST, each rounded by itself', () => {
    expect(billFor(registered(), [{ price: 24900, quantity: 2, taxRatePercent: 5 }])).toMatchObject({
      total: 49800,
      tax: 2372,
      lines: [{ gst: taxes({ taxableValue: 47428, cgst: 1186, sgst: 1186 }) }],
      gst: { document: 'tax_invoice', gstin: KARNATAKA_GSTIN },
    });
  });

  test('between states it is IGST, on each line with its shares of discount and delivery', () => {
    const items = [
      { price: 129900, taxRatePercent: 5 },
      { price: 79900, taxRatePercent: 18 },
    ];
    const bill = billFor(registered({ fulfillment: flatFee(9900) }), items, {
      buyer: inMumbai,
      discount: { code: 'OFF', amount: 20000 },
    });
    expect(bill).toMatchObject({
      total: 199700,
      lines: [
        { discount: 12383, gst: taxes({ taxableValue: 117759, igst: 5888 }) },
        { discount: 7617, gst: taxes({ taxableValue: 64452, igst: 11601 }) },
      ],
    });
    expect(paidByLine(bill)).toEqual([123647, 76053]);
  });

  test("a code can lower a shirt's rate, and a union territory has UTGST", () => {
    const merchant = merchantWith({ gst: gstOf(CHANDIGARH_GSTIN), tax: { pricesIncludeTax: false } });
    const shirt = [{ price: 279900, hsn: '6205' }];
    const buyer = buyerIn('Chandigarh', '160017', { gstin: CHANDIGARH_GSTIN, businessName: 'Test Works' });
    expect(billFor(merchant, shirt, { buyer, discount: { code: 'OFF', amount: 30000 } })).toMatchObject({
      total: 262396,
      lines: [{ taxRatePercent: 5, gst: taxes({ taxableValue: 249900, cgst: 6248, utgst: 6248 }) }],
    });
    expect(billFor(merchant, shirt, { buyer })).toMatchObject({
      total: 330282,
      lines: [{ taxRatePercent: 18 }],
    });
  });

  test.each([
    [{ price: 262500, quantity: 3 }, 5],
    [{ price: 262501 }, 18],
    [{ price: 500000, taxRatePercent: 5 }, 18],
    [{ price: 500000, taxRatePercent: 0 }, 0],
    [{ price: 90000, taxRatePercent: 18 }, 18],
    [{ price: 90000, taxRatePercent: 18, hsn: '6109' }, 5],
    [{ price: 500000, taxRatePercent: 5, hsn: '0901' }, 5],
  ])('with tax included, %j of apparel is taxed at %d%%', (item, rate) => {
    expect(billFor(registered({}, { defaultHsn: '6109' }), [item]).lines[0].taxRatePercent).toBe(rate);
  });

  test("goods billed to a business follow its state, not the parcel's", () => {
    const buyer = { ...inMumbai, gstin: KARNATAKA_GSTIN };
    expect(billFor(registered(), [{ price: 10500, taxRatePercent: 5 }], { buyer }).lines[0].gst).toEqual(
      taxes({ taxableValue: 10000, cgst: 250, sgst: 250 }),
    );
  });

  test.each([
    ['exempt goods', {}, 0, {}, 'bill_of_supply'],
    ['a composition seller', { composition: true }, 5, {}, 'bill_of_supply'],
    ["an e-invoicing seller's consumer", { eInvoicing: true }, 5, {}, 'tax_invoice'],
    ["an e-invoicing seller's business buyer", { eInvoicing: true }, 5, { gstin: KARNATAKA_GSTIN }, 'none'],
  ])('the document for %s', (_, gst, taxRatePercent, more, document) => {
    const bill = billFor(registered({}, gst), [{ price: 10500, taxRatePercent }], {
      buyer: buyerIn('KA', '560001', more),
    });
    expect([bill.gst.document, bill.tax]).toEqual([document, document === 'bill_of_supply' ? 0 : 500]);
  });

  test('a composition seller does not deliver to another state', () => {
    expect(() =>
      billFor(registered({}, { composition: true }), [{ price: 500 }], { buyer: inMumbai }),
    ).toThrow('does not deliver');
  });
});

describe('a discount', () => {
  const merchant = merchantWith({
    fulfillment: { options: [{ id: 'post', label: 'Post', fee: 4900, freeAbove: 40000 }] },
  });
  const items = [
    { price: 20000, category: 'Tea' },
    { price: 10000, category: 'Mugs' },
  ];

  test.each([
    [{ percent: 10 }, [2000, 1000], 31900],
    [{ percent: 50, maxAmount: 100 }, [67, 33], 34800],
    [{ percent: 10, categories: ['TEA'] }, [2000, 0], 32900],
    [{ amount: 15000, productIds: ['p1'] }, [0, 10000], 24900],
    [{ freeDelivery: true }, [0, 0], 30000],
  ])('of %j', (rule, shares, total) => {
    const bill = billFor(merchant, items, { discount: { code: 'X', ...rule } });
    expect([bill.lines.map(({ discount }) => discount), bill.total, bill.discountCode]).toEqual([
      shares,
      total,
      'X',
    ]);
  });

  test('keeps free delivery, and leaves a rupee to pay', () => {
    expect(billFor(merchant, [{ price: 40000 }], { discount: { code: 'X', percent: 100 } })).toMatchObject({
      shipping: 0,
      discount: 39900,
      total: 100,
    });
  });

  test.each([
    [{ minimumOrder: 50000 }, 'add ₹200 more'],
    [{ categories: ['Coffee'] }, 'not for anything in this cart'],
  ])('with %j is refused', (rule, words) => {
    expect(() => billFor(merchant, items, { discount: { code: 'X', percent: 5, ...rule } })).toThrow(words);
  });
});

describe('for any cart', () => {
  const upTo = (max, min = 0) => fc.integer({ min, max });
  const anyItems = fc.array(
    fc.record({
      price: fc.oneof(upTo(130, 100), upTo(5_000_000, 100)),
      quantity: upTo(7, 1),
      taxRatePercent: fc.constantFrom(0, 0.25, 3, 5, 12.5, 18, 40),
    }),
    { minLength: 1, maxLength: 6 },
  );
  const anyShop = fc.record({ fee: upTo(20000), pricesIncludeTax: fc.boolean() });
  const anyBill = fc
    .record({
      items: anyItems,
      shop: anyShop,
      gst: fc.constantFrom(undefined, gstOf(KARNATAKA_GSTIN)),
      buyer: fc.constantFrom(inMumbai, buyerIn('Karnataka', '560001')),
      rule: fc.oneof(
        fc.record({ percent: upTo(100, 1) }),
        fc.record({ amount: upTo(9_000_000) }),
        fc.constant({ freeDelivery: true }),
      ),
    })
    .map(({ items, shop: { fee, ...tax }, gst, buyer, rule }) =>
      billFor(merchantWith({ gst, tax, fulfillment: flatFee(fee) }), items, {
        buyer,
        discount: { code: 'X', ...rule },
      }),
    );
  const holds = (...args) => fc.assert(fc.property(...args), { seed: 15, numRuns: 300 });

  test('with no GST, code or rates, tax is rounded once on each line and delivery has none', () => {
    holds(anyItems, anyShop, (items, { fee, pricesIncludeTax }) => {
      const bill = billFor(merchantWith({ tax: { pricesIncludeTax }, fulfillment: flatFee(fee) }), items);
      const tax = sum(
        items.map(({ price, quantity, taxRatePercent: rate }) =>
          Math.round((price * quantity * rate) / (pricesIncludeTax ? 100 + rate : 100)),
        ),
      );
      expect([bill.tax, bill.total]).toEqual([tax, bill.subtotal + fee + (pricesIncludeTax ? 0 : tax)]);
    });
  });

  test('the parts add up, and none is negative', () => {
    holds(anyBill, (bill) => {
      const { lines, subtotal, discount, shipping, tax, taxIncluded, total } = bill;
      expect(sum(lines.map((line) => line.discount))).toBe(discount);
      expect(subtotal - discount + shipping + (taxIncluded ? 0 : tax)).toBe(total);
      expect(sum(paidByLine(bill))).toBe(total);
      if (bill.gst) expect(lines.map(({ gst }) => sum(Object.values(gst)))).toEqual(paidByLine(bill));
      expect(total).toBeGreaterThanOrEqual(100);
      expect(lines.filter((line) => line.discount > line.lineTotal)).toEqual([]);
      expect(JSON.stringify(bill)).not.toMatch(/:-|(?<!Percent"):\d+\.\d/);
    });
  });

  test('refunding every unit, in any steps and order, returns what was paid, tax by tax', () => {
    holds(anyBill, fc.infiniteStream(fc.nat()), (bill, draws) => {
      const left = bill.lines.map(({ quantity }) => quantity);
      const refunds = [];
      while (sum(left) > 0) {
        const index = draws.next().value % left.length;
        const quantity = draws.next().value % (left[index] + 1);
        const alreadyRefunded = bill.lines[index].quantity - left[index];
        refunds.push({ index, ...refundOfLine(bill, index, { quantity, alreadyRefunded }) });
        left[index] -= quantity;
      }
      expect(Math.min(...refunds.map(({ amount }) => amount))).toBeGreaterThanOrEqual(0);
      expect(sum(refunds.map(({ amount }) => amount))).toBe(bill.total);
      for (const [index, { gst = {} }] of bill.lines.entries()) {
        const own = refunds.filter((refund) => refund.index === index);
        expect(mapValues(gst, (_, part) => sum(own.map((refund) => refund.gst[part])))).toEqual(gst);
      }
    });
  });
});
