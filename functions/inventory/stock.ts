import type { CatalogProduct } from '../catalog/product';
import { type ProductKey, productIn, productKey, PRODUCT_SHARDS } from '../catalog/store';
import { readItems } from '../platform/batch-read';
import type { Clock } from '../platform/clock';
import { sha256, shardOf } from '../platform/hash';
import { type Pool, type PoolEntry, poolNamesIn, poolsIn, unitsLeft } from '../platform/pool';
import { upgradeOnRead } from '../platform/stored-format';
import type { Table } from '../platform/table';
import { type Count, type CountedItem, countsOf, PRODUCT_POOL } from './counts';

export interface InventoryDeps {
  products: Table;
  clock: Clock;
}

export interface Receipt {
  /** When the merchant got the order. */
  receivedAt: number;
  /** The source itself took the order, so any later count includes it, changed or not. */
  inStore?: true;
}

/** A hold, or with `soldAt` a sale. */
export interface StockEntry extends PoolEntry, Partial<Receipt> {
  soldAt?: number;
  /** The sale found too few units. */
  oversold?: true;
}

/** One product's holds and sales, as the attributes of its pools. */
export interface StockRecord extends ProductKey {
  /** The merchant has said that the counts include every sale up to this time. */
  recountedAt?: number;
}

/** A product as its source has it, with what has been taken from it here. */
export interface Stock {
  product?: CatalogProduct;
  counts: Map<string, Count>;
  record?: StockRecord;
  pool(name: string): Pool<StockEntry>;
}

/** What an order takes from one pool. */
export interface StockLine {
  productId: string;
  pool: string;
  units: number;
}

const upgradeStockRecord = upgradeOnRead<StockRecord>('stock record');

/** In the products table, so that one batch reads a product and its stock together. */
export function stockKey(merchantKey: string, productId: string): ProductKey {
  return { pk: `${merchantKey}#stock#${shardOf(productId, PRODUCT_SHARDS)}`, sk: productId };
}

export function stockPartitions(merchantKey: string): string[] {
  return Array.from({ length: PRODUCT_SHARDS }, (_, shard) => `${merchantKey}#stock#${shard}`);
}

/** Hashed, since the functions that read catalogs must learn no order's number. */
export const entryId = (kind: 'hold' | 'sale' | 'received' | 'offset', invoiceNumber: string): string =>
  `${kind}:${sha256(invoiceNumber).slice(0, 12)}`;

export const holdIds = (invoiceNumbers: string[]): string[] =>
  invoiceNumbers.map((each) => entryId('hold', each));

function stockOf(key: ProductKey, item: CountedItem | undefined, stored: StockRecord | undefined): Stock {
  const product = item && productIn(item);
  const counts = countsOf(product, item?.countChangedAt);
  const record = stored && upgradeStockRecord(stored);
  const poolOf = poolsIn<StockEntry>(record);
  function pool(name: string): Pool<StockEntry> {
    const { units = Infinity, changedAt = 0 } = counts.get(name) ?? {};
    const isUnseenBySource = ({ soldAt = Infinity, receivedAt = Infinity, inStore }: StockEntry): boolean =>
      soldAt > (record?.recountedAt ?? 0) && receivedAt > (inStore ? (item?.observedAt ?? 0) : changedAt);
    return { ...poolOf({ ...key, name }, units), isCounted: isUnseenBySource };
  }
  return { product, counts, record, pool };
}

/** Has every id that was asked for. It takes one round trip. */
export async function readStock(
  { products, clock }: InventoryDeps,
  merchantKey: string,
  productIds: string[],
): Promise<Map<string, Stock>> {
  const wanted = [...new Set(productIds)].map((id) => ({
    id,
    keys: [productKey(merchantKey, id), stockKey(merchantKey, id)] as const,
  }));
  const found = await readItems<CountedItem>(
    products,
    clock,
    wanted.flatMap(({ keys }) => keys),
  );
  const items = new Map(found.map((item) => [`${item.pk} ${item.sk}`, item]));
  const itemAt = ({ pk, sk }: ProductKey): CountedItem | undefined => items.get(`${pk} ${sk}`);
  return new Map(
    wanted.map(({ id, keys: [product, stock] }) => [id, stockOf(stock, itemAt(product), itemAt(stock))]),
  );
}

export function poolFor(stock: Map<string, Stock>, { productId, pool }: StockLine): Pool<StockEntry> {
  const found = stock.get(productId);
  if (!found) throw new Error('The stock of this product was not read.');
  return found.pool(pool);
}

/** Also those of variants that have left the catalog. */
export const poolsOf = (stock: Stock): Pool<StockEntry>[] =>
  poolNamesIn(stock.record).map((name) => stock.pool(name));

/** As JSON, which is somewhat larger than what DynamoDB counts. */
export const recordBytes = ({ record = {} }: { record?: object }): number =>
  Buffer.byteLength(JSON.stringify(record));

export async function readPool(
  deps: InventoryDeps,
  merchantKey: string,
  line: StockLine,
): Promise<Pool<StockEntry>> {
  return poolFor(await readStock(deps, merchantKey, [line.productId]), line);
}

function lessTaken(product: CatalogProduct, stock: Stock, now: number, ownHolds: string[]): CatalogProduct {
  const leftIn = (pool: string): number | undefined =>
    stock.counts.has(pool) ? Math.max(0, unitsLeft(stock.pool(pool), now, ownHolds)) : undefined;
  const shared = leftIn(PRODUCT_POOL);
  const variants = product.variants.map((variant) => {
    const own = leftIn(variant.id);
    return { ...variant, stockQuantity: own, inStock: variant.inStock && (own ?? shared) !== 0 };
  });
  const canOrder = variants.length > 0 ? variants.some(({ inStock }) => inStock) : shared !== 0;
  return { ...product, variants, stockQuantity: shared, inStock: product.inStock && canOrder };
}

/** The products with their counts less holds and unseen sales. The holds of `ownOrders` are not subtracted. */
export function availableProducts(
  stock: Map<string, Stock>,
  now: number,
  ownOrders: string[] = [],
): Map<string, CatalogProduct> {
  const ownHolds = holdIds(ownOrders);
  const products = new Map<string, CatalogProduct>();
  for (const [id, each] of stock) {
    if (each.product)
      products.set(id, each.record ? lessTaken(each.product, each, now, ownHolds) : each.product);
  }
  return products;
}

/** By id. Unknown ids are left out. */
export async function readAvailableProducts(
  deps: InventoryDeps,
  merchantKey: string,
  productIds: string[],
  ownOrders?: string[],
): Promise<Map<string, CatalogProduct>> {
  return availableProducts(await readStock(deps, merchantKey, productIds), deps.clock.now(), ownOrders);
}

/** What a cart takes from counted stock, with the variants that share a pool added together. */
export function stockLinesOf(
  items: { productId: string; variantId?: string; quantity: number }[],
  stock: Map<string, Stock>,
): StockLine[] {
  const lines: StockLine[] = [];
  for (const { productId, variantId = PRODUCT_POOL, quantity } of items) {
    const pool = [variantId, PRODUCT_POOL].find((name) => stock.get(productId)?.counts.has(name));
    if (pool === undefined) continue;
    const line = lines.find((other) => other.productId === productId && other.pool === pool);
    if (line) line.units += quantity;
    else lines.push({ productId, pool, units: quantity });
  }
  return lines;
}
