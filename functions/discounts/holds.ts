import { DAY, epochSeconds } from '../platform/clock';
import { ShopError } from '../platform/errors';
import { allOrFirstFailure } from '../platform/parallel';
import { isInUse, planTaking, type Pool, removeHold, unitsLeft, updatePool } from '../platform/pool';
import { type DiscountDeps, paidUses, readUses, type UseEntry, usesKey } from './store';

/** With the uses that are not yet merged, as many as surely fit in one item. */
const MAX_HOLDS = 2000;

export const holdId = (invoiceNumber: string): string => `hold:${invoiceNumber}`;
export const useId = (invoiceNumber: string): string => `use:${invoiceNumber}`;

export interface DiscountedOrder {
  merchantKey: string;
  invoiceNumber: string;
  bill: { discountCode?: string };
  buyerHashes?: string[];
}

/** Who asks for a hold, as short hashes, and how much they may have. */
export interface CodeHolder {
  address: string;
  /** Of the uses that are not yet paid for. */
  addressPercent: number;
  caller?: string;
  callerLimit: number;
}

/** What a checkout read before it priced the cart. */
export interface UsesView {
  uses: Pool<UseEntry>;
  buyerUses: Pool<UseEntry>[];
  holder: CodeHolder;
  /** The checkout's earlier orders, whose holds this one takes over. */
  ownOrders: string[];
}

/** One refusal for unknown, ended and used-up codes, so that a guess learns nothing. */
export const codeUnusable = (): ShopError =>
  new ShopError(
    'DISCOUNT_INVALID',
    'That code is not valid, has ended or has been used, so please check it or go on without it.',
    { field: 'discountCode' },
  );

const heldElsewhere = (): ShopError =>
  new ShopError(
    'RATE_LIMITED',
    'Unpaid payment links are holding this code, so please pay or cancel yours, try again later or go on without it.',
    { reason: 'too_many_holds', field: 'discountCode' },
  );

export const hasUseLeft = (uses: Pool<UseEntry>, ownOrders: string[], now: number): boolean =>
  unitsLeft(uses, now, ownOrders.map(holdId)) > 0;

export function checkBuyerUse(uses: Pool<UseEntry>, ownOrders: string[], now: number): void {
  if (!hasUseLeft(uses, ownOrders, now)) throw paidUses(uses) > 0 ? codeUnusable() : heldElsewhere();
}

/** Refuses a holder that has its share of a limited code. Returns how many more its address may hold after this. */
export function checkHolderShare({ uses, holder, ownOrders }: UsesView, now: number): number {
  const holds = [...uses.entries].filter(([, entry]) => entry.until && isInUse(uses, entry, now));
  const own = ownOrders.map(holdId);
  if (uses.limit === Infinity || holds.some(([id]) => own.includes(id))) return Infinity;
  const heldBy = (kind: 'address' | 'caller'): number =>
    holds.filter(([, entry]) => holder[kind] && entry[kind] === holder[kind]).length;
  const share = Math.max(1, Math.floor(((uses.limit - paidUses(uses)) * holder.addressPercent) / 100));
  if (heldBy('address') >= share || heldBy('caller') >= holder.callerLimit || holds.length >= MAX_HOLDS)
    throw heldElsewhere();
  return share - heldBy('address') - 1;
}

/** Holds a use of the code, and the buyer's own, until `until`. If it throws, the caller releases what it took. */
export function holdUse(
  { orders, clock }: DiscountDeps,
  { invoiceNumber, until, lease }: { invoiceNumber: string; until: number; lease?: number },
  view: UsesView,
): Promise<void> {
  const id = holdId(invoiceNumber);
  const ownOrders = [invoiceNumber, ...view.ownOrders];
  const { address, caller } = view.holder;

  /** `check` refuses, or returns how many others may add to the pool before it must look again. */
  const hold = (
    seen: Pool<UseEntry>,
    check: (pool: Pool<UseEntry>, now: number) => number,
    ttl?: number,
  ): Promise<void> =>
    updatePool(
      orders,
      seen,
      () => readUses(orders, seen, seen.limit),
      (pool) => {
        const now = clock.now();
        const room = check(pool, now);
        const entry = { units: 1, until, lease, address, caller };
        const { change } = planTaking(pool, { id, entry, replaces: ownOrders.map(holdId) }, now);
        const add = change.add && { ...change.add, room: Math.min(change.add.room ?? 0, room) };
        // A write that was given up on can still land, and must not hold what has since been paid for.
        const absent = [...(change.absent ?? []), useId(invoiceNumber)];
        return { result: undefined, change: { ...change, add, absent, ttl } };
      },
    );

  function checkCode(uses: Pool<UseEntry>, now: number): number {
    if (!hasUseLeft(uses, ownOrders, now)) throw codeUnusable();
    return checkHolderShare({ ...view, uses, ownOrders }, now);
  }
  function checkBuyer(uses: Pool<UseEntry>, now: number): number {
    checkBuyerUse(uses, ownOrders, now);
    return 0;
  }
  return allOrFirstFailure([
    ...(view.uses.limit < Infinity ? [hold(view.uses, checkCode)] : []),
    ...view.buyerUses.map((uses) => hold(uses, checkBuyer, epochSeconds(until + DAY))),
  ]);
}

/** Safe to repeat. With `lease`, it gives back only what that attempt at a link took. */
export async function releaseUse(
  { orders }: DiscountDeps,
  { merchantKey, invoiceNumber, bill: { discountCode }, buyerHashes = [] }: DiscountedOrder,
  lease?: number,
): Promise<void> {
  if (!discountCode) return;
  const keys = [undefined, ...buyerHashes].map((hash) => usesKey(merchantKey, discountCode, hash));
  await allOrFirstFailure(keys.map((key) => removeHold(orders, key, holdId(invoiceNumber), lease)));
}
