import { Command, Option } from 'commander';
import { QUEUES } from '../../functions/platform/topology';
import type { RedriveOptions } from './redrive-jobs';
import { withTargetOptions } from './target';

export const redriveCommand = withTargetOptions(new Command('redrive'))
  .description(
    'Move failed jobs from the dead-letter queues back to their queues. A repeated job does no harm.',
  )
  .addOption(new Option('--queue <name>', 'only this queue').choices(Object.keys(QUEUES)))
  .option('--dry-run', 'count the dead letters, and move nothing')
  .option('--json', 'print the counts as JSON')
  .action(async (options: RedriveOptions) => (await import('./redrive-jobs')).runRedrive(options));
