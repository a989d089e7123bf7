import { Command } from 'commander';
import type { AdminOptions } from '../context';
import { withTargetOptions } from '../target';

export function statusCommand(): Command {
  return withTargetOptions(new Command('status'))
    .description(
      "Show a catalog's size, its next sync and its latest runs. Exits with 1 if the last run failed.",
    )
    .requiredOption('--merchant <key>', 'whose catalog to show')
    .option('--json', 'print it as JSON')
    .action(async (options: AdminOptions) => (await import('./show-status')).showStatus(options));
}
