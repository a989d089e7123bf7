import { closeOrder } from '../orders/close';
import { ShopError } from '../platform/errors';
import { alreadyPaid, unpaidCurrentOrder } from './buyer-ref';
import type { CheckoutContext } from './context';
import { releaseHoldsNow } from './order-stock';
import { changeCheckout, type Checkout, hasSameOrders } from './store';

/** Each round after the first follows a link that another door made meanwhile. */
const MAX_ROUNDS = 4;

/** Changes an unpaid checkout once its link is dead, so that nobody can pay for what it was. A canceled one stays as it is. */
export async function closeAndChange(
  context: CheckoutContext,
  first: Checkout,
  change: Partial<Checkout>,
): Promise<Checkout> {
  let seen = first;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const current = await unpaidCurrentOrder(context, seen);
    if (current) {
      const closed = await closeOrder(context, current);
      if (closed.paidAt !== undefined) throw alreadyPaid(context);
      await releaseHoldsNow(context, closed);
    }
    const checkout = await changeCheckout(context, seen, (each) =>
      hasSameOrders(each, seen) ? { ...each, ...change } : undefined,
    );
    if (checkout.canceled || hasSameOrders(checkout, seen)) return checkout;
    seen = checkout;
  }
  const message = 'The buyer is paying for this checkout, so please try again in a moment.';
  throw new ShopError('ORDER_NOT_ALLOWED', message, { reason: 'payment_under_way' });
}
