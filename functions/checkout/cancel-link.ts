import { readBuyerRecord } from '../buyers/store';
import { spendWrite } from '../merchants/quota';
import { closeOrder } from '../orders/close';
import { isOpen, type Order } from '../orders/order';
import { ShopError } from '../platform/errors';
import { isSameSecret } from '../platform/hash';
import { isBrowserSession } from './browser-session';
import type { CheckoutContext } from './context';
import { releaseHoldsNow } from './order-stock';
import { requireOrder } from './payment-status';

/** An order's number is on its pay page and in its link, so it does not show who made the order. */
async function isOwner(context: CheckoutContext, order: Order, buyerRef = ''): Promise<boolean> {
  // No conversation owns a link made on the checkout page, which new details from anyone would cancel too.
  if (isBrowserSession(order.sessionHash) || isSameSecret(buyerRef, order.buyerRef)) return true;
  const record = await readBuyerRecord(context.buyers, order.merchantKey, order.buyerRef);
  const sessions = [order.sessionHash, record?.sessionHash].filter(Boolean);
  return sessions.length === 0 || sessions.includes(context.sessionHash);
}

/** An order that is already closed or paid comes back as it is. */
export async function cancelOrder(
  context: CheckoutContext,
  invoiceNumber: string,
  buyerRef?: string,
): Promise<Order> {
  const order = await requireOrder(context, invoiceNumber);
  if (!isOpen(order)) return order;
  if (!(await isOwner(context, order, buyerRef))) {
    const message =
      'This link was made in another conversation, so please cancel it there or give its buyerRef.';
    throw new ShopError('ORDER_NOT_ALLOWED', message, { reason: 'not_owner' });
  }
  await spendWrite(context);
  const closed = await closeOrder(context, order);
  await releaseHoldsNow(context, closed);
  return closed;
}
