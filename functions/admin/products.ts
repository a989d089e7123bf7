import { type Product, productAt } from '../catalog/product';
import { romanize } from '../catalog/search/devanagari';
import { findPage, type Hits } from '../catalog/search/find';
import { createOpenFiles, type OpenSearchFile } from '../catalog/search/open-files';
import { MAX_QUERY_LENGTH, type ProductQuery } from '../catalog/search/query';
import { thesaurusOf } from '../catalog/search/synonyms';
import { clausesOf } from '../catalog/search/text';
import { type CatalogSummary, readSummary } from '../catalog/store';
import { readStock, type Stock } from '../inventory/stock';
import { openCatalogBucket } from '../platform/bucket';
import { sum } from '../platform/collections';
import { isInUse } from '../platform/pool';
import type { Runtime } from '../platform/runtime';
import { openTable } from '../platform/table';
import type { AdminContext } from './context';

const PRODUCTS_PER_PAGE = 25;

export interface StockLevel {
  /** The catalog's count, less `sold`. */
  onHand: number;
  /** For orders that await payment. */
  held: number;
  /** Sold here, and not yet part of the catalog's count. */
  sold: number;
}

export interface StockedProduct {
  product: Product;
  /** By variant id, or `PRODUCT_POOL` for the product's own count. Empty if its stock is not counted. */
  levels: Map<string, StockLevel>;
}

export interface ProductList extends Pick<Hits, 'hasMore' | 'correctedQuery'> {
  summary?: CatalogSummary;
  products: StockedProduct[];
}

const openFiles = new WeakMap<Runtime, OpenSearchFile>();

/** As a shopper's search would find them with the synonyms of `context.merchant`. It reads no product. */
export async function searchCatalog(
  { runtime, merchant: { merchantKey, catalog }, clock }: AdminContext,
  query: ProductQuery,
): Promise<Hits & { summary?: CatalogSummary }> {
  const summary = await readSummary(openTable(runtime, 'products'), merchantKey);
  if (!summary) return { ids: [], weakIds: [], hasMore: false };
  const openSearchFile = openFiles.get(runtime) ?? createOpenFiles(openCatalogBucket(runtime));
  openFiles.set(runtime, openSearchFile);
  const searchQuery = query.searchQuery?.slice(0, MAX_QUERY_LENGTH) ?? '';
  const romanized = await romanize(clausesOf(searchQuery).flat());
  const dictionaries = { thesaurus: thesaurusOf(catalog.synonyms), romanized };
  const file = await openSearchFile(merchantKey, summary.searchFileKey);
  return { ...findPage(file, dictionaries, { ...query, searchQuery }, clock.now()), summary };
}

function levelOf(stock: Stock, name: string, now: number): StockLevel {
  const pool = stock.pool(name);
  const taken = [...pool.entries.values()].filter((entry) => isInUse(pool, entry, now));
  const sold = sum(taken.map(({ soldAt, units }) => (soldAt ? units : 0)));
  return { onHand: pool.limit - sold, held: sum(taken.map(({ units }) => units)) - sold, sold };
}

/** One page, counted from 0: by name, or the best matches first. It reads only the products on it. */
export async function listProducts(
  context: AdminContext,
  { searchQuery, page }: Pick<ProductQuery, 'searchQuery' | 'page'>,
): Promise<ProductList> {
  const { runtime, merchant, clock } = context;
  const sort = searchQuery ? 'relevance' : 'name';
  const { ids, ...found } = await searchCatalog(context, {
    searchQuery,
    page,
    sort,
    limit: PRODUCTS_PER_PAGE,
  });
  const stocks = await readStock(
    { products: openTable(runtime, 'products'), clock },
    merchant.merchantKey,
    ids,
  );
  const now = clock.now();
  const products = [...stocks.values()].flatMap((stock) => {
    const levels = new Map([...stock.counts.keys()].map((name) => [name, levelOf(stock, name, now)]));
    return stock.product ? { product: productAt(stock.product, now), levels } : [];
  });
  return { ...found, products };
}
