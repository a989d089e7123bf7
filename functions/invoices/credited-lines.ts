import type { RefundLine } from '../orders/order';
import { mapValues } from '../platform/collections';
import { fractionOf, splitByWeight } from '../pricing/arithmetic';
import type { Bill, LineGst } from '../pricing/bill';
import { refundOfLine } from '../pricing/line-amounts';
import { type DocumentLine, invoiceLines, NO_GST, totalOf, valueOf } from './document';

export interface CreditedAmount {
  amount: number;
  lines?: RefundLine[];
}

/** Each tax is rounded by itself, so CGST and SGST stay equal. */
function partOf(whole: LineGst, part: number): LineGst {
  if (part === 0) return NO_GST;
  const taxes = mapValues({ ...whole, taxableValue: 0 }, (tax) => fractionOf(part, tax, valueOf(whole)));
  return { ...taxes, taxableValue: part - valueOf(taxes) };
}

/** Takes `amount` from these lines, by their value. */
function spread(amount: number, lines: DocumentLine[]): DocumentLine[] {
  const parts = splitByWeight(
    amount,
    lines.map(({ gst }) => valueOf(gst)),
  );
  return lines.map((line, index) => ({ ...line, gst: partOf(line.gst, parts[index] ?? 0) }));
}

function minus(lines: DocumentLine[], taken: DocumentLine[]): DocumentLine[] {
  return lines.map(({ index, quantity, gst }) => ({
    index,
    quantity: quantity - (taken[index]?.quantity ?? 0),
    gst: mapValues(gst, (amount, name) => amount - (taken[index]?.gst[name] ?? 0)),
  }));
}

/** What is left of each line after one more credit. */
function leftAfter(bill: Bill, left: DocumentLine[], { amount, lines = [] }: CreditedAmount): DocumentLine[] {
  if (amount === totalOf(left)) return minus(left, left);
  const named = left.map(({ index, gst, quantity }) => {
    const line = lines.find((each) => each.index === index);
    const due = (line && refundOfLine(bill, index, line).gst) ?? NO_GST;
    // An earlier refund by amount has credited part of every line.
    const capped = mapValues(due, (value, name) => Math.min(value, gst[name]));
    return { index, quantity: Math.min(line?.quantity ?? 0, quantity), gst: capped };
  });
  const forNamed = Math.min(amount, totalOf(named));
  const rest = minus(left, spread(forNamed, named));
  const adjustment = spread(amount - forNamed, rest).map((line) => ({ ...line, quantity: 0 }));
  return minus(rest, adjustment);
}

/**
 * The lines of a credit note, given the order's earlier credits. Named lines come first, and any other amount is
 * spread over what is left. So a note adds up to its refund, and all the notes of a full refund to the invoice.
 */
export function creditedLines(bill: Bill, earlier: CreditedAmount[], credit: CreditedAmount): DocumentLine[] {
  const before = earlier.reduce((left, each) => leftAfter(bill, left, each), invoiceLines(bill));
  const credited = minus(before, leftAfter(bill, before, credit));
  return credited.filter(({ quantity, gst }) => quantity > 0 || valueOf(gst) > 0);
}
