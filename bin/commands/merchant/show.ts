import type { SourceConfig } from '../../../functions/merchants/config/catalog';
import { openSecretStore, readSecret } from '../../../functions/merchants/secrets';
import { allMerchants } from '../../../functions/merchants/store';
import { isoTime } from '../../../functions/platform/clock';
import { collect } from '../../../functions/platform/collections';
import { openTable } from '../../../functions/platform/table';
import { connect } from '../connect';
import { columns, print, printable } from '../terminal';
import { addressesOf, addressLines } from './addresses';
import { flattened, shown } from './changes';
import { type MerchantOptions, requireRegistered } from './record';
import { readPayments } from './stored-secrets';

function sourceName(source: SourceConfig): string {
  const variety = Object.entries(source).find(([name]) => ['channel', 'platform', 'engine'].includes(name));
  return variety ? `${source.kind}/${String(variety[1])}` : source.kind;
}

export async function listMerchants(options: MerchantOptions): Promise<void> {
  const runtime = await connect(options);
  const merchants = await collect(allMerchants(openTable(runtime, 'merchants')));
  const found = merchants
    .sort((a, b) => a.merchantKey.localeCompare(b.merchantKey, 'en'))
    .map((merchant) => ({
      merchantKey: merchant.merchantKey,
      name: printable(merchant.name),
      status: merchant.status,
      payuEnvironment: merchant.payu.environment,
      catalog: sourceName(merchant.catalog.source),
      connectorUrl: addressesOf(runtime, merchant).connectorUrl,
    }));
  const header = ['KEY', 'NAME', 'STATUS', 'PAYU', 'CATALOG', 'CONNECTOR URL'];
  const rows = found.map((summary) => Object.values(summary));
  const none = 'There are no merchants yet. Start with `chatshop merchant init`.';
  print(options, found, rows.length > 0 ? columns([header, ...rows]) : [none]);
}

export async function showMerchant(merchantKey: string, options: MerchantOptions): Promise<void> {
  const runtime = await connect(options);
  const { merchant } = await requireRegistered(runtime, merchantKey);
  const secretStore = openSecretStore(runtime);
  const { payu, webhookSecrets } = await readPayments(secretStore, merchantKey);
  const signing = webhookSecrets.filter(({ retiresAt = Infinity }) => retiresAt > runtime.clock.now());
  const secrets = {
    payu: Object.keys(payu),
    catalog: Object.keys((await readSecret(secretStore, 'catalog', merchantKey)) ?? {}),
    webhook: signing.map(({ retiresAt }) => (retiresAt ? `old, until ${isoTime(retiresAt)}` : 'current')),
  };
  const addresses = addressesOf(runtime, merchant);
  const settings = flattened(merchant).sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }));
  print(options, { merchant, ...addresses, secrets }, [
    ...addressLines(addresses),
    '',
    ...columns(settings.map(([path, value]) => [path, shown(value)])),
    '',
    'Stored secrets:',
    ...columns(Object.entries(secrets).map(([kind, held]) => [`  ${kind}`, held.join('; ') || 'none'])),
  ]);
}
