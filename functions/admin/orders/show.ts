import type { BuyerDetails } from '../../buyers/details';
import { readBuyerDetails } from '../../buyers/store';
import { orderData } from '../../orders/event';
import { captures, type Order } from '../../orders/order';
import { isoTime } from '../../platform/clock';
import { audit } from '../audit';
import type { AdminContext } from '../context';
import { requireOrder } from './select';
import { type OrderSummary, summariseOrder, webhookState } from './summary';

export interface OrderDetails {
  order: Order;
  summary: OrderSummary;
  /** Undefined unless asked for, and null once deleted. A merchant sees none of a buyer who has paid nothing. */
  buyer?: BuyerDetails | null;
}

export async function showOrder(
  context: AdminContext,
  id: string,
  { withBuyer = false }: { withBuyer?: boolean } = {},
): Promise<OrderDetails> {
  const order = await requireOrder(context, id);
  const showsBuyer = withBuyer && (context.actor.kind === 'cli' || captures(order).length > 0);
  if (showsBuyer) await audit(context, 'order.view_buyer', order.invoiceNumber);
  return {
    order,
    summary: summariseOrder(order, context.clock.now()),
    buyer: showsBuyer ? ((await readBuyerDetails(context, order)) ?? null) : undefined,
  };
}

/** The documented JSON form of one order. */
export function orderDetailsJson({ order, summary, buyer }: OrderDetails): object {
  return {
    ...orderData(order, buyer ?? undefined),
    ...summary,
    buyer,
    attempts: order.attempts.map((attempt) => ({ ...attempt, startedAt: isoTime(attempt.startedAt) })),
    refunds: order.refunds,
    events: order.events.map((event) => {
      const { id, type, reason, at } = event;
      const deliveries = Object.fromEntries(
        Object.entries(event.deliveries).map(([name, { state, attempts, lastResult }]) => [
          name,
          { state, attempts, lastResult },
        ]),
      );
      const delivery = deliveries.webhook ?? { state: webhookState(event), attempts: 0 };
      return { id, type, reason, at: isoTime(at), delivery, deliveries };
    }),
    history: order.history.map((entry) => ({ ...entry, at: isoTime(entry.at) })),
  };
}
