import { readProducts } from '../../catalog/store';
import { counterPartition } from '../../insight/counters';
import { salesKey, SOLD_PREFIX } from '../../insight/sales';
import { MISSED_PREFIX } from '../../insight/searches';
import { readItems } from '../../platform/batch-read';
import { epochSeconds } from '../../platform/clock';
import { openTable } from '../../platform/table';
import type { AdminContext } from '../context';
import { type CounterItem, countsByDay, type DayCounts, lastDays, ledgerOf, utcDaysAround } from './days';
import { groupWith } from './synonyms';

const BEST_SELLERS = 10;
const MISSED_SEARCHES = 20;

export interface Insight {
  /** Oldest first, ending today. */
  days: DayCounts[];
  /** By units paid for, before refunds. One that is no longer on sale has its id for a name. */
  bestSellers: { name: string; imageUrl: string; units: number }[];
  /** The commonest first, without those that have since become synonyms. */
  missed: { text: string; count: number }[];
}

/** The totals of the attributes that start with `prefix`, the largest first. */
function ranked(items: CounterItem[], prefix: string): [name: string, total: number][] {
  const totals = new Map<string, number>();
  for (const [attribute, amount] of items.flatMap((item) => Object.entries(item))) {
    const name = attribute.slice(prefix.length);
    if (attribute.startsWith(prefix)) totals.set(name, (totals.get(name) ?? 0) + Number(amount));
  }
  return [...totals].sort(([a, first], [b, second]) => second - first || (a < b ? -1 : 1));
}

/** It reads four counters a day and the best sellers, however large the shop. */
export async function readInsight(context: AdminContext, dayCount: number): Promise<Insight> {
  const { runtime, adminTable, clock, merchant } = context;
  const { merchantKey } = merchant;
  const days = lastDays(context, dayCount);
  const found = await readItems<CounterItem>(adminTable, clock, [
    ...days.map((day) => salesKey(ledgerOf(merchant), 'sold', day)),
    ...utcDaysAround(days).flatMap((day) => [
      salesKey(ledgerOf(merchant), 'sales', day),
      { pk: counterPartition(merchantKey, 'activity'), sk: day },
      { pk: counterPartition(merchantKey, 'missed'), sk: day },
    ]),
  ]);

  const sold = ranked(found, SOLD_PREFIX).slice(0, BEST_SELLERS);
  const ids = sold.map(([id]) => id);
  const products = await readProducts(openTable(runtime, 'products'), clock, merchantKey, ids);
  // DynamoDB may take days to delete an expired item. A text has only its UTC day, so an item counts whole or not at all.
  const withTexts = found.filter(
    (item) =>
      Number(item.ttl) > epochSeconds(clock.now()) &&
      item.pk === counterPartition(merchantKey, 'missed') &&
      countsByDay(merchant, days, [item]).some(({ searches }) => searches > 0),
  );
  return {
    days: countsByDay(merchant, days, found),
    bestSellers: sold.map(([id, units]) => {
      const { name = id, imageUrl = '' } = products.get(id) ?? {};
      return { name, imageUrl, units };
    }),
    missed: ranked(withTexts, MISSED_PREFIX)
      .filter(([text]) => !groupWith(merchant.catalog.synonyms, text))
      .slice(0, MISSED_SEARCHES)
      .map(([text, count]) => ({ text, count })),
  };
}
