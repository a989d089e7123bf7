import { type OperatorOptions, pushFeed, syncNow, type SyncReport } from '../ingestion/sync/operator';
import { type CatalogStatus, readCatalogStatus } from '../ingestion/sync/status';
import type { AdminContext } from './context';

const RUNS_SHOWN = 10;

/** Uploads `file` if there is one, has the ingest function sync the catalog, and waits for its report. */
export function syncCatalog(
  { runtime, merchant }: AdminContext,
  { file, ...options }: OperatorOptions & { file?: string } = {},
): Promise<SyncReport> {
  return file === undefined
    ? syncNow(runtime, merchant, options)
    : pushFeed(runtime, merchant, file, options);
}

export function catalogStatus({ runtime, merchant }: AdminContext): Promise<CatalogStatus> {
  return readCatalogStatus(runtime, merchant, RUNS_SHOWN);
}
