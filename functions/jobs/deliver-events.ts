import { type BuyerStore, readBuyerDetails } from '../buyers/store';
import type { Merchant } from '../merchants/merchant';
import type { OrderDeps } from '../orders/deps';
import { eventBody } from '../orders/event';
import type { Order, OrderEvent } from '../orders/order';
import { changeOrder } from '../orders/store';
import { DAY, HOUR, MINUTE, SECOND } from '../platform/clock';
import type { GuardedFetch } from '../platform/guarded-fetch';
import { shardOf } from '../platform/hash';
import { postWebhook, WEBHOOK_TIMEOUT_MS, type WebhookResult } from './webhook';

/** The first is longer than a delivery can take, so setting the next attempt's time also claims this one. */
const RETRY_DELAYS_MS = [
  30 * SECOND,
  2 * MINUTE,
  5 * MINUTE,
  15 * MINUTE,
  30 * MINUTE,
  HOUR,
  2 * HOUR,
  4 * HOUR,
];
const SLOWEST_RETRY_MS = 8 * HOUR;
const RETRY_FOR_MS = 3 * DAY;
const ALARM_AFTER_MS = 15 * MINUTE;

export interface DeliveryDeps extends OrderDeps, BuyerStore {
  fetch: GuardedFetch;
}

type Delivery = OrderEvent['delivery'];

function withDelivery(
  order: Order,
  eventId: string,
  change: (delivery: Delivery) => Delivery | undefined,
): Order | undefined {
  const index = order.events.findIndex(({ id }) => id === eventId);
  const event = order.events[index];
  const delivery = event && change(event.delivery);
  return delivery && { ...order, events: order.events.with(index, { ...event, delivery }) };
}

function claimed(delivery: Delivery, eventId: string, now: number): Delivery | undefined {
  if ((delivery.nextAt ?? Infinity) > now) return undefined;
  // Up to a tenth longer, so that an endpoint coming back is not hit by every order at once.
  const jitter = 1 + shardOf(eventId, 100) / 1000;
  const delay = Math.round((RETRY_DELAYS_MS[delivery.attempts] ?? SLOWEST_RETRY_MS) * jitter);
  return { ...delivery, attempts: delivery.attempts + 1, nextAt: now + delay };
}

function withResult(delivery: Delivery, result: WebhookResult, now: number): Delivery | undefined {
  const noted = { ...delivery, lastResult: result.summary };
  if (result.ok) return { ...noted, state: 'delivered', nextAt: undefined };
  if (delivery.state !== 'pending') return undefined;
  if (now >= delivery.since + RETRY_FOR_MS) return { ...noted, state: 'failed', nextAt: undefined };
  return {
    ...noted,
    nextAt: Math.max(delivery.nextAt ?? now, now + Math.min(result.retryAfterMs, SLOWEST_RETRY_MS)),
  };
}

async function deliver(deps: DeliveryDeps, url: string, seen: Order, event: OrderEvent): Promise<Order> {
  const { orders, clock, log } = deps;
  const claim = await changeOrder(orders, seen, (order) =>
    withDelivery(order, event.id, (delivery) => claimed(delivery, event.id, clock.now())),
  );
  if (!claim.changed) return claim.order;

  const [buyer, secrets] = await Promise.all([
    readBuyerDetails(deps, seen),
    deps.payu.secrets(seen.merchantKey),
  ]);
  const endpoint = { url, secrets: secrets?.webhookSecrets ?? [], now: clock.now() };
  const result = await postWebhook(deps.fetch, endpoint, eventBody(claim.order, event, buyer));

  const now = clock.now();
  const fields = { eventId: event.id, attempt: event.delivery.attempts + 1, reason: result.summary };
  const handedOver = result.ok && event.type === 'order.paid';
  if (handedOver) log.count('OrdersDelivered', fields);
  else if (result.ok) log.info('Event delivered', fields);
  else if (now >= event.delivery.since + ALARM_AFTER_MS) log.count('OrdersUndelivered', fields);
  else log.warn('Delivery failed', fields);

  const { order } = await changeOrder(orders, claim.order, (current) => {
    const next = withDelivery(current, event.id, (delivery) => withResult(delivery, result, now));
    return next && handedOver ? { ...next, deliveredAt: next.deliveredAt ?? now } : next;
  });
  return order;
}

/** Sends each event that is due. One that there is no time for stays due, for the next tick. */
export async function deliverDueEvents(deps: DeliveryDeps, merchant: Merchant, seen: Order): Promise<Order> {
  const url = merchant.handoff.webhookUrl;
  let order = seen;
  for (const event of seen.events.filter(
    ({ delivery }) => (delivery.nextAt ?? Infinity) <= deps.clock.now(),
  )) {
    if (!url) {
      ({ order } = await changeOrder(deps.orders, order, (current) =>
        withDelivery(current, event.id, (delivery) => ({ ...delivery, state: 'held', nextAt: undefined })),
      ));
    } else if (deps.clock.now() + WEBHOOK_TIMEOUT_MS < deps.deadline) {
      order = await deliver(deps, url, order, event);
    }
  }
  return order;
}

/** Makes events due again, under the same ids, with a new three days of retries. */
export function withEventsRequeued(order: Order, eventIds: string[], now: number): Order {
  const delivery: Delivery = { state: 'pending', attempts: 0, since: now, nextAt: now };
  return {
    ...order,
    events: order.events.map((event) => (eventIds.includes(event.id) ? { ...event, delivery } : event)),
  };
}
