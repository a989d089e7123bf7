import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import type { APIGatewayProxyEventV2, APIGatewayProxyStructuredResultV2 } from 'aws-lambda';

/** A minimal adapter from API Gateway to a stateless MCP server. */
export async function handleWith(
  server: Pick<Server, 'connect' | 'close'>,
  { headers, body = '' }: APIGatewayProxyEventV2,
): Promise<APIGatewayProxyStructuredResultV2> {
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  const request = new Request('https://shop.example/mcp', {
    method: 'POST',
    headers: headers as HeadersInit,
  });
  const response = await transport.handleRequest(request, { parsedBody: JSON.parse(body) });
  const reply = { statusCode: response.status, body: await response.text() };
  await server.close();
  return reply;
}
