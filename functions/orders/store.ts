import { paginateQuery, PutCommand } from '@aws-sdk/lib-dynamodb';
import { readItems } from '../platform/batch-read';
import { systemClock } from '../platform/clock';
import { dueAttributes } from '../platform/due';
import { getItem, type Table } from '../platform/table';
import { ORDERS_BY_MERCHANT_INDEX, ORDERS_BY_PAYMENT_INDEX } from '../platform/topology';
import { changeItem, insertItem } from '../platform/versioned';
import { listEntries } from './lists';
import { INVOICE_NUMBER_PATTERN, type Order } from './order';
import { nextDueAt } from './schedule';
import { upgradeOrder } from './upgrade';

export const ORDERS_PER_READ = 100;

export const orderKey = (merchantKey: string, invoiceNumber: string): string =>
  `${merchantKey}#order#${invoiceNumber}`;
export const paymentKey = (merchantKey: string, payuId: string): string => `${merchantKey}#payment#${payuId}`;

/** Every write derives the lists and the due time from the order itself, so no crash can leave work unscheduled. */
function scheduled(changed: Order): Order {
  const order = { ...changed, lists: listEntries(changed) };
  return { ...order, ...dueAttributes(order.pk, nextDueAt(order)) };
}

export async function readOrder(
  orders: Table,
  merchantKey: string,
  invoiceNumber: string,
): Promise<Order | undefined> {
  if (!INVOICE_NUMBER_PATTERN.test(invoiceNumber)) return undefined;
  return getItem(orders, { pk: orderKey(merchantKey, invoiceNumber) }, upgradeOrder);
}

export async function rereadOrder(orders: Table, order: Order): Promise<Order> {
  return requireExisting(await getItem(orders, { pk: order.pk }, upgradeOrder));
}

export function insertOrder(orders: Table, order: Order): Promise<boolean> {
  return insertItem(orders, scheduled(order));
}

/** See `changeItem`. */
export async function changeOrder(
  orders: Table,
  seen: Order,
  change: (order: Order) => Order | undefined,
): Promise<{ order: Order; changed: boolean }> {
  const { item, changed } = await changeItem(orders, upgradeOrder, seen, (order) => {
    const next = change(order);
    return next && scheduled(next);
  });
  return { order: requireExisting(item), changed };
}

function requireExisting(order: Order | undefined): Order {
  if (!order) throw new Error('The order was removed with its merchant.');
  return order;
}

/** PayU's refund events name a payment and nothing else. */
export async function indexPayment(
  orders: Table,
  { merchantKey, invoiceNumber }: Order,
  payuId: string,
): Promise<void> {
  const Item = { pk: paymentKey(merchantKey, payuId), invoiceNumber };
  await orders.client.send(new PutCommand({ TableName: orders.name, Item }));
}

export async function readOrderByPayment(
  orders: Table,
  merchantKey: string,
  payuId: string,
): Promise<Order | undefined> {
  if (!/^\d{1,30}$/.test(payuId)) return undefined;
  const entry = await getItem<{ invoiceNumber: string }>(orders, { pk: paymentKey(merchantKey, payuId) });
  return entry && readOrder(orders, merchantKey, entry.invoiceNumber);
}

/** In the order of `keys`. */
export async function readOrders(orders: Table, keys: string[]): Promise<Order[]> {
  const unique = [...new Set(keys)];
  const items = await readItems<{ pk: string }>(
    orders,
    systemClock,
    unique.map((pk) => ({ pk })),
  );
  const byKey = new Map(items.map((item) => [item.pk, upgradeOrder(item)]));
  return unique.flatMap((pk) => byKey.get(pk) ?? []);
}

/** An order's place in a listing. */
export interface Position {
  time: number;
  invoiceNumber: string;
}

export interface OrderRange {
  /** Both inclusive. */
  from?: number;
  to?: number;
  after?: Position;
  oldestFirst?: boolean;
  pageSize?: number;
}

type IndexRange = OrderRange & { by?: 'createdAt' | 'paidAt' };

export async function* merchantOrderPages(
  orders: Table,
  merchantKey: string,
  range: IndexRange,
): AsyncGenerator<Order[]> {
  const {
    from = 0,
    to = Number.MAX_SAFE_INTEGER,
    by = 'createdAt',
    pageSize = ORDERS_PER_READ,
    after,
  } = range;
  // DynamoDB refuses to start outside the range.
  if (after && (after.time < from || after.time > to)) return;
  const startingToken = after && {
    pk: orderKey(merchantKey, after.invoiceNumber),
    merchantKey,
    [by]: after.time,
  };
  const query = {
    TableName: orders.name,
    IndexName: (by === 'paidAt' ? ORDERS_BY_PAYMENT_INDEX : ORDERS_BY_MERCHANT_INDEX).name,
    KeyConditionExpression: `merchantKey = :merchantKey AND ${by} BETWEEN :from AND :to`,
    ExpressionAttributeValues: { ':merchantKey': merchantKey, ':from': from, ':to': to },
    ScanIndexForward: range.oldestFirst ?? false,
  };
  for await (const { Items = [] } of paginateQuery({ client: orders.client, pageSize, startingToken }, query))
    yield await readOrders(
      orders,
      (Items as { pk: string }[]).map(({ pk }) => pk),
    );
}

/** Newest first, by when they were created or paid. */
export async function* merchantOrders(
  orders: Table,
  merchantKey: string,
  range: IndexRange = {},
): AsyncGenerator<Order> {
  for await (const page of merchantOrderPages(orders, merchantKey, range)) yield* page;
}
