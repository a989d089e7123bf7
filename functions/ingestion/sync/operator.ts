import { access, constants, stat } from 'node:fs/promises';
import { isPushed } from '../../merchants/config/catalog-capabilities';
import type { Merchant } from '../../merchants/merchant';
import { openCatalogBucket } from '../../platform/bucket';
import { MINUTE, SECOND, systemClock } from '../../platform/clock';
import { InputError } from '../../platform/errors';
import { uploadFile } from '../../platform/objects';
import { openQueue } from '../../platform/queue';
import type { Runtime } from '../../platform/runtime';
import { openTable } from '../../platform/table';
import { MAX_FEED_BYTES } from '../formats/limits';
import type { CatalogJob, SyncJob, SyncOptions } from './jobs';
import { newRunId, readReport, type SyncReport } from './report';
import { updateState } from './state';

export type { SyncReport } from './report';

/** Longer than one invocation, so only a run that has died or never started is given up on. */
const MAX_SILENCE_MS = 20 * MINUTE;

export type SyncProgress =
  | { step: 'uploading'; bytes: number; totalBytes: number }
  | { step: 'queued' }
  | Pick<SyncReport, 'step' | 'counts'>;

export interface OperatorOptions extends SyncOptions {
  onProgress?: (progress: SyncProgress) => void;
}

/** Uploads a file, has the ingest function sync it, and waits for the report. */
export async function pushFeed(
  runtime: Runtime,
  { merchantKey, catalog }: Merchant,
  path: string,
  options: OperatorOptions = {},
): Promise<SyncReport> {
  if (!isPushed(catalog.source)) {
    throw new InputError(
      `${merchantKey} fetches its own catalog. To push files, set catalog.source to {"kind": "feed", "channel": "push"}.`,
    );
  }
  const totalBytes = await sizeOfFeed(path);
  const runId = newRunId(runtime.clock.now());
  const upload = `uploads/${merchantKey}/${runId}`;
  await uploadFile(openCatalogBucket(runtime), upload, path, (bytes) =>
    options.onProgress?.({ step: 'uploading', bytes, totalBytes }),
  );
  await updateState(openTable(runtime, 'products'), merchantKey, { upload });
  return runAndWait(runtime, { kind: 'sync', merchantKey, runId, trigger: 'push', upload }, options);
}

const operatorJob = (runtime: Runtime, { merchantKey }: Merchant): SyncJob => ({
  kind: 'sync',
  merchantKey,
  runId: newRunId(runtime.clock.now()),
  trigger: 'operator',
});

export function queueSync(runtime: Runtime, merchant: Merchant): Promise<void> {
  return openQueue<CatalogJob>(runtime, 'catalog').send([operatorJob(runtime, merchant)]);
}

/** Has the ingest function sync now, and waits for the report. For a pushed feed, that is the last file pushed. */
export function syncNow(
  runtime: Runtime,
  merchant: Merchant,
  options: OperatorOptions = {},
): Promise<SyncReport> {
  return runAndWait(runtime, operatorJob(runtime, merchant), options);
}

async function sizeOfFeed(path: string): Promise<number> {
  const file = await access(path, constants.R_OK)
    .then(() => stat(path))
    .catch(() => undefined);
  if (!file?.isFile()) throw new InputError(`${path} is not a file that can be read.`);
  if (file.size > MAX_FEED_BYTES) {
    throw new InputError(`${path} is over the limit of ${MAX_FEED_BYTES / 2 ** 20} MB for a feed.`);
  }
  return file.size;
}

async function runAndWait(
  runtime: Runtime,
  job: SyncJob,
  { onProgress, full, acceptShrink }: OperatorOptions,
): Promise<SyncReport> {
  const { merchantKey, runId } = job;
  const products = openTable(runtime, 'products');
  await openQueue<CatalogJob>(runtime, 'catalog').send([{ ...job, full, acceptShrink }]);

  // Another process does the work, so this wait is in real time whatever the runtime's clock.
  let lastChange = { at: systemClock.now(), state: '' };
  for (
    let pause = 20;
    systemClock.now() - lastChange.at < MAX_SILENCE_MS;
    pause = Math.min(pause * 1.2, SECOND / 2)
  ) {
    await systemClock.sleep(pause);
    const report = await readReport(products, merchantKey, runId);
    if (report && report.outcome !== 'running') return report;
    const progress: SyncProgress = report ? { step: report.step, counts: report.counts } : { step: 'queued' };
    const state = JSON.stringify(progress);
    if (state === lastChange.state) continue;
    lastChange = { at: systemClock.now(), state };
    onProgress?.(progress);
  }
  throw new InputError(
    `Run ${runId} has shown no progress for ${MAX_SILENCE_MS / MINUTE} minutes. It may still finish: see \`chatshop catalog status\`.`,
  );
}
