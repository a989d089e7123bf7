import type { CatalogProduct } from '../catalog/product';
import { type ProductItem, productIn } from '../catalog/store';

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
  /** Of a deleted product, in case it comes back. */
  lastCounts?: [pool: string, Count][];
}

const poolNames = ({ variants }: CatalogProduct): string[] => [PRODUCT_POOL, ...variants.map(({ id }) => id)];

/** By pool. Untracked stock has no count. */
export function countsOf(product: CatalogProduct | undefined, changedAt: number[] = []): Map<string, Count> {
  const counts = new Map<string, Count>();
  for (const [index, pool] of (product ? poolNames(product) : []).entries()) {
    const units = (product?.variants[index - 1] ?? product)?.stockQuantity;
    if (units !== undefined) counts.set(pool, { units, changedAt: changedAt[index] ?? 0 });
  }
  return counts;
}

function replacing(stored: CountedItem, item: ProductItem): CountedItem {
  const before = new Map(stored.lastCounts ?? countsOf(productIn(stored), stored.countChangedAt));
  const product = productIn(item);
  if (!product) return { ...item, lastCounts: before.size > 0 ? [...before] : undefined };

  const after = countsOf(product);
  const countChangedAt = poolNames(product).map((pool) => {
    const [earlier, units] = [before.get(pool), after.get(pool)?.units];
    return (units === undefined ? 0 : earlier?.units === units ? earlier.changedAt : item.observedAt) ?? 0;
  });
  return countChangedAt.some(Boolean) ? { ...item, countChangedAt } : item;
}

/** The items to store in place of `stored`. A new price moves `observedAt`, so counts keep times of their own. */
export function withCountTimes(items: ProductItem[], stored: CountedItem[]): CountedItem[] {
  const storedById = new Map(stored.map((item) => [item.sk, item]));
  return items.map((item) => {
    const before = storedById.get(item.sk);
    return before ? replacing(before, item) : item;
  });
}
