import { paginateQuery, PutCommand } from '@aws-sdk/lib-dynamodb';
import { dueAttributes } from '../platform/due';
import { getItem, type Table } from '../platform/table';
import { ORDERS_BY_MERCHANT_INDEX, ORDERS_BY_PAYMENT_INDEX } from '../platform/topology';
import { changeItem, insertItem } from '../platform/versioned';
import { INVOICE_NUMBER_PATTERN, type Order } from './order';
import { nextDueAt } from './schedule';
import { upgradeOrder } from './upgrade';

export const orderKey = (merchantKey: string, invoiceNumber: string): string =>
  `${merchantKey}#order#${invoiceNumber}`;
const paymentKey = (merchantKey: string, payuId: string): string => `${merchantKey}#payment#${payuId}`;

/** Every write derives the due time from the order itself, so no crash can leave work unscheduled. */
function scheduled(order: Order): Order {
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

/** Newest first, among the orders created (or paid) from `from` to `to` inclusive. */
export async function* merchantOrders(
  orders: Table,
  merchantKey: string,
  {
    from = 0,
    to = Number.MAX_SAFE_INTEGER,
    by = 'createdAt',
  }: { from?: number; to?: number; by?: 'createdAt' | 'paidAt' } = {},
): AsyncGenerator<Order> {
  const query = {
    TableName: orders.name,
    IndexName: (by === 'paidAt' ? ORDERS_BY_PAYMENT_INDEX : ORDERS_BY_MERCHANT_INDEX).name,
    KeyConditionExpression: `merchantKey = :merchantKey AND ${by} BETWEEN :from AND :to`,
    ExpressionAttributeValues: { ':merchantKey': merchantKey, ':from': from, ':to': to },
    ScanIndexForward: false,
  };
  for await (const { Items = [] } of paginateQuery({ client: orders.client, pageSize: 50 }, query)) {
    const page = await Promise.all(
      (Items as { pk: string }[]).map(({ pk }) => getItem(orders, { pk }, upgradeOrder)),
    );
    yield* page.filter((order) => order !== undefined);
  }
}
