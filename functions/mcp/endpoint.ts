import { ErrorCode } from '@modelcontextprotocol/sdk/types.js';
import { ShopError } from '../platform/errors';
import { type HttpRequest, type HttpResponse, jsonResponse } from '../platform/http';
import { isRecord, parseJson } from '../platform/json';
import { bindMerchant } from './binding';
import { toShopError } from './error-boundary';
import { exchange, rpcRefusal, SERVER_ERROR } from './exchange';
import type { ServerContext } from './server';
import { METADATA_PATH, serveMetadata, type SignIn, signIn } from './sign-in';

export const MAX_BODY_BYTES = 64 * 1024;

export type Endpoint = SignIn & Omit<ServerContext, 'merchant' | 'sourceIp' | 'verifiedSubject'>;

interface Message {
  id?: unknown;
  method?: unknown;
  params?: { name?: unknown; arguments?: unknown } | null;
}

/** With no merchant to serve, a tool call still gets the usual envelope. */
async function unboundReply({ id, method, params }: Message, error: ShopError): Promise<HttpResponse> {
  if (id === undefined) return { statusCode: 202 };
  const reply = (outcome: object): HttpResponse => jsonResponse(200, { jsonrpc: '2.0', id, ...outcome });
  if (method !== 'tools/call') {
    const message = `${error.code}: ${error.message}`;
    return reply({ error: { code: SERVER_ERROR, message, data: { errorCode: error.code } } });
  }
  const { failureResult, findTool } = await import('./call-tool');
  return reply({ result: failureResult(findTool(params?.name), params?.arguments, error) });
}

/** A buyer who has paid must still be able to ask about the payment. */
async function worksWhileSuspended({ method, params }: Message): Promise<boolean> {
  return (
    method === 'tools/call' && (await import('./call-tool')).findTool(params?.name)?.whileSuspended === true
  );
}

/** Stateless Streamable HTTP: one JSON message in, one out. */
export async function serveMcp(endpoint: Endpoint, request: HttpRequest): Promise<HttpResponse> {
  if (request.path.startsWith(METADATA_PATH)) return serveMetadata(endpoint, request);
  // A GET would open an event stream, which API Gateway cannot hold.
  if (request.method !== 'POST')
    return rpcRefusal(405, SERVER_ERROR, 'This endpoint takes POST only.', { allow: 'POST' });
  if (request.body.length > MAX_BODY_BYTES) {
    return rpcRefusal(
      413,
      ErrorCode.InvalidRequest,
      `The request is over the limit of ${MAX_BODY_BYTES} bytes.`,
    );
  }
  const message = parseJson(request.body.toString());
  if (message === undefined) return rpcRefusal(400, ErrorCode.ParseError, 'The body is not valid JSON.');
  if (!isRecord(message)) {
    return rpcRefusal(
      400,
      ErrorCode.InvalidRequest,
      'Send one JSON-RPC message per request; batches are not accepted.',
    );
  }

  const merchant = await bindMerchant(endpoint, request).catch((error: unknown) =>
    toShopError(endpoint.log, error),
  );
  if (!merchant) return rpcRefusal(403, SERVER_ERROR, 'This Host or Origin is not allowed.');
  if (merchant instanceof ShopError) return unboundReply(message, merchant);
  if (merchant.status !== 'active' && !(await worksWhileSuspended(message))) {
    const words = 'This shop is not taking orders at the moment, so please try again later.';
    return unboundReply(message, new ShopError('MERCHANT_INACTIVE', words));
  }

  const log = endpoint.log.with({ merchantKey: merchant.merchantKey });
  const context = { ...endpoint, log, merchant, sourceIp: request.sourceIp };
  const { subject, refusal } = await signIn(context, merchant, request);
  return refusal ?? exchange({ ...context, verifiedSubject: subject }, request, message);
}
