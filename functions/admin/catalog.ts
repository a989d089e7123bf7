import {
  type OperatorOptions,
  pushFeed,
  queueSync,
  syncNow,
  type SyncReport,
} from '../ingestion/sync/operator';
import { type CatalogStatus, readCatalogStatus } from '../ingestion/sync/status';
import { audit } from './audit';
import type { AdminContext } from './context';

const RUNS_SHOWN = 10;

/** Uploads `file` if there is one, has the ingest function sync the catalog, and waits for its report. */
export async function syncCatalog(
  context: AdminContext,
  { file, ...options }: OperatorOptions & { file?: string } = {},
): Promise<SyncReport> {
  const { runtime, merchant } = context;
  const action = file === undefined ? 'catalog.sync' : 'catalog.push';
  await audit(context, action, options.acceptShrink ? 'accepting any shrink' : undefined);
  return file === undefined
    ? syncNow(runtime, merchant, options)
    : pushFeed(runtime, merchant, file, options);
}

/** Has the ingest function sync the catalog, and does not wait. */
export async function queueCatalogSync(context: AdminContext): Promise<void> {
  await audit(context, 'catalog.sync');
  await queueSync(context.runtime, context.merchant);
}

export function catalogStatus({ runtime, merchant }: AdminContext): Promise<CatalogStatus> {
  return readCatalogStatus(runtime, merchant, RUNS_SHOWN);
}
