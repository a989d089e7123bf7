import { stat } from 'node:fs/promises';
import { syncCatalog } from '../../../functions/admin/catalog';
import type { AdminContext } from '../../../functions/admin/context';
import type { SyncReport } from '../../../functions/ingestion/sync/operator';
import { isPushed } from '../../../functions/merchants/config/catalog-capabilities';
import type { Merchant } from '../../../functions/merchants/merchant';
import { InputError } from '../../../functions/platform/errors';
import { reportLines } from '../catalog/report-text';
import { printable } from '../terminal';

export interface CatalogLoad {
  report?: SyncReport;
  lines: string[];
}

/** Refuses a `--feed` that cannot work, before anything is stored. */
export async function checkFeedOption({ catalog }: Merchant, feed: string | undefined): Promise<void> {
  if (feed === undefined) return;
  if (!isPushed(catalog.source))
    throw new InputError('--feed is for a catalog.source of {"kind": "feed", "channel": "push"}.');
  if (!(await stat(feed).catch(() => undefined))?.isFile())
    throw new InputError(`${feed} is not a file that can be read.`);
}

/** Pushes the feed or syncs the source, and waits. A failure sets the exit code; the merchant stays stored. */
export async function loadCatalog(context: AdminContext, feed?: string): Promise<CatalogLoad> {
  const { merchant } = context;
  const pushed = isPushed(merchant.catalog.source);
  const again = `\`chatshop catalog ${pushed ? 'push FILE' : 'sync'} --merchant ${merchant.merchantKey}\``;
  if (pushed && feed === undefined) return { lines: [`Load its products with ${again}.`] };

  console.error('Loading the catalog…');
  const report = await syncCatalog(context, { file: feed });
  if (report.outcome !== 'succeeded') {
    console.error(
      `error: The merchant is saved, but its catalog did not load: ${printable(report.error ?? '')}`,
    );
    console.error(`Fix that, then run ${again}.`);
    process.exitCode = 1;
  }
  return { report, lines: reportLines(report) };
}
