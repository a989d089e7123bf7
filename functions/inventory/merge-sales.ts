import { chunks, sum } from '../platform/collections';
import { sha256 } from '../platform/hash';
import { changePool, isInUse, MAX_REMOVALS, type Pool } from '../platform/pool';
import type { InventoryDeps, StockEntry } from './stock';

const MIN_ENTRIES = 20;
const MAX_WRITES = 5;

/**
 * Sales that the merchant has yet to get form one group. The rest are grouped by when it got them, in periods that
 * double with age, so there are few groups and a recent sale never keeps an old one subtracted.
 */
function groupOf({ receivedAt }: StockEntry, now: number): string {
  if (receivedAt === undefined) return 'not received';
  const period = 2 ** Math.floor(Math.log2(Math.max(1, now - receivedAt)));
  return `${period} ${Math.floor(receivedAt / period)}`;
}

function merged(entries: StockEntry[]): StockEntry {
  const latest = (times: (number | undefined)[]): number | undefined =>
    Math.max(...times.map((time = 0) => time)) || undefined;
  return {
    units: sum(entries.map(({ units }) => units)),
    soldAt: latest(entries.map(({ soldAt }) => soldAt)),
    receivedAt: latest(entries.map(({ receivedAt }) => receivedAt)),
  };
}

/** Keeps a best-seller's record small while its count stays the same. A write that loses a race is dropped. */
export async function mergeOldSales(
  { products, clock }: InventoryDeps,
  pool: Pool<StockEntry>,
): Promise<void> {
  const now = clock.now();
  const old = [...pool.entries].filter(
    ([, entry]) => entry.soldAt !== undefined && (entry.keepUntil ?? 0) <= now && isInUse(pool, entry, now),
  );
  if (old.length < MIN_ENTRIES) return;

  const groups = new Map<string, typeof old>();
  for (const each of old)
    groups.set(groupOf(each[1], now), [...(groups.get(groupOf(each[1], now)) ?? []), each]);
  const batches = [...groups.values()].flatMap((group) => chunks(group, MAX_REMOVALS));
  for (const batch of batches.filter(({ length }) => length > 1).slice(0, MAX_WRITES)) {
    const ids = batch.map(([id]) => id);
    const put = { [`sum:${sha256(ids.join()).slice(0, 12)}`]: merged(batch.map(([, entry]) => entry)) };
    await changePool(products, pool, { put, remove: ids, present: ids });
  }
}
