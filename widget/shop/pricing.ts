import type { ToolFailure } from '../../functions/mcp/widget-contract';
import { cartArguments, syncCheckout } from './checkout';
import { type Basket, changeBasket, changeCart, type Shop } from './state';

export const pricingRequest = (basket: Basket): string =>
  JSON.stringify([cartArguments(basket), basket.buyerRef]);

/** The cart stays, and the code goes back to its field with the reason. */
export function dropCode(shop: Shop, { message }: ToolFailure): void {
  shop.set({ refusedCode: { code: shop.state.basket.discountCode ?? '', message } });
  changeCart(shop, { discountCode: undefined });
}

/** The checkout may have been paid or given other details meanwhile, so it is read first. */
export async function dropRef(shop: Shop, { reason, message }: ToolFailure): Promise<void> {
  const { buyerRef } = shop.state.basket;
  await syncCheckout(shop);
  if (shop.state.basket.buyerRef !== buyerRef) return;
  if (reason === 'already_paid') shop.set({ notice: message });
  changeBasket(shop, { buyerRef: undefined, refusedRef: buyerRef });
}

/** Quotes the basket. A ref, code or delivery option that no longer holds is dropped, which calls for another quote. */
export async function priceBasket(shop: Shop): Promise<void> {
  const { basket } = shop.state;
  const { buyerRef, checkoutId, optionId } = basket;
  const request = pricingRequest(basket);
  const { data, failure } = await shop.host.call('quoteCart', {
    ...cartArguments(basket),
    buyerRef,
    checkoutId,
  });
  if (request !== pricingRequest(shop.state.basket)) return;

  if (failure?.errorCode === 'BUYER_REF_INVALID') return dropRef(shop, failure);
  if (failure?.field === 'discountCode') return dropCode(shop, failure);
  if (optionId && (failure?.reason === 'address_not_served' || failure?.field === 'fulfillmentOptionId')) {
    shop.set({ notice: 'The delivery option you chose is not available for this address.' });
    return changeCart(shop, { optionId: undefined });
  }
  shop.set({ pricing: { request, quote: data, failure } });
}
