// UCP's MCP binding: stateless, tools only, with JSON replies. The SDK's server cannot give an error its HTTP status.
import {
  JSONRPCMessageSchema,
  type JSONRPCRequest,
  LATEST_PROTOCOL_VERSION,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { type HttpRequest, type HttpResponse, jsonResponse } from '../platform/http';
import { isRecord, parseJson, type PlainRecord } from '../platform/json';
import { VERSION } from '../platform/version';
import type { ShopContext } from './context';
import { ProtocolError } from './errors';
import { type Operation, OPERATIONS, perform } from './operations';

/** An MCP client takes any other status for a broken connection, so it is kept for the failures that UCP gives one. */
const PLAIN_RPC_ERRORS = [-32601, -32602];

const fieldsOf = (value: unknown): PlainRecord => (isRecord(value) ? value : {});

function describeTool({ name, description, input, idempotencyKey }: Operation): object {
  const meta = z.object({
    'ucp-agent': z.object({ profile: z.string().describe("The URL of the platform's UCP profile.") }),
    'idempotency-key': idempotencyKey === 'required' ? z.string() : z.string().optional(),
  });
  return {
    name,
    description,
    inputSchema: z.toJSONSchema(input.extend({ meta }), { io: 'input' }),
    annotations: { readOnlyHint: idempotencyKey === undefined },
  };
}

async function callTool(context: ShopContext, params: PlainRecord): Promise<object> {
  const operation = OPERATIONS.find(({ name }) => name === params.name);
  if (!operation) throw new ProtocolError('invalid_request', 'This shop has no such tool.');
  const args = fieldsOf(params.arguments);
  const meta = fieldsOf(args.meta);
  const profileUrl = fieldsOf(meta['ucp-agent']).profile;
  const reply = await perform(context, operation, {
    profileUrl,
    idempotencyKey: meta['idempotency-key'],
    args,
  });
  return { structuredContent: reply, content: [{ type: 'text', text: JSON.stringify(reply) }] };
}

async function resultOf(context: ShopContext, { method, params = {} }: JSONRPCRequest): Promise<object> {
  switch (method) {
    case 'initialize':
      return {
        protocolVersion:
          SUPPORTED_PROTOCOL_VERSIONS.find((each) => each === params.protocolVersion) ??
          LATEST_PROTOCOL_VERSION,
        capabilities: { tools: {} },
        serverInfo: { name: 'chatshop-ucp', title: context.merchant.name, version: VERSION },
      };
    case 'ping':
      return {};
    case 'tools/list':
      return { tools: OPERATIONS.map(describeTool) };
    case 'tools/call':
      return callTool(context, params);
    default:
      throw new ProtocolError('unknown_method', 'This endpoint has only tools.');
  }
}

export async function serveMcp(context: ShopContext, { method, body }: HttpRequest): Promise<HttpResponse> {
  if (method !== 'POST')
    throw new ProtocolError('method_not_allowed', 'This endpoint takes POST only.', { allow: 'POST' });
  const parsed = parseJson(body.toString());
  if (parsed === undefined) throw new ProtocolError('invalid_json', 'The body is not valid JSON.');
  const { data: message } = JSONRPCMessageSchema.safeParse(parsed);
  if (!message) throw new ProtocolError('invalid_message', 'Send one JSON-RPC message per request.');
  if (!('method' in message && 'id' in message)) return { statusCode: 202 };
  return jsonResponse(200, { jsonrpc: '2.0', id: message.id, result: await resultOf(context, message) });
}

export function mcpFailure(
  request: HttpRequest,
  { status, rpcCode, message, body, headers }: ProtocolError,
): HttpResponse {
  const sent = fieldsOf(parseJson(request.body.toString())).id;
  const id = typeof sent === 'string' || typeof sent === 'number' ? sent : null;
  const reply = { jsonrpc: '2.0', id, error: { code: rpcCode, message, data: body } };
  return jsonResponse(id !== null && PLAIN_RPC_ERRORS.includes(rpcCode) ? 200 : status, reply, headers);
}
