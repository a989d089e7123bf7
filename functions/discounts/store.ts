import { paginateQuery, UpdateCommand } from '@aws-sdk/lib-dynamodb';
import type { Sealed } from '../platform/cipher';
import type { Merchant } from '../merchants/merchant';
import type { Clock } from '../platform/clock';
import { sum } from '../platform/collections';
import { type Pool, type PoolEntry, type PoolKey, poolsIn } from '../platform/pool';
import { upgradeOnRead } from '../platform/stored-format';
import { conditionHeld, getItem, type Table } from '../platform/table';
import { ORDERS_BY_MERCHANT_INDEX } from '../platform/topology';
import { type DiscountTerms, isCode } from './terms';

/** Codes are in the orders table, which the functions that parse catalogs cannot read. */
export interface DiscountDeps {
  orders: Table;
  clock: Clock;
}

/** A hold, which has `until`, or one or more paid uses. */
export interface UseEntry extends PoolEntry {
  /** Short hashes of who holds it. */
  address?: string;
  caller?: string;
  /** The payment found no use left. */
  overLimit?: true;
}

interface DiscountItem {
  terms: DiscountTerms;
  /** Of the amounts in the terms. */
  currency: string;
  createdAt: number;
  endedAt?: number;
  /** The key of this code's buyer hashes, encrypted. It never changes. */
  buyerKey?: Sealed;
}

export interface Discount extends DiscountItem {
  uses: Pool<UseEntry>;
}

const upgradeDiscount = upgradeOnRead<DiscountItem>('discount');
const upgradeUses = upgradeOnRead<object>('list of uses');

const poolAt = (pk: string): PoolKey => ({ pk, sk: '', name: '' });

/** The pool of a code or, with `buyerHash`, of one buyer's use of it. */
export function usesKey(merchantKey: string, code: string, buyerHash?: string): PoolKey {
  return poolAt(`${merchantKey}#discount#${code}${buyerHash ? `#${buyerHash}` : ''}`);
}

/** Stored as `merchantKey`, which lists codes in the index of orders but apart from the orders. */
const listKey = (merchantKey: string): string => `${merchantKey}#discounts`;

export async function readUses(orders: Table, { pk }: PoolKey, limit: number): Promise<Pool<UseEntry>> {
  return poolsIn<UseEntry>(await getItem(orders, { pk }, upgradeUses))(poolAt(pk), limit);
}

async function readAt(orders: Table, pk: string): Promise<Discount | undefined> {
  const item = await getItem(orders, { pk }, upgradeDiscount);
  if (!item?.terms) return undefined;
  const { terms, currency, createdAt, endedAt, buyerKey } = item;
  const uses = poolsIn<UseEntry>(item)(poolAt(pk), terms.maxUses ?? Infinity);
  return { terms, currency, createdAt, endedAt, buyerKey, uses };
}

export async function readDiscount(
  orders: Table,
  merchantKey: string,
  code: string,
): Promise<Discount | undefined> {
  return isCode(code) ? readAt(orders, usesKey(merchantKey, code).pk) : undefined;
}

/** Newest first. With `after`, it starts at the code that follows that one. */
export async function* merchantDiscounts(
  orders: Table,
  merchantKey: string,
  after?: Discount,
): AsyncGenerator<Discount> {
  const query = {
    TableName: orders.name,
    IndexName: ORDERS_BY_MERCHANT_INDEX.name,
    KeyConditionExpression: 'merchantKey = :list',
    ExpressionAttributeValues: { ':list': listKey(merchantKey) },
    ScanIndexForward: false,
  };
  const startingToken = after && {
    pk: usesKey(merchantKey, after.terms.code).pk,
    merchantKey: listKey(merchantKey),
    createdAt: after.createdAt,
  };
  for await (const { Items = [] } of paginateQuery(
    { client: orders.client, pageSize: 50, startingToken },
    query,
  )) {
    const page = await Promise.all((Items as { pk: string }[]).map(({ pk }) => readAt(orders, pk)));
    yield* page.filter((discount) => discount !== undefined);
  }
}

/** False if the code exists and has not been ended. An ended one gets the new terms and keeps its uses. */
export function writeDiscount(
  { orders, clock }: DiscountDeps,
  { merchantKey, currency }: Pick<Merchant, 'merchantKey' | 'currency'>,
  terms: DiscountTerms,
  buyerKey?: Sealed,
): Promise<boolean> {
  const keepKey = buyerKey ? ', buyerKey = if_not_exists(buyerKey, :buyerKey)' : '';
  const update = new UpdateCommand({
    TableName: orders.name,
    Key: { pk: usesKey(merchantKey, terms.code).pk },
    UpdateExpression: `SET formatVersion = :format, merchantKey = :list, createdAt = :now, #terms = :terms, #currency = :currency${keepKey} REMOVE endedAt`,
    ConditionExpression: 'attribute_not_exists(#terms) OR attribute_exists(endedAt)',
    ExpressionAttributeNames: { '#terms': 'terms', '#currency': 'currency' },
    ExpressionAttributeValues: {
      ':format': 1,
      ':list': listKey(merchantKey),
      ':now': clock.now(),
      ':terms': terms,
      ':currency': currency,
      ...(buyerKey && { ':buyerKey': buyerKey }),
    },
  });
  return conditionHeld(orders.client.send(update));
}

export async function markEnded({ orders, clock }: DiscountDeps, { uses }: Discount): Promise<void> {
  const update = new UpdateCommand({
    TableName: orders.name,
    Key: { pk: uses.pk },
    UpdateExpression: 'SET endedAt = if_not_exists(endedAt, :now)',
    ExpressionAttributeValues: { ':now': clock.now() },
  });
  await orders.client.send(update);
}

export const paidUses = ({ entries }: Pool<UseEntry>): number =>
  sum([...entries.values()].map(({ units, until }) => (until === undefined ? units : 0)));

export const DISCOUNT_STATUSES = [
  'scheduled',
  'active',
  'used_up',
  'expired',
  'ended',
  'other_currency',
] as const;
export type DiscountStatus = (typeof DISCOUNT_STATUSES)[number];

/** An active code may still have all its remaining uses held. */
export function discountStatus(discount: Discount, merchant: Merchant, now: number): DiscountStatus {
  const { terms, currency, endedAt, uses } = discount;
  if (endedAt !== undefined) return 'ended';
  if (currency !== merchant.currency) return 'other_currency';
  if (paidUses(uses) >= uses.limit) return 'used_up';
  if (!terms.startsOn && !terms.endsOn) return 'active';
  const today = new Date(now).toLocaleDateString('sv-SE', { timeZone: merchant.timeZone });
  if (today > (terms.endsOn ?? today)) return 'expired';
  return today < (terms.startsOn ?? today) ? 'scheduled' : 'active';
}
