import { DAY, epochSeconds, MINUTE } from '../platform/clock';
import { sum } from '../platform/collections';
import { sha256 } from '../platform/hash';
import { allOrFirstFailure } from '../platform/parallel';
import { changePool, MAX_REMOVALS, planTaking, type Pool, updatePool } from '../platform/pool';
import { type DiscountedOrder, holdId, useId } from './holds';
import { type DiscountDeps, readDiscount, readUses, type UseEntry, usesKey } from './store';

/** A use keeps its own entry at least this long, so that a second worker on the same order finds it. */
const RETRY_WINDOW_MS = 10 * MINUTE;
const MIN_TO_MERGE = 10;
const REMEMBER_BUYER_MS = 3650 * DAY;

interface Counting {
  /** The orders of the same checkout, whose holds the payment takes over. */
  ownOrders: string[];
  /** Whether that order has stored that its use was counted, and so will not count it again. */
  isFinished(invoiceNumber: string): Promise<boolean>;
}

/** Keeps a much-used code's record small. A write that loses a race is dropped. */
async function mergeOldUses(
  { orders, clock }: DiscountDeps,
  pool: Pool<UseEntry>,
  { isFinished }: Counting,
): Promise<void> {
  const paid = [...pool.entries].filter(([, { until }]) => until === undefined);
  const sums = paid.filter(([id]) => id.startsWith('sum:'));
  const old = paid.filter(([, { keepUntil = Infinity }]) => keepUntil <= clock.now()).slice(0, MAX_REMOVALS);
  if (old.length < MIN_TO_MERGE) return;
  const finished = await Promise.all(old.map(([id]) => isFinished(id.slice(useId('').length))));
  const batch = [...sums, ...old.filter((_, index) => finished[index])].slice(0, MAX_REMOVALS);
  if (batch.length < 2) return;
  const ids = batch.map(([id]) => id);
  const units = sum(batch.map(([, entry]) => entry.units));
  const put = { [`sum:${sha256(ids.join()).slice(0, 12)}`]: { units } };
  await changePool(orders, pool, { put, remove: ids, present: ids });
}

/** Turns a paid order's hold into a use. With no hold it counts the use all the same. Safe to repeat. */
export async function recordUse(
  deps: DiscountDeps,
  { merchantKey, invoiceNumber, bill: { discountCode }, buyerHashes = [] }: DiscountedOrder,
  counting: Counting,
): Promise<{ overLimit: boolean }> {
  const { orders, clock } = deps;
  const discount = discountCode && (await readDiscount(orders, merchantKey, discountCode));
  if (!discount) return { overLimit: false };
  const id = useId(invoiceNumber);
  const replaces = [invoiceNumber, ...counting.ownOrders].map(holdId);

  let overLimit = false;
  async function count(seen: Pool<UseEntry>, ttl?: number): Promise<void> {
    const reread = (): Promise<Pool<UseEntry>> => readUses(orders, seen, seen.limit);
    const fitted = await updatePool(orders, seen, reread, (pool) => {
      const recorded = pool.entries.get(id);
      if (recorded) return { result: !recorded.overLimit };
      const now = clock.now();
      const entry: UseEntry = { units: 1, keepUntil: now + RETRY_WINDOW_MS };
      const { fits, change } = planTaking(pool, { id, entry, replaces }, now);
      const put = { [id]: { ...entry, overLimit: fits ? undefined : (true as const) } };
      return { result: fits, change: { ...change, put, ttl } };
    });
    overLimit ||= !fitted;
  }

  await allOrFirstFailure([
    count(discount.uses),
    ...buyerHashes.map(async (hash) => {
      const uses = await readUses(orders, usesKey(merchantKey, discount.terms.code, hash), 1);
      await count(uses, epochSeconds(clock.now() + REMEMBER_BUYER_MS));
    }),
  ]);
  await mergeOldUses(deps, discount.uses, counting);
  return { overLimit };
}
