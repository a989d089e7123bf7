import { type ProductItem, productKey, productPartitions, readSummary } from '../../catalog/store';
import { supportsSingleChanges } from '../../merchants/config/catalog-capabilities';
import { readItems } from '../../platform/batch-read';
import { chunks } from '../../platform/collections';
import { pagesOf } from './items';
import type { Run } from './run';
import { KEPT } from './spool';

const IDS_PER_READ = 1000;
/** In a catalog of three, losing two is no sign of a broken feed. */
const HARMLESS_LOSS = 5;
const MAX_UNREAD_PERCENT = 20;

/** The difference between what a run has read and what is stored. */
export interface Plan {
  /** The ids of products to add or update. */
  toWrite: Set<string>;
  toRemove: string[];
  /** The ids to write or remove that already have an item, if only of a deleted product. */
  replaced: Set<string>;
  added: number;
  unchanged: number;
  sizeBefore: number;
  /** How many stored products a snapshot still lists but could not read. */
  unread: number;
}

type StoredProduct = Pick<ProductItem, 'sk' | 'fingerprint' | 'observedAt'>;

/** Dated just before the run began, so that a single change in the same millisecond wins. */
export const observedAtOf = (run: Run): number => run.progress.report.startedAt - 1;

async function* storedProducts({ ingest, merchant, spool, progress }: Run): AsyncGenerator<StoredProduct[]> {
  const { products, clock } = ingest;
  const { merchantKey } = merchant;
  if (progress.report.scope === 'full') {
    yield* pagesOf<StoredProduct>(products, productPartitions(merchantKey), [
      'sk',
      'fingerprint',
      'observedAt',
    ]);
    return;
  }
  for (const ids of chunks([...spool.fingerprints.keys()], IDS_PER_READ)) {
    const keys = ids.map((id) => productKey(merchantKey, id));
    yield await readItems<StoredProduct>(products, clock, keys);
  }
}

export async function planWrites(run: Run): Promise<Plan> {
  const { fingerprints } = run.spool;
  const toWrite = new Set<string>();
  for (const [id, fingerprint] of fingerprints) if (fingerprint && fingerprint !== KEPT) toWrite.add(id);
  const listed = toWrite.size;
  const toRemove: string[] = [];
  const replaced = new Set<string>();
  const kept: string[] = [];
  let lost = 0;
  let updated = 0;
  let sizeBefore = 0;

  for await (const page of storedProducts(run)) {
    for (const { sk: id, fingerprint, observedAt = 0 } of page) {
      const wanted = fingerprints.get(id);
      const isStoredNewer = supportsSingleChanges(run.merchant.catalog) && observedAt > observedAtOf(run);
      if (fingerprint) sizeBefore++;
      if (fingerprint && !wanted && fingerprints.has(id)) lost++;
      if (wanted === KEPT) {
        if (fingerprint) kept.push(id);
      } else if (wanted === fingerprint || isStoredNewer) toWrite.delete(id);
      else if (!wanted) toRemove.push(id);
      else if (fingerprint) updated++;
      if (toWrite.has(id)) replaced.add(id);
    }
  }
  if (run.progress.report.scope !== 'full') {
    sizeBefore =
      (await readSummary(run.ingest.products, run.merchant.merchantKey))?.productCount ?? sizeBefore;
  }
  const unread = run.progress.report.scope === 'full' ? kept.length + lost : 0;
  if (run.job.acceptShrink && looksBroken(unread, sizeBefore)) for (const id of kept) toRemove.push(id);
  for (const id of toRemove) replaced.add(id);
  const [added, unchanged] = [toWrite.size - updated, listed - toWrite.size];
  return { toWrite, toRemove, replaced, added, unchanged, sizeBefore, unread };
}

/** One broken page is no sign of a redesign, unless it is the only page. */
function looksBroken(unread: number, sizeBefore: number): boolean {
  return (unread > 1 || sizeBefore === 1) && unread * 100 > sizeBefore * MAX_UNREAD_PERCENT;
}

/** Why this plan should wait for an operator, if it should. */
export function whyHeld(
  { merchant, progress }: Run,
  { sizeBefore, added, toRemove, unread }: Plan,
): string | undefined {
  const accept = `run \`chatshop catalog sync --merchant ${merchant.merchantKey} --accept-shrink\`.`;
  if (looksBroken(unread, sizeBefore)) {
    return (
      `${unread} of ${sizeBefore} products can no longer be read, as after a redesign, so nothing was changed. ` +
      `To take them off sale, ${accept}`
    );
  }
  const loss = toRemove.length - added;
  const isEmpty = progress.report.scope === 'full' && progress.report.counts.read === 0;
  const isSteep = loss > HARMLESS_LOSS && loss * 100 > sizeBefore * merchant.catalog.maxShrinkPercent;
  if (!isEmpty && !isSteep) return undefined;
  return (
    `The catalog would shrink from ${sizeBefore} products to ${sizeBefore - loss}, so nothing was changed. ` +
    `If that is right, ${accept}`
  );
}
