import type { BuyerDetails } from '../buyers/details';
import { isoTime } from '../platform/clock';
import type { Bill } from '../pricing/bill';
import type { AttentionReason, Order, OrderEvent } from './order';

/** An order as the merchant receives it, in an event or an export. */
export interface OrderData extends Omit<Bill, 'total'> {
  merchantKey: string;
  invoiceNumber: string;
  payuId: string | null;
  /** False for PayU's sandbox, where no real money moves. */
  livemode: boolean;
  amount: number;
  refundedAmount: number;
  createdAt: string;
  paidAt: string | null;
  /** Null once the details are deleted. */
  buyer: BuyerDetails | null;
}

export interface EventBody {
  id: string;
  type: OrderEvent['type'];
  timestamp: string;
  data: OrderData & { reason?: AttentionReason; capturedAmount?: number | null };
}

export function orderData(order: Order, buyer: BuyerDetails | undefined): OrderData {
  const { total, ...bill } = order.bill;
  return {
    merchantKey: order.merchantKey,
    invoiceNumber: order.invoiceNumber,
    payuId: order.payuId ?? null,
    livemode: order.payu.environment === 'production',
    amount: total,
    refundedAmount: order.refundedAmount,
    createdAt: isoTime(order.createdAt),
    paidAt: order.paidAt === undefined ? null : isoTime(order.paidAt),
    ...bill,
    buyer: buyer ?? null,
  };
}

export function eventBody(order: Order, event: OrderEvent, buyer: BuyerDetails | undefined): EventBody {
  const { id, type, reason, payuId = null, refundedAmount } = event;
  const capturedAmount = order.attempts.find((attempt) => attempt.payuId === payuId)?.amount ?? null;
  const data = {
    ...orderData(order, buyer),
    payuId,
    refundedAmount,
    ...(reason && { reason, capturedAmount }),
  };
  return { id, type, timestamp: isoTime(event.at), data };
}
