import { DeleteCommand, PutCommand } from '@aws-sdk/lib-dynamodb';
import type { ProductKey } from '../../catalog/store';
import { deleteObject } from '../../platform/objects';
import { upgradeOnRead } from '../../platform/stored-format';
import { getItem } from '../../platform/table';
import type { Ingest } from './ingest';
import type { SyncReport } from './report';
import type { Spool } from './spool';

/** How far a run has come. With its spool, this is all that its next invocation needs. */
export interface Progress {
  report: SyncReport;
  configHash: string;
  /** The watermark that the run reads from, and the one that it will leave. */
  since?: string;
  watermark?: string;
  cursor?: string;
}

const upgradeCheckpoint = upgradeOnRead<{ progress: Progress }>('sync checkpoint');

const checkpointKey = (merchantKey: string): ProductKey => ({ pk: `${merchantKey}#state`, sk: 'checkpoint' });

/** One per invocation, so a crash between the two saves cannot pair a spool with the wrong cursor. */
const spoolKey = (merchantKey: string, { runId, invocations }: SyncReport): string =>
  `spools/${merchantKey}/${runId}/${invocations}`;

async function readProgress({ products }: Ingest, merchantKey: string): Promise<Progress | undefined> {
  return (await getItem(products, checkpointKey(merchantKey), upgradeCheckpoint))?.progress;
}

export async function saveCheckpoint(
  ingest: Ingest,
  merchantKey: string,
  progress: Progress,
  spool: Spool,
): Promise<void> {
  const { products, bucket } = ingest;
  const earlier = await readProgress(ingest, merchantKey);
  const key = spoolKey(merchantKey, progress.report);
  await spool.saveTo(bucket, key);
  const Item = { ...checkpointKey(merchantKey), formatVersion: 1, progress };
  await products.client.send(new PutCommand({ TableName: products.name, Item }));
  const earlierKey = earlier && spoolKey(merchantKey, earlier.report);
  if (earlierKey && earlierKey !== key) await deleteObject(bucket, earlierKey);
}

/** Undefined if this run saved none, or saved it under other settings. */
export async function restoreCheckpoint(
  ingest: Ingest,
  merchantKey: string,
  { report, configHash }: Progress,
  spool: Spool,
): Promise<Progress | undefined> {
  const saved = await readProgress(ingest, merchantKey);
  if (saved?.report.runId !== report.runId || saved.configHash !== configHash) return undefined;
  await spool.restoreFrom(ingest.bucket, spoolKey(merchantKey, saved.report));
  return saved;
}

export async function deleteCheckpoint(ingest: Ingest, merchantKey: string): Promise<void> {
  const { products, bucket } = ingest;
  const saved = await readProgress(ingest, merchantKey);
  if (!saved) return;
  await products.client.send(
    new DeleteCommand({ TableName: products.name, Key: checkpointKey(merchantKey) }),
  );
  await deleteObject(bucket, spoolKey(merchantKey, saved.report));
}
