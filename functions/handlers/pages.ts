import { createMerchants } from '../merchants/store';
import type { OrderJob } from '../orders/deps';
import { servePages } from '../pages/routes';
import { openQueue } from '../platform/queue';
import { type Runtime, setting } from '../platform/runtime';
import { openTable } from '../platform/table';
import { type HttpHandler, httpHandler, onLambda } from './lambda';

export function createHandler(runtime: Runtime): HttpHandler {
  const { clock } = runtime;
  const services = {
    clock,
    merchants: createMerchants(runtime),
    orders: openTable(runtime, 'orders'),
    jobs: openQueue<OrderJob>(runtime, 'orders'),
    publicUrl: setting(runtime, 'PUBLIC_URL'),
  };
  return httpHandler(runtime, (request, { log }) => servePages({ ...services, log }, request));
}

export const handler = onLambda(createHandler);
