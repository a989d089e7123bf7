import { DAY, MINUTE } from '../platform/clock';
import { allOrFirstFailure } from '../platform/parallel';
import { planTaking, type Pool, type PoolChange, updatePool } from '../platform/pool';
import type { Holds } from './holds';
import { mergeOldSales } from './merge-sales';
import {
  entryId,
  holdIds,
  type InventoryDeps,
  poolFor,
  readPool,
  readStock,
  type Receipt,
  type Stock,
  type StockEntry,
  type StockLine,
  stockLinesOf,
} from './stock';

/** A step keeps its own entry this long, so that a retry finds it, unless `allowMerging` says that none will come. */
const RETRY_WINDOW_MS = 30 * DAY;
/** Outlasts a second worker that read the order before the step was stored in it. */
const OVERLAP_MS = 10 * MINUTE;

export interface Sale {
  merchantKey: string;
  invoiceNumber: string;
  paidAt: number;
}

interface SoldItem {
  productId: string;
  variantId?: string;
  quantity: number;
}

function readStockOf(
  deps: InventoryDeps,
  merchantKey: string,
  lines: { productId: string }[],
): Promise<Map<string, Stock>> {
  const productIds = lines.map(({ productId }) => productId);
  return readStock(deps, merchantKey, productIds);
}

function isOnSale({ productId, variantId }: SoldItem, stock: Map<string, Stock>): boolean {
  const product = stock.get(productId)?.product;
  return (
    (variantId === undefined ? product : product?.variants.find(({ id }) => id === variantId))?.inStock ??
    false
  );
}

/** Applies a plan to each line's pool. */
async function updateEach(
  deps: InventoryDeps,
  merchantKey: string,
  stock: Map<string, Stock>,
  lines: StockLine[],
  plan: (pool: Pool<StockEntry>, line: StockLine) => { result: boolean; change?: PoolChange<StockEntry> },
): Promise<boolean[]> {
  const results: boolean[] = [];
  await allOrFirstFailure(
    lines.map(async (line) => {
      const reread = (): Promise<Pool<StockEntry>> => readPool(deps, merchantKey, line);
      results.push(await updatePool(deps.products, poolFor(stock, line), reread, (pool) => plan(pool, line)));
    }),
  );
  await allOrFirstFailure([...stock.values()].map((each) => mergeOldSales(deps, each)));
  return results;
}

/**
 * Turns a paid order's holds, or those of `ownOrders`, into sales. Where there are none it sells all the same, and
 * says whether the units were there. Safe to repeat.
 */
export async function recordSale(
  deps: InventoryDeps,
  { merchantKey, invoiceNumber, paidAt }: Sale,
  { items, holds, ownOrders }: { items: SoldItem[]; holds?: Holds; ownOrders: string[] },
): Promise<{ lines: StockLine[]; oversold: boolean; withdrawn: boolean }> {
  const stock = await readStockOf(deps, merchantKey, items);
  const counted = stockLinesOf(items, stock);
  // A product that has left the catalog may come back with its old count.
  const noLongerCounted = (holds?.lines ?? []).filter(
    (held) => !counted.some(({ productId, pool }) => productId === held.productId && pool === held.pool),
  );
  const lines = [...counted, ...noLongerCounted];
  const [id, receivedId] = [entryId('sale', invoiceNumber), entryId('received', invoiceNumber)];
  const replaces = holdIds([invoiceNumber, ...ownOrders]);

  const fitted = await updateEach(deps, merchantKey, stock, lines, (pool, { units }) => {
    const recorded = pool.entries.get(id) ?? pool.entries.get(receivedId);
    if (recorded) return { result: !recorded.oversold };
    const now = deps.clock.now();
    const entry: StockEntry = { units, soldAt: paidAt, keepUntil: now + RETRY_WINDOW_MS };
    const { fits, change } = planTaking(pool, { id, entry, replaces }, now);
    const put = { [id]: { ...entry, oversold: fits ? undefined : (true as const) } };
    return { result: fits, change: { ...change, put, absent: [id, receivedId] } };
  });
  return {
    lines,
    oversold: fitted.includes(false),
    withdrawn: !items.every((item) => isOnSale(item, stock)),
  };
}

/** Notes when the merchant got the order. The next change in an item's count then includes it. Safe to repeat. */
export async function recordReceipt(
  deps: InventoryDeps,
  { merchantKey, invoiceNumber, paidAt }: Sale,
  lines: StockLine[],
  receipt: Receipt,
): Promise<void> {
  const stock = await readStockOf(deps, merchantKey, lines);
  const [saleId, id] = [entryId('sale', invoiceNumber), entryId('received', invoiceNumber)];

  await updateEach(deps, merchantKey, stock, lines, ({ entries }, { units }) => {
    const sale = entries.get(saleId);
    const isMerged = [...entries].some(
      ([other, entry]) => other.startsWith('sum:') && !entry.receivedAt && paidAt <= (entry.soldAt ?? 0),
    );
    if (entries.has(id) || (!sale && !isMerged)) return { result: false };
    const keepUntil = deps.clock.now() + RETRY_WINDOW_MS;
    const put = { [id]: { ...sale, units, soldAt: paidAt, ...receipt, keepUntil } };
    // A sale that was merged into a sum leaves it by a negative entry, which no other writer contends for.
    const offset = { [entryId('offset', invoiceNumber)]: { units: -units, soldAt: paidAt } };
    const change = sale ? { put, remove: [saleId], present: [saleId] } : { put: { ...put, ...offset } };
    return { result: true, change: { ...change, absent: [id] } };
  });
}

/**
 * Stops subtracting refunded units. They are stored as a negative sale with the sale's own times, so the two lapse
 * together, and stock never exceeds the source's count. Safe to repeat.
 */
export async function recordReturn(
  deps: InventoryDeps,
  { merchantKey, invoiceNumber, paidAt }: Sale,
  { id, items, receipt, isStored }: { id: string; items: SoldItem[]; receipt?: Receipt; isStored: boolean },
): Promise<void> {
  const stock = await readStockOf(deps, merchantKey, items);
  const lines = stockLinesOf(items, stock).map((line) => ({ ...line, units: -line.units }));
  const returned = { merchantKey, invoiceNumber: `${invoiceNumber} ${id}`, paidAt };
  const idsOf = (name: string): [string, string] => [entryId('sale', name), entryId('received', name)];
  const ownIds = idsOf(returned.invoiceNumber);

  await updateEach(deps, merchantKey, stock, isStored ? [] : lines, ({ entries }, { units }) => {
    const wasSold =
      idsOf(invoiceNumber).some((each) => entries.has(each)) ||
      [...entries].some(([other, { soldAt = 0 }]) => other.startsWith('sum:') && paidAt <= soldAt);
    if (!wasSold || ownIds.some((each) => entries.has(each))) return { result: false };
    const entry = { units, soldAt: paidAt, ...receipt, keepUntil: deps.clock.now() + RETRY_WINDOW_MS };
    return { result: true, change: { put: { [ownIds[receipt ? 1 : 0]]: entry }, absent: ownIds } };
  });
  if (receipt) await recordReceipt(deps, returned, lines, receipt);
}

/** Call it once the order has stored that this step is done. Safe to repeat. */
export async function allowMerging(
  deps: InventoryDeps,
  { merchantKey, invoiceNumber }: Omit<Sale, 'paidAt'>,
  lines: StockLine[],
  step: 'sale' | 'received',
): Promise<void> {
  const id = entryId(step, invoiceNumber);
  await updateEach(deps, merchantKey, await readStockOf(deps, merchantKey, lines), lines, ({ entries }) => {
    const [entry, keepUntil] = [entries.get(id), deps.clock.now() + OVERLAP_MS];
    if (!entry?.keepUntil || entry.keepUntil <= keepUntil) return { result: false };
    return { result: true, change: { put: { [id]: { ...entry, keepUntil } }, present: [id] } };
  });
}
