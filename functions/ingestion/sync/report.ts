import { randomBytes } from 'node:crypto';
import { PutCommand } from '@aws-sdk/lib-dynamodb';
import type { ProductKey } from '../../catalog/store';
import { DAY, epochSeconds } from '../../platform/clock';
import { upgradeOnRead } from '../../platform/stored-format';
import { getItem, type Table } from '../../platform/table';
import type { ColumnReport } from '../entry';
import type { HeldProduct } from './held-products';
import type { SyncJob } from './jobs';

const REPORT_LIFE_MS = 30 * DAY;

export interface SyncCounts {
  /** Products that the source listed for sale. */
  read: number;
  skipped: number;
  added: number;
  updated: number;
  unchanged: number;
  removed: number;
  /** How many of the additions, updates and removals have been stored. */
  written: number;
}

export interface SyncReport {
  runId: string;
  trigger: SyncJob['trigger'];
  /** `held` is a shrink that waits for an operator. Like a failed read, it changes nothing. */
  outcome: 'running' | 'succeeded' | 'failed' | 'held';
  /** The step under way, or the last one reached. */
  step: 'reading' | 'writing' | 'indexing';
  /** What the source gave: every product, only changes, or that nothing had changed. */
  scope: 'full' | 'changes' | 'unchanged';
  startedAt: number;
  finishedAt?: number;
  invocations: number;
  counts: SyncCounts;
  /** The first few. */
  skipped: { row: number; reason: string; id?: string }[];
  /** For a feed that was read whole. */
  columns?: ColumnReport;
  /** The catalog's size afterwards. */
  productCount?: number;
  /** The products that are off sale for a price jump afterwards, and the first few of them. */
  heldCount?: number;
  held?: HeldProduct[];
  error?: string;
}

export function newReport({ runId, trigger }: SyncJob, now: number): SyncReport {
  return {
    runId,
    trigger,
    outcome: 'running',
    step: 'reading',
    scope: 'full',
    startedAt: now,
    invocations: 0,
    counts: { read: 0, skipped: 0, added: 0, updated: 0, unchanged: 0, removed: 0, written: 0 },
    skipped: [],
  };
}

export const upgradeReportItem = upgradeOnRead<{ report: SyncReport }>('sync report');

export const reportsPartition = (merchantKey: string): string => `${merchantKey}#reports`;

function reportKey(merchantKey: string, runId: string): ProductKey {
  return { pk: reportsPartition(merchantKey), sk: runId };
}

/** Ids sort by time, so the newest reports are the last in their partition. */
export function runIdAt(time: number, suffix: string): string {
  return `${new Date(time).toISOString().replace(/[-:.]/g, '')}-${suffix}`;
}

export const newRunId = (now: number): string => runIdAt(now, randomBytes(4).toString('hex'));

export async function readReport(
  table: Table,
  merchantKey: string,
  runId: string,
): Promise<SyncReport | undefined> {
  return (await getItem(table, reportKey(merchantKey, runId), upgradeReportItem))?.report;
}

export async function writeReport(table: Table, merchantKey: string, report: SyncReport): Promise<void> {
  const ttl = epochSeconds(report.startedAt + REPORT_LIFE_MS);
  const Item = { ...reportKey(merchantKey, report.runId), formatVersion: 1, report, ttl };
  await table.client.send(new PutCommand({ TableName: table.name, Item }));
}
