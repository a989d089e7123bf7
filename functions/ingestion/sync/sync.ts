import type { Merchant } from '../../merchants/merchant';
import { readMerchant } from '../../merchants/store';
import { MINUTE, SECOND } from '../../platform/clock';
import { InputError } from '../../platform/errors';
import { runPreviewJob } from '../preview/job';
import { adoptPreviewedFile, configHashOf } from './basis';
import { deleteCheckpoint, type Progress, restoreCheckpoint, saveCheckpoint } from './checkpoint';
import type { Ingest } from './ingest';
import type { CatalogJob, SyncJob } from './jobs';
import { type Lock, takeLock } from './lock';
import { runRefreshJob } from './refresh';
import { newReport, readReport, writeReport } from './report';
import type { Run } from './run';
import { runSearchJob } from './search-file';
import { createSpool } from './spool';
import { markSearchBehind, readState, type SyncState } from './state';
import { advance } from './steps';

/** The rest of an invocation is kept for finishing a page and saving the spool. */
const WORKING_SHARE = 0.75;
const PROGRESS_EVERY_MS = SECOND;
const MAX_WAIT_SECONDS = 30;
const RETRY_DELAYS_MS = [5 * MINUTE, 20 * MINUTE];

export async function runCatalogJob(ingest: Ingest, job: CatalogJob): Promise<void> {
  const merchant = await readMerchant(ingest.merchants, job.merchantKey);
  if (!merchant) return;
  if (job.kind === 'search') return runSearchJob(ingest, job.merchantKey);
  if (job.kind === 'refresh') return runRefreshJob(ingest, merchant, job);
  if (job.kind === 'preview') return runPreviewJob(ingest, merchant, job);

  const report = await readReport(ingest.products, job.merchantKey, job.runId);
  const isNewlyScheduled = job.trigger === 'schedule' && !report;
  if (report && report.outcome !== 'running') return;
  if (isNewlyScheduled && merchant.status !== 'active') return;
  if (job.askedAt && !report) {
    const { fullReadAt = 0 } = await readState(ingest.products, job.merchantKey);
    if (fullReadAt > job.askedAt) return;
  }

  const lock = await takeLock(ingest, job);
  if (lock) return runSync({ ...ingest, log: ingest.log.with({ runId: job.runId }) }, merchant, job, lock);

  // A scheduled sync gives way to the run in progress. Anything else waits its turn.
  if (isNewlyScheduled) return;
  const { waits = 0 } = job;
  await ingest.queue.send([{ ...job, waits: waits + 1 }], {
    delaySeconds: Math.min(1 + waits, MAX_WAIT_SECONDS),
  });
}

async function runSync(ingest: Ingest, merchant: Merchant, job: SyncJob, lock: Lock): Promise<void> {
  const { clock, products } = ingest;
  const { merchantKey } = job;
  const pauseAt = clock.now() + (ingest.deadline - clock.now()) * WORKING_SHARE;
  const fresh: Progress = { report: newReport(job, clock.now()), configHash: configHashOf(merchant) };
  let shownAt = -Infinity;
  const run: Run = {
    ingest,
    merchant,
    job,
    lock,
    spool: await createSpool(),
    progress: fresh,
    isTimeShort: () => clock.now() >= pauseAt,
    async showProgress() {
      if (clock.now() - shownAt < PROGRESS_EVERY_MS) return;
      shownAt = clock.now();
      await writeReport(products, merchantKey, run.progress.report);
    },
  };

  let outcome: 'succeeded' | 'held' | 'paused' | 'failed';
  try {
    if (lock.resumed)
      run.progress = (await restoreCheckpoint(ingest, merchantKey, fresh, run.spool)) ?? fresh;
    run.progress.report.invocations++;
    await run.showProgress();
    await adoptPreviewedFile(run);
    outcome = await advance(run);
    if (outcome === 'paused') await saveCheckpoint(ingest, merchantKey, run.progress, run.spool);
  } catch (error) {
    outcome = 'failed';
    run.progress.report.error = explain(run, error);
  } finally {
    await run.spool.discard();
  }

  if (outcome !== 'paused') return finish(run, outcome);
  await lock.pause();
  await ingest.queue.send([{ ...job, waits: undefined }]);
}

function explain({ ingest, job }: Run, error: unknown): string {
  if (error instanceof InputError) return error.message.slice(0, 2000);
  ingest.log.error('Catalog sync failed', error);
  return `The sync hit an unexpected error. The ingest function's log has it under run ${job.runId}.`;
}

async function finish(run: Run, outcome: 'succeeded' | 'held' | 'failed'): Promise<void> {
  const { ingest, job, lock, progress } = run;
  const { products, clock, log } = ingest;
  const { merchantKey } = job;
  const report = { ...progress.report, outcome, finishedAt: clock.now() };

  if (outcome !== 'succeeded') {
    if (report.step !== 'reading') await markSearchBehind(products, merchantKey);
    await runSearchJob(ingest, merchantKey).catch((error: unknown) =>
      log.error('Search rebuild failed', error),
    );
  }
  await deleteCheckpoint(ingest, merchantKey);
  const fields = {
    status: outcome,
    count: report.counts.written,
    durationMs: report.finishedAt - report.startedAt,
  };
  log.count(outcome === 'succeeded' ? 'CatalogSyncs' : 'CatalogSyncFailures', fields);
  if (report.heldCount) log.count('CatalogsWithHeldPrices', { count: report.heldCount });
  // The report comes last: whoever waits for it can then start another run at once.
  await lock.release(outcome === 'succeeded' ? afterSuccess(run) : await afterFailure(run, outcome));
  await writeReport(products, merchantKey, report);
}

function afterSuccess({ ingest, progress: { report, watermark, configHash } }: Run): SyncState {
  return {
    watermark,
    configHash,
    succeededAt: ingest.clock.now(),
    halfWritten: undefined,
    failuresInARow: undefined,
    ...(report.scope === 'full' && { fullReadAt: report.startedAt }),
  };
}

/** A daily feed should not go a day stale over one bad minute, so the first failures bring the next sync forward. */
async function afterFailure({ ingest, job }: Run, outcome: 'held' | 'failed'): Promise<SyncState> {
  const { failuresInARow = 0, dueAt = 0 } = await readState(ingest.products, job.merchantKey);
  const retryAt = ingest.clock.now() + (RETRY_DELAYS_MS[failuresInARow] ?? Infinity);
  const retries = outcome === 'failed' && job.trigger === 'schedule' && retryAt < dueAt;
  return { failuresInARow: failuresInARow + 1, ...(retries && { dueAt: retryAt }) };
}
