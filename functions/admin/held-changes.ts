import { type HeldProduct, readSomeHeldProducts } from '../ingestion/sync/held-products';
import type { CatalogJob } from '../ingestion/sync/jobs';
import { readState } from '../ingestion/sync/state';
import { type CatalogStatus, readRuns } from '../ingestion/sync/status';
import { ConflictError } from '../platform/errors';
import { openQueue } from '../platform/queue';
import { openTable } from '../platform/table';
import { audit } from './audit';
import { type ConfirmedPrices, confirmPrices } from './confirm-prices';
import type { AdminContext } from './context';

const HELD_PER_PAGE = 20;

export interface HeldPrices {
  held: HeldProduct[];
  hasMore: boolean;
  /** Of the catalog, for `confirmAllPrices`. */
  version: number;
}

/** One page of the products that are off sale for a price jump, by id. */
export async function listHeldPrices(
  { runtime, merchant, clock }: AdminContext,
  after?: string,
): Promise<HeldPrices> {
  const products = openTable(runtime, 'products');
  const { version = 0 } = await readState(products, merchant.merchantKey);
  const held = await readSomeHeldProducts(
    { products, clock },
    merchant.merchantKey,
    HELD_PER_PAGE + 1,
    after,
  );
  return { held: held.slice(0, HELD_PER_PAGE), hasMore: held.length > HELD_PER_PAGE, version };
}

/** Refuses if the catalog has changed since the person looked. */
export async function confirmAllPrices(context: AdminContext, version: number): Promise<ConfirmedPrices> {
  const state = await readState(openTable(context.runtime, 'products'), context.merchant.merchantKey);
  if (state.version !== version || state.halfWritten)
    throw new ConflictError(
      'Your catalog changed meanwhile, so nothing was confirmed. Look at the prices again.',
    );
  return confirmPrices(context, 'all');
}

export async function latestRun({
  runtime,
  merchant,
}: AdminContext): Promise<CatalogStatus['runs'][number] | undefined> {
  const products = openTable(runtime, 'products');
  const state = await readState(products, merchant.merchantKey);
  return (await readRuns(products, merchant.merchantKey, state, runtime.clock.now(), 1))[0];
}

/** Syncs again and lets through the shrink for which that run was held, and no other. */
export async function confirmShrink(context: AdminContext, heldRunId: string): Promise<void> {
  const { merchantKey } = context.merchant;
  const runId = `${heldRunId}-confirmed`;
  const run = await latestRun(context);
  if (run?.runId === runId) return;
  if (run?.runId !== heldRunId || run.outcome !== 'held')
    throw new ConflictError(
      'Your catalog was read again meanwhile, so nothing was changed. Look at it again.',
    );
  await audit(context, 'catalog.confirm_shrink');
  await openQueue<CatalogJob>(context.runtime, 'catalog').send([
    { kind: 'sync', merchantKey, runId, trigger: 'operator', acceptShrink: true, heldFor: run.error },
  ]);
}
