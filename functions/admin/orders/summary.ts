import { type AttentionReason, type LinkStatus, linkStatus, type Order } from '../../orders/order';
import { isoTime } from '../../platform/clock';

export interface OrderSummary {
  invoiceNumber: string;
  status: LinkStatus;
  amount: number;
  refundedAmount: number;
  currency: string;
  createdAt: string;
  payuId: string | null;
  /** Null until the order is paid. */
  handOff: 'delivered' | 'exported' | 'pending' | 'failed' | 'held' | null;
  attention: AttentionReason[];
}

function handOffOf({ deliveredAt, exportedAt, events }: Order): OrderSummary['handOff'] {
  if (deliveredAt !== undefined) return 'delivered';
  if (exportedAt !== undefined) return 'exported';
  return events.find(({ type }) => type === 'order.paid')?.delivery.state ?? null;
}

export function summariseOrder(order: Order, now: number): OrderSummary {
  return {
    invoiceNumber: order.invoiceNumber,
    status: linkStatus(order, now),
    amount: order.bill.total,
    refundedAmount: order.refundedAmount,
    currency: order.bill.currency,
    createdAt: isoTime(order.createdAt),
    payuId: order.payuId ?? null,
    handOff: handOffOf(order),
    attention: order.events.flatMap(({ reason }) => reason ?? []),
  };
}
