import { DESTINATIONS } from '../../jobs/deliver-events';
import type { Destination } from '../../jobs/destination';
import { pendingDelivery, withDelivery } from '../../orders/delivery';
import { enqueueOrder } from '../../orders/deps';
import type { DestinationName, Order, OrderEvent } from '../../orders/order';
import { changeOrder, merchantOrders } from '../../orders/store';
import { InputError } from '../../platform/errors';
import { audit } from '../audit';
import type { AdminContext } from '../context';
import { requireOrder } from './select';

type IsWanted = (event: OrderEvent, destination: DestinationName) => boolean;

/** `email` stands for the buyer's and the merchant's. */
const isNamed = ({ name }: Destination, to = ''): boolean => name !== 'alarm' && name.endsWith(to);

/** The webhook is also owed what was raised before it was set, unless an export has collected that. */
const isOwed: IsWanted = ({ deliveries }, name) =>
  name === 'webhook'
    ? (deliveries.webhook ?? deliveries.export)?.state !== 'delivered'
    : (deliveries[name]?.state ?? 'delivered') !== 'delivered';

async function queueAgain(
  context: AdminContext,
  order: Order,
  to: string | undefined,
  isWanted: IsWanted,
): Promise<string[]> {
  const sends = DESTINATIONS.filter((destination) => isNamed(destination, to)).flatMap((destination) =>
    order.events
      .filter(
        (event) => destination.wants(context.merchant, event, order) && isWanted(event, destination.name),
      )
      .map(({ id }) => ({ id, name: destination.name })),
  );
  if (sends.length === 0) return [];
  await audit(context, 'order.redeliver', order.invoiceNumber);
  const delivery = pendingDelivery(context.clock.now());
  await changeOrder(context.orders, order, (current) =>
    sends.reduce((next, { id, name }) => withDelivery(next, [id], name, delivery), current),
  );
  await enqueueOrder(context, order);
  return [...new Set(sends.map(({ id }) => id))];
}

/**
 * Queues an order's events again, and returns their ids. A webhook knows a repeat by its id, but a person does
 * not, so any other destination gets what it has already accepted only if `to` names it.
 */
export async function redeliverOrder(
  context: AdminContext,
  id: string,
  { eventId, to }: { eventId?: string; to?: string } = {},
): Promise<string[]> {
  const order = await requireOrder(context, id);
  const isChosen = (event: OrderEvent): boolean => event.id === (eventId ?? event.id);
  if (!order.events.some(isChosen))
    throw new InputError(`Order ${order.invoiceNumber} has no ${eventId ? 'such event' : 'events yet'}.`);
  const queued = await queueAgain(
    context,
    order,
    to,
    (event, name) => isChosen(event) && (to !== undefined || name === 'webhook' || isOwed(event, name)),
  );
  if (queued.length > 0) return queued;
  const { merchantKey } = context.merchant;
  throw new InputError(
    to && to !== 'webhook'
      ? `${merchantKey} sends none of this order's events to ${to}.`
      : 'There is nothing to send again: the shop has no webhook, and nothing else has failed.',
  );
}

/** Queues every event that a destination has not accepted, and returns their ids. */
export async function redeliverUndelivered(context: AdminContext, to?: string): Promise<string[]> {
  const queued: string[] = [];
  for await (const order of merchantOrders(context.orders, context.merchant.merchantKey))
    queued.push(...(await queueAgain(context, order, to, isOwed)));
  return queued;
}
