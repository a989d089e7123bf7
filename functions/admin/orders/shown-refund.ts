// For a door where a person reviews a refund in one request and confirms it in another.
import type { Order } from '../../orders/order';
import { checkRefundCount, type RefundRequest } from '../../orders/refund';
import { settleOrder } from '../../orders/settle';
import type { AdminContext } from '../context';
import { applyOrderRefund, type OrderRefundPlan, planOrderRefund, type RefundResult } from './refund';

/**
 * `refundsSeen` is how many refunds the order had when the person chose this one. The same choice again is a
 * repeat, whoever sends it, and any other choice is a conflict once the order has one more.
 */
export async function planShownRefund(
  context: AdminContext,
  id: string,
  request: RefundRequest,
  refundsSeen: number,
): Promise<OrderRefundPlan> {
  const plan = await planOrderRefund(context, id, { ...request, reference: `console ${refundsSeen}` });
  if (!plan.isRepeat) checkRefundCount(plan.order, refundsSeen);
  return { ...plan, refundsSeen };
}

/** Asks again for the refund that PayU has not confirmed, if there is one. Its token makes that safe. */
export async function retryOrderRefund(
  context: AdminContext,
  seen: Order,
): Promise<RefundResult | undefined> {
  const order = await settleOrder(context, seen);
  const refund = order.refunds.find(({ state }) => state === 'requested');
  if (!refund?.token) return undefined;
  return applyOrderRefund(context, { order, refund: { ...refund, token: refund.token }, isRepeat: true });
}
