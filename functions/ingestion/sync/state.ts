import { UpdateCommand } from '@aws-sdk/lib-dynamodb';
import type { ProductKey } from '../../catalog/store';
import { upgradeOnRead } from '../../platform/stored-format';
import { conditionHeld, getItem, type Table } from '../../platform/table';

/** One small item per merchant. The scheduler reads every merchant's each minute. */
export interface SyncState {
  /** The run that holds the lock, until `lockedUntil`. */
  runId?: string;
  lockedUntil?: number;
  /** The invocation at work on that run. Absent while the run waits for its next one. */
  worker?: string;

  watermark?: string;
  /** The settings under which the watermark was taken. */
  configHash?: string;
  fullReadAt?: number;
  succeededAt?: number;
  failuresInARow?: number;
  /** Set from a run's first product write until the search file has caught up. */
  halfWritten?: boolean;
  /** The last pushed file's key in the catalog bucket. */
  upload?: string;

  /** The cron and time zone that `dueAt` was worked out from. */
  schedule?: string;
  dueAt?: number;
  /** When the first sync since the last success was queued. */
  awaitedSince?: number;

  /** Goes up whenever products change. The search file is behind while `indexedVersion` is lower. */
  version?: number;
  indexedVersion?: number;
  /** The search file's format. Absent for format 1. */
  indexedFormat?: number;
  /** The last `version` whose products did not fit in a search file. */
  tooLargeVersion?: number;
}

export interface Condition {
  expression: string;
  values: Record<string, unknown>;
}

export const upgradeSyncState = upgradeOnRead<SyncState>('sync state');

export function stateKey(merchantKey: string): ProductKey {
  return { pk: `${merchantKey}#state`, sk: 'sync' };
}

/** Lists the search files that newer ones have replaced, until they are deleted. */
export const retiredFilesPartition = (merchantKey: string): string => `${merchantKey}#retired`;

export async function readState(table: Table, merchantKey: string): Promise<SyncState> {
  return (await getItem(table, stateKey(merchantKey), upgradeSyncState)) ?? {};
}

/** Sets the given fields and removes those given as undefined. False if the condition failed. */
export function updateState(
  table: Table,
  merchantKey: string,
  fields: SyncState,
  condition?: Condition,
): Promise<boolean> {
  const all = Object.entries({ ...fields, formatVersion: 1 });
  const given = all.filter(([, value]) => value !== undefined);
  const set = given.map(([name]) => `#${name} = :${name}`).join(', ');
  const remove = all.flatMap(([name, value]) => (value === undefined ? `#${name}` : [])).join(', ');
  const values = {
    ...Object.fromEntries(given.map(([name, value]) => [`:${name}`, value])),
    ...condition?.values,
  };
  const update = new UpdateCommand({
    TableName: table.name,
    Key: stateKey(merchantKey),
    UpdateExpression: `SET ${set} ${remove && `REMOVE ${remove}`}`.trim(),
    ConditionExpression: condition?.expression,
    ExpressionAttributeNames: Object.fromEntries(all.map(([name]) => [`#${name}`, name])),
    ExpressionAttributeValues: values,
  });
  return conditionHeld(table.client.send(update));
}

export async function markSearchBehind(table: Table, merchantKey: string): Promise<void> {
  await table.client.send(
    new UpdateCommand({
      TableName: table.name,
      Key: stateKey(merchantKey),
      UpdateExpression: 'ADD version :one',
      ExpressionAttributeValues: { ':one': 1 },
    }),
  );
}

export function isSearchBehind({ version = 0, indexedVersion = 0 }: SyncState): boolean {
  return indexedVersion < version;
}

/** Another build would fail too, until the products change. */
export function isTooLargeToSearch({ version = 0, tooLargeVersion }: SyncState): boolean {
  return version === tooLargeVersion;
}

export function isLocked({ lockedUntil = 0 }: SyncState, now: number): boolean {
  return now < lockedUntil;
}
