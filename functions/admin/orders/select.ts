import type { Merchant } from '../../merchants/merchant';
import type { Order } from '../../orders/order';
import { readOrder, readOrderByPayment } from '../../orders/store';
import { DAY, HOUR } from '../../platform/clock';
import { InputError, NotFoundError } from '../../platform/errors';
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

export const shopDay = (merchant: Merchant, time: number): string => shopTime(merchant, time).slice(0, 10);

function parseDay(day: string): number {
  const time = Date.parse(day);
  if (Number.isNaN(time) || new Date(time).toISOString().slice(0, 10) !== day) {
    throw new InputError(`Give a day as YYYY-MM-DD, not ${JSON.stringify(day)}.`);
  }
  return time;
}

export interface DayRange {
  /** With an hour to spare each way, in case the clocks change. */
  from?: number;
  to?: number;
  /** The exact test, by the merchant's calendar. */
  includes(time: number): boolean;
}

export function dayRange(merchant: Merchant, { since, until }: OrderFilter): DayRange {
  const offsetAt = (time: number): number => Date.parse(`${shopTime(merchant, time)}Z`) - time || 0;
  const onShopClock = (utc: number): number => utc - offsetAt(utc);
  const from = since === undefined ? undefined : onShopClock(parseDay(since)) - HOUR;
  const to = until === undefined ? undefined : onShopClock(parseDay(until) + DAY) + HOUR;
  if (since && until && since > until) throw new InputError('The first day is later than the last.');
  const includes = (time: number): boolean => {
    const day = shopDay(merchant, time);
    return day >= (since ?? day) && day <= (until ?? day);
  };
  return { from, to, includes };
}

/** By its invoice number, or PayU's id for its payment. */
export async function requireOrder(
  { orders, merchant: { merchantKey } }: AdminContext,
  id: string,
): Promise<Order> {
  const order =
    (await readOrder(orders, merchantKey, id.toUpperCase())) ??
    (await readOrderByPayment(orders, merchantKey, id));
  if (!order) throw new NotFoundError(`${merchantKey} has no order ${JSON.stringify(id)}.`);
  return order;
}
