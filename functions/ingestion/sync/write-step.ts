import { type ProductItem } from '../../catalog/store';
import { supportsSingleChanges } from '../../merchants/config/catalog-capabilities';
import { readItems } from '../../platform/batch-read';
import { writeInBatches } from '../../platform/batch-write';
import { withCountTimes } from './count-times';
import { checkPrices } from './held-products';
import { productItem, writeUnlessNewer } from './items';
import { observedAtOf, type Plan } from './plan';
import type { Run, StepResult } from './run';

const WINDOW_ITEMS = 800;
const WINDOW_CHARACTERS = 4_000_000;

/** Removals come last, so a product that changed its id is never missing under both. */
export async function* plannedItems(run: Run, { toWrite, toRemove }: Plan): AsyncGenerator<ProductItem> {
  const { merchantKey } = run.merchant;
  const observedAt = observedAtOf(run);
  if (toWrite.size > 0) {
    for await (const { id, fingerprint, json } of run.spool.lines()) {
      const isLatest = fingerprint === run.spool.fingerprints.get(id);
      if (isLatest && toWrite.delete(id)) yield productItem(merchantKey, id, json, observedAt);
    }
  }
  for (const id of toRemove) yield productItem(merchantKey, id, undefined, observedAt);
}

async function writeWindow(run: Run, { replaced }: Plan, window: ProductItem[]): Promise<void> {
  const { products, clock } = run.ingest;
  const keys = window.flatMap(({ pk, sk }) => (replaced.has(sk) ? { pk, sk } : []));
  const stored = await readItems<ProductItem>(products, clock, keys);
  const items = withCountTimes(
    await checkPrices(run.ingest, run.merchant.merchantKey, window, stored),
    stored,
  );
  // This also proves that the lock is still ours.
  await run.lock.update({ halfWritten: true });
  if (supportsSingleChanges(run.merchant.catalog)) {
    run.progress.report.counts.written += await writeUnlessNewer(products, items);
  } else {
    const requests = items.map((Item) => ({ PutRequest: { Item } }));
    await writeInBatches(products, clock, requests);
    run.progress.report.counts.written += items.length;
  }
  await run.showProgress();
}

/** Needs no cursor: after a pause, what is already stored drops out of the next plan. */
export async function writeStep(run: Run, plan: Plan): Promise<StepResult> {
  const { counts } = run.progress.report;
  const writtenBefore = counts.written;
  let window: ProductItem[] = [];
  let characters = 0;
  for await (const item of plannedItems(run, plan)) {
    window.push(item);
    characters += item.product?.length ?? 0;
    if (window.length < WINDOW_ITEMS && characters < WINDOW_CHARACTERS) continue;
    await writeWindow(run, plan, window);
    if (run.isTimeShort() && counts.written > writtenBefore) return 'paused';
    window = [];
    characters = 0;
  }
  if (window.length > 0) await writeWindow(run, plan, window);
  return 'done';
}
