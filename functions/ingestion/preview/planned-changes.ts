import { productIn, type ProductItem, productKey } from '../../catalog/store';
import { readItems } from '../../platform/batch-read';
import { type Plan, planWrites, whyHeld } from '../sync/plan';
import { type CheckedItem, holdIfPriceJumps, priceJumpsOf, sourceProductIn } from '../sync/price-jumps';
import type { Run } from '../sync/run';
import { plannedItems } from '../sync/write-step';
import type { Listed, PlannedChanges } from './record';
import { shownProduct } from './shown-product';

const MAX_LISTED = 20;
const ITEMS_PER_READ = 200;

function addTo<Item>(list: Listed<Item>, item: () => Item): void {
  if (list.count++ < MAX_LISTED) list.first.push(item());
}

async function* itemsToWrite(run: Run, plan: Plan): AsyncGenerator<ProductItem[]> {
  const batch: ProductItem[] = [];
  for await (const item of plannedItems(run, { ...plan, toRemove: [] }))
    if (batch.push(item) === ITEMS_PER_READ) yield batch.splice(0);
  yield batch;
}

/** What a sync would do with what this run has read, by the sync's own plan and price check. */
export async function plannedChanges(run: Run): Promise<PlannedChanges> {
  const { products, clock } = run.ingest;
  const { counts, skipped, scope } = run.progress.report;
  const now = clock.now();
  const plan = await planWrites(run);
  const read = (ids: string[]): Promise<CheckedItem[]> =>
    readItems(
      products,
      clock,
      ids.map((id) => productKey(run.merchant.merchantKey, id)),
    );
  const removed = (await read(plan.toRemove.slice(0, MAX_LISTED))).flatMap(
    (item) => sourceProductIn(item) ?? [],
  );
  const changes: PlannedChanges = {
    added: { count: 0, first: [] },
    changed: { count: 0, first: [] },
    priceJumps: { count: 0, first: [] },
    removed: { count: plan.toRemove.length, first: removed.map((product) => shownProduct(product, now)) },
    skipped: { count: counts.skipped, first: skipped },
    unchanged: plan.unchanged,
    sizeBefore: plan.sizeBefore,
    isSteepShrink: whyHeld(run, plan) !== undefined,
    isEmpty: scope === 'full' && counts.read === 0,
  };

  for await (const items of itemsToWrite(run, plan)) {
    const found = await read(items.flatMap(({ sk }) => (plan.replaced.has(sk) ? sk : [])));
    const storedById = new Map(found.map((item) => [item.sk, item]));
    for (const item of items) {
      const stored = storedById.get(item.sk);
      const [before, product] = [sourceProductIn(stored), productIn(item)];
      if (!product) continue;
      const after = shownProduct(product, now);
      if (before) addTo(changes.changed, () => ({ before: shownProduct(before, now), after }));
      else addTo(changes.added, () => after);
      const { heldProduct, lastPrices = [] } = holdIfPriceJumps(item, stored, now);
      const [jump] = heldProduct ? priceJumpsOf(product, lastPrices, now) : [];
      if (jump) addTo(changes.priceJumps, () => ({ ...jump, product: after }));
    }
  }
  return changes;
}
