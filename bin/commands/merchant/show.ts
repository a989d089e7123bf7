import { flattened } from '../../../functions/admin/merchants/changes';
import { listMerchants, showMerchant } from '../../../functions/admin/merchants/show';
import { openAdmin, openDeployment } from '../context';
import { columns, print, printable } from '../terminal';
import type { MerchantOptions } from './options';
import { settingText, urlLines } from './text';

export async function runList(options: MerchantOptions): Promise<void> {
  const merchants = await listMerchants(await openDeployment(options));
  const found = merchants.map((summary) => ({ ...summary, name: printable(summary.name) }));
  const header = ['KEY', 'NAME', 'STATUS', 'PAYU', 'CATALOG', 'CONNECTOR URL'];
  const rows = found.map((summary) => Object.values(summary));
  const none = 'There are no merchants yet. Start with `chatshop merchant init`.';
  print(options, found, rows.length > 0 ? columns([header, ...rows]) : [none]);
}

export async function runShow(merchantKey: string, options: MerchantOptions): Promise<void> {
  const details = await showMerchant(await openAdmin({ ...options, merchant: merchantKey }));
  const { merchant, secrets } = details;
  const settings = flattened(merchant).sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }));
  print(options, details, [
    ...urlLines(details),
    '',
    ...columns(settings.map(([path, value]) => [path, settingText(value)])),
    '',
    'Stored secrets:',
    ...columns(Object.entries(secrets).map(([kind, held]) => [`  ${kind}`, held.join('; ') || 'none'])),
  ]);
}
