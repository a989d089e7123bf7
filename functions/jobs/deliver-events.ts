import type { Merchant } from '../merchants/merchant';
import { pendingDelivery, withDelivery } from '../orders/delivery';
import { recordChange } from '../orders/deps';
import type { Delivery, Order, OrderEvent } from '../orders/order';
import { changeOrder } from '../orders/store';
import { HOUR } from '../platform/clock';
import { shardOf } from '../platform/hash';
import { allOrFirstFailure } from '../platform/parallel';
import { alarm } from './alarm';
import { buyerEmail } from './buyer-email';
import type { DeliveryDeps, DeliveryResult, Destination } from './destination';
import { merchantEmail } from './merchant-email';
import { store } from './store';
import { webhook } from './webhook';

/** An export is pulled by the merchant, so it is recorded on the event but is not listed here. */
export const DESTINATIONS: Destination[] = [alarm, webhook, store, buyerEmail, merchantEmail];
const LONGEST_RETRY_AFTER_MS = 8 * HOUR;

const findEvent = (order: Order, eventId: string): OrderEvent | undefined =>
  order.events.find(({ id }) => id === eventId);

/** Gives each new event a pending delivery for every destination that wants it. */
function withEventsRouted(order: Order, merchant: Merchant): Order {
  const events = order.events.map((event): OrderEvent => {
    if (event.routed) return event;
    const wanted = DESTINATIONS.filter((destination) => destination.wants(merchant, event, order));
    const deliveries = Object.fromEntries(wanted.map(({ name }) => [name, pendingDelivery(event.at)]));
    return { ...event, routed: true, deliveries: { ...deliveries, ...event.deliveries } };
  });
  return { ...order, events };
}

function claimed({ retryDelaysMs }: Destination, delivery: Delivery, eventId: string, now: number): Delivery {
  // Up to a tenth longer, so that a server coming back is not hit by every order at once.
  const jitter = 1 + shardOf(eventId, 100) / 1000;
  const delay = Math.round((retryDelaysMs[delivery.attempts] ?? Math.max(...retryDelaysMs)) * jitter);
  return { ...delivery, attempts: delivery.attempts + 1, nextAt: now + delay };
}

function withResult(
  order: Order,
  destination: Destination,
  eventId: string,
  result: DeliveryResult,
  now: number,
): Order | undefined {
  const { ok, summary, retryAfterMs = 0, giveUp, sentTo } = result;
  const event = findEvent(order, eventId);
  const delivery = event?.deliveries[destination.name];
  if (!delivery || (!ok && delivery.state !== 'pending')) return undefined;
  const noted = (change: Partial<Delivery>): Order =>
    withDelivery(order, [eventId], destination.name, {
      ...delivery,
      lastResult: summary,
      ...(sentTo && { sentTo }),
      nextAt: undefined,
      ...change,
    });
  if (ok) {
    const delivered = noted({ state: 'delivered' });
    return destination.onDelivered?.(delivered, event, now) ?? delivered;
  }
  if (giveUp ?? now >= delivery.since + destination.retryForMs) {
    const failed = noted({ state: 'failed' });
    return destination.onGivenUp?.(failed, result, now) ?? failed;
  }
  return noted({
    nextAt: Math.max(delivery.nextAt ?? now, now + Math.min(retryAfterMs, LONGEST_RETRY_AFTER_MS)),
  });
}

/** Makes one attempt if one is due. One write both routes the event and claims the attempt. */
async function deliver(
  deps: DeliveryDeps,
  merchant: Merchant,
  destination: Destination,
  seen: Order,
  eventId: string,
): Promise<Order> {
  const { orders, clock } = deps;
  const { name } = destination;
  const claim = await changeOrder(orders, seen, (current) => {
    const now = clock.now();
    const order = withEventsRouted(current, merchant);
    const event = findEvent(order, eventId);
    const delivery = event?.deliveries[name];
    if (!delivery || (delivery.nextAt ?? Infinity) > now) return undefined;
    // The merchant may have turned this destination off since the event was routed.
    const next = destination.wants(merchant, event, order)
      ? claimed(destination, delivery, eventId, now)
      : undefined;
    return withDelivery(order, [eventId], name, next);
  });
  const event = findEvent(claim.order, eventId);
  if (!claim.changed || !event?.deliveries[name]) return claim.order;

  const result = await destination.send(deps, merchant, claim.order, event);
  const now = clock.now();
  return recordChange(deps, claim.order, (order) => withResult(order, destination, eventId, result, now));
}

/** Sends each event to each destination that is due. One that there is no time for stays due, for the next tick. */
export async function deliverDueEvents(deps: DeliveryDeps, merchant: Merchant, seen: Order): Promise<Order> {
  let latest = seen;
  // Side by side, so that a slow or broken destination holds up no other.
  await allOrFirstFailure(
    DESTINATIONS.map(async (destination) => {
      for (const { id } of seen.events) {
        if (deps.clock.now() + destination.timeoutMs >= deps.deadline) return;
        const order = await deliver(deps, merchant, destination, latest, id);
        if (order.version > latest.version) latest = order;
      }
    }),
  );
  // Routing is stored with a delivery attempt, so an event with no destination is marked here.
  const { order } = await changeOrder(deps.orders, latest, (current) =>
    current.events.every(({ routed }) => routed) ? undefined : withEventsRouted(current, merchant),
  );
  return order;
}
