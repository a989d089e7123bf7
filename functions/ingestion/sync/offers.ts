import type { CatalogProduct, CatalogVariant } from '../../catalog/product';

/** What can be bought: the variants, or the product itself in a variant's shape. */
export function offersOf(product: CatalogProduct): CatalogVariant[] {
  if (product.variants.length > 0) return product.variants;
  return [{ ...product, id: product.metadata.variantId ?? '', name: product.variantName ?? '' }];
}

type Identity = Pick<CatalogVariant, 'id' | 'sku' | 'name'>;

/** For each offer, the same one in an earlier version of its product: by id, or else by SKU or name. */
export function matchOffers<Earlier extends Identity>(
  offers: Identity[],
  earlier: Earlier[],
): (Earlier | undefined)[] {
  if (offers.length === 1 && earlier.length === 1) return earlier;
  const indexes = (['id', 'sku', 'name'] as const).map((key) => ({
    key,
    index: new Map(earlier.map((offer) => [offer[key], offer])),
  }));
  return offers.map((offer) =>
    indexes.map(({ key, index }) => (offer[key] ? index.get(offer[key]) : undefined)).find(Boolean),
  );
}
