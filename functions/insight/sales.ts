import { DAY } from '../platform/clock';
import { isErrorNamed } from '../platform/errors';
import { sha256 } from '../platform/hash';
import {
  addToCounters,
  type CounterDeps,
  type CounterKey,
  counterPartition,
  inQuarter,
  utcDay,
} from './counters';

/** Long after the last retry, so that an order's mark outlives every attempt to count it. */
const KEPT_MS = 400 * DAY;
/** Starts the attribute that counts one product's units. */
export const SOLD_PREFIX = 'units ';

/** Test orders are counted apart from real ones, and each currency apart from the others. */
export interface Ledger {
  merchantKey: string;
  environment: string;
  currency: string;
}

export interface Sale extends Ledger {
  invoiceNumber: string;
  paidAt: number;
  total: number;
  lines: { productId: string; quantity: number }[];
}

export function salesKey(ledger: Ledger, kind: 'sales' | 'sold', day: string): CounterKey {
  const { merchantKey, environment, currency } = ledger;
  return { pk: counterPartition(merchantKey, kind), sk: `${environment}#${currency.toUpperCase()}#${day}` };
}

/** Safe to repeat: the write that adds an order also marks it as counted. `shopDay` is on the merchant's calendar. */
export async function countSale(
  { adminTable, log }: CounterDeps,
  sale: Sale,
  shopDay: string,
): Promise<void> {
  const { paidAt, total, lines } = sale;
  const units = new Map<string, number>();
  for (const { productId, quantity } of lines)
    units.set(SOLD_PREFIX + productId, (units.get(SOLD_PREFIX + productId) ?? 0) + quantity);
  const member = {
    value: sha256(sale.invoiceNumber).slice(0, 10),
    condition: 'NOT contains(members, :member)',
  };
  const add = (key: CounterKey, amounts: [string, number][]): Promise<unknown> =>
    addToCounters(adminTable, { key, amounts, member, keptUntil: paidAt + KEPT_MS }).catch(
      (error: unknown) => {
        // The day's item is full, which no retry can mend.
        if (!isErrorNamed(error, 'ValidationException')) throw error;
        log.error('A sale is missing from Insight', error);
      },
    );
  await Promise.all([
    add(salesKey(sale, 'sales', utcDay(paidAt)), [
      [inQuarter('paidOrders', paidAt), 1],
      [inQuarter('sales', paidAt), total],
    ]),
    add(salesKey(sale, 'sold', shopDay), [...units]),
  ]);
}
