import { createHmac } from 'node:crypto';
import {
  type BuyerRecord,
  changeBuyerRecord,
  isUsable,
  keptAtLeastUntil,
  REF_LIFE_MS,
} from '../buyers/store';
import { MAX_HOLD_MINUTES } from '../inventory/holds';
import type { Order } from '../orders/order';
import { retentionOf, unpaidDetailsLimit } from '../orders/retention';
import { orderKey } from '../orders/store';
import { accountOf } from '../payu/gateway';
import { DAY, MINUTE, SECOND } from '../platform/clock';
import type { Bill } from '../pricing/bill';
import type { OpenRef } from './buyer-ref';
import type { CheckoutContext } from './context';
import { LEASE_MS } from './obtain-link';
import { changeCheckout, type Checkout, hasSameOrders } from './store';

/** Crockford's base 32, which a buyer can read out without mixing up 0 and O. */
const INVOICE_ALPHABET = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';

/** The same for the same things at the same prices with the same code, in any order. */
export function cartFingerprint({ lines, fulfillment, total, currency, discountCode }: Bill): string {
  const items = lines.map((line) =>
    JSON.stringify([line.productId, line.variantId, line.quantity, line.unitPrice]),
  );
  return JSON.stringify([
    items.sort(),
    fulfillment.id,
    total,
    currency,
    ...(discountCode ? [discountCode] : []),
  ]);
}

/** Derived, not drawn, so that calls racing with one cart all arrive at one order. The seed keeps it unguessable. */
function invoiceNumberFor({ record, checkout }: OpenRef, bill: Bill): string {
  const digest = createHmac('sha256', record.seed)
    .update(`${checkout.orderIds.length} ${cartFingerprint(bill)}`)
    .digest();
  return Array.from(digest.subarray(0, 16), (byte) => INVOICE_ALPHABET[byte % INVOICE_ALPHABET.length]).join(
    '',
  );
}

/** The caller holds the lease while it creates the PayU link. */
export function newOrder(
  { merchant, clock, sessionHash }: CheckoutContext,
  ref: OpenRef,
  {
    bill,
    holds,
    buyerHashes,
    expiryMinutes,
  }: Pick<Order, 'bill' | 'holds' | 'buyerHashes'> & { expiryMinutes: number },
): Order {
  const { merchantKey } = merchant;
  const invoiceNumber = invoiceNumberFor(ref, bill);
  const now = clock.now();
  const minutes = holds ? Math.min(expiryMinutes, MAX_HOLD_MINUTES) : expiryMinutes;
  // PayU takes whole seconds.
  const expiresAt = Math.floor(now / SECOND) * SECOND + minutes * MINUTE;
  return {
    pk: orderKey(merchantKey, invoiceNumber),
    formatVersion: 2,
    version: 1,
    merchantKey,
    invoiceNumber,
    checkoutId: ref.checkout.checkoutId,
    buyerRef: ref.record.buyerRef,
    sessionHash,
    bill,
    holds,
    buyerHashes,
    payu: accountOf(merchant),
    ...retentionOf(merchant),
    createdAt: now,
    expiresAt,
    state: 'creating',
    history: [{ at: now, trigger: 'created', state: 'creating' }],
    leaseUntil: now + LEASE_MS,
    attempts: [],
    refunds: [],
    refundedAmount: 0,
    events: [],
    nextCheckAt: expiresAt,
  };
}

/** Done before PayU is called, so that no payment can outlive its address. False if the ref is no longer usable. */
export async function extendRef(
  { buyers, clock }: CheckoutContext,
  seen: BuyerRecord,
  order: Order,
): Promise<boolean> {
  const { item } = await changeBuyerRecord(buyers, seen, (record) => {
    if (!isUsable(record, clock.now()) || record.invoiceNumbers.includes(order.invoiceNumber))
      return undefined;
    const usableUntil = Math.max(record.usableUntil, order.expiresAt + REF_LIFE_MS);
    const invoiceNumbers = [...record.invoiceNumbers, order.invoiceNumber];
    return keptAtLeastUntil({ ...record, usableUntil, invoiceNumbers }, unpaidDetailsLimit(order) + DAY);
  });
  return item?.invoiceNumbers.includes(order.invoiceNumber) ?? false;
}

/** Makes the order the checkout's current one. False if another order, ref or payment got there first. */
export async function makeCurrent(
  context: CheckoutContext,
  { record, checkout: seen }: OpenRef,
  order: Order,
  { items, fulfillmentOptionId }: Pick<Checkout, 'items' | 'fulfillmentOptionId'>,
): Promise<boolean> {
  const cart = { items, fulfillmentOptionId, discountCode: order.bill.discountCode };
  const [checkout, isExtended] = await Promise.all([
    changeCheckout(context, seen, (each) =>
      hasSameOrders(each, seen) && each.buyerRef === record.buyerRef
        ? { ...each, ...cart, orderIds: [...each.orderIds, order.invoiceNumber] }
        : undefined,
    ),
    extendRef(context, record, order),
  ]);
  return isExtended && checkout.orderIds.at(-1) === order.invoiceNumber;
}
