import type { Product } from '../product';
import type { Budget } from './budget';
import { labelKey } from './text';

/** For the words, and for a category's name. */
export const MAX_QUERY_LENGTH = 200;
export const SORTS = ['relevance', 'price_asc', 'price_desc', 'name'] as const;
/** In the order in which they are applied. */
export const FILTERS = ['searchQuery', 'category', 'subcategory', 'inStock', 'minPrice', 'maxPrice'] as const;

export type Sort = (typeof SORTS)[number];
export type Filter = (typeof FILTERS)[number];

export interface ProductQuery {
  searchQuery?: string;
  category?: string;
  subcategory?: string;
  /** A product must be in one of these, as its category or its subcategory. */
  anyCategory?: string[];
  inStock?: boolean;
  /** In minor units, and inclusive, as is `maxPrice`. */
  minPrice?: number;
  maxPrice?: number;
  sort?: Sort;
  /** From 0. */
  page: number;
  limit: number;
}

export interface ProductPage {
  /** Each at its `listedPrice`. */
  products: Product[];
  /** Those that answer clearly less of the query than the best match does. They come last. */
  weakIds: string[];
  hasMore: boolean;
  /** The shop's largest categories. */
  categories: string[];
  /** Where to look instead. Empty unless nothing matched. */
  suggestedCategories: string[];
  /** The query as it was understood, when a typo was repaired. */
  correctedQuery?: string;
  budget?: Budget;
  /** The first filter that left no product. */
  emptiedBy?: Filter;
  lastSyncedAt?: number;
}

/** The lowest price that can be ordered. For a sold-out product, the lowest. */
export function listedPrice({ price, variants }: Product): number {
  const prices = variants.filter(({ inStock }) => inStock).map((variant) => variant.price);
  return prices.length > 0 ? Math.min(...prices) : price;
}

/** Where the arguments and the budget both set a limit, the stricter one holds. */
export function withBudget(query: ProductQuery, { searchQuery, minPrice, maxPrice }: Budget): ProductQuery {
  return {
    ...query,
    searchQuery,
    ...(minPrice !== undefined && { minPrice: Math.max(minPrice, query.minPrice ?? 0) }),
    ...(maxPrice !== undefined && { maxPrice: Math.min(maxPrice, query.maxPrice ?? Infinity) }),
  };
}

/** The first filter that a product fails, if any. */
export function failedFilter(
  query: ProductQuery,
  { price, inStock, category, subcategory }: Product,
): Filter | undefined {
  const differs = (label: string, wanted = ''): boolean =>
    labelKey(wanted) !== '' && labelKey(wanted) !== labelKey(label);
  if (differs(category, query.category)) return 'category';
  if (query.anyCategory?.every((name) => differs(category, name) && differs(subcategory, name)))
    return 'category';
  if (differs(subcategory, query.subcategory)) return 'subcategory';
  if (inStock !== (query.inStock ?? inStock)) return 'inStock';
  if (price < (query.minPrice ?? 0)) return 'minPrice';
  return price > (query.maxPrice ?? Infinity) ? 'maxPrice' : undefined;
}
