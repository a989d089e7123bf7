import {
  captures,
  isOwedToMerchant,
  isTest,
  isUndelivered,
  type ListEntry,
  type ListName,
  type Order,
  type OrderEvent,
} from './order';
import { needsShipping } from './shipments';

/** Due times that no other work has, so that a reader can ask the due index for just the missing pointers. */
export const LIST_STEP_DUE_AT = { add: 0, remove: 1 };
const LAST_TIME = 9_999_999_999_999;

/** Sorts as text in the order of time. */
export const sortableTime = (time: number): string =>
  String(Math.min(Math.max(time, 0), LAST_TIME)).padStart(13, '0');

const unresolvedEvents = ({ events, resolvedEvents }: Order): OrderEvent[] => events.slice(resolvedEvents);

/** The attention events that nobody has marked as dealt with. */
export const openAttention = (order: Order): OrderEvent[] =>
  unresolvedEvents(order).filter(({ reason }) => reason);

export interface FailedDelivery {
  destination: string;
  since: number;
  lastResult?: string;
}

/** Those still being retried, and those given up on that nobody has marked as dealt with. */
export function failedDeliveries(order: Order): FailedDelivery[] {
  const unresolved = unresolvedEvents(order);
  return order.events.flatMap((event) =>
    Object.entries(event.deliveries).flatMap(([destination, { state, since, lastResult }]) => {
      // A test order's emails to a stranger are withheld on purpose.
      if (state === 'failed' && destination === 'buyer_email' && isTest(order)) return [];
      const hasFailed = state === 'failed' ? unresolved.includes(event) : state === 'pending' && lastResult;
      return hasFailed ? { destination, since, lastResult } : [];
    }),
  );
}

/** The sale itself is left out, since the orders table has an index by `paidAt`. */
function datedTimes(order: Order): number[] {
  const extraPayments = captures(order).filter(({ payuId }) => payuId !== order.payuId);
  return [
    ...order.refunds.flatMap(({ succeededAt }) => succeededAt ?? []),
    ...order.events.flatMap(({ type, reason, at }) => (reason || type === 'order.refunded' ? at : [])),
    ...extraPayments.map(({ startedAt }) => startedAt),
  ];
}

function wantedEntries(order: Order): ListEntry[] {
  const ifSo = (isListed: boolean): number[] => (isListed ? [order.createdAt] : []);
  const times: Record<ListName, number[]> = {
    toPack: ifSo(needsShipping(order)),
    attention: ifSo(openAttention(order).length > 0),
    uncollected: ifSo(isUndelivered(order)),
    owed: ifSo(order.events.some(isOwedToMerchant)),
    failing: ifSo(failedDeliveries(order).length > 0),
    dated: [...new Set(datedTimes(order))],
  };
  return (Object.keys(times) as ListName[]).flatMap((list) =>
    times[list].map((time) => ({ list, sk: `${sortableTime(time)}#${order.invoiceNumber}#` })),
  );
}

/** The order's entries, with a step on each pointer that no longer matches what the order says. */
export function listEntries(order: Order): ListEntry[] | undefined {
  // Every list follows from an event, and most orders never raise one.
  if (order.events.length === 0) return undefined;
  const { lists = [], version } = order;
  const wanted = wantedEntries(order);
  const matches = (entry: ListEntry, { list, sk }: ListEntry): boolean =>
    entry.step !== 'remove' && entry.list === list && entry.sk.startsWith(sk);
  return [
    ...lists.map((entry): ListEntry =>
      wanted.some((each) => matches(entry, each)) ? entry : { ...entry, step: 'remove' },
    ),
    ...wanted
      .filter((each) => !lists.some((entry) => matches(entry, each)))
      .map(({ list, sk }): ListEntry => ({ list, sk: `${sk}${version}`, step: 'add' })),
  ];
}
