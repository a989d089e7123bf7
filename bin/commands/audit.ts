import { Command } from 'commander';
import { wholeNumber } from './flags';
import type { AuditOptions } from './show-audit';
import { withTargetOptions } from './target';

export const auditCommand = withTargetOptions(new Command('audit'))
  .description('List who changed, refunded, exported or saw what, newest first.')
  .option('--merchant <key>', "which shop; without it, the deployment's removals and redrives")
  .option('--limit <count>', 'how many entries', wholeNumber('Give a whole number from 1.'), 50)
  .option('--cursor <cursor>', 'go on from where an earlier list ended')
  .option('--json', 'print JSON')
  .action(async (options: AuditOptions) => (await import('./show-audit')).showAudit(options));
