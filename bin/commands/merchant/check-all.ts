import { everyMerchant } from '../../../functions/admin/fleet';
import { checkMerchant } from '../../../functions/admin/merchants/check';
import { collect } from '../../../functions/platform/collections';
import { openDeployment } from '../context';
import type { FleetOptions } from '../flags';
import { forEachMerchant } from '../for-each';
import { print, printable } from '../terminal';
import type { MerchantOptions } from './options';

export async function runCheckAll(options: MerchantOptions & FleetOptions): Promise<void> {
  const context = await openDeployment(options);
  const all = await everyMerchant(context);
  const merchants = all.filter(({ status }) => status === 'active');
  const { results, failures } = await forEachMerchant(context, options, merchants, async (each) => {
    const { merchantKey } = each.merchant;
    const checks = await collect(checkMerchant(each));
    const failed = checks.filter(({ outcome }) => outcome === 'failed');
    for (const { name, detail, fix } of options.json ? [] : failed)
      console.log(printable(`FAILED ${merchantKey} ${name}: ${detail} Fix: ${fix}`));
    return { merchantKey, ok: failed.length === 0, checks };
  });
  const passed = results.filter(({ ok }) => ok).length;
  const skipped = all.length - merchants.length;
  if (passed < merchants.length) process.exitCode = 1;
  print(options, { merchants: results, failures, skipped }, [
    `${passed} passed, ${merchants.length - passed} failed, ${skipped} skipped as suspended.`,
  ]);
}
