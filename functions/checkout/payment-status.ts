import { bucketOf, spendPayuCheck } from '../merchants/quota';
import type { Order } from '../orders/order';
import { wasJustChecked } from '../orders/schedule';
import { settleOrder } from '../orders/settle';
import { readOrder } from '../orders/store';
import { ShopError } from '../platform/errors';
import type { CheckoutContext } from './context';

export async function requireOrder(
  { orders, merchant }: CheckoutContext,
  invoiceNumber: string,
): Promise<Order> {
  const order = await readOrder(orders, merchant.merchantKey, invoiceNumber.toUpperCase());
  if (!order)
    throw new ShopError('INVOICE_NOT_FOUND', 'This shop has no order with that number, so please check it.');
  return order;
}

/**
 * The order as PayU has it now. A `poll` makes do with an answer a few seconds old; a `verify` of an unpaid order
 * always asks.
 */
export async function checkOrder(
  context: CheckoutContext,
  invoiceNumber: string,
  purpose: 'poll' | 'verify',
): Promise<Order> {
  const order = await requireOrder(context, invoiceNumber);
  const isPaid = order.paidAt !== undefined;
  if ((isPaid || purpose === 'poll') && wasJustChecked(order, context.clock.now())) return order;
  try {
    await spendPayuCheck(context, context.merchant, {
      invoiceNumber: order.invoiceNumber,
      by: 'buyer',
      addressBucket: bucketOf(context.sourceIp),
    });
    return await settleOrder(context, order);
  } catch (error) {
    // A buyer who has paid is told so, even while PayU is down.
    if (isPaid && error instanceof ShopError) return order;
    throw error;
  }
}
