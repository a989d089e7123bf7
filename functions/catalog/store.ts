import { readWireItems } from '../platform/batch-read';
import type { Clock } from '../platform/clock';
import { shardOf } from '../platform/hash';
import { upgradeOnRead } from '../platform/stored-format';
import { getItem, type Table } from '../platform/table';
import type { CatalogProduct } from './product';

/** One large import must not hit a single partition's write limit. */
export const PRODUCT_SHARDS = 8;

export interface ProductKey {
  pk: string;
  sk: string;
}

export interface ProductItem extends ProductKey {
  formatVersion: 1;
  /** A `CatalogProduct` as JSON, which is smaller and quicker to read than a DynamoDB map. Absent once deleted. */
  product?: string;
  /** A hash of `product`, so that a sync can compare without fetching it. */
  fingerprint?: string;
  /** When the source was asked. An older read never replaces a newer one. */
  observedAt?: number;
  /** Set on a deleted product, whose item stays a while so that a late update cannot bring it back. */
  ttl?: number;
}

/** What readers need to know about a whole catalog. Written with each new search file. */
export interface CatalogSummary {
  lastSyncedAt: number;
  productCount: number;
  /** The search file's key in the catalog bucket. Each build has a new one. */
  searchFileKey: string;
  /** The largest first. */
  categories: { name: string; count: number }[];
  /** For the widget's content security policy. */
  imageOrigins: string[];
}

const upgradeSummaryItem = upgradeOnRead<{ summary: CatalogSummary }>('catalog summary');
const upgradeProductItem = upgradeOnRead<{ product: string }>('product');

/** Undefined for a deleted product. */
export function productIn(
  item: Pick<ProductItem, 'product'> & { formatVersion: number },
): CatalogProduct | undefined {
  return item.product ? (JSON.parse(upgradeProductItem(item).product) as CatalogProduct) : undefined;
}

export function productKey(merchantKey: string, productId: string): ProductKey {
  return { pk: `${merchantKey}#${shardOf(productId, PRODUCT_SHARDS)}`, sk: productId };
}

export function productPartitions(merchantKey: string): string[] {
  return Array.from({ length: PRODUCT_SHARDS }, (_, shard) => `${merchantKey}#${shard}`);
}

export function summaryKey(merchantKey: string): ProductKey {
  return { pk: `${merchantKey}#state`, sk: 'summary' };
}

export async function readSummary(table: Table, merchantKey: string): Promise<CatalogSummary | undefined> {
  return (await getItem(table, summaryKey(merchantKey), upgradeSummaryItem))?.summary;
}

/** By id. Unknown ids are left out. */
export async function readProducts(
  table: Table,
  clock: Clock,
  merchantKey: string,
  productIds: string[],
): Promise<Map<string, CatalogProduct>> {
  const keys = [...new Set(productIds)].map((id) => productKey(merchantKey, id));
  const items = await readWireItems(table, clock, keys, 'product, formatVersion');
  const products = items.flatMap(
    ({ product, formatVersion }) =>
      productIn({ product: product?.S, formatVersion: Number(formatVersion?.N) }) ?? [],
  );
  return new Map(products.map((product) => [product.id, product]));
}
