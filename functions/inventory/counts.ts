import type { CatalogProduct } from '../catalog/product';
import type { ProductItem } from '../catalog/store';

/** The pool of a product's own count, which its variants share unless they have counts of their own. */
export const PRODUCT_POOL = '';

export interface Count {
  /** As the source gave it. */
  units: number;
  /** The time of the read that first gave this number. */
  changedAt: number;
}

export interface CountedItem extends ProductItem {
  /** For the product, then each variant. A list, so that the largest product still fits in an item. */
  countChangedAt?: number[];
}

export const poolNames = ({ variants }: CatalogProduct): string[] => [
  PRODUCT_POOL,
  ...variants.map(({ id }) => id),
];

/** By pool. Untracked stock has no count. */
export function countsOf(product: CatalogProduct | undefined, changedAt: number[] = []): Map<string, Count> {
  const counts = new Map<string, Count>();
  for (const [index, pool] of (product ? poolNames(product) : []).entries()) {
    const units = (product?.variants[index - 1] ?? product)?.stockQuantity;
    if (units !== undefined) counts.set(pool, { units, changedAt: changedAt[index] ?? 0 });
  }
  return counts;
}
