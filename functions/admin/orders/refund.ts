import * as z from 'zod';
import type { Order } from '../../orders/order';
import { carryOutRefund, planRefund, type RefundPlan, type RefundRequest } from '../../orders/refund';
import { settleOrder } from '../../orders/settle';
import { formatMoney } from '../../platform/money';
import { audit } from '../audit';
import type { AdminContext } from '../context';
import { requireOrder } from './select';

export interface OrderRefundPlan extends RefundPlan {
  order: Order;
}

export const refundResultSchema = z.object({
  invoiceNumber: z.string(),
  payuId: z.string(),
  amount: z.int(),
  state: z
    .enum(['requested', 'pending', 'succeeded', 'failed'])
    .describe('`requested`: PayU has not listed it yet. `pending`: it is queued at PayU.'),
  repeat: z.boolean().describe('It had been asked for before, and is made only once.'),
  status: z.string().describe("The order's."),
});
export type RefundResult = z.output<typeof refundResultSchema>;

/** Asks PayU for the order's present state and works out the refund. Moves no money. */
export async function planOrderRefund(
  context: AdminContext,
  id: string,
  request: RefundRequest,
): Promise<OrderRefundPlan> {
  const order = await settleOrder(context, await requireOrder(context, id));
  const namedPayment = order.attempts.find(({ payuId }) => payuId === id)?.payuId;
  return { order, ...planRefund(order, { ...request, payuId: request.payuId ?? namedPayment }) };
}

export async function applyOrderRefund(context: AdminContext, plan: OrderRefundPlan): Promise<RefundResult> {
  const { payuId, amount, token } = plan.refund;
  const { invoiceNumber, bill } = plan.order;
  // A repeat goes to PayU only while PayU has not listed the refund.
  if (plan.refund.state === 'requested')
    await audit(context, 'order.refund', `${invoiceNumber}, ${formatMoney(amount, bill.currency)}`);
  const { refunds, state: status } = await carryOutRefund(context, plan.order, plan);
  const state = refunds.find((refund) => refund.token === token)?.state ?? 'requested';
  return { invoiceNumber, payuId, amount, state, repeat: plan.isRepeat, status };
}
