import { Command, Option } from 'commander';
import { InputError } from '../../../functions/platform/errors';
import { withConcurrency } from '../flags';
import { withTargetOptions } from '../target';
import type { SyncAllOptions } from './sync-all';

export function syncCommand(): Command {
  return withConcurrency(withTargetOptions(new Command('sync')))
    .description("Sync a merchant's catalog from its source now, and print the run's report.")
    .option('--merchant <key>', 'whose catalog to sync')
    .addOption(
      new Option('--all', 'every active merchant whose catalog is fetched').conflicts([
        'merchant',
        'acceptShrink',
      ]),
    )
    .option('--full', 'read everything, even if the source says that nothing has changed')
    .option('--accept-shrink', 'go ahead however many products it removes')
    .option('--json', 'print the report as JSON')
    .action(async ({ merchant, all, ...options }: SyncAllOptions & { merchant?: string; all?: boolean }) => {
      if (all) return (await import('./sync-all')).runSyncAll(options);
      if (merchant === undefined) throw new InputError('Give --merchant <key>, or --all.');
      return (await import('./run-sync')).runSync({ ...options, merchant });
    });
}
