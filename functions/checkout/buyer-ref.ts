import type { BuyerDetails } from '../buyers/details';
import { type BuyerRecord, isUsable } from '../buyers/store';
import type { Order } from '../orders/order';
import { readOrder } from '../orders/store';
import type { Sealed } from '../platform/cipher';
import { ShopError } from '../platform/errors';
import type { CheckoutContext } from './context';
import { type Checkout, checkoutOfRef } from './store';

// One message for unknown, expired, replaced and foreign refs, so that a guess learns nothing.
export const refUnusable = (): ShopError =>
  new ShopError(
    'BUYER_REF_INVALID',
    'The buyer details are no longer available, so please fill in the form again.',
  );

export function sellerContact({ merchant: { name, support } }: CheckoutContext): string {
  return `${name} at ${support.email ?? support.phone ?? support.url}`;
}

export const alreadyPaid = (context: CheckoutContext): ShopError =>
  new ShopError(
    'BUYER_REF_INVALID',
    `This order is already paid and keeps the details that it was paid with, so please contact ${sellerContact(context)} to change them, and fill in the form again only for a new order.`,
    { reason: 'already_paid' },
  );

export interface FilledRecord extends BuyerRecord {
  details: Sealed;
}

export interface OpenRef {
  record: BuyerRecord;
  buyer: BuyerDetails;
  checkout: Checkout;
  current: Order | undefined;
}

export async function currentOrder(
  { orders }: CheckoutContext,
  { merchantKey, orderIds }: Checkout,
): Promise<Order | undefined> {
  const invoiceNumber = orderIds.at(-1);
  return invoiceNumber ? readOrder(orders, merchantKey, invoiceNumber) : undefined;
}

/** The worker sets `paidBy` a moment after payment, so the current order is consulted too. */
export async function unpaidCurrentOrder(
  context: CheckoutContext,
  checkout: Checkout,
): Promise<Order | undefined> {
  const current = checkout.paidBy ? undefined : await currentOrder(context, checkout);
  if (checkout.paidBy || current?.paidAt !== undefined) throw alreadyPaid(context);
  return current;
}

/** The checks that need only the ref's own record. */
export function requireFilledRef(context: CheckoutContext, record: BuyerRecord | undefined): FilledRecord {
  const { sessionHash, clock } = context;
  if (sessionHash && record?.sessionHash && record.sessionHash !== sessionHash) throw refUnusable();
  if (record?.spentBy) throw alreadyPaid(context);
  if (!record || !isUsable(record, clock.now())) throw refUnusable();
  if (!record.details) {
    throw new ShopError(
      'BUYER_REF_INVALID',
      'The details form is not finished yet, so please fill it in first.',
    );
  }
  return { ...record, details: record.details };
}

/** Reads the details and the checkout, and refuses a ref that has been replaced or whose checkout is paid. */
export async function openRef(context: CheckoutContext, record: FilledRecord): Promise<OpenRef> {
  const [buyer, checkout] = await Promise.all([
    context.cipher.open(record, record.details),
    checkoutOfRef(context, record),
  ]);
  if (checkout.buyerRef !== record.buyerRef) throw refUnusable();
  return { record, buyer, checkout, current: await unpaidCurrentOrder(context, checkout) };
}
