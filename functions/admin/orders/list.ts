import { isUndelivered, type LinkStatus, type ListName, type Order } from '../../orders/order';
import { openLists } from '../../orders/read-lists';
import { merchantOrders, ORDERS_PER_READ, type Position } from '../../orders/store';
import { InputError } from '../../platform/errors';
import type { AdminContext } from '../context';
import { dayRange, type OrderFilter } from './select';
import { type OrderSummary, summariseOrder } from './summary';

export interface OrderQuery extends OrderFilter {
  /** `paid` is every order that was ever paid, and goes by the time of payment. The rest go by when it was placed. */
  list?: 'paid' | Exclude<ListName, 'dated'>;
  status?: LinkStatus;
  attention?: boolean;
  oldestFirst?: boolean;
  limit: number;
  /** The `nextCursor` of the page before, with the same query. */
  cursor?: string;
}

export interface OrderPage {
  orders: OrderSummary[];
  /** The same orders, as stored. */
  records: Order[];
  nextCursor?: string;
}

function parseCursor(cursor: string): Position {
  const [, time, invoiceNumber] = /^(\d{1,13})-([A-Z0-9]{16})$/.exec(cursor) ?? [];
  if (!invoiceNumber) throw new InputError('The cursor is not one that a page of orders gave.');
  return { time: Number(time), invoiceNumber };
}

/** Newest first, without buyer details. */
export async function listOrders(context: AdminContext, query: OrderQuery): Promise<OrderPage> {
  const { merchant, clock } = context;
  const { limit, oldestFirst, cursor } = query;
  const list = query.list ?? (query.attention ? 'attention' : query.undelivered ? 'uncollected' : undefined);
  const by = list === 'paid' ? 'paidAt' : 'createdAt';
  const days = dayRange(merchant, query);
  const after = cursor === undefined ? undefined : parseCursor(cursor);
  const range = { ...days, after, oldestFirst, pageSize: Math.min(limit + 1, ORDERS_PER_READ) };
  const candidates =
    list === undefined || list === 'paid'
      ? merchantOrders(context.orders, merchant.merchantKey, { ...range, by })
      : (await openLists(context, merchant.merchantKey))(list, range);

  const page: OrderPage = { orders: [], records: [] };
  let nextCursor = cursor;
  for await (const order of candidates) {
    const summary = summariseOrder(order, clock.now());
    const isWanted =
      days.includes(order[by] ?? 0) &&
      summary.status === (query.status ?? summary.status) &&
      (!query.attention || summary.attention.length > 0) &&
      (!query.undelivered || isUndelivered(order));
    if (isWanted && page.orders.length === limit) return { ...page, nextCursor };
    nextCursor = `${order[by]}-${order.invoiceNumber}`;
    if (!isWanted) continue;
    page.orders.push(summary);
    page.records.push(order);
  }
  return page;
}
