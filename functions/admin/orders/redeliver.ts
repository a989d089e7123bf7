import { pendingDelivery, withDelivery } from '../../orders/delivery';
import { enqueueOrder } from '../../orders/deps';
import type { Order, OrderEvent } from '../../orders/order';
import { changeOrder, merchantOrders } from '../../orders/store';
import { InputError } from '../../platform/errors';
import type { AdminContext } from '../context';
import { requireOrder } from './select';

function requireWebhook({ merchant: { merchantKey, handoff } }: AdminContext): void {
  if (handoff.webhookUrl) return;
  throw new InputError(
    `${merchantKey} has no handoff.webhookUrl. Set one, or use \`chatshop orders export\`.`,
  );
}

async function queueAgain(
  context: AdminContext,
  order: Order,
  isWanted: (event: OrderEvent) => boolean,
): Promise<string[]> {
  const ids = order.events.filter(isWanted).map(({ id }) => id);
  if (ids.length === 0) return [];
  await changeOrder(context.orders, order, (current) =>
    withDelivery(current, ids, 'webhook', pendingDelivery(context.clock.now())),
  );
  await enqueueOrder(context, order);
  return ids;
}

/** Queues an order's events again, or only one of them, and returns their ids. */
export async function redeliverOrder(context: AdminContext, id: string, eventId?: string): Promise<string[]> {
  requireWebhook(context);
  const order = await requireOrder(context, id);
  const queued = await queueAgain(context, order, (event) => event.id === (eventId ?? event.id));
  if (queued.length > 0) return queued;
  throw new InputError(`Order ${order.invoiceNumber} has no ${eventId ? 'such event' : 'events yet'}.`);
}

/** Queues every event that the merchant has not acknowledged, and returns their ids. */
export async function redeliverUndelivered(context: AdminContext): Promise<string[]> {
  requireWebhook(context);
  const queued: string[] = [];
  for await (const order of merchantOrders(context.orders, context.merchant.merchantKey)) {
    // An event that was never for the webhook has been collected once it is exported.
    const isOwed = ({ deliveries }: OrderEvent): boolean =>
      (deliveries.webhook ?? deliveries.export)?.state !== 'delivered';
    queued.push(...(await queueAgain(context, order, isOwed)));
  }
  return queued;
}
