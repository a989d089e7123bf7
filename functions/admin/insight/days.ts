import { type CounterKey, QUARTER_MS, utcDay } from '../../insight/counters';
import { type Ledger, salesKey } from '../../insight/sales';
import type { Merchant } from '../../merchants/merchant';
import { readItems } from '../../platform/batch-read';
import { DAY } from '../../platform/clock';
import type { AdminContext } from '../context';

const COUNTS = ['searches', 'checkouts', 'paidOrders', 'sales'] as const;

/** `day` is `2027-03-10` on the merchant's calendar, and `sales` is in minor units, before refunds. */
export type DayCounts = { day: string } & Record<(typeof COUNTS)[number], number>;

export type CounterItem = CounterKey & Record<string, unknown>;

export function ledgerOf({ merchantKey, payu, currency }: Merchant): Ledger {
  return { merchantKey, environment: payu.environment, currency };
}

function calendarOf({ timeZone }: Merchant): (time: number) => string {
  const format = new Intl.DateTimeFormat('sv-SE', { timeZone });
  return (time) => format.format(time);
}

/** The last `count` days on the merchant's calendar, ending today. */
export function lastDays({ merchant, clock }: AdminContext, count: number): string[] {
  const today = Date.parse(calendarOf(merchant)(clock.now()));
  return Array.from({ length: count }, (_, at) => utcDay(today - (count - 1 - at) * DAY));
}

/** Every UTC day that can overlap these days. */
export function utcDaysAround(days: string[]): string[] {
  const around = days.flatMap((day) => [-DAY, 0, DAY].map((shift) => utcDay(Date.parse(day) + shift)));
  return [...new Set(around)];
}

export function countsByDay(merchant: Merchant, days: string[], items: CounterItem[]): DayCounts[] {
  const dayOf = calendarOf(merchant);
  const counts = new Map(
    days.map((day) => [day, { day, searches: 0, checkouts: 0, paidOrders: 0, sales: 0 }]),
  );
  for (const item of items) {
    const midnight = Date.parse(item.sk.slice(-10));
    for (const [attribute, amount] of Object.entries(item)) {
      const [prefix, quarter] = attribute.split(' ');
      const name = COUNTS.find((each) => each === prefix);
      const ofDay = name && counts.get(dayOf(midnight + Number(quarter) * QUARTER_MS));
      if (name && ofDay) ofDay[name] += Number(amount);
    }
  }
  return [...counts.values()];
}

/** Oldest first, ending today, in one read. It matches the Orders and Sales columns of the sales report. */
export async function dailySales(
  context: AdminContext,
  dayCount: number,
): Promise<Pick<DayCounts, 'day' | 'paidOrders' | 'sales'>[]> {
  const { adminTable, clock, merchant } = context;
  const days = lastDays(context, dayCount);
  const keys = utcDaysAround(days).map((day) => salesKey(ledgerOf(merchant), 'sales', day));
  const counts = countsByDay(merchant, days, await readItems<CounterItem>(adminTable, clock, keys));
  return counts.map(({ day, paidOrders, sales }) => ({ day, paidOrders, sales }));
}
