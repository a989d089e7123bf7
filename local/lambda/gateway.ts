import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { APIGatewayProxyEventV2 } from 'aws-lambda';
import type { Clock } from '../../functions/platform/clock';
import { entriesOf, mapValues } from '../../functions/platform/collections';
import type { HttpResponse } from '../../functions/platform/http';
import { type FunctionName, FUNCTIONS, type Route } from '../../functions/platform/topology';
import { ACCOUNT } from '../aws/protocol';
import { LOOPBACK, readBody, sendJson } from '../http';
import type { Functions } from './functions';

export const MAX_GATEWAY_BYTES = 10 * 1024 * 1024;
const MAX_LAMBDA_BYTES = 6 * 1024 * 1024;
/** The gateway passes these as text and everything else, forms included, as base64. */
const TEXT_TYPES = /^(text\/|application\/(json|xml|javascript))/i;

interface BoundRoute extends Route {
  functionName: FunctionName;
  pattern: RegExp;
}

const ROUTES: BoundRoute[] = entriesOf(FUNCTIONS)
  .flatMap(([functionName, { routes = [] }]) => routes.map((route) => ({ ...route, functionName })))
  .map((route) => {
    const source = route.path
      .replaceAll('.', '\\.')
      .replace(/\{(\w+)(\+?)\}/g, (_, name: string, isGreedy) => `(?<${name}>${isGreedy ? '.+' : '[^/]+'})`);
    return { ...route, pattern: new RegExp(`^${source}$`) };
  })
  // As on AWS, a full match wins over a greedy one.
  .sort((a, b) => Number(a.path.includes('+}')) - Number(b.path.includes('+}')));

function splitTarget({ url = '/' }: IncomingMessage): { rawPath: string; rawQueryString: string } {
  const [rawPath = '/', ...query] = url.split('?');
  return { rawPath, rawQueryString: query.join('?') };
}

export function findRoute(request: IncomingMessage): BoundRoute | undefined {
  const { rawPath } = splitTarget(request);
  return ROUTES.find(
    ({ method, pattern }) => [request.method, 'ANY'].includes(method) && pattern.test(rawPath),
  );
}

function toEvent(
  request: IncomingMessage,
  route: BoundRoute,
  body: Buffer,
  now: number,
): APIGatewayProxyEventV2 {
  const { rawPath, rawQueryString } = splitTarget(request);
  const { cookie, ...distinct } = request.headersDistinct;
  const headers = mapValues(distinct, (values) => values?.join(','));
  const query = new URLSearchParams(rawQueryString);
  const routeKey = `${route.method} ${route.path}`;
  const isBase64Encoded = body.length > 0 && !TEXT_TYPES.test(headers['content-type'] ?? '');
  const domainName = headers.host ?? LOOPBACK;
  return {
    version: '2.0',
    routeKey,
    rawPath,
    rawQueryString,
    cookies: cookie?.flatMap((line) => line.split('; ')),
    headers,
    queryStringParameters: rawQueryString
      ? Object.fromEntries([...query.keys()].map((name) => [name, query.getAll(name).join(',')]))
      : undefined,
    pathParameters: route.pattern.exec(rawPath)?.groups,
    requestContext: {
      accountId: ACCOUNT,
      apiId: 'local',
      domainName,
      domainPrefix: domainName.split('.')[0] ?? '',
      http: {
        method: request.method ?? 'GET',
        path: rawPath,
        protocol: 'HTTP/1.1',
        sourceIp: request.socket.remoteAddress ?? LOOPBACK,
        userAgent: headers['user-agent'] ?? '',
      },
      requestId: randomUUID(),
      routeKey,
      stage: '$default',
      time: new Date(now).toUTCString(),
      timeEpoch: now,
    },
    body: body.length > 0 ? body.toString(isBase64Encoded ? 'base64' : 'utf8') : undefined,
    isBase64Encoded,
  };
}

const fitsLambda = (payload: unknown): boolean =>
  Buffer.byteLength(JSON.stringify(payload)) <= MAX_LAMBDA_BYTES;

export type Gateway = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** Stands in for an API Gateway HTTP API with payload format 2.0. It knows the product's routes and no others. */
export function createGateway(functions: Functions, clock: Clock): Gateway {
  return async (request, response) => {
    const route = findRoute(request);
    if (!route) return sendJson(response, 404, { message: 'Not Found' });
    const body = await readBody(request, MAX_GATEWAY_BYTES);
    const event = body && toEvent(request, route, body, clock.now());
    if (!event || !fitsLambda(event)) return sendJson(response, 413, { message: 'Request Entity Too Large' });

    const result = await functions.invoke<HttpResponse>(route.functionName, event).catch(() => undefined);
    if (!result || !fitsLambda(result)) return sendJson(response, 500, { message: 'Internal Server Error' });
    response.statusCode = result.statusCode;
    for (const [name, value] of Object.entries(result.headers ?? {})) response.setHeader(name, String(value));
    if (result.cookies) response.setHeader('set-cookie', result.cookies);
    response.end(Buffer.from(result.body ?? '', result.isBase64Encoded ? 'base64' : 'utf8'));
  };
}
