import { openSource } from '../ingestion/sources';
import type { CatalogJob } from '../ingestion/sync/jobs';
import { runCatalogJob } from '../ingestion/sync/sync';
import { openSecretStore } from '../merchants/secrets';
import { openCatalogBucket } from '../platform/bucket';
import { createMerchantNetworks } from '../platform/merchant-network';
import { openQueue } from '../platform/queue';
import type { Runtime } from '../platform/runtime';
import { openTable } from '../platform/table';
import { onLambda, type QueueHandler, queueHandler } from './lambda';

export function createHandler(runtime: Runtime): QueueHandler {
  const services = {
    merchants: openTable(runtime, 'merchants'),
    products: openTable(runtime, 'products'),
    bucket: openCatalogBucket(runtime),
    queue: openQueue<CatalogJob>(runtime, 'catalog'),
    secretStore: openSecretStore(runtime),
    aws: runtime.aws,
    clock: runtime.clock,
    openSource,
  };
  const networkOf = createMerchantNetworks(runtime);
  return queueHandler<CatalogJob>(runtime, (job, invocation) =>
    runCatalogJob({ ...services, ...networkOf(job.merchantKey), ...invocation }, job),
  );
}

export const handler = onLambda(createHandler);
