import type { Merchant } from '../../merchants/merchant';
import { isUndelivered, type Order } from '../../orders/order';
import { merchantOrders, readOrder, readOrderByPayment } from '../../orders/store';
import { DAY } from '../../platform/clock';
import { InputError } from '../../platform/errors';
import type { AdminContext } from '../context';

export interface OrderFilter {
  since?: string;
  until?: string;
  undelivered?: boolean;
}

/** `2027-03-10 15:00`, on the merchant's wall clock. */
export function shopTime(merchant: Merchant, time: number): string {
  return new Date(time).toLocaleString('sv-SE', { timeZone: merchant.timeZone }).slice(0, 16);
}

function parseDay(flag: string, day: string): number {
  const time = Date.parse(day);
  if (Number.isNaN(time) || new Date(time).toISOString().slice(0, 10) !== day) {
    throw new InputError(`${flag} takes a day as YYYY-MM-DD, not ${JSON.stringify(day)}.`);
  }
  return time;
}

/** Newest first. */
export async function* selectOrders(
  context: AdminContext,
  { since, until, undelivered }: OrderFilter,
): AsyncGenerator<Order> {
  // A day to spare each way covers every time zone; the exact edge is then found by the merchant's calendar.
  const from = since === undefined ? undefined : parseDay('--since', since) - DAY;
  const to = until === undefined ? undefined : parseDay('--until', until) + 2 * DAY;
  if (since && until && since > until) throw new InputError('--since is later than --until.');

  for await (const order of merchantOrders(context.orders, context.merchant.merchantKey, { from, to })) {
    const day = shopTime(context.merchant, order.createdAt).slice(0, 10);
    if (day >= (since ?? day) && day <= (until ?? day) && (!undelivered || isUndelivered(order))) yield order;
  }
}

/** By its invoice number, or PayU's id for its payment. */
export async function requireOrder(
  { orders, merchant: { merchantKey } }: AdminContext,
  id: string,
): Promise<Order> {
  const order =
    (await readOrder(orders, merchantKey, id.toUpperCase())) ??
    (await readOrderByPayment(orders, merchantKey, id));
  if (!order)
    throw new InputError(`${merchantKey} has no order ${JSON.stringify(id)}. See \`chatshop orders list\`.`);
  return order;
}
