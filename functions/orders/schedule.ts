import { DAY, HOUR, MINUTE, SECOND } from '../platform/clock';
import { LIST_STEP_DUE_AT } from './lists';
import {
  documentDueAt,
  hasUnsettledAttempt,
  isOpen,
  isUndelivered,
  type Order,
  receiptOf,
  restockDueAt,
} from './order';

/** How long a closed or paid order is still checked, for late payments and refunds. */
const WATCH_MS = 30 * DAY;
/** Just short of whole minutes, so that a check does not slip to the following tick. */
const EVERY_TICK = 50 * SECOND;
const EVERY_OTHER_TICK = 110 * SECOND;
const REUSE_UNPAID_MS = 3 * SECOND;
const REUSE_PAID_MS = MINUTE;

/** Whether PayU's last answer is new enough to serve a poll. */
export function wasJustChecked({ checkedAt = -Infinity, paidAt }: Order, now: number): boolean {
  return now - checkedAt < (paidAt === undefined ? REUSE_UNPAID_MS : REUSE_PAID_MS);
}

/** Has the sweeper ask PayU by `time` at the latest. */
export function withCheckDueBy(order: Order, time: number): Order {
  return { ...order, nextCheckAt: Math.min(order.nextCheckAt ?? Infinity, time) };
}

const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

function nextCheckWhileOpen(order: Order, now: number): number {
  // Nobody holds a link that was never shown, so there is nothing to find before it expires.
  if (!order.paymentLink && !order.closing && now < order.expiresAt) return order.expiresAt;
  const age = now - order.createdAt;
  const pause =
    age < 10 * MINUTE ? EVERY_TICK : age < 30 * MINUTE ? EVERY_OTHER_TICK : Math.min(age / 10, 15 * MINUTE);
  return Math.min(now + pause, now < order.expiresAt ? order.expiresAt : Infinity);
}

/** When to ask PayU next, backing off as the order ages. Undefined once it needs no more watching. */
export function nextCheckAfter(order: Order, now: number): number | undefined {
  if (isOpen(order)) return Math.ceil(nextCheckWhileOpen(order, now));
  const since = order.paidAt ?? order.closedAt ?? now;
  const age = now - since;
  if (order.refunds.some(({ state }) => state === 'requested' || state === 'pending') && age < 6 * WATCH_MS) {
    return now + HOUR;
  }
  // The buyer's details are kept until this attempt ends, so it is followed for as long as that takes.
  if (hasUnsettledAttempt(order)) return Math.ceil(now + clamp(age / 4, EVERY_OTHER_TICK, 6 * HOUR));
  if (!order.paymentLink || age >= WATCH_MS) return undefined;

  const pause = clamp(2 * age, order.paidAt === undefined ? EVERY_OTHER_TICK : HOUR, 5 * DAY);
  return Math.ceil(Math.min(now + pause, since + WATCH_MS));
}

/** When to try again after PayU failed. It gives up only on an order long past watching. */
export function nextCheckAfterFailure(order: Order, now: number, retryAfterMs: number): number | undefined {
  if (now > (order.paidAt ?? order.expiresAt) + 2 * WATCH_MS && !hasUnsettledAttempt(order)) return undefined;
  return now + Math.max(retryAfterMs, Math.min(EVERY_TICK * 2 ** (order.failedChecks ?? 0), HOUR));
}

/** A refund here brings the next look at the store's order forward, since the store may be about to ship it. */
export function storeCheckDueAt({ storeOrder, events }: Order): number | undefined {
  if (storeOrder?.nextCheckAt === undefined) return undefined;
  const { checkedAt = 0, nextCheckAt } = storeOrder;
  return events.find(({ type, at }) => type === 'order.refunded' && at > checkedAt)?.at ?? nextCheckAt;
}

/** The earliest of everything that the order worker has to do for this order. */
export function nextDueAt(order: Order): number | undefined {
  const times = [
    order.nextCheckAt,
    order.refSpent && order.saleCounted ? undefined : order.paidAt,
    order.holds && order.closedAt,
    order.sales && receiptOf(order)?.receivedAt,
    storeCheckDueAt(order),
    documentDueAt(order),
    ...(order.lists ?? []).map(({ step }) => step && LIST_STEP_DUE_AT[step]),
    ...order.refunds.map((refund) => restockDueAt(order, refund)),
    isUndelivered(order) ? order.remindAt : undefined,
    ...order.events.flatMap(({ at, routed, deliveries }) =>
      routed ? Object.values(deliveries).map(({ nextAt }) => nextAt) : at,
    ),
  ].filter((time) => time !== undefined);
  return times.length > 0 ? Math.min(...times) : undefined;
}
