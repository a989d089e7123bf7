import type { ToolData, ToolFailure } from '../../functions/mcp/widget-contract';
import type { Bill } from '../../functions/pricing/bill';
import type { Reply } from '../host/host';
import { itemsOf, without } from './cart';
import { changeBasket, go, openLink, type Order, type Shop } from './state';

export interface OrderCheck {
  order?: Order;
  failure?: ToolFailure;
}

export function orderFromLink(link: ToolData<'createPaymentLink'>, bill?: Bill): Order {
  return { ...link, status: link.linkStatus, bill };
}

/** Whether asking again could change what the buyer should be told. */
export function isUnsettled({ status, attempt, verified }: Order): boolean {
  return status === 'paid' ? !verified : status === 'pending' || attempt === 'under_way';
}

export function sendToPay(shop: Shop, payUrl: string): void {
  shop.set({ sentToPayAt: Date.now() });
  void openLink(shop, payUrl);
}

const forgetOrder = (shop: Shop): void =>
  changeBasket(shop, { invoiceNumber: undefined, attempt: undefined });

async function takeStatus(
  shop: Shop,
  { data, meta, failure }: Reply<'getPaymentLinkStatus'>,
): Promise<OrderCheck> {
  if (failure) return { failure };
  const { invoiceNumber } = data;
  const verdict =
    data.status === 'paid' ? await shop.host.call('verifyPayment', { invoiceNumber }) : undefined;
  const known = shop.state.order?.invoiceNumber === invoiceNumber ? shop.state.order : undefined;
  // A slow poll must not undo a newer answer.
  if (known && !isUnsettled(known) && data.status === 'pending') return { order: known };
  const order: Order = {
    ...data,
    bill: meta?.bill ?? known?.bill,
    verified: verdict?.data?.status === 'success' && verdict.data.unmappedStatus === 'captured',
  };
  shop.set({ order });

  const { basket } = shop.state;
  if (basket.invoiceNumber === invoiceNumber && !isUnsettled(order)) {
    // Only a payment spends the cart and the ref. After a dead link they are good for another attempt.
    if (order.paidAt)
      shop.set({
        basket: { items: without(basket.items, order.bill?.lines ?? basket.items) },
        pricing: undefined,
      });
    else forgetOrder(shop);
  }
  return { order, failure: verdict?.failure };
}

export async function checkOrder(shop: Shop, invoiceNumber: string): Promise<OrderCheck> {
  const reply = await shop.host.call('getPaymentLinkStatus', { invoiceNumber });
  const isGone = reply.failure?.errorCode === 'INVOICE_NOT_FOUND';
  if (isGone && shop.state.basket.invoiceNumber === invoiceNumber) forgetOrder(shop);
  return takeStatus(shop, reply);
}

/** Resolves to why the link may still be open, if it may. */
export async function cancelOrder(shop: Shop, invoiceNumber: string): Promise<ToolFailure | undefined> {
  const request = { invoiceNumber, buyerRef: shop.state.basket.buyerRef };
  const { failure } = await takeStatus(shop, await shop.host.call('cancelPaymentLink', request));
  shop.set({ notice: failure?.message });
  if (failure) await checkOrder(shop, invoiceNumber);
  return failure;
}

/** Leads to the cart, where the buyer sees today's total before any new link is made. */
export function orderAgain(shop: Shop, { bill }: Order): void {
  if (bill && shop.state.basket.items.length === 0) changeBasket(shop, { items: itemsOf(bill.lines) });
  shop.set({ pricing: undefined });
  go(shop, { name: 'cart' });
}
