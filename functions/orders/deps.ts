import type { PayuGateway, PayuSession } from '../payu/gateway';
import type { Clock } from '../platform/clock';
import type { Log } from '../platform/log';
import type { Queue } from '../platform/queue';
import type { Table } from '../platform/table';
import type { Order } from './order';
import { changeOrder } from './store';

/**
 * Does whatever is due for an order, or reviews a ref for deletion. `askedFrom` is the quota bucket of a browser
 * that wants PayU asked now. With `newerThan`, no check made by that time will do, however recent.
 * `changedInStore` has the store's order read now. `mailbox` has a buyer's order links emailed.
 */
export type OrderJob =
  | {
      merchantKey: string;
      invoiceNumber: string;
      askedFrom?: string;
      newerThan?: number;
      changedInStore?: true;
    }
  | { merchantKey: string; buyerRef: string }
  | { merchantKey: string; mailbox: string };

/** What it takes to move an order along, for the length of one request. */
export interface OrderDeps {
  orders: Table;
  jobs: Queue<OrderJob>;
  payu: PayuGateway;
  clock: Clock;
  log: Log;
  deadline: number;
}

export function payuSession({ payu, clock, log, deadline }: OrderDeps, order: Order): PayuSession {
  const { merchantKey, invoiceNumber } = order;
  return { payu, clock, deadline, merchantKey, account: order.payu, log: log.with({ invoiceNumber }) };
}

/** The queue only makes work prompt. The order is already marked due, so the next tick makes up for a failure. */
export async function enqueueOrder(
  { jobs, log }: OrderDeps,
  { merchantKey, invoiceNumber }: Order,
): Promise<void> {
  await jobs
    .send([{ merchantKey, invoiceNumber }])
    .catch(() => log.warn('Could not queue the order, which waits for the next tick', { invoiceNumber }));
}

/** Changes an order, and queues it if the change raised an event or left stock held for an expired link. */
export async function recordChange(
  deps: OrderDeps,
  seen: Order,
  change: (order: Order) => Order | undefined,
): Promise<Order> {
  let known = 0;
  const { order } = await changeOrder(deps.orders, seen, (current) => {
    known = current.events.length;
    return change(current);
  });
  const raised = order.events.slice(known);
  const paid = raised.find(({ type }) => type === 'order.paid');
  const { merchantKey, invoiceNumber } = order;
  if (paid) deps.log.count('OrdersPaid', { merchantKey, invoiceNumber, payuId: paid.payuId });
  if (raised.length > 0 || (order.holds && order.state === 'expired')) await enqueueOrder(deps, order);
  return order;
}
