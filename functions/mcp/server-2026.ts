// MCP 2026-07-28, in which every request names its revision. Its SDK loads with the first such request.
import type { JSONRPCRequest } from '@modelcontextprotocol/sdk/types.js';
import { createMcpHandler, type ListToolsResult, Server } from '@modelcontextprotocol/server';
import { type HttpRequest, type HttpResponse, jsonResponse } from '../platform/http';
import { instructionsFor } from './instructions';
import { methodsOf, SERVER_OPTIONS, type ServerContext } from './methods';
import { type Reply, RPC_ERRORS, withPlainError } from './rpc';

function createServer(context: ServerContext, method: string, toolArguments: unknown): Server {
  const methods = methodsOf(context, toolArguments);
  const instructions = method === 'server/discover' ? instructionsFor(context.merchant) : undefined;
  const server = new Server(methods.info, { ...SERVER_OPTIONS, instructions });
  server.setRequestHandler('tools/list', () => methods.listTools() as ListToolsResult);
  server.setRequestHandler('tools/call', methods.callTool);
  server.setRequestHandler('resources/list', methods.listResources);
  server.setRequestHandler('resources/templates/list', () => ({ resourceTemplates: [] }));
  server.setRequestHandler('resources/read', methods.readResource);
  return server;
}

/** The SDK checks the revision and the `Mcp-*` headers against the body, and adds this revision's result fields. */
export async function answer2026(
  context: ServerContext,
  request: JSONRPCRequest,
  toolArguments: unknown,
  headers: HttpRequest['headers'],
): Promise<HttpResponse> {
  const { id, method } = request;
  // The SDK would open an event stream, which API Gateway cannot hold. No other method sends more than its result.
  if (method === 'subscriptions/listen') {
    const error = { code: RPC_ERRORS.methodNotFound, message: 'This shop has no subscriptions.' };
    return jsonResponse(404, { jsonrpc: '2.0', id, error });
  }
  // Any other header may hold a character that `Request` refuses.
  const checked = Object.entries(headers).filter(([name]) =>
    /^(content-type|mcp-(protocol-version|method|name))$/.test(name),
  );
  const handler = createMcpHandler(() => createServer(context, method, toolArguments), { legacy: 'reject' });
  const response = await handler.fetch(
    new Request(context.publicUrl, { method: 'POST', headers: checked as [string, string][] }),
    { parsedBody: request },
  );
  return jsonResponse(response.status, withPlainError((await response.json()) as Reply, method));
}
