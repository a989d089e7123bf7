import { createHmac } from 'node:crypto';
import {
  type BuyerRecord,
  changeBuyerRecord,
  isUsable,
  keptAtLeastUntil,
  REF_LIFE_MS,
} from '../buyers/store';
import type { Order } from '../orders/order';
import { retentionOf, unpaidDetailsLimit } from '../orders/retention';
import { orderKey } from '../orders/store';
import { accountOf } from '../payu/gateway';
import { DAY, MINUTE, SECOND } from '../platform/clock';
import type { Bill } from '../pricing/bill';
import type { CheckoutContext } from './context';
import { LEASE_MS } from './obtain-link';

/** Crockford's base 32, which a buyer can read out without mixing up 0 and O. */
const INVOICE_ALPHABET = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';

/** The same for the same things at the same prices, in any order. */
export function cartFingerprint({ lines, fulfillment, total, currency }: Bill): string {
  const items = lines.map((line) =>
    JSON.stringify([line.productId, line.variantId, line.quantity, line.unitPrice]),
  );
  return JSON.stringify([items.sort(), fulfillment.id, total, currency]);
}

/** Derived, not drawn, so that calls racing with one cart all arrive at one order. The seed keeps it unguessable. */
function invoiceNumberFor(record: BuyerRecord, bill: Bill): string {
  const digest = createHmac('sha256', record.seed)
    .update(`${record.invoiceNumbers.length} ${cartFingerprint(bill)}`)
    .digest();
  return Array.from(digest.subarray(0, 16), (byte) => INVOICE_ALPHABET[byte % INVOICE_ALPHABET.length]).join(
    '',
  );
}

/** The caller holds the lease while it creates the PayU link. */
export function newOrder(
  { merchant, clock }: CheckoutContext,
  record: BuyerRecord,
  bill: Bill,
  expiryMinutes: number,
): Order {
  const { merchantKey } = merchant;
  const invoiceNumber = invoiceNumberFor(record, bill);
  const now = clock.now();
  // PayU takes whole seconds.
  const expiresAt = Math.floor(now / SECOND) * SECOND + expiryMinutes * MINUTE;
  return {
    pk: orderKey(merchantKey, invoiceNumber),
    formatVersion: 2,
    version: 1,
    merchantKey,
    invoiceNumber,
    buyerRef: record.buyerRef,
    bill,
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

/**
 * Makes the order the ref's current one, unless another got there first. It also extends the ref's life, before
 * PayU is called, so that no payment can outlive its address.
 */
export async function makeCurrent(
  { buyers, clock }: CheckoutContext,
  seen: BuyerRecord,
  order: Order,
): Promise<boolean> {
  const { item } = await changeBuyerRecord(buyers, seen, (record) => {
    if (!isUsable(record, clock.now()) || record.invoiceNumbers.length !== seen.invoiceNumbers.length)
      return undefined;
    const usableUntil = Math.max(record.usableUntil, order.expiresAt + REF_LIFE_MS);
    const invoiceNumbers = [...record.invoiceNumbers, order.invoiceNumber];
    return keptAtLeastUntil({ ...record, usableUntil, invoiceNumbers }, unpaidDetailsLimit(order) + DAY);
  });
  return item?.invoiceNumbers.at(-1) === order.invoiceNumber;
}
