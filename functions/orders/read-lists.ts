import { paginateQuery } from '@aws-sdk/lib-dynamodb';
import { dueKeysOf } from '../platform/due';
import { LIST_STEP_DUE_AT, sortableTime } from './lists';
import type { ListEntry, ListName, Order } from './order';
import { ORDERS_PER_READ, orderKey, type OrderRange, readOrders } from './store';
import { backfillLists, type ListDeps, listPartition, writePointers } from './update-lists';

/** Yields each order of a list once, newest first. All but `dated` go by when the order was placed. */
export type ListReader = (list: ListName, range?: OrderRange) => AsyncGenerator<Order>;

function bounds({ from = 0, to = Infinity, after, oldestFirst }: OrderRange): [low: string, high: string] {
  const [low, high] = [sortableTime(from), `${sortableTime(to)}~`];
  if (!after) return [low, high];
  const position = `${sortableTime(after.time)}#${after.invoiceNumber}`;
  if (oldestFirst) return [position > low ? `${position}~` : low, high];
  return [low, position < high ? position : high];
}

/** The list's sort keys a page at a time, with the `late` ones in their places. */
async function* keyPages(
  { adminTable }: ListDeps,
  pk: string,
  late: string[],
  range: OrderRange,
): AsyncGenerator<string[]> {
  const { oldestFirst = false, pageSize = ORDERS_PER_READ } = range;
  const [low, high] = bounds(range);
  if (low > high) return;
  const query = {
    TableName: adminTable.name,
    KeyConditionExpression: 'pk = :pk AND sk BETWEEN :low AND :high',
    ExpressionAttributeValues: { ':pk': pk, ':low': low, ':high': high },
    ScanIndexForward: oldestFirst,
    ConsistentRead: true,
  };
  const waiting = late.filter((sk) => low <= sk && sk <= high);
  for await (const page of paginateQuery({ client: adminTable.client, pageSize }, query)) {
    const stored = (page.Items as { sk: string }[]).map(({ sk }) => sk);
    const keys = [...new Set([...stored, ...waiting.splice(0)])].sort();
    if (!oldestFirst) keys.reverse();
    if (page.LastEvaluatedKey) waiting.push(...keys.splice(keys.indexOf(stored.at(-1) ?? '') + 1));
    yield keys;
  }
}

/**
 * Opens a merchant's lists. It first finds the orders whose pointers the worker has yet to write, so none is
 * missed; a caller that can be a minute behind saves those calls with `skipLate`.
 */
export async function openLists(
  deps: ListDeps,
  merchantKey: string,
  { skipLate = false }: { skipLate?: boolean } = {},
): Promise<ListReader> {
  await backfillLists(deps, merchantKey);
  const lateKeys = skipLate ? [] : await dueKeysOf(deps.orders, merchantKey, LIST_STEP_DUE_AT.add);
  const late = (await readOrders(deps.orders, lateKeys)).flatMap(({ lists = [] }) => lists);
  const keyOf = (sk: string): string => orderKey(merchantKey, sk.split('#')[1] ?? '');

  return async function* (list, range = {}) {
    const lateInList = late.flatMap((entry) =>
      entry.list === list && entry.step !== 'remove' ? entry.sk : [],
    );
    const seen = new Set<string>();
    for await (const keys of keyPages(deps, listPartition(merchantKey, list), lateInList, range)) {
      const found = await readOrders(deps.orders, keys.map(keyOf));
      const byKey = new Map(found.map((order) => [order.pk, order]));
      const entryAt = (sk: string): ListEntry | undefined =>
        byKey.get(keyOf(sk))?.lists?.find((entry) => entry.list === list && entry.sk === sk);
      // A crash or a slow write can leave a pointer that its order has forgotten.
      const forgotten = keys.filter((sk) => !entryAt(sk)).map((sk) => ({ list, sk }));
      await writePointers(deps, merchantKey, forgotten);
      for (const sk of keys) {
        const order = byKey.get(keyOf(sk));
        if (!order || seen.has(order.pk) || (entryAt(sk) ?? { step: 'remove' }).step === 'remove') continue;
        seen.add(order.pk);
        yield order;
      }
    }
  };
}
