import type { CatalogProduct } from '../../catalog/product';
import { type ProductItem } from '../../catalog/store';
import { supportsSingleChanges } from '../../merchants/config/catalog-capabilities';
import type { Merchant } from '../../merchants/merchant';
import { readItems } from '../../platform/batch-read';
import type { Clock } from '../../platform/clock';
import type { Table } from '../../platform/table';
import { withCountTimes } from './count-times';
import { checkPrices } from './held-products';
import { isStorableId, productItem, whyNotStorable, writeUnlessNewer } from './items';
import { markSearchBehind } from './state';

export interface ProductChange {
  id: string;
  /** Absent if the product is deleted or no longer for sale. */
  product?: CatalogProduct;
  /** The time just before the store was asked. */
  observedAt: number;
}

/**
 * Writes or deletes products outside a sync, in any order and any number of times: the latest read wins, also
 * against a sync under way. Prices and stock show at once, and search follows after the next tick. Returns how
 * many changes were not already out of date.
 */
export async function applyChanges(
  { products, clock }: { products: Table; clock: Clock },
  { merchantKey, catalog }: Merchant,
  changes: ProductChange[],
): Promise<number> {
  if (!supportsSingleChanges(catalog)) throw new Error('Only a sync may write this catalog.');
  const latest = new Map<string, ProductChange>();
  for (const change of changes.filter(({ id }) => isStorableId(id))) {
    const other = latest.get(change.id);
    if (!other || change.observedAt >= other.observedAt) latest.set(change.id, change);
  }
  const items = [...latest.values()].map(({ id, product, observedAt }): ProductItem => {
    const json = product && JSON.stringify(product);
    // A product that has outgrown the table goes off sale, as it would in a sync, rather than keep an old price.
    const storable = json && !whyNotStorable(id, json) ? json : undefined;
    return productItem(merchantKey, id, storable, observedAt);
  });

  const keys = items.map(({ pk, sk }) => ({ pk, sk }));
  const stored = await readItems<ProductItem>(products, clock, keys);
  const fingerprints = new Map(stored.map(({ sk, fingerprint }) => [sk, fingerprint]));
  const differs = items.some(({ sk, fingerprint }) => fingerprints.get(sk) !== fingerprint);

  // Marked before, in case this call dies halfway, and after, in case a rebuild started in between.
  if (differs) await markSearchBehind(products, merchantKey);
  const checked = await checkPrices({ products, clock }, merchantKey, items, stored);
  const count = await writeUnlessNewer(products, withCountTimes(checked, stored));
  if (differs && count > 0) await markSearchBehind(products, merchantKey);
  return count;
}
