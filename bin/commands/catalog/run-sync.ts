import { syncCatalog } from '../../../functions/admin/catalog';
import type { SyncOptions } from '../../../functions/ingestion/sync/jobs';
import type { SyncProgress } from '../../../functions/ingestion/sync/operator';
import { SECOND, systemClock } from '../../../functions/platform/clock';
import { type AdminOptions, openAdmin } from '../context';
import { asJson, printable } from '../terminal';
import { progressLine, reportLines } from './report-text';

export type RunOptions = AdminOptions & SyncOptions;

const PROGRESS_EVERY_MS = 2 * SECOND;

export async function runSync(options: RunOptions, file?: string): Promise<void> {
  const context = await openAdmin(options);
  let shownAt = systemClock.now();
  function onProgress(progress: SyncProgress): void {
    if (systemClock.now() - shownAt < PROGRESS_EVERY_MS) return;
    shownAt = systemClock.now();
    console.error(progressLine(progress));
  }

  const { full, acceptShrink } = options;
  const report = await syncCatalog(context, { file, full, acceptShrink, onProgress });
  for (const line of options.json ? [asJson(report)] : reportLines(report)) console.log(line);
  if (report.outcome === 'succeeded') return;
  console.error(`error: ${printable(report.error ?? '')}`);
  process.exitCode = 1;
}
