import { newBuyerRecord } from '../buyers/store';
import { normalizeCode } from '../discounts/terms';
import { spendWrite } from '../merchants/quota';
import { ShopError } from '../platform/errors';
import { insertItem } from '../platform/versioned';
import type { Cart } from '../pricing/cart';
import { currentOrder } from './buyer-ref';
import type { CheckoutContext } from './context';
import { tryCode } from './discount-code';
import {
  changeCheckout,
  type Checkout,
  findCheckout,
  isCheckoutOpen,
  newCheckout,
  noteConversation,
  readCheckout,
} from './store';

async function ifOpen(context: CheckoutContext, found: Checkout | undefined): Promise<Checkout | undefined> {
  const isOpen =
    found &&
    !found.paidBy &&
    isCheckoutOpen(found, context.clock.now()) &&
    (await currentOrder(context, found))?.paidAt === undefined;
  return isOpen ? found : undefined;
}

/** A cart that comes after a payment, or after the checkout has closed, is a new purchase. */
export async function openOrNew(context: CheckoutContext, found: Checkout | undefined): Promise<Checkout> {
  return (await ifOpen(context, found)) ?? newCheckout(context.merchant.merchantKey, context.clock.now());
}

/** The model gets the ref before the form is filled, as no message from a widget is sure to reach it. */
export async function openBuyerForm(
  context: CheckoutContext,
  { items, checkoutId, discountCode }: { items?: Cart; checkoutId?: string; discountCode?: string },
): Promise<{ buyerRef: string; checkout: Checkout; earlier?: Checkout }> {
  const { merchant, clock, sessionHash } = context;
  const [found, latest] = await Promise.all([
    readCheckout(context.orders, merchant.merchantKey, checkoutId),
    findCheckout(context, merchant.merchantKey, undefined),
    spendWrite(context),
  ]);
  // With no open checkout named, the conversation's goes on, as a second one could have a second payable link.
  const seen = (await ifOpen(context, found)) ?? (await openOrNew(context, latest));
  const earlier = seen === found ? undefined : latest;
  const discount = await tryCode(context, discountCode, { checkout: seen });
  const record = newBuyerRecord(merchant.merchantKey, clock.now(), {
    checkoutId: seen.checkoutId,
    sessionHash,
  });
  const { buyerRef } = record;
  const [checkout] = await Promise.all([
    // A ref that the checkout already has stays until this one is filled.
    changeCheckout(context, seen, (each) => ({
      buyerRef,
      ...each,
      items: items ?? each.items,
      discountCode: discount?.code ?? each.discountCode,
    })),
    insertItem(context.buyers, record),
    noteConversation(context, seen),
  ]);
  return { buyerRef, checkout, earlier };
}

/** A code that is refused is left out, so that the cart is never lost with it. */
async function codeToKeep(
  context: CheckoutContext,
  checkout: Checkout,
  typed: string | undefined,
): Promise<string | undefined> {
  if (typed !== undefined && normalizeCode(typed) === checkout.discountCode) return checkout.discountCode;
  try {
    return (await tryCode(context, typed, { checkout }))?.code;
  } catch (error) {
    if (error instanceof ShopError) return undefined;
    throw error;
  }
}

/** Stores a cart as it is, unpriced. An open link stays as it is until a link is asked for the new cart. */
export async function saveCart(
  context: CheckoutContext,
  {
    items,
    checkoutId,
    fulfillmentOptionId,
    discountCode: typed,
  }: { items: Cart; checkoutId?: string; fulfillmentOptionId?: string; discountCode?: string },
): Promise<Checkout> {
  const { merchant } = context;
  const [found] = await Promise.all([
    findCheckout(context, merchant.merchantKey, checkoutId),
    spendWrite(context),
  ]);
  const seen = await openOrNew(context, found);
  const discountCode = await codeToKeep(context, seen, typed);
  const [checkout] = await Promise.all([
    changeCheckout(context, seen, (each) => ({ ...each, items, fulfillmentOptionId, discountCode })),
    noteConversation(context, seen),
  ]);
  return checkout;
}
