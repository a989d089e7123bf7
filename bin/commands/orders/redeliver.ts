import { withEventsRequeued } from '../../../functions/jobs/deliver-events';
import { enqueueOrder } from '../../../functions/orders/deps';
import type { Order, OrderEvent } from '../../../functions/orders/order';
import { changeOrder, merchantOrders } from '../../../functions/orders/store';
import { InputError } from '../../../functions/platform/errors';
import { print } from '../terminal';
import { type Desk, type DeskOptions, openDesk, requireOrder } from './desk';

export interface RedeliverOptions extends DeskOptions {
  event?: string;
  undelivered?: boolean;
}

async function queueAgain(
  desk: Desk,
  order: Order,
  isWanted: (event: OrderEvent) => boolean,
): Promise<string[]> {
  const ids = order.events.filter(isWanted).map(({ id }) => id);
  if (ids.length === 0) return [];
  await changeOrder(desk.orders, order, (current) => withEventsRequeued(current, ids, desk.clock.now()));
  await enqueueOrder(desk, order);
  return ids;
}

export async function redeliverEvents(id: string | undefined, options: RedeliverOptions): Promise<void> {
  if ((id === undefined) === !options.undelivered)
    throw new InputError('Name one order, or give --undelivered.');
  const desk = await openDesk(options);
  const { merchantKey, handoff } = desk.merchant;
  if (!handoff.webhookUrl) {
    throw new InputError(
      `${merchantKey} has no handoff.webhookUrl. Set one, or use \`chatshop orders export\`.`,
    );
  }

  const queued: string[] = [];
  if (id === undefined) {
    for await (const order of merchantOrders(desk.orders, merchantKey)) {
      // What was held for export and then exported has been collected.
      const isOwed = ({ delivery: { state }, at }: OrderEvent): boolean =>
        state !== 'delivered' && !(state === 'held' && at <= (order.exportedAt ?? 0));
      queued.push(...(await queueAgain(desk, order, isOwed)));
    }
  } else {
    const order = await requireOrder(desk, id);
    queued.push(...(await queueAgain(desk, order, (event) => event.id === (options.event ?? event.id))));
    if (queued.length === 0)
      throw new InputError(
        `Order ${order.invoiceNumber} has no ${options.event ? 'such event' : 'events yet'}.`,
      );
  }
  print(
    options,
    { queued },
    queued.length > 0 ? queued.map((eventId) => `Queued ${eventId}`) : ['Every event has been delivered.'],
  );
}
