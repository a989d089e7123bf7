import type { Merchant } from '../merchants/merchant';
import { MAX_CACHED_MERCHANTS } from '../merchants/store';
import { openCatalogBucket } from '../platform/bucket';
import { createCache } from '../platform/cache';
import { SECOND } from '../platform/clock';
import type { Runtime } from '../platform/runtime';
import { openTable } from '../platform/table';
import { type Product, productAt } from './product';
import { findPage } from './search/find';
import { createOpenFiles } from './search/open-files';
import { passesPriceAndStock, type ProductPage, type ProductQuery } from './search/query';
import { thesaurusOf } from './search/synonyms';
import { labelKey } from './search/text';
import { type CatalogSummary, readProducts, readSummary } from './store';

const SUMMARY_CACHE_MS = 3 * SECOND;
const TOP_CATEGORIES = 12;
const SUGGESTED_CATEGORIES = 6;

export interface CatalogReader {
  /** Undefined until the merchant's first sync. */
  summary(merchantKey: string): Promise<CatalogSummary | undefined>;
  list(merchant: Merchant, query: ProductQuery): Promise<ProductPage>;
}

export function createCatalogReader(runtime: Runtime): CatalogReader {
  const { clock } = runtime;
  const table = openTable(runtime, 'products');
  const withSearchFile = createOpenFiles(openCatalogBucket(runtime));
  const summaries = createCache<CatalogSummary | undefined>({
    clock,
    maxEntries: MAX_CACHED_MERCHANTS,
    lifeMs: () => SUMMARY_CACHE_MS,
  });
  const summary: CatalogReader['summary'] = (merchantKey) =>
    summaries.get(merchantKey, () => readSummary(table, merchantKey));

  async function list({ merchantKey, catalog }: Merchant, query: ProductQuery): Promise<ProductPage> {
    const current = await summary(merchantKey);
    if (!current) return { products: [], hasMore: false, categories: [], suggestedCategories: [] };

    const now = clock.now();
    const { ids, categoriesInstead, ...hits } = await withSearchFile(
      merchantKey,
      current.searchFileKey,
      (file) => findPage(file, thesaurusOf(catalog.synonyms), query, now),
    );
    // The file only says where to look. What is shown comes from the records, which may be newer.
    const stored = await readProducts(table, clock, merchantKey, ids);
    const products = ids
      .flatMap((id) => stored.get(id) ?? [])
      .map((product) => productAt(product, now))
      .filter((product) => passesFilters(query, product));

    const categories = current.categories.slice(0, TOP_CATEGORIES).map(({ name }) => name);
    return {
      ...hits,
      products,
      categories,
      suggestedCategories: categoriesInstead ? suggestionsFrom([...categoriesInstead, ...categories]) : [],
      lastSyncedAt: current.lastSyncedAt,
    };
  }

  return { summary, list };
}

function suggestionsFrom(categories: string[]): string[] {
  // A map keeps each key's first place and its last spelling.
  const distinct = new Map(categories.filter(Boolean).map((name) => [labelKey(name), name]));
  return [...distinct.values()].slice(0, SUGGESTED_CATEGORIES);
}

function passesFilters(query: ProductQuery, product: Product): boolean {
  const isUnder = (label: string, wanted = ''): boolean =>
    wanted.trim() === '' || labelKey(wanted) === labelKey(label);
  return (
    passesPriceAndStock(query, product.price, product.inStock) &&
    isUnder(product.category, query.category) &&
    isUnder(product.subcategory, query.subcategory)
  );
}
