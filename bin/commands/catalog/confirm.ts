import { Command } from 'commander';
import { withTargetOptions } from '../target';
import type { ConfirmOptions } from './confirm-prices';

export function confirmCommand(): Command {
  return withTargetOptions(new Command('confirm'))
    .description('Put products that are off sale for a price jump back on sale, at their new prices.')
    .argument('[ids...]', 'product ids, as `catalog status` lists them')
    .requiredOption('--merchant <key>', 'whose products they are')
    .option('--all', 'every held product')
    .option('--json', 'print the result as JSON')
    .action(async (ids: string[], options: ConfirmOptions) =>
      (await import('./confirm-prices')).runConfirm(ids, options),
    );
}
