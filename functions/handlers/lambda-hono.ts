import type { APIGatewayProxyEventV2 } from 'aws-lambda';
import { Hono } from 'hono';
import { handle, type LambdaEvent } from 'hono/aws-lambda';
import type { HttpResponse } from '../platform/http';
import type { Runtime } from '../platform/runtime';
import { beginInvocation, type HttpHandler, type Invocation } from './lambda';

/** Serves a hono app, whose `c.env` is what `bindings` returns for each request. The app handles its own errors. */
export function honoHandler<Bindings extends object>(
  runtime: Runtime,
  app: Hono<{ Bindings: Bindings }>,
  bindings: (invocation: Invocation, event: APIGatewayProxyEventV2) => Bindings,
): HttpHandler {
  return (event, context) => {
    const env = bindings(beginInvocation(runtime, context), event);
    // The adapter has no way to give an app bindings of our own.
    const bound = new Hono().all('*', ({ req }) => app.fetch(req.raw, env));
    return handle(bound)(event as unknown as LambdaEvent) as Promise<HttpResponse>;
  };
}
