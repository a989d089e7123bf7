import type { AttentionReason, Order, OrderEvent, OrderState } from './order';
import { firstReminderAt } from './retention';

export type Trigger =
  | 'linked'
  | 'lapsed'
  | 'closed'
  | 'captured'
  | 'captured_wrong_amount'
  | 'capture_unverified'
  | 'checkout_already_paid'
  | 'details_missing'
  | 'stock_missing'
  | 'code_used_up'
  | 'store_refused'
  | 'store_gave_no_answer'
  | 'store_changed_total'
  | 'store_refunded'
  | 'store_missed_refund'
  | 'shipped'
  | 'partly_refunded'
  | 'fully_refunded';

interface Move {
  on: Trigger;
  from: OrderState[];
  /** Left out where the state stays as it is. */
  to?: OrderState;
  announce?: Exclude<OrderEvent['type'], 'order.needs_attention'>;
  attention?: AttentionReason;
}

const OPEN: OrderState[] = ['creating', 'open'];
const UNPAID: OrderState[] = [...OPEN, 'expired', 'cancelled'];
const PAID: OrderState[] = ['paid', 'refunded'];

/** Every way an order can move. No row leads from a paid state to an unpaid one. */
const MOVES: Move[] = [
  { on: 'linked', from: ['creating'], to: 'open' },
  { on: 'lapsed', from: OPEN, to: 'expired' },
  { on: 'closed', from: OPEN, to: 'cancelled' },
  { on: 'captured', from: UNPAID, to: 'paid', announce: 'order.paid' },
  { on: 'captured', from: PAID, attention: 'second_capture' },
  { on: 'captured_wrong_amount', from: [...UNPAID, ...PAID], attention: 'wrong_amount' },
  { on: 'capture_unverified', from: [...UNPAID, ...PAID], attention: 'unverified_capture' },
  { on: 'checkout_already_paid', from: PAID, attention: 'second_paid_order' },
  { on: 'details_missing', from: PAID, attention: 'details_gone' },
  { on: 'stock_missing', from: PAID, attention: 'oversold' },
  { on: 'code_used_up', from: PAID, attention: 'discount_over_limit' },
  { on: 'store_refused', from: PAID, attention: 'store_refused' },
  { on: 'store_gave_no_answer', from: PAID, attention: 'store_unreachable' },
  { on: 'store_changed_total', from: PAID, attention: 'store_total_differs' },
  { on: 'store_refunded', from: PAID, attention: 'refunded_in_store' },
  { on: 'store_missed_refund', from: PAID, attention: 'store_not_refunded' },
  { on: 'shipped', from: PAID, announce: 'order.shipped' },
  { on: 'partly_refunded', from: ['paid'], announce: 'order.refunded' },
  { on: 'fully_refunded', from: ['paid'], to: 'refunded', announce: 'order.refunded' },
];

/** What an order notes down on entering a state. */
function onEntering(
  state: OrderState | undefined,
  order: Order,
  now: number,
  payuId?: string,
): Partial<Order> {
  if (state === 'paid') return { paidAt: now, payuId, remindAt: firstReminderAt(order, now) };
  if (state === 'expired' || state === 'cancelled') return { closedAt: Math.min(now, order.expiresAt) };
  return {};
}

/**
 * Applies a trigger, or returns the order as it is if no row allows it. The event that a move raises is stored
 * in the same write as the move, so neither can exist without the other.
 */
export function move(order: Order, trigger: Trigger, now: number, payuId?: string, shipment?: number): Order {
  const row = MOVES.find(({ on, from }) => on === trigger && from.includes(order.state));
  if (!row) return order;
  const state = row.to ?? order.state;
  const type = row.attention ? 'order.needs_attention' : row.announce;
  const event: OrderEvent | undefined = type && {
    id: `evt_${order.invoiceNumber}_${order.events.length + 1}`,
    type,
    at: now,
    reason: row.attention,
    payuId: payuId ?? order.payuId,
    shipment,
    refundedAmount: order.refundedAmount,
    deliveries: {},
  };
  return {
    ...order,
    ...onEntering(row.to, order, now, payuId),
    state,
    history: [...order.history, { at: now, trigger, state, payuId }],
    events: event ? [...order.events, event] : order.events,
  };
}
