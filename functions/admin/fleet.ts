import type { Merchant } from '../merchants/merchant';
import { allMerchants, withShopHost } from '../merchants/store';
import { collect } from '../platform/collections';
import { openTable } from '../platform/table';
import type { AdminContext, DeploymentContext } from './context';

/** In the order of their keys. */
export async function everyMerchant({ runtime }: DeploymentContext): Promise<Merchant[]> {
  const merchants = await collect(allMerchants(openTable(runtime, 'merchants')));
  return merchants.sort((a, b) => a.merchantKey.localeCompare(b.merchantKey, 'en'));
}

export async function contextFor(context: DeploymentContext, merchant: Merchant): Promise<AdminContext> {
  return { ...context, merchant: await withShopHost(context.runtime, merchant) };
}
