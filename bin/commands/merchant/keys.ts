import { createApiKey, listApiKeys, revokeApiKey } from '../../../functions/admin/api-keys';
import { openAdmin } from '../context';
import { columns, print, printable } from '../terminal';
import type { MerchantOptions } from './options';

export async function runAddKey(
  merchant: string,
  options: MerchantOptions & { name: string },
): Promise<void> {
  const made = await createApiKey(await openAdmin({ ...options, merchant }), options.name);
  print(options, made, [made.key]);
  console.error('Hand this key to the merchant now. Only its hash is stored, so it cannot be shown again.');
}

export async function runListKeys(merchant: string, options: MerchantOptions): Promise<void> {
  const keys = await listApiKeys(await openAdmin({ ...options, merchant }));
  const rows = keys.map(({ id, name, createdAt }) => [id, name, createdAt]);
  print(options, keys, rows.length > 0 ? columns([['ID', 'NAME', 'MADE'], ...rows]) : ['There are no keys.']);
}

export async function runRevokeKey(merchant: string, id: string, options: MerchantOptions): Promise<void> {
  const revoked = await revokeApiKey(await openAdmin({ ...options, merchant }), id);
  print(options, revoked, [`Revoked ${printable(revoked.name)}.`]);
}
