import { readSummary } from '../catalog/store';
import { openTable } from '../platform/table';
import type { AdminContext } from './context';

/** The largest first. */
export async function catalogCategories({ runtime, merchant }: AdminContext): Promise<string[]> {
  const summary = await readSummary(openTable(runtime, 'products'), merchant.merchantKey);
  return summary?.categories.map(({ name }) => name) ?? [];
}
