// MCP up to 2025-11-25, which begins with `initialize`.
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  CallToolRequestSchema,
  type JSONRPCRequest,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  ReadResourceRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { type HttpResponse, jsonResponse } from '../platform/http';
import { instructionsFor } from './instructions';
import { methodsOf, SERVER_OPTIONS, type ServerContext } from './methods';
import { type Reply, withPlainError } from './rpc';

/** The low-level server, because `McpServer` would answer bad input itself, outside our error envelope. */
export function createServer(context: ServerContext, method: string, toolArguments: unknown): Server {
  const methods = methodsOf(context, toolArguments);
  // Only this reply carries them, and writing them loads the currency formats.
  const instructions = method === 'initialize' ? instructionsFor(context.merchant) : undefined;
  const server = new Server(methods.info, { ...SERVER_OPTIONS, instructions });
  server.setRequestHandler(ListToolsRequestSchema, methods.listTools);
  server.setRequestHandler(CallToolRequestSchema, methods.callTool);
  server.setRequestHandler(ListResourcesRequestSchema, methods.listResources);
  server.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({ resourceTemplates: [] }));
  server.setRequestHandler(ReadResourceRequestSchema, methods.readResource);
  return server;
}

/**
 * Hands one request to a new SDK server. The SDK's HTTP transport is not used: the endpoint has already made most
 * of its checks, and its web streams cost a tenth of a cold start and of a warm search.
 */
export async function answer(
  context: ServerContext,
  request: JSONRPCRequest,
  toolArguments: unknown,
): Promise<HttpResponse> {
  const [ours, theirs] = InMemoryTransport.createLinkedPair();
  const reply = new Promise<object>((resolve) => (ours.onmessage = resolve));
  await createServer(context, request.method, toolArguments).connect(theirs);
  await ours.send(request);
  return jsonResponse(200, withPlainError((await reply) as Reply, request.method));
}
