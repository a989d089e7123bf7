import { parseMerchant } from '../../merchants/merchant';
import { readRegistration } from '../../merchants/store';
import { InputError } from '../../platform/errors';
import { openTable } from '../../platform/table';
import type { DeploymentContext } from '../context';
import { consoleChanges, withSettingsOf } from './console-edits';

export interface Pulled {
  merchantKey: string;
  /** The settings that were copied. */
  pulled: string[];
  file: unknown;
}

/** A merchant's file with what was changed in the console, and all else as it was. Stores nothing. */
export async function pullMerchant(
  { runtime }: DeploymentContext,
  file: unknown,
  { overwrite }: { overwrite?: boolean },
): Promise<Pulled> {
  const config = parseMerchant(file);
  const { merchantKey } = config;
  const seen = await readRegistration(openTable(runtime, 'merchants'), merchantKey);
  if (!seen?.merchant) return { merchantKey, pulled: [], file };
  const { changed, conflicts } = consoleChanges(seen.consoleEdits, seen.merchant, config);
  if (conflicts.length > 0 && !overwrite)
    throw new InputError(
      `Both the file and the console changed ${conflicts.join(', ')}, so the file was left as it is. Add --overwrite to take the console's.`,
    );
  const merged = withSettingsOf(seen.merchant, changed, file);
  parseMerchant(merged);
  return { merchantKey, pulled: changed, file: merged };
}
