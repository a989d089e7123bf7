import type { SyncOptions } from '../../../functions/ingestion/sync/jobs';
import { pushFeed, syncNow, type SyncProgress } from '../../../functions/ingestion/sync/operator';
import { SECOND, systemClock } from '../../../functions/platform/clock';
import { connect, requireMerchant } from '../connect';
import type { TargetOptions } from '../target';
import { asJson, printable } from '../terminal';
import { progressLine, reportLines } from './report-text';

export interface RunOptions extends TargetOptions, SyncOptions {
  merchant: string;
  json?: boolean;
}

const PROGRESS_EVERY_MS = 2 * SECOND;

export async function runSync(options: RunOptions, file?: string): Promise<void> {
  const runtime = await connect(options);
  const merchant = await requireMerchant(runtime, options.merchant);
  let shownAt = systemClock.now();
  function onProgress(progress: SyncProgress): void {
    if (systemClock.now() - shownAt < PROGRESS_EVERY_MS) return;
    shownAt = systemClock.now();
    console.error(progressLine(progress));
  }

  const syncOptions = { full: options.full, acceptShrink: options.acceptShrink, onProgress };
  const report = await (file === undefined
    ? syncNow(runtime, merchant, syncOptions)
    : pushFeed(runtime, merchant, file, syncOptions));
  for (const line of options.json ? [asJson(report)] : reportLines(report)) console.log(line);
  if (report.outcome === 'succeeded') return;
  console.error(`error: ${printable(report.error ?? '')}`);
  process.exitCode = 1;
}
