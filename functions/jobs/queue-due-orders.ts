import type { OrderJob } from '../orders/deps';
import { forEachDuePage } from '../platform/due';
import { allOrFirstFailure } from '../platform/parallel';
import type { Queue } from '../platform/queue';
import type { Table } from '../platform/table';

function jobFor(pk: string): OrderJob {
  const [merchantKey = '', kind, id = ''] = pk.split('#');
  return kind === 'ref' ? { merchantKey, buyerRef: id } : { merchantKey, invoiceNumber: id };
}

/** Queues every order and ref that is due. They stay due until the worker has done the work. */
export function queueDueOrders(
  { orders, buyers, jobs }: { orders: Table; buyers: Table; jobs: Queue<OrderJob> },
  now: number,
): Promise<void> {
  return allOrFirstFailure(
    [orders, buyers].map((table) => forEachDuePage(table, now, (keys) => jobs.send(keys.map(jobFor)))),
  );
}
