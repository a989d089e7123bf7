import { sum } from '../platform/collections';
import { InputError } from '../platform/errors';
import type { Order, RefundLine } from './order';

export interface LineRequest {
  /** Counts the bill's lines from 1. */
  line: number;
  /** Defaults to all that is left. */
  quantity?: number;
}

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

export function chooseLines(order: Order, requests: LineRequest[]): RefundLine[] {
  const left = unrefundedLines(order);
  const { length } = order.bill.lines;
  return requests.map(({ line, quantity }) => {
    if (line < 1 || line > length)
      throw new InputError(
        `The order has no line ${line}: its last is ${length}. See \`chatshop orders show\`.`,
      );
    if (requests.filter((other) => other.line === line).length > 1)
      throw new InputError(`Line ${line} is named twice. Name it once, with the whole quantity.`);
    const available = left.find(({ index }) => index === line - 1);
    if (!available) throw new InputError(`Line ${line} is already refunded, or its refund is under way.`);
    if (quantity !== undefined && quantity > available.quantity)
      throw new InputError(`Line ${line} has only ${available.quantity} left to refund.`);
    return { ...available, quantity: quantity ?? available.quantity };
  });
}
