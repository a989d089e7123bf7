// AWS's adapter, which starts a stdio server for each request.
import { join } from 'node:path';
import {
  APIGatewayProxyEventV2Handler,
  StdioServerAdapterRequestHandler,
} from '@aws/run-mcp-servers-with-aws-lambda';

const adapter = new APIGatewayProxyEventV2Handler(
  new StdioServerAdapterRequestHandler({
    command: process.execPath,
    args: [join(import.meta.dirname, '../plain-stdio/index.mjs')],
    env: process.env as Record<string, string>,
  }),
);

export const handler = adapter.handle.bind(adapter);
