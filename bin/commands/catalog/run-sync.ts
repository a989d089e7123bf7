import { syncCatalog } from '../../../functions/admin/catalog';
import type { SyncOptions } from '../../../functions/ingestion/sync/jobs';
import type { SyncProgress } from '../../../functions/ingestion/sync/operator';
import { type AdminOptions, openAdmin } from '../context';
import { asJson, printable, progressPrinter } from '../terminal';
import { progressLine, reportLines } from './report-text';

export type RunOptions = AdminOptions & SyncOptions;

export async function runSync(options: RunOptions, file?: string): Promise<void> {
  const context = await openAdmin(options);
  const showProgress = progressPrinter();
  const onProgress = (progress: SyncProgress): void => showProgress(progressLine(progress));

  const { full, acceptShrink } = options;
  const report = await syncCatalog(context, { file, full, acceptShrink, onProgress });
  for (const line of options.json ? [asJson(report)] : reportLines(report)) console.log(line);
  if (report.outcome === 'succeeded') return;
  console.error(`error: ${printable(report.error ?? '')}`);
  process.exitCode = 1;
}
