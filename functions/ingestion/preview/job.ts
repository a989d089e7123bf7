import { createWriteStream } from 'node:fs';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { GetObjectCommand } from '@aws-sdk/client-s3';
import type { Merchant } from '../../merchants/merchant';
import { SECOND } from '../../platform/clock';
import { InputError, isErrorNamed } from '../../platform/errors';
import { uploadFile } from '../../platform/objects';
import { withTempFile } from '../../platform/temp-file';
import { configHashOf } from '../sync/basis';
import type { Ingest } from '../sync/ingest';
import type { PreviewJob, SyncJob } from '../sync/jobs';
import { type Lock, takeLock } from '../sync/lock';
import { readStep } from '../sync/read-step';
import { newReport } from '../sync/report';
import type { Run } from '../sync/run';
import { createSpool } from '../sync/spool';
import { plannedChanges } from './planned-changes';
import {
  type FileSample,
  type PlannedChanges,
  type Preview,
  previewedFileKey,
  readPreview,
  type Steps,
  withFeedSettings,
  writePreview,
} from './record';
import { sampleFile } from './sample';

const WAIT_FOR_LOCK_SECONDS = 2;
const UNFINISHED: Steps = ['queued', 'reading'];

/** Stores more of the preview. False once a later upload has replaced it. */
type Report = (fields: Partial<Preview>) => Promise<boolean>;

async function copyAndSample(ingest: Ingest, merchant: Merchant, preview: Preview): Promise<FileSample> {
  const { bucket, clock } = ingest;
  const { merchantKey, currency, timeZone, tax } = merchant;
  const { Body } = await bucket.client
    .send(new GetObjectCommand({ Bucket: bucket.name, Key: preview.copyOf }))
    .catch((error: unknown) => {
      throw isErrorNamed(error, 'NoSuchKey')
        ? new InputError('The file did not arrive. Upload it again.')
        : error;
    });
  return withTempFile(async (path) => {
    await pipeline(Body as Readable, createWriteStream(path));
    await uploadFile(bucket, previewedFileKey(merchantKey, preview), path);
    return sampleFile(path, { ...preview.settings, currency, timeZone, tax, now: clock.now() });
  });
}

/** The first half of the sync that Publish would start. It writes no product. */
async function dryRun(
  start: Pick<Run, 'ingest' | 'merchant' | 'job' | 'lock'>,
  report: Report,
): Promise<PlannedChanges> {
  const { clock } = start.ingest;
  let shownAt = clock.now();
  const run: Run = {
    ...start,
    spool: await createSpool(),
    progress: { report: newReport(start.job, clock.now()), configHash: '' },
    isTimeShort: () => false,
    async showProgress() {
      if (clock.now() - shownAt < SECOND) return;
      shownAt = clock.now();
      const isWanted = await report({ productsRead: run.progress.report.counts.read });
      if (!isWanted) throw new InputError('A later upload replaced this one.');
    },
  };
  try {
    await readStep(run);
    return await plannedChanges(run);
  } finally {
    await run.spool.discard();
  }
}

/** It holds the sync's lock, so that the catalog stands still while the file is compared with it. */
export async function runPreviewJob(ingest: Ingest, stored: Merchant, job: PreviewJob): Promise<void> {
  const { merchantKey, previewId } = job;
  const seen = await readPreview(ingest.products, merchantKey);
  if (seen?.id !== previewId || !UNFINISHED.includes(seen.step)) return;
  const sync: SyncJob = {
    kind: 'sync',
    merchantKey,
    runId: `${previewId}-preview`,
    trigger: 'push',
    full: true,
  };
  const taken = await takeLock(ingest, sync);
  if (!taken) return ingest.queue.send([job], { delaySeconds: WAIT_FOR_LOCK_SECONDS });

  const merchant = withFeedSettings(stored, seen.settings);
  const { version, upload } = taken.state;
  const lock: Lock = { ...taken, state: { ...taken.state, upload: previewedFileKey(merchantKey, seen) } };
  const preview: Preview = {
    ...seen,
    step: 'reading',
    basis: { version, upload, configHash: configHashOf(merchant) },
  };
  const report: Report = (fields) =>
    writePreview(ingest.products, merchantKey, Object.assign(preview, fields), {
      id: previewId,
      steps: UNFINISHED,
    });
  let outcome: Partial<Preview>;
  try {
    await report({});
    preview.sample = await copyAndSample(ingest, merchant, preview);
    outcome = { step: 'ready', changes: await dryRun({ ingest, merchant, job: sync, lock }, report) };
  } catch (error) {
    if (!(error instanceof InputError))
      ingest.log.error('Catalog preview failed', error, { runId: previewId });
    const cause =
      error instanceof InputError ? error.message : 'Something went wrong on our side. Try again.';
    outcome = { step: 'refused', error: cause.slice(0, 2000) };
  }
  // The outcome comes last: whoever sees it can then publish at once.
  await taken.release({});
  await report(outcome).catch((error: unknown) => {
    // The item would be over DynamoDB's size limit.
    if (!isErrorNamed(error, 'ValidationException')) throw error;
    const tooLong =
      'Its headings and values are too long to preview. Remove the columns that you do not need.';
    return report({ step: 'refused', error: tooLong, sample: undefined, changes: undefined });
  });
}
