import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { isJsonContentType } from '@modelcontextprotocol/sdk/shared/mediaType.js';
import {
  ErrorCode,
  type JSONRPCMessage,
  JSONRPCMessageSchema,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/sdk/types.js';
import { type HttpRequest, type HttpResponse, jsonResponse } from '../platform/http';
import { createServer, type ServerContext } from './server';

export const SERVER_ERROR = -32000;

export function rpcRefusal(
  status: number,
  code: number,
  message: string,
  headers?: Record<string, string>,
): HttpResponse {
  return jsonResponse(status, { jsonrpc: '2.0', id: null, error: { code, message } }, headers);
}

/** The SDK refuses malformed params with its validator's whole report, as lines of JSON. */
function withPlainError(reply: JSONRPCMessage, method: string): JSONRPCMessage {
  if (!('error' in reply) || !reply.error.message.includes('\n')) return reply;
  const message = `The params of ${method} are missing a field or have one of the wrong type.`;
  return { ...reply, error: { code: ErrorCode.InvalidParams, message } };
}

/**
 * Hands one message to a new SDK server. The SDK's HTTP transport is not used: the endpoint has already made most
 * of its checks, and its web streams cost a tenth of a cold start and of a warm search.
 */
export async function exchange(
  context: ServerContext,
  { headers }: HttpRequest,
  body: unknown,
): Promise<HttpResponse> {
  if (!isJsonContentType(headers['content-type']))
    return rpcRefusal(415, SERVER_ERROR, 'Content-Type must be application/json.');
  const { data: message } = JSONRPCMessageSchema.safeParse(body);
  if (!message) return rpcRefusal(400, ErrorCode.InvalidRequest, 'The body is not a JSON-RPC message.');

  const method = 'method' in message ? message.method : undefined;
  const version = headers['mcp-protocol-version'];
  // A newer client takes this 400 as its cue to fall back to `initialize`, where the version is negotiated.
  if (version && method !== 'initialize' && !SUPPORTED_PROTOCOL_VERSIONS.includes(version)) {
    context.log.warn('Refused a protocol version', { reason: version.slice(0, 10) });
    const supported = SUPPORTED_PROTOCOL_VERSIONS.join(', ');
    return rpcRefusal(
      400,
      SERVER_ERROR,
      `Bad Request: Unsupported protocol version (supported versions: ${supported})`,
    );
  }
  // With no session, a notification or a response has nothing to act on.
  if (!('method' in message && 'id' in message)) return { statusCode: 202 };

  // A tool checks its own arguments, whatever they are, and answers in our envelope.
  const { arguments: toolArguments, ...params } = message.params ?? {};
  const [ours, theirs] = InMemoryTransport.createLinkedPair();
  const reply = new Promise<JSONRPCMessage>((resolve) => (ours.onmessage = resolve));
  await createServer(context, message.method, toolArguments).connect(theirs);
  await ours.send({ ...message, params });
  return jsonResponse(200, withPlainError(await reply, message.method));
}
