import { type CatalogProduct, productAt } from '../../catalog/product';
import { countsOf } from '../../inventory/counts';
import { sum } from '../../platform/collections';
import type { ShownProduct } from './record';

const MAX_NAME_LENGTH = 150;
const MAX_URL_LENGTH = 600;

/** Short enough for a whole preview to fit in one item. */
export function shownProduct(stored: CatalogProduct, now: number): ShownProduct {
  const { id, name, imageUrl, price, variants, inStock } = productAt(stored, now);
  const counts = [...countsOf(stored).values()].map(({ units }) => units);
  return {
    id: id.slice(0, MAX_NAME_LENGTH),
    name: name.slice(0, MAX_NAME_LENGTH),
    imageUrl: imageUrl.length > MAX_URL_LENGTH ? '' : imageUrl,
    price,
    highestPrice: Math.max(price, ...variants.map((variant) => variant.price)),
    variantCount: variants.length,
    inStock,
    units: counts.length > 0 ? sum(counts) : undefined,
  };
}
