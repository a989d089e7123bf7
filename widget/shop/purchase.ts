import type { Draft } from '../../functions/buyers/form-fields';
import type { ToolFailure } from '../../functions/mcp/widget-contract';
import type { Reply } from '../host/host';
import { cartArguments, isMoneyMoving, syncCheckout } from './checkout';
import { orderFromLink, sendToPay, showOrder } from './order';
import { dropCode, dropRef, priceBasket, pricingRequest } from './pricing';
import { changeBasket, type Details, type FormScreen, go, type Quote, type Shop } from './state';

const isBadRef = (failure?: ToolFailure): boolean => failure?.errorCode === 'BUYER_REF_INVALID';

/** Stops a purchase if money has moved for its checkout, and shows that order, or if that cannot be told. */
async function checkUnpaid(shop: Shop): Promise<{ stop?: boolean; failure?: ToolFailure }> {
  const paidBefore = shop.state.basket.lastPaid?.checkoutId;
  const failure = await syncCheckout(shop);
  const { basket, checkout, screen } = shop.state;
  if (basket.lastPaid?.checkoutId !== paidBefore) {
    if (screen.name === 'form' || basket.items.length === 0) showOrder(shop);
    return { stop: true };
  }
  // Where the order is not named to this caller, the server itself refuses the next step.
  if (failure || !isMoneyMoving(checkout) || !basket.invoiceNumber)
    return { stop: Boolean(failure), failure };
  showOrder(shop);
  return { stop: true };
}

function holdRef(shop: Shop, buyerRef?: string): void {
  changeBasket(shop, { buyerRef });
  if (shop.state.screen.name === 'form') shop.set({ screen: { ...shop.state.screen, buyerRef } });
}

/** Stores the details, then quotes with them, which is where an address that is not served shows. */
async function storeAndQuote(
  shop: Shop,
  { details, draft }: { details: Details; draft: Draft },
  { buyerRef: given, handBack }: FormScreen,
): Promise<ToolFailure | undefined> {
  const { items, checkoutId } = shop.state.basket;
  // Naming the checkout makes the server close its link, which would ship to the old address.
  const saved = await shop.host.call('submitBuyerDetails', { ...details, buyerRef: given, checkoutId });
  if (saved.failure) return saved.failure;
  const { buyerRef } = saved.data;
  // The given ref may now be void, and a correction must replace the new one.
  holdRef(shop, buyerRef);
  const { checkoutId: savedIn = checkoutId } = saved.meta ?? {};
  changeBasket(shop, {
    checkoutId: savedIn,
    refusedRef: undefined,
    ...(savedIn !== checkoutId && items.length > 0 && { unsaved: true }),
  });
  shop.set({ submitted: { ...draft, buyerRef } });

  const [quoted] = await Promise.all([
    handBack || items.length === 0 ? undefined : shop.host.call('quoteCart', { items, buyerRef }),
    syncCheckout(shop),
  ]);
  const failure = quoted?.failure;
  return isBadRef(failure) || failure?.reason === 'address_not_served' ? failure : undefined;
}

/** Moves on from the form, or resolves to why it cannot. */
export async function submitDetails(
  shop: Shop,
  details: Details,
  form: FormScreen,
): Promise<ToolFailure | undefined> {
  // The buyer can go on typing meanwhile, and later screens must show what was sent.
  const sent = { details, draft: shop.state.draft };
  const earlier = await checkUnpaid(shop);
  if (earlier.stop) return earlier.failure;
  const buyerRef = form.buyerRef ?? shop.state.basket.buyerRef;
  let failure = await storeAndQuote(shop, sent, { ...form, buyerRef });
  if (failure?.reason === 'already_paid') {
    // "Saved" would suggest that the paid order's address had changed. A second press starts a new order.
    holdRef(shop, undefined);
    await checkUnpaid(shop);
  } else if (buyerRef && isBadRef(failure)) {
    // The ref has expired or belongs to the model's conversation. A new one spares the buyer retyping.
    failure = await storeAndQuote(shop, sent, { ...form, buyerRef: undefined });
  }
  if (failure) return failure;

  go(shop, { name: form.handBack ? 'saved' : 'cart' });
  if (form.handBack) {
    shop.host.sendMessage(
      `I have filled in the form (buyerRef ${shop.state.basket.buyerRef}). Please go on.`,
    );
  }
  return undefined;
}

/** One key per purchase attempt, saved before the call so that a retry after a remount reuses it too. */
function requestLink(shop: Shop, buyerRef: string, quote: Quote): Promise<Reply<'createPaymentLink'>> {
  const { basket } = shop.state;
  const args = {
    ...cartArguments(basket),
    buyerRef,
    amount: quote.total,
    fulfillmentOptionId: quote.fulfillment.id,
  };
  const request = JSON.stringify(args);
  const key =
    basket.attempt?.request === request
      ? basket.attempt.key
      : crypto.getRandomValues(new Uint32Array(4)).join('-');
  changeBasket(shop, { attempt: { key, request } });
  return shop.host.call('createPaymentLink', { ...args, idempotencyKey: key });
}

/** Asks for a link for exactly the cart, address and total that the buyer saw, and opens it. */
export async function pay(shop: Shop, buyerRef: string, quote: Quote): Promise<void> {
  // A link stores the default delivery option by name, which is no change to the buyer.
  const purchase = (): string =>
    pricingRequest({ ...shop.state.basket, optionId: shop.state.basket.optionId ?? quote.fulfillment.id });
  const seen = purchase();
  shop.set({ notice: undefined });
  const earlier = await checkUnpaid(shop);
  if (earlier.failure) shop.set({ notice: earlier.failure.message });
  if (earlier.stop) return;
  if (purchase() !== seen)
    return shop.set({ notice: 'Your order has changed, so please check it before paying.' });

  const { data, failure } = await requestLink(shop, buyerRef, quote);
  if (data) {
    const { invoiceNumber, checkoutId } = data;
    shop.set({ order: orderFromLink(data, quote) });
    changeBasket(shop, {
      checkoutId,
      invoiceNumber,
      linked: { invoiceNumber, buyerRef },
      attempt: undefined,
    });
    showOrder(shop);
    if (data.linkStatus === 'pending') sendToPay(shop, data.payUrl);
  } else if (isBadRef(failure)) {
    await dropRef(shop, failure);
    if (shop.state.basket.refusedRef === buyerRef && !failure.reason) go(shop, { name: 'form' });
  } else if (failure.field === 'discountCode') {
    dropCode(shop, failure);
  } else {
    await priceBasket(shop);
    // A failure that the quote repeats is shown where it belongs, such as on its line.
    if (!shop.state.pricing?.failure) shop.set({ notice: failure.message });
  }
}
