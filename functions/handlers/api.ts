import { createApi } from '../api/app';
import { createMerchants } from '../merchants/store';
import type { Runtime } from '../platform/runtime';
import { createDeploymentContext } from './admin-context';
import { type HttpHandler, onLambda } from './lambda';
import { honoHandler } from './lambda-hono';

export function createHandler(runtime: Runtime): HttpHandler {
  const deployment = createDeploymentContext(runtime, { kind: 'api', name: 'nobody' });
  const merchants = createMerchants(runtime);
  return honoHandler(runtime, createApi(), (invocation) => ({
    deployment: { ...deployment, ...invocation },
    merchants,
  }));
}

export const handler = onLambda(createHandler);
