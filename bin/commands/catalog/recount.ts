import { Command } from 'commander';
import { counted } from '../../../functions/platform/counted';
import type { AdminOptions } from '../context';
import { withTargetOptions } from '../target';
import { print, printable } from '../terminal';

async function recount(productIds: string[], options: AdminOptions): Promise<void> {
  const [{ openAdmin }, { recountStock }] = await Promise.all([
    import('../context'),
    import('../../../functions/admin/recount'),
  ]);
  const result = await recountStock(await openAdmin(options), productIds);
  const lines = result.restored.map(({ productId, name, units }) =>
    printable(`${name} (${productId}): ${counted(units, 'sold unit')} no longer subtracted.`),
  );
  print(options, result, lines.length > 0 ? lines : ['No sales were being subtracted.']);
}

export function recountCommand(): Command {
  return withTargetOptions(new Command('recount'))
    .description(
      "Say that the catalog's stock counts include every sale so far, so that none is subtracted from them.",
    )
    .argument('[productIds...]', 'only these products')
    .requiredOption('--merchant <key>', 'whose counts are current')
    .option('--json', 'print it as JSON')
    .action(recount);
}
