import { type Count, type CountedItem, countsOf, poolNames } from '../../inventory/counts';
import { type CheckedItem, sourceProductIn } from './price-jumps';

interface Item extends CheckedItem, CountedItem {
  /** Of a deleted product, in case it comes back. */
  lastCounts?: [pool: string, Count][];
}

function replacing(stored: Item, item: Item): Item {
  const before = new Map(stored.lastCounts ?? countsOf(sourceProductIn(stored), stored.countChangedAt));
  const product = sourceProductIn(item);
  if (!product) return { ...item, lastCounts: before.size > 0 ? [...before] : undefined };

  const after = countsOf(product);
  const countChangedAt = poolNames(product).map((pool) => {
    const [earlier, units] = [before.get(pool), after.get(pool)?.units];
    if (units === undefined) return 0;
    return earlier?.units === units ? earlier.changedAt : (item.observedAt ?? 0);
  });
  return countChangedAt.some(Boolean) ? { ...item, countChangedAt } : item;
}

/** The items to store in place of `stored`. A new price moves `observedAt`, so counts keep times of their own. */
export function withCountTimes(items: Item[], stored: Item[]): Item[] {
  const storedById = new Map(stored.map((item) => [item.sk, item]));
  return items.map((item) => {
    const before = storedById.get(item.sk);
    return before ? replacing(before, item) : item;
  });
}
