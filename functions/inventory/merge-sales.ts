import { chunks, sum } from '../platform/collections';
import { sha256 } from '../platform/hash';
import { changePool, isInUse, MAX_REMOVALS, type Pool, type PoolChange } from '../platform/pool';
import { type InventoryDeps, poolsOf, recordBytes, type Stock, type StockEntry } from './stock';

const MIN_ENTRIES = 20;
const MAX_WRITES = 5;
/** Above this, a pool keeps one sum of received sales, which can keep an old sale subtracted for longer. */
const LARGE_RECORD_BYTES = 50_000;

/**
 * Sales that the merchant has yet to get form one group. The rest are grouped by when it got them, in periods that
 * double with age, so there are few groups and a recent sale never keeps an old one subtracted.
 */
function groupOf({ receivedAt, inStore }: StockEntry, now: number, isLarge: boolean): string {
  if (receivedAt === undefined) return 'not received';
  const period = 2 ** Math.floor(Math.log2(Math.max(1, now - receivedAt)));
  const kind = inStore ? 'in store' : 'received';
  return isLarge ? kind : `${kind} ${period} ${Math.floor(receivedAt / period)}`;
}

function merged(entries: StockEntry[]): StockEntry {
  const latest = (times: (number | undefined)[]): number | undefined =>
    Math.max(...times.map((time = 0) => time)) || undefined;
  return {
    units: sum(entries.map(({ units }) => units)),
    soldAt: latest(entries.map(({ soldAt }) => soldAt)),
    receivedAt: latest(entries.map(({ receivedAt }) => receivedAt)),
    inStore: entries[0]?.inStore,
  };
}

/** The writes that remove what no longer counts, and merge each group of old sales. */
function planMerges(pool: Pool<StockEntry>, now: number, isLarge: boolean): PoolChange<StockEntry>[] {
  const stale: string[] = [];
  const groups = new Map<string, [string, StockEntry][]>();
  for (const [id, entry] of pool.entries) {
    if ((entry.keepUntil ?? 0) > now) continue;
    const group = groupOf(entry, now, isLarge);
    if (!isInUse(pool, entry, now)) stale.push(id);
    else if (entry.soldAt !== undefined) groups.set(group, [...(groups.get(group) ?? []), [id, entry]]);
  }
  const merges = [...groups.values()]
    .flatMap((group) => chunks(group, MAX_REMOVALS))
    .filter(({ length }) => length > 1)
    .map((batch) => {
      const ids = batch.map(([id]) => id);
      const put = { [`sum:${sha256(ids.join()).slice(0, 12)}`]: merged(batch.map(([, entry]) => entry)) };
      return { put, remove: ids, present: ids };
    });
  return [...chunks(stale, MAX_REMOVALS).map((remove) => ({ remove })), ...merges];
}

/** Keeps a product's record small, over all its pools, largest saving first. A write that loses a race is dropped. */
export async function mergeOldSales({ products, clock }: InventoryDeps, stock: Stock): Promise<void> {
  const pools = poolsOf(stock);
  if (sum(pools.map(({ entries }) => entries.size)) < MIN_ENTRIES) return;
  const isLarge = recordBytes(stock) > LARGE_RECORD_BYTES;
  const writes = pools
    .flatMap((pool) => planMerges(pool, clock.now(), isLarge).map((change) => ({ pool, change })))
    .sort((a, b) => (b.change.remove?.length ?? 0) - (a.change.remove?.length ?? 0));
  for (const { pool, change } of writes.slice(0, MAX_WRITES)) await changePool(products, pool, change);
}
