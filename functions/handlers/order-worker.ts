import { createBuyerCipher } from '../buyers/cipher';
import { openInvoiceStore } from '../invoices/store';
import { runOrderJob } from '../jobs/order-worker';
import type { OrderJob } from '../orders/deps';
import { createMerchantNetworks } from '../platform/merchant-network';
import type { Runtime } from '../platform/runtime';
import { openTable } from '../platform/table';
import { onLambda, type QueueHandler, queueHandler } from './lambda';
import { orderServices } from './wiring';

export function createHandler(runtime: Runtime): QueueHandler {
  const services = {
    ...orderServices(runtime),
    ...openInvoiceStore(runtime),
    adminTable: openTable(runtime, 'admin'),
    buyers: openTable(runtime, 'buyers'),
    products: openTable(runtime, 'products'),
    cipher: createBuyerCipher(runtime),
  };
  const networkOf = createMerchantNetworks(runtime);
  return queueHandler<OrderJob>(runtime, (job, invocation) =>
    runOrderJob({ ...services, fetch: networkOf(job.merchantKey).fetch, ...invocation }, job),
  );
}

export const handler = onLambda(createHandler);
