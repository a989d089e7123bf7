import { toShopError } from '../platform/error-boundary';
import { ShopError } from '../platform/errors';
import { type HttpRequest, type HttpResponse, jsonResponse } from '../platform/http';
import { isRecord, parseJson } from '../platform/json';
import { bindMerchant } from './binding';
import { exchange, is2026Request } from './exchange';
import type { ServerContext } from './methods';
import { type Message, RPC_ERRORS, rpcRefusal } from './rpc';
import { METADATA_PATH, serveMetadata, type SignIn, signIn } from './sign-in';

export const MAX_BODY_BYTES = 64 * 1024;

export type Endpoint = SignIn & Omit<ServerContext, 'merchant' | 'sourceIp' | 'verifiedSubject'>;

/** With no merchant to serve, a tool call still gets the usual envelope. */
async function unboundReply(request: HttpRequest, sent: Message, error: ShopError): Promise<HttpResponse> {
  const { id, method, params } = sent;
  if (id === undefined) return { statusCode: 202 };
  const reply = (outcome: object): HttpResponse => jsonResponse(200, { jsonrpc: '2.0', id, ...outcome });
  if (method !== 'tools/call') {
    const message = `${error.code}: ${error.message}`;
    return reply({ error: { code: RPC_ERRORS.server, message, data: { errorCode: error.code } } });
  }
  const { failureResult, findTool } = await import('./call-tool');
  const result = failureResult(await findTool(params?.name), params?.arguments, error);
  return reply({ result: is2026Request(request, sent) ? { ...result, resultType: 'complete' } : result });
}

/** A buyer who has paid must still be able to ask about the payment. */
async function worksWhileSuspended({ method, params }: Message): Promise<boolean> {
  if (method !== 'tools/call') return false;
  const { findTool } = await import('./call-tool');
  return (await findTool(params?.name))?.whileSuspended === true;
}

/** Stateless Streamable HTTP: one JSON message in, one out. */
export async function serveMcp(endpoint: Endpoint, request: HttpRequest): Promise<HttpResponse> {
  if (request.path.startsWith(METADATA_PATH)) return serveMetadata(endpoint, request);
  // A GET would open an event stream, which API Gateway cannot hold.
  if (request.method !== 'POST')
    return rpcRefusal(405, RPC_ERRORS.server, 'This endpoint takes POST only.', { allow: 'POST' });
  if (request.body.length > MAX_BODY_BYTES) {
    return rpcRefusal(
      413,
      RPC_ERRORS.invalidRequest,
      `The request is over the limit of ${MAX_BODY_BYTES} bytes.`,
    );
  }
  const message = parseJson(request.body.toString());
  if (message === undefined) return rpcRefusal(400, RPC_ERRORS.parse, 'The body is not valid JSON.');
  if (!isRecord(message)) {
    return rpcRefusal(
      400,
      RPC_ERRORS.invalidRequest,
      'Send one JSON-RPC message per request; batches are not accepted.',
    );
  }

  const merchant = await bindMerchant(endpoint, request).catch((error: unknown) =>
    toShopError(endpoint.log, error),
  );
  if (!merchant) return rpcRefusal(403, RPC_ERRORS.server, 'This Host or Origin is not allowed.');
  if (merchant instanceof ShopError) return unboundReply(request, message, merchant);
  if (merchant.status !== 'active' && !(await worksWhileSuspended(message))) {
    const words = 'This shop is not taking orders at the moment, so please try again later.';
    return unboundReply(request, message, new ShopError('MERCHANT_INACTIVE', words));
  }

  const log = endpoint.log.with({ merchantKey: merchant.merchantKey });
  const context = { ...endpoint, log, merchant, sourceIp: request.sourceIp };
  const { subject, refusal } = await signIn(context, merchant, request);
  return refusal ?? exchange({ ...context, verifiedSubject: subject }, request, message);
}
