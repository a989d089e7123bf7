import { createConsole } from '../console/app';
import { createMerchants } from '../merchants/store';
import type { Runtime } from '../platform/runtime';
import { createDeploymentContext } from './admin-context';
import { type HttpHandler, onLambda } from './lambda';
import { honoHandler } from './lambda-hono';

export function createHandler(runtime: Runtime): HttpHandler {
  const deployment = createDeploymentContext(runtime, { kind: 'console', name: 'nobody' });
  const merchants = createMerchants(runtime);
  return honoHandler(runtime, createConsole(), (invocation, { requestContext }) => ({
    deployment: { ...deployment, ...invocation },
    merchants,
    sourceIp: requestContext.http.sourceIp,
  }));
}

export const handler = onLambda(createHandler);
