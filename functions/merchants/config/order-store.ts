import type { PlatformConfig } from './api-source';
import type { CatalogConfig } from './catalog';

export type OrderStoreConfig = PlatformConfig<'shopify' | 'woocommerce'>;

/** The store that the merchant's paid orders are created in, if there is one. */
export function orderStoreOf(merchant: {
  catalog: CatalogConfig;
  handoff: { store?: boolean };
}): OrderStoreConfig | undefined {
  const { source } = merchant.catalog;
  if (!merchant.handoff.store || source.kind !== 'api') return undefined;
  return source.platform === 'shopify' || source.platform === 'woocommerce' ? source : undefined;
}

/** Empty if there is no such store. */
export function storeHostOf(merchant: Parameters<typeof orderStoreOf>[0]): string {
  const store = orderStoreOf(merchant);
  return store ? new URL(store.url).host : '';
}
