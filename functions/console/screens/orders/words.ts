import { attentionReasons } from '../../../admin/orders/summary';
import { ATTENTION } from '../../../orders/attention';
import { attemptStatus, linkStatus, type Order, refundTotal } from '../../../orders/order';
import { fulfillmentStatus, needsShipping } from '../../../orders/shipments';
import type { BillLine } from '../../../pricing/bill';
import type { Tone } from '../../parts/blocks';

export type Status = [words: string, tone: Tone];

export const ALL_ORDERS = { href: '/console/orders', label: 'Orders' };

export const orderPath = ({ invoiceNumber }: Pick<Order, 'invoiceNumber'>, rest = ''): string =>
  `/console/orders/${invoiceNumber}${rest}`;

export const backTo = (order: Order): { href: string; label: string } => ({
  href: orderPath(order),
  label: `Order ${order.invoiceNumber}`,
});

export const lineName = (line: BillLine | undefined): string =>
  [line?.name, line?.variantName].filter(Boolean).join(', ');

/** "2 × Assam tea, 1 × Plum jam". Without `lines`, the whole order. */
export function itemsText({ bill }: Order, lines?: { index: number; quantity: number }[]): string {
  return (lines ?? bill.lines.map(({ quantity }, index) => ({ index, quantity })))
    .map(({ index, quantity }) => `${quantity} × ${lineName(bill.lines[index])}`)
    .join('; ');
}

function paymentStatus(order: Order, now: number): Status | undefined {
  const status = linkStatus(order, now);
  if (status === 'refunded') return ['Refunded', 'plain'];
  if (refundTotal(order, ['requested', 'pending']) > 0) return ['Refund on its way', 'wait'];
  if (status === 'paid') return order.refundedAmount > 0 ? ['Partly refunded', 'plain'] : undefined;
  if (status !== 'pending') return [status === 'expired' ? 'Never paid' : 'Cancelled', 'plain'];
  return [attemptStatus(order) === 'under_way' ? 'Payment under way' : 'Not paid yet', 'wait'];
}

function parcelStatus(order: Order): Status | undefined {
  const status = fulfillmentStatus(order);
  if (needsShipping(order)) return [status === 'unfulfilled' ? 'To pack' : 'Partly shipped', 'wait'];
  return status === 'unfulfilled' ? undefined : [status === 'delivered' ? 'Delivered' : 'Shipped', 'good'];
}

export function statusesOf(order: Order, now: number): Status[] {
  const reasons = new Set(attentionReasons(order));
  return [
    ...[...reasons].map((reason): Status => [ATTENTION[reason].title, 'bad']),
    parcelStatus(order),
    paymentStatus(order, now),
  ].filter((status) => status !== undefined);
}
