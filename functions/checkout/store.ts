import { createHmac, randomBytes } from 'node:crypto';
import { PutCommand } from '@aws-sdk/lib-dynamodb';
import type { BuyerRecord } from '../buyers/store';
import { countCheckout, type CounterDeps } from '../insight/counters';
import { type Clock, DAY, epochSeconds } from '../platform/clock';
import { listedUnderMerchant } from '../platform/due';
import { upgradeOnRead } from '../platform/stored-format';
import { getItem, type Table } from '../platform/table';
import { changeItem, insertItem, type Versioned } from '../platform/versioned';
import type { Cart } from '../pricing/cart';

const CHECKOUT_ID_PATTERN = /^co_[0-9a-f]{32}$/;
const MAX_ORDERS = 50;
/** An unpaid checkout closes this long after its last change. A link lives no longer. */
const CHECKOUT_LIFE_MS = DAY;
/** Longer than the sweeper watches a closed link for a late payment. */
const KEEP_WITH_ORDERS_MS = 90 * DAY;

/** One purchase. It has at most one payable link and is paid once, whatever becomes of the address. */
export interface Checkout extends Versioned {
  formatVersion: 1;
  merchantKey: string;
  /** Unguessable, since whoever has it may go on with the purchase. */
  checkoutId: string;
  items: Cart;
  fulfillmentOptionId?: string;
  /** Only ever one that was accepted, though it may have ended since. */
  discountCode?: string;
  /** The only ref that can make a link. */
  buyerRef?: string;
  /** Holds what a UCP platform sent about the buyer. It is only priced and echoed, and never makes a link. */
  platformRef?: string;
  /** Invoice numbers, oldest first. The last is the current order. */
  orderIds: string[];
  /** The first of its orders to be paid. */
  paidBy?: string;
  /** Set by a UCP platform, once no link is payable. */
  canceled?: true;
  openUntil: number;
  ttl?: number;
}

export interface CheckoutStore {
  orders: Table;
  clock: Clock;
}

const upgradeCheckout = upgradeOnRead<Checkout>('checkout');

const checkoutKey = (merchantKey: string, checkoutId: string): string =>
  `${merchantKey}#checkout#${checkoutId}`;
const conversationKey = (merchantKey: string, sessionHash: string): string =>
  `${merchantKey}#conversation#${sessionHash}`;

/** Version 0 marks it as not yet stored. The first change stores it. */
export function newCheckout(
  merchantKey: string,
  now: number,
  checkoutId = `co_${randomBytes(16).toString('hex')}`,
): Checkout {
  const pk = checkoutKey(merchantKey, checkoutId);
  const openUntil = now + CHECKOUT_LIFE_MS;
  return { pk, formatVersion: 1, version: 0, merchantKey, checkoutId, items: [], orderIds: [], openUntil };
}

export async function readCheckout(
  orders: Table,
  merchantKey: string,
  checkoutId: string | undefined,
): Promise<Checkout | undefined> {
  if (checkoutId === undefined || !CHECKOUT_ID_PATTERN.test(checkoutId)) return undefined;
  return getItem(orders, { pk: checkoutKey(merchantKey, checkoutId) }, upgradeCheckout);
}

/** A ref stored before there were checkouts names none. Its id is derived, so that racing callers agree on it. */
export function checkoutIdOf({ checkoutId, seed }: BuyerRecord): string {
  return checkoutId ?? `co_${createHmac('sha256', seed).update('checkout').digest('hex').slice(0, 32)}`;
}

export async function checkoutOfRef(
  { orders, clock }: CheckoutStore,
  record: BuyerRecord,
): Promise<Checkout> {
  const { merchantKey, buyerRef, invoiceNumbers: orderIds, spentBy: paidBy } = record;
  const checkoutId = checkoutIdOf(record);
  const stored = await readCheckout(orders, merchantKey, checkoutId);
  return stored ?? { ...newCheckout(merchantKey, clock.now(), checkoutId), buyerRef, orderIds, paidBy };
}

/** See `changeItem`. */
export async function changeCheckout(
  deps: CheckoutStore & CounterDeps,
  seen: Checkout,
  change: (checkout: Checkout) => Checkout | undefined,
): Promise<Checkout> {
  const { orders, clock } = deps;
  function changeAndExtend(checkout: Checkout): Checkout | undefined {
    const next = change(checkout);
    const openUntil = clock.now() + CHECKOUT_LIFE_MS;
    return (
      next && {
        ...next,
        openUntil,
        ttl: epochSeconds(openUntil + (next.orderIds[0] ? KEEP_WITH_ORDERS_MS : DAY)),
      }
    );
  }
  let stored: Checkout | undefined = seen;
  if (seen.version === 0) {
    const first = { ...(changeAndExtend(seen) ?? seen), version: 1 };
    if (await insertItem(orders, first)) {
      await countCheckout(deps, first.merchantKey);
      return first;
    }
    stored = await getItem(orders, { pk: seen.pk }, upgradeCheckout);
  }
  const result = stored && (await changeItem(orders, upgradeCheckout, stored, changeAndExtend)).item;
  if (!result) throw new Error('The checkout was removed with its merchant.');
  return result;
}

export const changedAt = ({ openUntil }: Checkout): number => openUntil - CHECKOUT_LIFE_MS;

export const isFull = ({ orderIds }: Checkout): boolean => orderIds.length >= MAX_ORDERS;

/** Whether a purchase can go on in it, unless it has been paid. */
export const isCheckoutOpen = (checkout: Checkout, now: number): boolean =>
  !checkout.canceled && now < checkout.openUntil && !isFull(checkout);

/** Whether no order has been added to it or paid since `seen` was read, and it may still take one. */
export function hasSameOrders(checkout: Checkout, seen: Checkout): boolean {
  return !checkout.paidBy && !checkout.canceled && checkout.orderIds.at(-1) === seen.orderIds.at(-1);
}

/** Lets a widget with no storage find its way back. Without a session there is nothing to note. */
export async function noteConversation(
  { orders, clock, sessionHash }: CheckoutStore & { sessionHash: string | undefined },
  { merchantKey, checkoutId }: Checkout,
): Promise<void> {
  if (!sessionHash) return;
  const ttl = epochSeconds(clock.now() + 2 * CHECKOUT_LIFE_MS);
  const pk = conversationKey(merchantKey, sessionHash);
  const Item = { pk, ...listedUnderMerchant(pk), formatVersion: 1, checkoutId, ttl };
  await orders.client.send(new PutCommand({ TableName: orders.name, Item }));
}

/** The checkout with this id or, with none, the conversation's latest. */
export async function findCheckout(
  { orders, sessionHash }: { orders: Table; sessionHash: string | undefined },
  merchantKey: string,
  checkoutId: string | undefined,
): Promise<Checkout | undefined> {
  if (checkoutId !== undefined || !sessionHash) return readCheckout(orders, merchantKey, checkoutId);
  const latest = await getItem<{ checkoutId: string }>(orders, {
    pk: conversationKey(merchantKey, sessionHash),
  });
  return readCheckout(orders, merchantKey, latest?.checkoutId);
}
