import { DAY, epochSeconds, MINUTE } from '../platform/clock';
import { ShopError } from '../platform/errors';
import { allOrFirstFailure } from '../platform/parallel';
import { planTaking, type Pool, type PoolKey, removeHold, updatePool } from '../platform/pool';
import { holdCount, holderKey, readHolderPool, tooManyHolds } from './hold-limits';
import { mergeOldSales } from './merge-sales';
import {
  entryId,
  holdIds,
  type InventoryDeps,
  poolFor,
  readPool,
  recordBytes,
  type Stock,
  stockKey,
  type StockLine,
} from './stock';

/** The longest life of a link that holds stock. */
export const MAX_HOLD_MINUTES = 30;
/** A hold expires by itself this long after its link, which lets the sweeper find a last-second payment. */
export const HOLD_GRACE_MS = 3 * MINUTE;

/** Of DynamoDB's 400 KB for an item. The rest is for racing holds and for sales, which are never refused. */
const MAX_RECORD_BYTES = 250_000;

/** Where an order's holds are. */
export interface Holds {
  lines: StockLine[];
  holders: string[];
}

export interface HoldingOrder {
  merchantKey: string;
  invoiceNumber: string;
  expiresAt: number;
  leaseUntil?: number;
  holds?: Holds;
}

/** What a checkout read before it priced the cart. */
export interface StockView {
  stock: Map<string, Stock>;
  holders: Pool[];
  /** The checkout's earlier orders, whose holds this one takes over. */
  ownOrders: string[];
}

/** Refuses a hold on a product whose record is full, and makes room for the next try. */
async function checkRecordSizes(deps: InventoryDeps, stock: Map<string, Stock>): Promise<void> {
  const full = [...stock.values()].find((each) => recordBytes(each) > MAX_RECORD_BYTES);
  if (!full) return;
  await mergeOldSales(deps, full);
  throw new ShopError('RATE_LIMITED', 'Very many people are buying this just now, so please try again soon.');
}

/**
 * Holds the order's lines, each pool in a write of its own, and returns the lines that did not fit. If any did
 * not, or it throws, the caller releases the rest.
 */
export async function takeHolds(
  deps: InventoryDeps,
  { merchantKey, invoiceNumber, expiresAt, leaseUntil, holds }: HoldingOrder,
  { stock, holders, ownOrders }: StockView,
): Promise<StockLine[]> {
  if (!holds) return [];
  await checkRecordSizes(deps, stock);
  const id = entryId('hold', invoiceNumber);
  const replaces = [id, ...holdIds(ownOrders)];
  const hold = (seen: Pool, reread: () => Promise<Pool>, units: number, ttl?: number): Promise<boolean> =>
    updatePool(deps.products, seen, reread, (pool) => {
      const entry = { units, until: expiresAt + HOLD_GRACE_MS, lease: leaseUntil };
      const { fits, change } = planTaking(pool, { id, entry, replaces }, deps.clock.now());
      // A write that was given up on can still land, and must not hold what has since been sold.
      const absent = [
        ...(change.absent ?? []),
        entryId('sale', invoiceNumber),
        entryId('received', invoiceNumber),
      ];
      return { result: fits, change: fits ? { ...change, absent, ttl } : undefined };
    });

  const short: StockLine[] = [];
  await allOrFirstFailure(
    holds.lines.map(async (line) => {
      const reread = (): Promise<Pool> => readPool(deps, merchantKey, line);
      if (!(await hold(poolFor(stock, line), reread, line.units))) short.push(line);
    }),
  );
  // Stock first, so that the losers of a race hear "sold out" and use up none of their address's holds.
  if (short.length > 0) return short;
  await allOrFirstFailure(
    holders.map(async (holder) => {
      const reread = (): Promise<Pool> =>
        readHolderPool(deps.products, merchantKey, { id: holder.sk, limit: holder.limit });
      if (!(await hold(holder, reread, holdCount(holder, holds.lines), epochSeconds(expiresAt + DAY))))
        throw tooManyHolds();
    }),
  );
  return [];
}

/** Safe to repeat. With `lease`, it gives back only what that attempt at a link took. */
export function releaseHolds(
  { products }: InventoryDeps,
  { merchantKey, invoiceNumber, holds }: HoldingOrder,
  lease?: number,
): Promise<void> {
  const { lines = [], holders = [] } = holds ?? {};
  const keys: PoolKey[] = [
    ...lines.map(({ productId, pool }) => ({ ...stockKey(merchantKey, productId), name: pool })),
    ...holders.map((id) => holderKey(merchantKey, id)),
  ];
  return allOrFirstFailure(
    keys.map((key) => removeHold(products, key, entryId('hold', invoiceNumber), lease)),
  );
}
