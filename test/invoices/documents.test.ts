import fc from 'fast-check';
import { creditedLines } from '../../functions/invoices/credited-lines';
import { invoiceLines, totalOf } from '../../functions/invoices/document';
import { amountInWords } from '../../functions/invoices/pdf/amount-in-words';
import { drawable } from '../../functions/invoices/pdf/drawable';
import { documentDate, documentNumber, retainedUntil, seriesOf } from '../../functions/invoices/series';
import { refundOfLine } from '../../functions/pricing/line-amounts';
import { billFor, buyerIn, flatFee, gstOf, KARNATAKA_GSTIN, merchantWith } from '../pricing/support';

test('the financial year turns at midnight in India', () => {
  const order = { payu: { environment: 'production' }, bill: { gst: { invoicePrefix: 'CS' } } };
  const turn = Date.parse('2027-03-31T18:30Z');
  expect([turn - 1, turn].map((at) => [seriesOf(order, 'invoice', at), documentDate(at)])).toEqual([
    ['CS/2627', '31-Mar-2027'],
    ['CS/2728', '01-Apr-2027'],
  ]);
  expect(documentDate(retainedUntil(turn - 1) - 1)).toBe('31-Dec-2033');
});

test.each([
  ['CS/2627', 1, 'CS/2627/000001'],
  ['ABC/C2627', 999_999, 'ABC/C2627/999999'],
  ['ABC/C2627', 1_000_000, 'ABCC26271000000'],
  ['TEST/C2627', 12, 'TEST/C2627/00012'],
])('%s number %i fits 16 characters', (series, serial, number) => {
  expect(documentNumber({ series, serial })).toBe(number);
});

test('each credit note equals its refund, and a full refund in any steps credits the invoice tax by tax', () => {
  const item = fc.record({
    price: fc.integer({ min: 100, max: 300_000 }),
    quantity: fc.integer({ min: 1, max: 4 }),
    taxRatePercent: fc.constantFrom(0, 0.25, 5, 18, 40),
  });
  const step = fc.record({ isByLine: fc.boolean(), pick: fc.nat() });
  const sellers = [true, false].map((pricesIncludeTax) =>
    merchantWith({ gst: gstOf(KARNATAKA_GSTIN), tax: { pricesIncludeTax }, fulfillment: flatFee(4900) }),
  );
  const buyers = [buyerIn('Karnataka', '560001'), buyerIn('Assam', '781001')];
  const items = fc.array(item, { minLength: 1, maxLength: 4 });
  const property = fc.property(items, fc.array(step), fc.nat(1), fc.nat(1), (cart, steps, seller, buyer) => {
    const bill = billFor(sellers[seller], cart, { buyer: buyers[buyer] });
    const [credits, notes, refunded] = [[], [], cart.map(() => 0)];
    let left = bill.total;
    function refund(amount, lines) {
      if (amount === 0) return;
      const note = creditedLines(bill, credits, { amount, lines });
      expect(totalOf(note)).toBe(amount);
      for (const { gst } of note)
        expect([gst.cgst, Math.min(0, ...Object.values(gst))]).toEqual([gst.sgst, 0]);
      credits.push({ amount, lines });
      notes.push(...note);
      left -= amount;
    }
    for (const { isByLine, pick } of steps) {
      const index = pick % cart.length;
      const line = { index, quantity: 1, alreadyRefunded: refunded[index] };
      if (!isByLine) refund(Math.min(left, pick % 5000));
      else if (refunded[index]++ < cart[index].quantity)
        refund(Math.min(left, refundOfLine(bill, index, line).amount), [line]);
    }
    refund(left);
    const totals = (lines, index) =>
      ['quantity', 'taxableValue', 'cgst', 'sgst', 'igst'].map((name) =>
        lines.reduce((sum, line) => sum + (line.index === index ? (line.gst[name] ?? line[name]) : 0), 0),
      );
    for (const index of cart.keys()) expect(totals(notes, index)).toEqual(totals(invoiceLines(bill), index));
  });
  fc.assert(property, { seed: 46, numRuns: 200 });
});

test('text that the font lacks is spelt in Latin or marked as left out', () => {
  const hasGlyph = (code) => code < 0x100 || (code >= 0x900 && code < 0x980) || code === 0x2026;
  expect(
    ['क्षितिज Rao', 'முருகன்', 'ਸਿੰਘ', 'രാമൻ', 'Nguyễn 😀', '李 小龙 Lee'].map((text) =>
      drawable(text, hasGlyph),
    ),
  ).toEqual(['क्षितिज Rao', 'Murukan', 'Singha', 'Raman', 'Nguyen', '[…] Lee']);
});

test('amounts are written in lakhs and crores', () => {
  expect([2000, 1_23_45_678_05].map(amountInWords)).toEqual([
    'Rupees twenty only',
    'Rupees one crore twenty-three lakh forty-five thousand six hundred seventy-eight and paise five only',
  ]);
});
