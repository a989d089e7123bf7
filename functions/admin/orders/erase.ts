import { deleteBuyerRecord, readBuyerRecord } from '../../buyers/store';
import { deletePlatformDetails } from '../../checkout/platform-details';
import { readCheckout } from '../../checkout/store';
import { retainedUntil } from '../../invoices/series';
import { ordersOnRef } from '../../jobs/delete-buyer-details';
import { closeOrder } from '../../orders/close';
import { isInvoiced, isOpen, isUndelivered, type Order } from '../../orders/order';
import { InputError, ShopError } from '../../platform/errors';
import { audit } from '../audit';
import type { AdminContext } from '../context';

function closeForErasure(context: AdminContext, order: Order): Promise<Order> {
  return closeOrder(context, order).catch((error: unknown) => {
    if (!(error instanceof ShopError && error.facts.reason === 'payment_under_way')) throw error;
    throw new InputError(
      `Order ${order.invoiceNumber} has a payment that is under way or of the wrong amount, so nothing was erased. Run the command again once the order is paid or expired.`,
    );
  });
}

/** Until when the order's invoice and credit notes keep the buyer's name and address, if it has any. */
export function invoiceKeptUntil(order: Order): number | undefined {
  if (order.paidAt === undefined || !isInvoiced(order)) return undefined;
  return retainedUntil(order.credits?.at(-1)?.at ?? order.paidAt) - 1;
}

/**
 * Deletes the buyer details behind an order, on request. Its open link is cancelled first, since a payment
 * would have no address. Returns false if the details were already gone.
 */
export async function eraseBuyerDetails(
  context: AdminContext,
  { merchantKey, buyerRef, invoiceNumber, checkoutId }: Order,
  { evenIfUndelivered }: { evenIfUndelivered: boolean },
): Promise<boolean> {
  const record = await readBuyerRecord(context.buyers, merchantKey, buyerRef);
  const checkout = await readCheckout(context.orders, merchantKey, checkoutId);
  if (record ?? checkout?.platformRef) await audit(context, 'order.erase', invoiceNumber);
  if (!record) return deletePlatformDetails(context.buyers, checkout);

  const orders = await ordersOnRef(context.orders, record);
  const closed = await Promise.all(
    orders.map(async (order) => (isOpen(order) ? closeForErasure(context, order) : order)),
  );
  const undelivered = closed.find(isUndelivered);
  if (undelivered && !evenIfUndelivered) {
    throw new InputError(
      `Order ${undelivered.invoiceNumber} is paid but has not reached the merchant. Redeliver, export or refund it first, or add --force.`,
    );
  }
  const uninvoiced = closed.find((order) => order.paidAt && isInvoiced(order) && !order.taxInvoiceNumber);
  if (uninvoiced) {
    throw new InputError(
      `The tax invoice of order ${uninvoiced.invoiceNumber} is being issued, so nothing was erased. Run the command again in a minute.`,
    );
  }
  if (await deleteBuyerRecord(context.buyers, record)) {
    await deletePlatformDetails(context.buyers, checkout);
    return true;
  }
  throw new InputError(
    'The buyer is using these details at this moment, so nothing was erased. Run the command again.',
  );
}
