import fc from 'fast-check';
import { formatMoney, minorToDecimal } from '../../functions/platform/money';

test('rupees are written as Intl writes them', () => {
  const intl = new Intl.NumberFormat('en-IN', {
    style: 'currency',
    currency: 'INR',
    trailingZeroDisplay: 'stripIfInteger',
  });
  const amounts = fc.tuple(fc.nat(99_999), fc.nat(10)).map(([digits, zeros]) => digits * 10 ** zeros);
  fc.assert(
    fc.property(amounts, (paise) => formatMoney(paise, 'inr') === intl.format(minorToDecimal(paise, 2))),
    { seed: 1, numRuns: 1000, examples: [[0], [5], [100], [100_005]] },
  );
});
