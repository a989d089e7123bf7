import { mapValues, sum } from '../platform/collections';
import { fractionOf, splitByWeight } from './arithmetic';
import type { Bill, BillLine, LineGst } from './bill';

type PricedLine = Pick<BillLine, 'lineTotal' | 'discount'>;

export const netOf = ({ lineTotal, discount = 0 }: PricedLine): number => lineTotal - discount;

/** Each line's share of the delivery fee, by its value after discount. */
export function shippingShares(shipping: number, lines: PricedLine[]): number[] {
  const nets = lines.map(netOf);
  return splitByWeight(shipping, sum(nets) > 0 ? nets : lines.map(({ lineTotal }) => lineTotal));
}

/** What the buyer paid for each line, with its shares of discount and delivery. These add up to the total. */
export function paidByLine({ lines, shipping, taxIncluded }: Bill): number[] {
  const shares = shippingShares(shipping, lines);
  return lines.map((line, index) => netOf(line) + (shares[index] ?? 0) + (taxIncluded ? 0 : line.tax));
}

/**
 * What refunding `quantity` more of a line returns, after `alreadyRefunded` of it. It is the difference of two
 * running totals, so refunds in any steps add up to exactly what was paid, tax by tax.
 */
export function refundOfLine(
  bill: Bill,
  lineIndex: number,
  { quantity, alreadyRefunded }: { quantity: number; alreadyRefunded: number },
): { amount: number; gst?: LineGst } {
  const line = bill.lines[lineIndex];
  if (!line || alreadyRefunded + quantity > line.quantity)
    throw new RangeError('The order has no such units.');
  const partOf = (whole: number): number =>
    fractionOf(whole, alreadyRefunded + quantity, line.quantity) -
    fractionOf(whole, alreadyRefunded, line.quantity);
  const gst = line.gst && mapValues(line.gst, partOf);
  return { amount: gst ? sum(Object.values(gst)) : partOf(paidByLine(bill)[lineIndex] ?? 0), gst };
}
