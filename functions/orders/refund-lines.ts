import * as z from 'zod';
import { sum } from '../platform/collections';
import { InputError } from '../platform/errors';
import type { Order, RefundLine } from './order';

const NOTHING_LEFT = { refund: 'refunded, or its refund is under way', ship: 'shipped or refunded' };

export const lineRequestsSchema = z
  .array(
    z.strictObject({
      line: z.int().positive().describe("Counts the order's lines from 1."),
      quantity: z.int().positive().optional().describe('Defaults to all that is left.'),
    }),
  )
  .min(1)
  .max(100);
export type LineRequest = z.output<typeof lineRequestsSchema>[number];

/** By refunds that named the line, and are done or under way. */
export function refundedUnits({ refunds }: Order, index: number): number {
  const lines = refunds.flatMap(({ state, lines = [] }) => (state === 'failed' ? [] : lines));
  return sum(lines.map((line) => (line.index === index ? line.quantity : 0)));
}

export function unrefundedLines(order: Order): RefundLine[] {
  return order.bill.lines.flatMap(({ quantity }, index) => {
    const alreadyRefunded = refundedUnits(order, index);
    return alreadyRefunded < quantity ? { index, quantity: quantity - alreadyRefunded, alreadyRefunded } : [];
  });
}

/** Picks the named units from those that are `left`, for a refund or a shipment. */
export function chooseLines<Line extends { index: number; quantity: number }>(
  order: Order,
  requests: LineRequest[],
  left: Line[],
  purpose: 'refund' | 'ship',
): Line[] {
  const { length } = order.bill.lines;
  return requests.map(({ line, quantity }) => {
    if (line > length) throw new InputError(`The order has no line ${line}: its last is ${length}.`);
    if (requests.filter((other) => other.line === line).length > 1)
      throw new InputError(`Line ${line} is named twice. Name it once, with the whole quantity.`);
    const available = left.find(({ index }) => index === line - 1);
    if (!available) throw new InputError(`Line ${line} is already ${NOTHING_LEFT[purpose]}.`);
    if (quantity !== undefined && quantity > available.quantity)
      throw new InputError(`Line ${line} has only ${available.quantity} left to ${purpose}.`);
    return { ...available, quantity: quantity ?? available.quantity };
  });
}
