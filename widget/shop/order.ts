import type { ToolData, ToolFailure } from '../../functions/mcp/widget-contract';
import type { Bill } from '../../functions/pricing/bill';
import { syncCheckout } from './checkout';
import { changeBasket, go, openLink, type Order, type OrderIds, type Shop } from './state';

export interface OrderCheck {
  order?: Order;
  failure?: ToolFailure;
}

export function orderFromLink(link: ToolData<'createPaymentLink'>, bill?: Bill): Order {
  return { ...link, status: link.linkStatus, bill };
}

/** Whether the buyer is waiting for news of it. */
export function isUnsettled({ status, attempt, verified }: Order): boolean {
  return status === 'paid' ? !verified : status === 'pending' || attempt === 'under_way';
}

export function sendToPay(shop: Shop, payUrl: string): void {
  shop.set({ sentToPayAt: Date.now() });
  void openLink(shop, payUrl);
}

/** The basket's open order, or else the one last paid. */
export function showOrder(shop: Shop): void {
  const { basket, screen } = shop.state;
  const { invoiceNumber, checkoutId, lastPaid } = basket;
  const ids = invoiceNumber ? { invoiceNumber, checkoutId } : lastPaid;
  if (ids) go(shop, { name: 'order', ...ids, wasEditing: screen.name === 'form' && !invoiceNumber });
}

export async function checkOrder(shop: Shop, { invoiceNumber, checkoutId }: OrderIds): Promise<OrderCheck> {
  const known = (): Order | undefined =>
    shop.state.order?.invoiceNumber === invoiceNumber ? shop.state.order : undefined;
  const { data, meta, failure } = await shop.host.call('getPaymentLinkStatus', { invoiceNumber });
  if (failure) return { failure };
  const isOpen = data.status === 'pending';
  const [verdict, tracked, found] = await Promise.all([
    data.status === 'paid' && !known()?.verified
      ? shop.host.call('verifyPayment', { invoiceNumber })
      : undefined,
    data.paidAt ? shop.host.call('getOrder', { invoiceNumber }) : undefined,
    !isOpen && checkoutId
      ? shop.host.call('getCheckout', { checkoutId, buyerRef: shop.state.basket.buyerRef })
      : undefined,
    !isOpen && shop.state.basket.checkoutId === checkoutId && syncCheckout(shop),
  ]);
  const before = known();
  // A slow poll must not undo a newer answer.
  if (before && (isOpen ? !isUnsettled(before) : before.paidAt && !data.paidAt)) return { order: before };

  const { screen, basket } = shop.state;
  const current = found?.data?.invoiceNumber;
  // A replaced link, or the refunded one of two paid links, says nothing of whether the purchase is paid.
  const isReplaced = !data.paidAt || (data.status === 'refunded' && found?.data?.status === 'paid');
  if (current && current !== invoiceNumber && isReplaced && screen.name === 'order') {
    const ids = { checkoutId, invoiceNumber: current };
    if (basket.lastPaid?.invoiceNumber === invoiceNumber) changeBasket(shop, { lastPaid: ids });
    shop.set({ screen: { name: 'order', ...ids } });
  }
  const { paidTwice, paidToEarlierAddress } = found?.data ?? before ?? {};
  const order: Order = {
    ...data,
    paidTwice,
    // Of two paid orders, it is true only of the one that the checkout names.
    paidToEarlierAddress: (current ?? invoiceNumber) === invoiceNumber ? paidToEarlierAddress : undefined,
    bill: meta?.bill ?? before?.bill,
    tracking: tracked?.data ?? before?.tracking,
    verified:
      before?.verified || (verdict?.data?.status === 'success' && verdict.data.unmappedStatus === 'captured'),
  };
  const hasMoved = before?.status !== order.status || before.attempt !== order.attempt;
  shop.set({ order, ...(hasMoved && { notice: undefined, blockedUrl: undefined }) });
  return { order, failure: verdict?.failure };
}

export async function cancelOrder(shop: Shop, ids: OrderIds): Promise<void> {
  const { invoiceNumber } = ids;
  const { failure } = await shop.host.call('cancelPaymentLink', {
    invoiceNumber,
    buyerRef: shop.state.basket.buyerRef,
  });
  const isForeign = failure?.reason === 'not_owner';
  shop.set({ notice: isForeign ? 'Please cancel it in the chat where you ordered.' : failure?.message });
  await checkOrder(shop, ids);
}

/** Leads to the checkout's cart, where the buyer sees today's total before any new link is made. */
export async function backToCart(shop: Shop, { checkoutId }: OrderIds): Promise<void> {
  const { basket } = shop.state;
  if (!basket.checkoutId && basket.items.length === 0) changeBasket(shop, { checkoutId, unsaved: undefined });
  await syncCheckout(shop);
  shop.set({ pricing: undefined });
  go(shop, { name: 'cart' });
}
