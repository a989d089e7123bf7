import { createBuyerCipher } from '../buyers/cipher';
import type { RefreshJob } from '../ingestion/sync/jobs';
import { openInvoiceStore } from '../invoices/store';
import { runOrderJob } from '../jobs/order-worker';
import { createMailer } from '../mail/mailer';
import { cachedSecrets, openSecretStore } from '../merchants/secrets';
import type { OrderJob } from '../orders/deps';
import { createMerchantNetworks } from '../platform/merchant-network';
import { openQueue } from '../platform/queue';
import { type Runtime, setting } from '../platform/runtime';
import { openTable } from '../platform/table';
import { onLambda, type QueueHandler, queueHandler } from './lambda';
import { orderServices } from './wiring';

export function createHandler(runtime: Runtime): QueueHandler {
  const catalogJobs = openQueue<RefreshJob>(runtime, 'catalog');
  const services = {
    ...orderServices(runtime),
    ...openInvoiceStore(runtime),
    adminTable: openTable(runtime, 'admin'),
    buyers: openTable(runtime, 'buyers'),
    products: openTable(runtime, 'products'),
    cipher: createBuyerCipher(runtime),
    mailer: createMailer(runtime),
    publicUrl: setting(runtime, 'PUBLIC_URL'),
    storeSecrets: cachedSecrets(openSecretStore(runtime), 'store', runtime.clock),
    refreshProducts: (merchantKey: string, productIds: string[], receivedAt: number) =>
      catalogJobs.send([{ kind: 'refresh', merchantKey, productIds, receivedAt }]),
  };
  const networkOf = createMerchantNetworks(runtime);
  return queueHandler<OrderJob>(runtime, (job, invocation) =>
    runOrderJob({ ...services, fetch: networkOf(job.merchantKey).fetch, ...invocation }, job),
  );
}

export const handler = onLambda(createHandler);
