import { cachedSecrets, openSecretStore } from '../merchants/secrets';
import { createMerchants } from '../merchants/store';
import type { OrderJob } from '../orders/deps';
import { receiveStoreEvent } from '../orders/store-webhook';
import { openQueue } from '../platform/queue';
import type { Runtime } from '../platform/runtime';
import { type HttpHandler, httpHandler, onLambda } from './lambda';

export function createHandler(runtime: Runtime): HttpHandler {
  const { clock } = runtime;
  const services = {
    merchants: createMerchants(runtime),
    secrets: cachedSecrets(openSecretStore(runtime), 'store', clock),
    jobs: openQueue<OrderJob>(runtime, 'orders'),
  };
  return httpHandler(runtime, (request, { log }) => receiveStoreEvent({ ...services, log }, request));
}

export const handler = onLambda(createHandler);
