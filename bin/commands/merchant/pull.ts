import { pullMerchant } from '../../../functions/admin/merchants/pull';
import { counted } from '../../../functions/platform/counted';
import { readJsonFile } from '../../json-file';
import { openDeployment } from '../context';
import type { FleetOptions } from '../flags';
import { forEach } from '../for-each';
import { replaceFile } from '../output';
import { print, printable } from '../terminal';
import { merchantFilesIn } from './files';
import type { MerchantOptions } from './options';

export interface PullOptions extends MerchantOptions, FleetOptions {
  dryRun?: boolean;
  overwrite?: boolean;
}

export async function runPull(paths: string[], options: PullOptions): Promise<void> {
  const files = await merchantFilesIn(paths);
  const context = await openDeployment(options);
  const { results, failures } = await forEach(options, files, String, async (path) => {
    const { merchantKey, pulled, file } = await pullMerchant(context, await readJsonFile(path), options);
    if (pulled.length > 0 && !options.dryRun) await replaceFile(path, `${JSON.stringify(file, null, 2)}\n`);
    return { file: path, merchantKey, pulled };
  });
  const changed = results.filter(({ pulled }) => pulled.length > 0);
  print(options, { dryRun: options.dryRun ?? false, merchants: results, failures }, [
    ...changed.map(({ file, pulled }) => printable(`${file}: ${pulled.join(', ')}`)),
    `${counted(changed.length, 'file')} ${options.dryRun ? 'to change' : 'changed'}, ${results.length - changed.length} unchanged, ${failures.length} failed.`,
  ]);
}
