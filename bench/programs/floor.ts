// The lower bound: a server with no merchant lookup, validation or search, which reads fixed keys.
// It takes chatshop's shortcuts: the in-memory transport, no Ajv and no document client.
import { BatchGetItemCommand, DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  CallToolRequestSchema,
  type JSONRPCRequest,
  ListToolsRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import type { APIGatewayProxyEventV2, APIGatewayProxyStructuredResultV2 } from 'aws-lambda';

const { PRODUCTS_TABLE: table = '', KNOWN_KEYS = '[]' } = process.env;
const Keys = (JSON.parse(KNOWN_KEYS) as { pk: string; sk: string }[]).map(({ pk, sk }) => ({
  pk: { S: pk },
  sk: { S: sk },
}));
const dynamodb = new DynamoDBClient();
const jsonSchemaValidator = {
  getValidator(): never {
    throw new Error('The floor elicits nothing.');
  },
};

export async function handler({
  body = '',
}: APIGatewayProxyEventV2): Promise<APIGatewayProxyStructuredResultV2> {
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
  const [ours, theirs] = InMemoryTransport.createLinkedPair();
  const reply = new Promise<object>((resolve) => (ours.onmessage = resolve));
  await server.connect(theirs);
  await ours.send(JSON.parse(body) as JSONRPCRequest);
  return { statusCode: 200, body: JSON.stringify(await reply) };
}
