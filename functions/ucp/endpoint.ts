import type { Merchants } from '../merchants/store';
import { type HttpRequest, type HttpResponse, jsonResponse } from '../platform/http';
import { businessProfile } from './capabilities';
import type { ShopContext } from './context';
import { ProtocolError, toProtocolError } from './errors';
import { mcpFailure, serveMcp } from './mcp';
import { serveRest } from './rest';

const MAX_BODY_BYTES = 64 * 1024;
const ENDPOINT_PATH = /^\/ucp\/([^/]+)(.*)$/;

export interface Endpoint extends Omit<ShopContext, 'merchant' | 'sourceIp' | 'caller' | 'sessionHash'> {
  merchants: Merchants;
  allowedOrigins: string[];
}

async function bindShop(
  endpoint: Endpoint,
  request: HttpRequest,
  merchantKey: string | null,
): Promise<ShopContext> {
  const {
    headers: { host, origin },
    sourceIp,
  } = request;
  if (
    origin !== undefined &&
    ![endpoint.publicUrl, `https://${host}`, ...endpoint.allowedOrigins].includes(origin)
  )
    throw new ProtocolError('forbidden', 'This Origin is not allowed.');
  const merchant = await endpoint.merchants.forRequest(host, merchantKey);
  // UCP's callers are anonymous, so it would be a way around a merchant's sign-in.
  if (!merchant || merchant.oauth)
    throw new ProtocolError('not_found', 'No shop speaks UCP at this address.');
  const log = endpoint.log.with({ merchantKey: merchant.merchantKey });
  // Anyone can name any profile, so quotas go by the address.
  return { ...endpoint, log, merchant, sourceIp, caller: sourceIp, sessionHash: undefined };
}

/** `/.well-known/ucp`, and under `/ucp/<merchantKey>` the REST routes and `/mcp`. */
export async function serveUcp(endpoint: Endpoint, request: HttpRequest): Promise<HttpResponse> {
  const [, merchantKey, path] = ENDPOINT_PATH.exec(request.path) ?? [];
  let { log } = endpoint;
  try {
    if (request.body.length > MAX_BODY_BYTES)
      throw new ProtocolError(
        'request_too_large',
        `The request is over the limit of ${MAX_BODY_BYTES} bytes.`,
      );
    const context = await bindShop(endpoint, request, merchantKey ?? request.query.get('merchantKey'));
    ({ log } = context);
    if (path === undefined)
      return jsonResponse(200, businessProfile(context.merchant, context.publicUrl), {
        'cache-control': 'public, max-age=300',
      });
    return await (path === '/mcp' ? serveMcp(context, request) : serveRest(context, request, path));
  } catch (thrown) {
    const error = toProtocolError(log, thrown);
    log.info('UCP refused', { errorCode: error.body.code });
    return path === '/mcp'
      ? mcpFailure(request, error)
      : jsonResponse(error.status, error.body, error.headers);
  }
}
