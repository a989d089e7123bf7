import type { Quotas } from '../merchants/merchant';
import { sum } from '../platform/collections';
import { ShopError } from '../platform/errors';
import { sha256 } from '../platform/hash';
import { type Pool, type PoolKey, poolsIn, unitsLeft } from '../platform/pool';
import { upgradeOnRead } from '../platform/stored-format';
import { getItem, type Table } from '../platform/table';
import { holdIds, type StockLine } from './stock';

/** As many entries as surely fit in one item. A higher limit is not enforced. */
const MAX_POOL_ENTRIES = 3000;

/** A caller or a network address, and how many holds it may have open. */
export interface Holder {
  id: string;
  limit: number;
}

const upgradeHolder = upgradeOnRead<object>('list of holds');

export const holdersPartition = (merchantKey: string): string => `${merchantKey}#stock#holders`;

export const holderKey = (merchantKey: string, id: string): PoolKey => ({
  pk: holdersPartition(merchantKey),
  sk: id,
  name: '',
});

/** Large carts count as several holds. An address has many holds, so each stands for no more than a usual cart. */
const unitsPerHold = ({ sk }: PoolKey): number => (sk.startsWith('address:') ? 5 : 20);

export const holdCount = (holder: PoolKey, lines: StockLine[]): number =>
  Math.ceil(sum(lines.map(({ units }) => units)) / unitsPerHold(holder));

/** With no `caller`, only the address is bounded, since many buyers may be behind it. */
export function holdersOf(quotas: Quotas, address: string, caller?: string): Holder[] {
  // Too few digits to tell which address or subject they came from.
  const idOf = (kind: string, name: string): string => `${kind}:${sha256(name).slice(0, 5)}`;
  return [
    { id: idOf('address', address), limit: quotas.addressHolds },
    ...(caller === undefined ? [] : [{ id: idOf('caller', caller), limit: quotas.callerHolds }]),
  ].filter(({ limit }) => limit <= MAX_POOL_ENTRIES);
}

export async function readHolderPool(
  products: Table,
  merchantKey: string,
  { id, limit }: Holder,
): Promise<Pool> {
  const key = holderKey(merchantKey, id);
  return poolsIn(await getItem(products, { pk: key.pk, sk: key.sk }, upgradeHolder))(key, limit);
}

export const tooManyHolds = (): ShopError =>
  new ShopError(
    'RATE_LIMITED',
    'Too many unpaid payment links are holding stock, so please pay or cancel one, or try again later.',
    { reason: 'too_many_holds' },
  );

/** Refuses from what was read, before anything is cancelled or stored. The hold itself checks again. */
export function checkHoldLimits(holders: Pool[], lines: StockLine[], ownOrders: string[], now: number): void {
  const limit = Math.min(...holders.map((holder) => holder.limit * unitsPerHold(holder)));
  if (sum(lines.map(({ units }) => units)) > limit) {
    const message = `One order can take at most ${limit} units of limited stock, so please order fewer or contact the seller.`;
    throw new ShopError('ORDER_NOT_ALLOWED', message, { reason: 'order_limits' });
  }
  if (holders.some((holder) => unitsLeft(holder, now, holdIds(ownOrders)) < holdCount(holder, lines)))
    throw tooManyHolds();
}
