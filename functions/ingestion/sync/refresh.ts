import { randomInt } from 'node:crypto';
import type { LookupAnswer, LookupRequest } from '../../catalog/recheck-price-and-stock';
import { type ProductItem, productKey, readProducts } from '../../catalog/store';
import { supportsLookup } from '../../merchants/config/catalog-capabilities';
import type { Merchant } from '../../merchants/merchant';
import { readSecret, type SecretReader } from '../../merchants/secrets';
import type { Merchants } from '../../merchants/store';
import { readItems } from '../../platform/batch-read';
import { MINUTE, SECOND } from '../../platform/clock';
import { InputError } from '../../platform/errors';
import type { Log } from '../../platform/log';
import { openLookup } from '../sources/lookup';
import { type Lookup } from '../sources/source';
import { applyChanges } from './changes';
import type { Ingest } from './ingest';
import type { RefreshJob } from './jobs';

const JOB_TIME_MS = MINUTE;
/** Each is stretched by up to half, at random, so that a burst that met a rate limit comes back spread out. */
const RETRY_DELAYS_SECONDS = [2, 10, 30, 60, 120, 300, 600, 600];
const CLOCK_SKEW_MS = SECOND;

type Writer = Pick<Ingest, 'products' | 'clock'>;

interface LookupDeps
  extends Writer, Pick<Ingest, 'fetch' | 'aws' | 'allowedPrivateHosts' | 'log' | 'deadline'> {
  merchants: Merchants;
  secrets: SecretReader<'catalog'>;
}

async function refreshProducts(
  writer: Writer,
  merchant: Merchant,
  lookup: Lookup,
  ids: string[],
): Promise<void> {
  if (ids.length === 0) return;
  const observedAt = writer.clock.now();
  const products = (await lookup.entriesFor(ids)).flatMap((entry) =>
    entry.kind === 'product' ? entry.product : [],
  );
  const changes = ids.map((id) => ({
    id,
    observedAt,
    product: products.find((product) => product.id === id),
  }));
  await applyChanges(writer, merchant, changes);
}

/** In a backlog of events about one product, one read of it serves them all. */
async function notSeenSince({ products, clock }: Writer, job: RefreshJob, ids: string[]): Promise<string[]> {
  const unseen = new Set(ids);
  const keys = [...unseen].map((id) => productKey(job.merchantKey, id));
  for (const { sk, observedAt = 0 } of await readItems<ProductItem>(products, clock, keys))
    if (observedAt > job.receivedAt + CLOCK_SKEW_MS) unseen.delete(sk);
  return [...unseen];
}

function explain(error: unknown, signal: AbortSignal, log: Log): string {
  if (error instanceof InputError) return error.message;
  if (signal.aborted) return 'The source was too slow.';
  log.error('Product refresh failed', error);
  return 'The refresh hit an unexpected error.';
}

/** Re-reads the products that an event named. If the source stays down, a later sync catches up. */
export async function runRefreshJob(ingest: Ingest, merchant: Merchant, job: RefreshJob): Promise<void> {
  if (merchant.status !== 'active' || !supportsLookup(merchant.catalog)) return;
  const signal = AbortSignal.timeout(JOB_TIME_MS);
  // A job that throws stays hidden in the queue for as long as a sync would, so failures are queued afresh.
  try {
    const secrets = (await readSecret(ingest.secretStore, 'catalog', merchant)) ?? {};
    const lookup = await openLookup({ ...ingest, merchant, secrets, signal });
    const owners = (job.partIds && (await lookup.ownersOf?.(job.partIds))) ?? [];
    await refreshProducts(
      ingest,
      merchant,
      lookup,
      await notSeenSince(ingest, job, [...job.productIds, ...owners]),
    );
  } catch (error) {
    const { attempt = 0 } = job;
    const delay = RETRY_DELAYS_SECONDS[attempt];
    const fields = { attempt, reason: explain(error, signal, ingest.log) };
    if (delay === undefined) return ingest.log.count('CatalogSyncFailures', fields);
    ingest.log.warn('Product refresh put off', fields);
    await ingest.queue.send([{ ...job, attempt: attempt + 1 }], {
      delaySeconds: delay + randomInt(delay / 2),
    });
  }
}

/** Goes on after its caller has stopped waiting, so a slow store's answer still reaches the next quote. */
export async function answerLookup(deps: LookupDeps, request: LookupRequest): Promise<LookupAnswer> {
  const { products, clock, deadline } = deps;
  const { merchantKey, productIds } = request;
  const signal = AbortSignal.timeout(Math.max(0, Math.floor(deadline - clock.now())));
  try {
    const merchant = await deps.merchants.byKey(merchantKey);
    if (!merchant) return { problem: 'The merchant has been removed.' };
    const secrets = (await deps.secrets(merchant)) ?? {};
    const lookup = await openLookup({ ...deps, merchant, secrets, signal });
    await refreshProducts(deps, merchant, lookup, productIds);
    return { products: [...(await readProducts(products, clock, merchantKey, productIds)).values()] };
  } catch (error) {
    return { problem: explain(error, signal, deps.log.with({ merchantKey })) };
  }
}
