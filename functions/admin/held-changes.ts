import { readSomeHeldProducts, type SomeHeld } from '../ingestion/sync/held-products';
import type { CatalogJob } from '../ingestion/sync/jobs';
import { readState } from '../ingestion/sync/state';
import { type CatalogStatus, readRuns } from '../ingestion/sync/status';
import { ConflictError } from '../platform/errors';
import { openQueue } from '../platform/queue';
import { openTable } from '../platform/table';
import { audit } from './audit';
import { releasePrices } from './confirm-prices';
import type { AdminContext } from './context';
import { isTimeShort } from './time-limit';

const HELD_PER_PAGE = 20;
/** Some seconds' work at most. */
const READ_FOR_A_PAGE = 5000;
const CONFIRMED_AT_ONCE = 500;

function someHeld(
  { runtime, merchant, clock }: AdminContext,
  range: Parameters<typeof readSomeHeldProducts>[2],
): Promise<SomeHeld> {
  return readSomeHeldProducts(
    { products: openTable(runtime, 'products'), clock },
    merchant.merchantKey,
    range,
  );
}

/** A sentence about the products that are off sale for a price jump, if any are. It reads only the first few. */
export async function heldPricesProblem(context: AdminContext): Promise<string | undefined> {
  const { held, next } = await someHeld(context, { count: HELD_PER_PAGE });
  const { length } = held;
  if (length > 0)
    return `A big change of price has taken ${length}${next ? ' or more' : ''} product${length > 1 || next ? 's' : ''} off sale.`;
  const mayBeHeld = next && (await latestRun(context))?.heldCount !== 0;
  return mayBeHeld ? 'A big change of price may have left some products off sale.' : undefined;
}

/** One page of them, by id. `version` is the catalog's, for `confirmAllPrices`. */
export async function listHeldPrices(
  context: AdminContext,
  after?: string,
): Promise<SomeHeld & { version: number }> {
  const { version = 0 } = await readState(
    openTable(context.runtime, 'products'),
    context.merchant.merchantKey,
  );
  return { ...(await someHeld(context, { count: HELD_PER_PAGE, after, maxRead: READ_FOR_A_PAGE })), version };
}

/**
 * Confirms those whose ids come after `after`, for as long as there is time, and says where it stopped. It refuses
 * if the catalog has changed since the person looked.
 */
export async function confirmAllPrices(
  context: AdminContext,
  version: number,
  after?: string,
): Promise<{ confirmed: number; next?: string }> {
  const state = await readState(openTable(context.runtime, 'products'), context.merchant.merchantKey);
  if (state.version !== version || state.halfWritten)
    throw new ConflictError(
      'Your catalog changed meanwhile, so nothing was confirmed. Look at the prices again.',
    );
  const runId = (await latestRun(context))?.runId;
  let [confirmed, next] = [0, after];
  do {
    const some = await someHeld(context, { count: CONFIRMED_AT_ONCE, after: next });
    // A sync that began meanwhile may have held prices that nobody has seen.
    if ((await latestRun(context))?.runId !== runId) break;
    confirmed += (await releasePrices(context, some.held)).length;
    next = some.next;
  } while (next && !isTimeShort(context));
  return { confirmed, next };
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
