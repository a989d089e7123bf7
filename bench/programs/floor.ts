// The lower bound: a server with no merchant lookup, validation or search, which reads fixed keys.
import { BatchGetItemCommand, DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import type { APIGatewayProxyEventV2, APIGatewayProxyStructuredResultV2 } from 'aws-lambda';
import { handleWith } from './web';

const { PRODUCTS_TABLE: table = '', KNOWN_KEYS = '[]' } = process.env;
const Keys = (JSON.parse(KNOWN_KEYS) as { pk: string; sk: string }[]).map(({ pk, sk }) => ({
  pk: { S: pk },
  sk: { S: sk },
}));
const dynamodb = new DynamoDBClient();
const jsonSchemaValidator = new AjvJsonSchemaValidator();

export function handler(event: APIGatewayProxyEventV2): Promise<APIGatewayProxyStructuredResultV2> {
  const server = new Server(
    { name: 'floor', version: '1' },
    { capabilities: { tools: {} }, jsonSchemaValidator },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: [{ name: 'listProducts', inputSchema: { type: 'object' } }],
  }));
  server.setRequestHandler(CallToolRequestSchema, async () => {
    const { Responses } = await dynamodb.send(
      new BatchGetItemCommand({ RequestItems: { [table]: { Keys } } }),
    );
    const products = Responses?.[table]?.map(({ product }) => JSON.parse(product?.S ?? '') as unknown);
    return { structuredContent: { products }, content: [] };
  });
  return handleWith(server, event);
}
