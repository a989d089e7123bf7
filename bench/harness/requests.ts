import type { APIGatewayProxyEventV2 } from 'aws-lambda';
import type { HttpResponse } from '../../functions/platform/http';

const MCP_HEADERS = {
  accept: 'application/json, text/event-stream',
  'content-type': 'application/json',
};

export const rpcBody = (method: string, params: object = {}): string =>
  JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });

/** The parts of API Gateway's event that the measured servers read. */
export function mcpEvent(
  url: string,
  merchantKey: string,
  body: string,
  sourceIp = '127.0.0.1',
): Partial<APIGatewayProxyEventV2> {
  const http = { method: 'POST', path: '/mcp', sourceIp };
  return {
    rawPath: '/mcp',
    rawQueryString: `merchantKey=${merchantKey}`,
    headers: { ...MCP_HEADERS, host: new URL(url).host },
    requestContext: { http } as APIGatewayProxyEventV2['requestContext'],
    body,
  };
}

/** Throws on any failure, so that a quick error is never timed as a quick answer. */
export function resultOf<Result>({ body = '{}' }: Pick<HttpResponse, 'body'>): Result {
  const { result } = JSON.parse(body) as {
    result?: Result & { isError?: boolean; structuredContent?: object };
  };
  if (!result) throw new Error(`The request failed: ${body.slice(0, 300)}`);
  if (result.isError) throw new Error(`The tool refused: ${JSON.stringify(result.structuredContent)}`);
  return result;
}
