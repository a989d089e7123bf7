// Keeps the basket in step with the server's checkout, which has the last word on the cart and its payment.
import type { ToolFailure, ToolInput } from '../../functions/mcp/widget-contract';
import type { Reply } from '../host/host';
import { itemsOf, without } from './cart';
import { type Cart, changeBasket, type Checkout, isEqual, type Shop } from './state';

type Found = Extract<Reply<'getCheckout'>, { data: Checkout }>;

export const cartArguments = ({ items, optionId, discountCode }: Cart): ToolInput<'saveCart'> => ({
  items,
  fulfillmentOptionId: optionId,
  discountCode,
});

const isPaid = ({ linkStatus }: Checkout): boolean => linkStatus === 'paid' || linkStatus === 'refunded';

export const isMoneyMoving = (checkout?: Checkout): boolean =>
  checkout?.attempt === 'under_way' || checkout?.attempt === 'wrong_amount';

const hasOpenOrder = (checkout: Checkout): boolean =>
  isMoneyMoving(checkout) ||
  (checkout.status === 'awaiting_payment' && checkout.attempt !== 'wrong_amount_refunded');

/** What was bought leaves the cart. What was added after the link was made starts a new checkout. */
function takePaid(shop: Shop, { data, meta }: Found, keepsCart?: boolean): void {
  const { basket, screen, ready } = shop.state;
  const { checkoutId, invoiceNumber = '' } = data;
  const wasOwn = basket.checkoutId === checkoutId;
  if (!wasOwn && basket.lastPaid?.checkoutId === checkoutId) return;
  const paidItems = itemsOf(meta?.bill?.lines ?? data.items);
  shop.set({
    basket: {
      items: without(keepsCart ? basket.items : itemsOf(data.items), paidItems),
      unsaved: keepsCart,
      changedAt: meta?.changedAt,
      linked: basket.linked,
      lastPaid: { checkoutId, invoiceNumber },
      paidItems,
    },
    checkout: undefined,
    pageUrl: undefined,
    pricing: undefined,
    sawPayment: true,
    ...(ready && screen.name === 'cart' && { notice: 'What you have paid for has left the cart.' }),
  });
}

function take(shop: Shop, found: Found, keepsCart?: boolean): void {
  const { data, meta } = found;
  if (isPaid(data)) return takePaid(shop, found, keepsCart);
  const { buyerRef, refusedRef } = shop.state.basket;
  shop.set({ checkout: data, pageUrl: data.checkoutUrl });
  changeBasket(shop, {
    checkoutId: data.checkoutId,
    changedAt: meta?.changedAt,
    buyerRef: data.buyerRef && data.buyerRef !== refusedRef ? data.buyerRef : buyerRef,
    invoiceNumber: hasOpenOrder(data) ? data.invoiceNumber : undefined,
    ...(!keepsCart && {
      items: itemsOf(data.items),
      optionId: data.fulfillmentOptionId,
      discountCode: data.discountCode,
      // Saving a closed checkout's cart starts a new one.
      unsaved: data.status === 'closed' || undefined,
    }),
  });
}

/** Reads the basket's own checkout, then moves on to the conversation's latest if that has replaced it. */
async function read(shop: Shop, justSavedIn?: string): Promise<ToolFailure | undefined> {
  const { basket, hasNoConversation } = shop.state;
  const { checkoutId, buyerRef, unsaved } = basket;
  const latest = hasNoConversation ? undefined : await shop.host.call('getCheckout', { buyerRef });
  const isLatest = latest?.data?.checkoutId === checkoutId;
  const own =
    checkoutId && (isLatest ? latest : await shop.host.call('getCheckout', { checkoutId, buyerRef }));
  if (!isEqual(basket, shop.state.basket)) return read(shop, justSavedIn);

  let seenAt = basket.changedAt;
  let isReplaceable = true;
  let keepsCart = unsaved;
  if (own && own.data) {
    take(shop, own, unsaved);
    // A change to a cart that is more than one purchase old could bring paid items back.
    if (isPaid(own.data)) keepsCart &&= latest?.data?.checkoutId === justSavedIn;
    else {
      seenAt = own.meta?.changedAt ?? Infinity;
      isReplaceable = !hasOpenOrder(own.data) && Boolean(latest?.data?.items.length);
    }
  } else if (own) {
    if (own.failure.errorCode !== 'INVOICE_NOT_FOUND') return own.failure;
    changeBasket(shop, { checkoutId: undefined, invoiceNumber: undefined });
  }

  const errorCode = latest?.failure?.errorCode;
  if (errorCode === 'INVALID_INPUT') shop.set({ hasNoConversation: true });
  else if (errorCode && errorCode !== 'INVOICE_NOT_FOUND') return latest?.failure;
  if (latest?.data && !isLatest && isReplaceable && (latest.meta?.changedAt ?? Infinity) > (seenAt ?? 0))
    take(shop, latest, keepsCart);
  return undefined;
}

async function readThenSave(shop: Shop): Promise<ToolFailure | undefined> {
  const unread = await read(shop);
  const { basket, touched, sawPayment } = shop.state;
  const { checkoutId } = basket;
  const needsSaving = basket.unsaved || (!checkoutId && basket.items.length > 0);
  // An old widget that scrolls into view must not overwrite the cart.
  if (unread || !needsSaving || !(touched || sawPayment)) return unread;

  const cart = cartArguments(basket);
  const { data, meta, failure } = await shop.host.call('saveCart', { ...cart, checkoutId });
  if (failure) return failure;
  // The checkout has closed, or was paid just now, and then its items must first leave the cart.
  const unchecked = checkoutId && data.checkoutId !== checkoutId && (await read(shop, data.checkoutId));
  if (unchecked) return unchecked;
  shop.set({ pageUrl: meta?.checkoutUrl });
  const isSaved = isEqual(cart, cartArguments(shop.state.basket));
  changeBasket(shop, { checkoutId: data.checkoutId, unsaved: !isSaved || undefined });
  return undefined;
}

let lastSync: Promise<ToolFailure | undefined> = Promise.resolve(undefined);

/** One at a time. Resolves to why the basket may be out of date, if it may. */
export const syncCheckout = (shop: Shop): Promise<ToolFailure | undefined> =>
  (lastSync = lastSync.then(() => readThenSave(shop)));
