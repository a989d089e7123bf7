import { namesOf } from './cart';
import type { State } from './state';

/** What the buyer has done by tapping, so that they can go on by talking. It holds ids, never buyer details. */
export function describeForModel(state: State): string {
  const { basket, screen, order } = state;
  const paid = basket.lastPaid?.invoiceNumber;
  // A new cart must not read as the paid order's.
  const invoiceNumber = basket.invoiceNumber ?? (basket.items.length === 0 ? paid : undefined);
  const isRefunded = order?.invoiceNumber === paid && order?.status === 'refunded';
  const facts = {
    screen: screen.name,
    productId: screen.name === 'product' ? screen.productId : undefined,
    cart: basket.items.map((item) => ({ ...item, ...namesOf(state, item) })),
    fulfillmentOptionId: basket.optionId,
    discountCode: basket.discountCode,
    checkoutId: basket.checkoutId,
    buyerRef: basket.buyerRef,
    invoiceNumber,
    paymentStatus: basket.invoiceNumber ? 'pending' : invoiceNumber && (isRefunded ? 'refunded' : 'paid'),
    earlierPaidOrder: invoiceNumber === paid ? undefined : paid,
  };
  return `The shop widget now, as data: ${JSON.stringify(facts)}. Use this cart and buyerRef in place of earlier ones. Confirm an order only through verifyPayment.`;
}
