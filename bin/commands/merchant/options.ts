import { type Merchant, parseMerchant } from '../../../functions/merchants/merchant';
import { readJsonFile } from '../../json-file';
import type { TargetOptions } from '../target';

export interface MerchantOptions extends TargetOptions {
  json?: boolean;
  yes?: boolean;
}

export async function readMerchantFile(path: string): Promise<{ config: Merchant; setsStatus: boolean }> {
  const file = await readJsonFile(path);
  const { $schema, ...config } = parseMerchant(file);
  return { config, setsStatus: 'status' in (file as object) };
}
