import { upgradeOnRead } from '../platform/stored-format';
import type { Delivery, Order, OrderEvent } from './order';
import { DEFAULT_RETENTION_DAYS } from './retention';

interface OrderV1 extends Omit<Order, 'events'> {
  events: (Omit<OrderEvent, 'deliveries'> & { delivery: Delivery | { state: 'held' } })[];
}

/** Format 1 recorded only an event's webhook delivery, and stored the default retention as the merchant's own. */
function fromVersion1({ events, retentionDays, ...order }: OrderV1): Order {
  const { exportedAt = -Infinity } = order;
  return {
    ...order,
    retentionDays: retentionDays === DEFAULT_RETENTION_DAYS ? undefined : retentionDays,
    webhookOnly: true,
    events: events.map(({ delivery, ...event }) => {
      // Its exports left out attention events.
      const wasExported = event.at <= exportedAt && !event.reason;
      const deliveries: OrderEvent['deliveries'] = {
        ...(delivery.state !== 'held' && { webhook: delivery }),
        ...(wasExported && { export: { state: 'delivered', attempts: 1, since: exportedAt } }),
      };
      return { ...event, routed: true, deliveries };
    }),
  };
}

export const upgradeOrder = upgradeOnRead<Order>('order', [fromVersion1]);
