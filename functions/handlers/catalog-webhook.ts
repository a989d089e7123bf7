import type { CatalogJob } from '../ingestion/sync/jobs';
import { receiveCatalogEvent } from '../ingestion/webhooks/receive';
import { cachedSecrets, openSecretStore } from '../merchants/secrets';
import { createMerchants } from '../merchants/store';
import { openQueue } from '../platform/queue';
import type { Runtime } from '../platform/runtime';
import { openTable } from '../platform/table';
import { type HttpHandler, httpHandler, onLambda } from './lambda';

export function createHandler(runtime: Runtime): HttpHandler {
  const { clock } = runtime;
  const services = {
    clock,
    merchants: createMerchants(runtime),
    secrets: cachedSecrets(openSecretStore(runtime), 'catalog', clock),
    products: openTable(runtime, 'products'),
    queue: openQueue<CatalogJob>(runtime, 'catalog'),
  };
  return httpHandler(runtime, (request, { log }) => receiveCatalogEvent({ ...services, log }, request));
}

export const handler = onLambda(createHandler);
