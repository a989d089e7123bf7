import { newBuyerRecord } from '../buyers/store';
import { spendQuota } from '../merchants/quota';
import { insertItem } from '../platform/versioned';
import type { Cart } from '../pricing/cart';
import { currentOrder } from './buyer-ref';
import type { CheckoutContext } from './context';
import {
  changeCheckout,
  type Checkout,
  findCheckout,
  isCheckoutOpen,
  newCheckout,
  noteConversation,
  readCheckout,
} from './store';

/** A cart that comes after a payment, or after the checkout has closed, is a new purchase. */
async function openOrNew(context: CheckoutContext, found: Checkout | undefined): Promise<Checkout> {
  const now = context.clock.now();
  const isOpen =
    found &&
    !found.paidBy &&
    isCheckoutOpen(found, now) &&
    (await currentOrder(context, found))?.paidAt === undefined;
  return isOpen ? found : newCheckout(context.merchant.merchantKey, now);
}

/** The model gets the ref before the form is filled, as no message from a widget is sure to reach it. */
export async function openBuyerForm(
  context: CheckoutContext,
  { items, checkoutId }: { items?: Cart; checkoutId?: string },
): Promise<{ buyerRef: string; checkout: Checkout }> {
  const { merchant, clock, sessionHash } = context;
  const [found] = await Promise.all([
    readCheckout(context.orders, merchant.merchantKey, checkoutId),
    spendQuota(context, merchant, 'Writes', context.caller),
  ]);
  const seen = await openOrNew(context, found);
  const record = newBuyerRecord(merchant.merchantKey, clock.now(), {
    checkoutId: seen.checkoutId,
    sessionHash,
  });
  const { buyerRef } = record;
  const [checkout] = await Promise.all([
    // A ref that the checkout already has stays until this one is filled.
    changeCheckout(context, seen, (each) => ({ buyerRef, ...each, items: items ?? each.items })),
    insertItem(context.buyers, record),
    noteConversation(context, seen),
  ]);
  return { buyerRef, checkout };
}

/** Stores a cart as it is, unpriced. An open link stays as it is until a link is asked for the new cart. */
export async function saveCart(
  context: CheckoutContext,
  {
    items,
    checkoutId,
    fulfillmentOptionId,
  }: { items: Cart; checkoutId?: string; fulfillmentOptionId?: string },
): Promise<Checkout> {
  const { merchant } = context;
  const [found] = await Promise.all([
    findCheckout(context, merchant.merchantKey, checkoutId),
    spendQuota(context, merchant, 'Writes', context.caller),
  ]);
  const seen = await openOrNew(context, found);
  const [checkout] = await Promise.all([
    changeCheckout(context, seen, (each) => ({ ...each, items, fulfillmentOptionId })),
    noteConversation(context, seen),
  ]);
  return checkout;
}
