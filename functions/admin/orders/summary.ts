import { openAttention } from '../../orders/lists';
import {
  type AttentionReason,
  type LinkStatus,
  linkStatus,
  type Order,
  type OrderEvent,
} from '../../orders/order';
import { type FulfillmentStatus, fulfillmentStatus } from '../../orders/shipments';
import { isoTime } from '../../platform/clock';

export interface OrderSummary {
  invoiceNumber: string;
  status: LinkStatus;
  fulfillmentStatus: FulfillmentStatus;
  amount: number;
  refundedAmount: number;
  currency: string;
  createdAt: string;
  payuId: string | null;
  /** Null until the order is paid. */
  handOff: 'delivered' | 'exported' | 'pending' | 'failed' | 'held' | null;
  /** The name of its copy in the merchant's store, such as #1001. */
  storeOrder?: string;
  /** Until it is marked as dealt with. */
  attention: AttentionReason[];
}

/** `held`: the merchant has no webhook, so the event waits for an export. */
export function webhookState({
  deliveries,
  routed,
}: OrderEvent): 'pending' | 'delivered' | 'failed' | 'held' {
  return deliveries.webhook?.state ?? (routed ? 'held' : 'pending');
}

function handOffOf({ deliveredAt, exportedAt, storeOrder, events }: Order): OrderSummary['handOff'] {
  if (deliveredAt !== undefined || storeOrder) return 'delivered';
  if (exportedAt !== undefined) return 'exported';
  const paid = events.find(({ type }) => type === 'order.paid');
  return paid ? (paid.deliveries.store?.state ?? webhookState(paid)) : null;
}

export const attentionReasons = (order: Order): AttentionReason[] =>
  openAttention(order).flatMap(({ reason }) => reason ?? []);

export function summariseOrder(order: Order, now: number): OrderSummary {
  return {
    invoiceNumber: order.invoiceNumber,
    status: linkStatus(order, now),
    fulfillmentStatus: fulfillmentStatus(order),
    amount: order.bill.total,
    refundedAmount: order.refundedAmount,
    currency: order.bill.currency,
    createdAt: isoTime(order.createdAt),
    payuId: order.payuId ?? null,
    handOff: handOffOf(order),
    storeOrder: order.storeOrder?.name,
    attention: attentionReasons(order),
  };
}
