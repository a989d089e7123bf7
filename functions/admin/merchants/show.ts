import type { SourceConfig } from '../../merchants/config/catalog';
import type { Merchant } from '../../merchants/merchant';
import { withShopHost } from '../../merchants/store';
import { isoTime } from '../../platform/clock';
import type { AdminContext, DeploymentContext } from '../context';
import { everyMerchant } from '../fleet';
import { configOf } from './registration';
import { readCatalogSecrets, readPayments, readStoreSecrets } from './secrets';
import { type MerchantUrls, urlsOf } from './urls';

export interface MerchantSummary {
  merchantKey: string;
  name: string;
  status: Merchant['status'];
  payuEnvironment: Merchant['payu']['environment'];
  catalog: string;
  connectorUrl: string;
}

export interface MerchantDetails extends MerchantUrls {
  merchant: Merchant;
  /** Which are stored, never their values. */
  secrets: Record<'payu' | 'catalog' | 'webhook', string[]> & { store?: string[] };
}

function sourceName(source: SourceConfig): string {
  const variety = Object.entries(source).find(([name]) => ['channel', 'platform', 'engine'].includes(name));
  return variety ? `${source.kind}/${String(variety[1])}` : source.kind;
}

export async function listMerchants(context: DeploymentContext): Promise<MerchantSummary[]> {
  const { runtime } = context;
  const merchants: Merchant[] = [];
  for (const merchant of await everyMerchant(context)) merchants.push(await withShopHost(runtime, merchant));
  return merchants.map((merchant) => ({
    merchantKey: merchant.merchantKey,
    name: merchant.name,
    status: merchant.status,
    payuEnvironment: merchant.payu.environment,
    catalog: sourceName(merchant.catalog.source),
    connectorUrl: urlsOf(runtime, merchant).connectorUrl,
  }));
}

export async function showMerchant({ runtime, merchant }: AdminContext): Promise<MerchantDetails> {
  const { payu, webhookSecrets } = await readPayments(runtime, merchant);
  const signing = webhookSecrets.filter(({ retiresAt = Infinity }) => retiresAt > runtime.clock.now());
  const secrets = {
    payu: Object.keys(payu),
    catalog: Object.keys(await readCatalogSecrets(runtime, merchant)),
    ...(merchant.handoff.store && { store: Object.keys(await readStoreSecrets(runtime, merchant)) }),
    webhook: signing.map(({ retiresAt }) => (retiresAt ? `old, until ${isoTime(retiresAt)}` : 'current')),
  };
  return { merchant: configOf(merchant), ...urlsOf(runtime, merchant), secrets };
}
