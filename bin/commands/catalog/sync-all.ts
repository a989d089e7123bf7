import { syncCatalog } from '../../../functions/admin/catalog';
import { everyMerchant } from '../../../functions/admin/fleet';
import type { SyncOptions } from '../../../functions/ingestion/sync/jobs';
import { isPushed } from '../../../functions/merchants/config/catalog-capabilities';
import { InputError } from '../../../functions/platform/errors';
import { openDeployment } from '../context';
import type { FleetOptions } from '../flags';
import { forEachMerchant } from '../for-each';
import type { TargetOptions } from '../target';
import { asJson } from '../terminal';

export type SyncAllOptions = TargetOptions & FleetOptions & SyncOptions & { json?: boolean };

export async function runSyncAll(options: SyncAllOptions): Promise<void> {
  const context = await openDeployment(options);
  const all = await everyMerchant(context);
  const merchants = all.filter(({ status, catalog }) => status === 'active' && !isPushed(catalog.source));
  const { results, failures } = await forEachMerchant(context, options, merchants, async (each) => {
    const report = await syncCatalog(each, { full: options.full });
    if (report.outcome !== 'succeeded') throw new InputError(report.error);
    return { merchantKey: each.merchant.merchantKey, report };
  });
  const skipped = all.length - merchants.length;
  console.log(
    options.json
      ? asJson({ merchants: results, failures, skipped })
      : `${results.length} synced, ${failures.length} failed, ${skipped} skipped as suspended or pushed.`,
  );
}
