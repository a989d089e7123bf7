import type { Merchant } from '../merchants/merchant';
import { MAX_CACHED_MERCHANTS } from '../merchants/store';
import { openCatalogBucket } from '../platform/bucket';
import { createCache } from '../platform/cache';
import { SECOND } from '../platform/clock';
import type { Runtime } from '../platform/runtime';
import { openTable } from '../platform/table';
import { type CatalogProduct, type Product, productAt } from './product';
import { budgetIn } from './search/budget';
import { romanize } from './search/devanagari';
import { findPage } from './search/find';
import { createOpenFiles } from './search/open-files';
import {
  failedFilter,
  listedPrice,
  MAX_QUERY_LENGTH,
  type ProductPage,
  type ProductQuery,
  withBudget,
} from './search/query';
import { thesaurusOf } from './search/synonyms';
import { clausesOf, labelKey } from './search/text';
import { type CatalogSummary, readSummary } from './store';

const SUMMARY_CACHE_MS = 3 * SECOND;
const TOP_CATEGORIES = 12;
const SUGGESTED_CATEGORIES = 6;

export interface CatalogReader {
  /** Undefined until the merchant's first sync. */
  summary(merchantKey: string): Promise<CatalogSummary | undefined>;
  list(merchant: Merchant, query: ProductQuery): Promise<ProductPage>;
}

type ReadProducts = (merchantKey: string, productIds: string[]) => Promise<Map<string, CatalogProduct>>;

/** `readProducts` is given, since what is available depends on holds and sales. */
export function createCatalogReader(runtime: Runtime, readProducts: ReadProducts): CatalogReader {
  const { clock } = runtime;
  const table = openTable(runtime, 'products');
  const openSearchFile = createOpenFiles(openCatalogBucket(runtime));
  const summaries = createCache<CatalogSummary | undefined>({
    clock,
    maxEntries: MAX_CACHED_MERCHANTS,
    lifeMs: () => SUMMARY_CACHE_MS,
  });
  const summary: CatalogReader['summary'] = (merchantKey) =>
    summaries.get(merchantKey, () => readSummary(table, merchantKey));

  async function list(
    { merchantKey, catalog, currency }: Merchant,
    asked: ProductQuery,
  ): Promise<ProductPage> {
    const current = await summary(merchantKey);
    if (!current)
      return { products: [], weakIds: [], hasMore: false, categories: [], suggestedCategories: [] };

    const now = clock.now();
    const budget = budgetIn(asked.searchQuery ?? '', currency);
    const query = budget ? withBudget(asked, budget) : asked;
    const romanized = await romanize(clausesOf(query.searchQuery ?? '').flat());
    const file = await openSearchFile(merchantKey, current.searchFileKey);
    const dictionaries = { thesaurus: thesaurusOf(catalog.synonyms), romanized };
    const { ids, categoriesInstead, ...hits } = findPage(file, dictionaries, query, now);
    // The file only says where to look. What is shown comes from the records, which may be newer.
    const stored = await readProducts(merchantKey, ids);
    const found = ids
      .flatMap((id) => stored.get(id) ?? [])
      .map((product) => productAt(product, now))
      .map((product) => ({ ...product, price: listedPrice(product) }));
    const products = found.filter((product) => !failedFilter(query, product));
    const isEmpty = products.length === 0 && query.page === 0 && !hits.hasMore;

    const categories = current.categories.slice(0, TOP_CATEGORIES).map(({ name }) => name);
    return {
      ...hits,
      products: inPriceOrder(products, query, hits.weakIds),
      budget,
      emptiedBy: hits.emptiedBy ?? (isEmpty && found[0] ? failedFilter(query, found[0]) : undefined),
      categories,
      suggestedCategories: categoriesInstead ? suggestionsFrom([...categoriesInstead, ...categories]) : [],
      lastSyncedAt: current.lastSyncedAt,
    };
  }

  return { summary, list };
}

function suggestionsFrom(categories: string[]): string[] {
  const usable = categories.filter((name) => name !== '' && name.length <= MAX_QUERY_LENGTH);
  // A map keeps each key's first place and its last spelling.
  const distinct = new Map(usable.map((name) => [labelKey(name), name]));
  return [...distinct.values()].slice(0, SUGGESTED_CATEGORIES);
}

/** The records' prices may differ from those that the search file sorted by. */
function inPriceOrder(products: Product[], { sort }: ProductQuery, weakIds: string[]): Product[] {
  if (sort !== 'price_asc' && sort !== 'price_desc') return products;
  const direction = sort === 'price_asc' ? 1 : -1;
  const isWeak = ({ id }: Product): number => Number(weakIds.includes(id));
  return products.toSorted((a, b) => isWeak(a) - isWeak(b) || direction * (a.price - b.price));
}
