import { QueryCommand } from '@aws-sdk/lib-dynamodb';
import { readSummary } from '../../catalog/store';
import { isScheduled } from '../../merchants/config/catalog-capabilities';
import type { Merchant } from '../../merchants/merchant';
import type { Runtime } from '../../platform/runtime';
import { openTable, type Table } from '../../platform/table';
import { type ChangesReport, readChangesReport } from '../changes/report';
import { type HeldProduct, readHeldProducts } from './held-products';
import { reportsPartition, type SyncReport, upgradeReportItem } from './report';
import { isStale } from './schedule';
import { isLocked, isSearchBehind, readState, type SyncState } from './state';

export interface CatalogStatus {
  productCount: number;
  lastSyncedAt?: number;
  /** Absent if the catalog has no schedule, or the merchant is suspended. */
  nextSyncAt?: number;
  stale: boolean;
  /** True while changed products wait for the next search file. */
  searchBehind: boolean;
  /** Off sale until their new prices are confirmed. */
  held: HeldProduct[];
  /** Absent until a database's change event has come. */
  changes?: ChangesReport;
  /** The newest first. A run that died is `interrupted` until its job is delivered again. */
  runs: (Omit<SyncReport, 'outcome'> & { outcome: SyncReport['outcome'] | 'interrupted' })[];
}

export async function readRuns(
  products: Table,
  merchantKey: string,
  state: SyncState,
  now: number,
  runCount: number,
): Promise<CatalogStatus['runs']> {
  const { Items = [] } = await products.client.send(
    new QueryCommand({
      TableName: products.name,
      KeyConditionExpression: 'pk = :pk',
      ExpressionAttributeValues: { ':pk': reportsPartition(merchantKey) },
      ScanIndexForward: false,
      ConsistentRead: true,
      Limit: runCount,
    }),
  );
  const liveRunId = isLocked(state, now) ? state.runId : undefined;
  return Items.map(upgradeReportItem).map(({ report }) =>
    report.outcome === 'running' && report.runId !== liveRunId
      ? { ...report, outcome: 'interrupted' }
      : report,
  );
}

/** Its cost does not grow with the catalog. */
export async function readSyncStatus(
  runtime: Runtime,
  merchant: Merchant,
  runCount: number,
): Promise<Omit<CatalogStatus, 'held'>> {
  const { merchantKey } = merchant;
  const products = openTable(runtime, 'products');
  const now = runtime.clock.now();
  const [summary, state, changes] = await Promise.all([
    readSummary(products, merchantKey),
    readState(products, merchantKey),
    readChangesReport(products, merchantKey),
  ]);
  const isOnSchedule = merchant.status === 'active' && isScheduled(merchant.catalog);

  return {
    productCount: summary?.productCount ?? 0,
    lastSyncedAt: summary?.lastSyncedAt,
    nextSyncAt: isOnSchedule ? Math.max(state.dueAt ?? now, now) : undefined,
    stale: isOnSchedule && isStale(merchant, state, now),
    searchBehind: isSearchBehind(state),
    changes,
    runs: await readRuns(products, merchantKey, state, now, runCount),
  };
}

export async function readCatalogStatus(
  runtime: Runtime,
  merchant: Merchant,
  runCount: number,
): Promise<CatalogStatus> {
  const [status, held] = await Promise.all([
    readSyncStatus(runtime, merchant, runCount),
    readHeldProducts(
      { products: openTable(runtime, 'products'), clock: runtime.clock },
      merchant.merchantKey,
    ),
  ]);
  return { ...status, held };
}
