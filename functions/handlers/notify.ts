import { handlePayuEvent } from '../orders/notify';
import type { Runtime } from '../platform/runtime';
import { type HttpHandler, httpHandler, onLambda } from './lambda';
import { orderServices } from './wiring';

export function createHandler(runtime: Runtime): HttpHandler {
  const services = orderServices(runtime);
  return httpHandler(runtime, (request, invocation) =>
    handlePayuEvent({ ...services, ...invocation }, request),
  );
}

export const handler = onLambda(createHandler);
