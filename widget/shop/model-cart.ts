import { without } from './cart';
import { syncCheckout } from './checkout';
import { type Basket, changeBasket, type Shop } from './state';

export interface ResultFacts {
  /** By the server's clock. */
  answeredAt?: number;
  /** The conversation's checkout before this result started another. */
  earlierCheckoutId?: string;
}

/** Reads the checkout as a widget mounts, then applies the model's cart unless the checkout has overtaken it. */
export async function openCheckout(
  shop: Shop,
  decided: Basket | undefined,
  { answeredAt = Infinity, earlierCheckoutId }: ResultFacts,
): Promise<void> {
  const stored = shop.state.basket;
  if (!stored.checkoutId && !stored.lastPaid && stored.items.length === 0) {
    const { buyerRef, linked } = decided ?? {};
    changeBasket(shop, { checkoutId: earlierCheckoutId ?? decided?.checkoutId, buyerRef, linked });
  }
  await syncCheckout(shop);
  if (!decided) return;

  const { basket, checkout, screen } = shop.state;
  const { lastPaid, paidItems, changedAt = 0 } = basket;
  const isLink = screen.name === 'order';
  // A remount under a host that keeps nothing.
  if (changedAt > answeredAt) {
    if (!isLink) shop.set({ screen: { name: 'cart' }, notice: undefined });
    return;
  }
  if (lastPaid && lastPaid.checkoutId === decided.checkoutId && isLink) return;
  // The model may not have heard of the payment.
  if (!isLink && lastPaid && paidItems && without(paidItems, decided.items).length === 0) {
    const screen = { name: 'order', ...lastPaid, repeated: decided.items } as const;
    shop.set({ screen, notice: undefined, sawPayment: true });
    if (basket.checkoutId && basket.checkoutId === decided.checkoutId)
      changeBasket(shop, { items: [], unsaved: true });
    await syncCheckout(shop);
    return;
  }

  // A checkout that has had a link is kept, since only it can close that link or notice its payment.
  const keepsCheckout = !decided.checkoutId || (!isLink && checkout?.invoiceNumber);
  const checkoutId = keepsCheckout ? basket.checkoutId : decided.checkoutId;
  const isSame = checkoutId === basket.checkoutId;
  changeBasket(shop, {
    ...(!isSame && { buyerRef: undefined, invoiceNumber: undefined }),
    ...decided,
    checkoutId,
    paidItems: undefined,
  });
  if (!isSame) await syncCheckout(shop);
}
