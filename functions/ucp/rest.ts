import { type HttpRequest, type HttpResponse, jsonResponse } from '../platform/http';
import { parseJson } from '../platform/json';
import type { ShopContext } from './context';
import { ProtocolError } from './errors';
import { OPERATIONS, perform } from './operations';

/** `UCP-Agent` is an RFC 8941 dictionary. */
const PROFILE_MEMBER = /(?:^|[,;])\s*profile="([^"]*)"/;

/** `path` is what follows the endpoint. */
export async function serveRest(
  context: ShopContext,
  request: HttpRequest,
  path: string,
): Promise<HttpResponse> {
  const { method, headers } = request;
  const id = /^\/checkout-sessions\/([^/]+)/.exec(path)?.[1];
  const pattern = path.replace(/(?<=^\/checkout-sessions\/)[^/]+/, '{id}');
  const onPath = OPERATIONS.filter(({ route }) => route.split(' ')[1] === pattern);
  const operation = onPath.find(({ route }) => route.startsWith(`${method} `));
  if (onPath.length === 0) throw new ProtocolError('not_found', 'This shop has no such operation.');
  if (!operation) {
    const allow = onPath.map(({ route }) => route.split(' ')[0]).join(', ');
    throw new ProtocolError('method_not_allowed', `This path takes only ${allow}.`, { allow });
  }
  const body = request.body.length > 0 ? parseJson(request.body.toString()) : {};
  if (body === undefined) throw new ProtocolError('invalid_json', 'The body is not valid JSON.');

  const reply = await perform(context, operation, {
    profileUrl: PROFILE_MEMBER.exec(headers['ucp-agent'] ?? '')?.[1],
    idempotencyKey: headers['idempotency-key'],
    args: { id, [operation.capability === 'checkout' ? 'checkout' : 'catalog']: body },
  });
  return jsonResponse(operation.name === 'create_checkout' && 'id' in reply ? 201 : 200, reply);
}
