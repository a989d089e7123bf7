import type { CatalogJob } from '../ingestion/sync/jobs';
import { queueDueSyncs } from '../ingestion/sync/schedule';
import { queueDueOrders } from '../jobs/queue-due-orders';
import type { OrderJob } from '../orders/deps';
import { allOrFirstFailure } from '../platform/parallel';
import { openQueue } from '../platform/queue';
import type { Runtime } from '../platform/runtime';
import { openTable } from '../platform/table';
import { beginInvocation, type Handler, onLambda } from './lambda';

export function createHandler(runtime: Runtime): Handler<unknown, void> {
  const { clock } = runtime;
  const orderWork = {
    orders: openTable(runtime, 'orders'),
    buyers: openTable(runtime, 'buyers'),
    jobs: openQueue<OrderJob>(runtime, 'orders'),
  };
  const catalogWork = {
    merchants: openTable(runtime, 'merchants'),
    products: openTable(runtime, 'products'),
    queue: openQueue<CatalogJob>(runtime, 'catalog'),
  };
  return (_event, context) => {
    const { log } = beginInvocation(runtime, context);
    return allOrFirstFailure([
      queueDueOrders(orderWork, clock.now()),
      queueDueSyncs({ ...catalogWork, clock, log }),
    ]);
  };
}

export const handler = onLambda(createHandler);
