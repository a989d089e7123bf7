import { Command } from 'commander';
import { withConcurrency } from './flags';
import type { HealthOptions } from './show-health';
import { withTargetOptions } from './target';

export const healthCommand = withConcurrency(withTargetOptions(new Command('health')))
  .description(
    'List every merchant that needs a person, and why, from what is recorded. Exits 1 if there is one.',
  )
  .option('--merchant <key>', 'only this shop')
  .option('--json', 'print JSON')
  .action(async (options: HealthOptions) => (await import('./show-health')).showHealth(options));
