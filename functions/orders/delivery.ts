import type { Delivery, DestinationName, Order, OrderEvent } from './order';

export const pendingDelivery = (now: number): Delivery => ({
  state: 'pending',
  attempts: 0,
  since: now,
  nextAt: now,
});

/** Sets these events' delivery to one destination, or with `undefined` takes it away. */
export function withDelivery(
  order: Order,
  eventIds: string[],
  destination: DestinationName,
  delivery: Delivery | undefined,
): Order {
  const changed = ({ deliveries: { [destination]: old, ...others }, ...event }: OrderEvent): OrderEvent => ({
    ...event,
    deliveries: delivery ? { ...others, [destination]: delivery } : others,
  });
  return {
    ...order,
    events: order.events.map((event) => (eventIds.includes(event.id) ? changed(event) : event)),
  };
}
