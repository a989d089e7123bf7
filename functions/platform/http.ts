import type { APIGatewayProxyEventV2, APIGatewayProxyStructuredResultV2 } from 'aws-lambda';
import { SECOND } from './clock';

export interface HttpRequest {
  method: string;
  path: string;
  query: URLSearchParams;
  /** Names are in lower case. */
  headers: Record<string, string | undefined>;
  /** Each is `name=value`. */
  cookies?: string[];
  body: Buffer;
  sourceIp: string;
}

export interface HttpResponse extends APIGatewayProxyStructuredResultV2 {
  statusCode: number;
}

export function readRequest(event: APIGatewayProxyEventV2): HttpRequest {
  return {
    method: event.requestContext.http.method,
    path: event.rawPath,
    query: new URLSearchParams(event.rawQueryString),
    headers: event.headers,
    cookies: event.cookies,
    body: Buffer.from(event.body ?? '', event.isBase64Encoded ? 'base64' : 'utf8'),
    sourceIp: event.requestContext.http.sourceIp,
  };
}

/** Browsers say where a request comes from. Other clients say nothing, and pass. */
export function isCrossSite({
  origin,
  host,
  'sec-fetch-site': site = 'none',
}: HttpRequest['headers']): boolean {
  const isForeign = origin !== undefined && origin.replace(/^https?:\/\//, '') !== host;
  return isForeign || !['same-origin', 'none'].includes(site);
}

export function jsonResponse(
  statusCode: number,
  body: unknown,
  headers: Record<string, string> = {},
): HttpResponse {
  return {
    statusCode,
    headers: { 'content-type': 'application/json', 'cache-control': 'no-store', ...headers },
    body: JSON.stringify(body),
  };
}

/** The wait that a reply asks for, given in seconds or as a date. Zero if it asks for none. */
export function retryAfterMs(headers: Headers, now: number): number {
  const value = headers.get('retry-after') ?? '';
  return Number(value) * SECOND || Date.parse(value) - now || 0;
}
