import { isJsonContentType } from '@modelcontextprotocol/sdk/shared/mediaType.js';
import { JSONRPCMessageSchema, SUPPORTED_PROTOCOL_VERSIONS } from '@modelcontextprotocol/sdk/types.js';
import { onFirstUse } from '../platform/first-use';
import type { HttpRequest, HttpResponse } from '../platform/http';
import type { ServerContext } from './methods';
import { type Message, RPC_ERRORS, rpcRefusal } from './rpc';
import { answer } from './server';

const VERSION_2026 = '2026-07-28';
const VERSION_KEY = 'io.modelcontextprotocol/protocolVersion';

const server2026 = onFirstUse(() => import('./server-2026'));

/** Not the SDK's `isLegacyRequest`, which would make older clients wait for that SDK to load. */
export function is2026Request({ headers }: HttpRequest, { method, params }: Message): boolean {
  if (method === 'initialize') return false;
  const named = params?._meta?.[VERSION_KEY];
  return (
    headers['mcp-protocol-version'] === VERSION_2026 ||
    (named !== undefined && !SUPPORTED_PROTOCOL_VERSIONS.includes(named as string))
  );
}

/** Checks one message, and hands it to the server for its revision of the protocol. */
export async function exchange(
  context: ServerContext,
  request: HttpRequest,
  body: Message,
): Promise<HttpResponse> {
  const { headers } = request;
  if (!isJsonContentType(headers['content-type']))
    return rpcRefusal(415, RPC_ERRORS.server, 'Content-Type must be application/json.');
  const { data: message } = JSONRPCMessageSchema.safeParse(body);
  if (!message) return rpcRefusal(400, RPC_ERRORS.invalidRequest, 'The body is not a JSON-RPC message.');

  const is2026 = is2026Request(request, body);
  const version = headers['mcp-protocol-version'];
  if (!is2026 && version && body.method !== 'initialize' && !SUPPORTED_PROTOCOL_VERSIONS.includes(version)) {
    context.log.warn('Refused a protocol version', { reason: version.slice(0, 10) });
    const supported = [VERSION_2026, ...SUPPORTED_PROTOCOL_VERSIONS].join(', ');
    return rpcRefusal(
      400,
      RPC_ERRORS.server,
      `Bad Request: Unsupported protocol version (supported versions: ${supported})`,
    );
  }
  // With no session, a notification or a response has nothing to act on.
  if (!('method' in message && 'id' in message)) return { statusCode: 202 };

  // A tool checks its own arguments, whatever they are, and answers in our envelope.
  const { arguments: toolArguments, ...params } = message.params ?? {};
  return is2026
    ? (await server2026()).answer2026(context, { ...message, params }, toolArguments, headers)
    : answer(context, { ...message, params }, toolArguments);
}
