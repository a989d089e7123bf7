// The naive baseline: it reads all of the merchant's products, then filters by substring.
import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { DynamoDBDocumentClient, paginateQuery } from '@aws-sdk/lib-dynamodb';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import * as z from 'zod';
import type { Product } from '../../functions/catalog/product';

const PAGE_SIZE = 20;
const { PRODUCTS_TABLE: TableName, PARTITIONS = '' } = process.env;
const client = DynamoDBDocumentClient.from(new DynamoDBClient());

async function readPartition(pk: string): Promise<Product[]> {
  const products: Product[] = [];
  const query = { TableName, KeyConditionExpression: 'pk = :pk', ExpressionAttributeValues: { ':pk': pk } };
  for await (const { Items = [] } of paginateQuery({ client }, query)) {
    // Either layout: attributes in one partition, or chatshop's JSON text in several.
    products.push(
      ...Items.map((item) => (item.product ? JSON.parse(item.product as string) : item) as Product),
    );
  }
  return products;
}

export function createPlainServer(): McpServer {
  const server = new McpServer({ name: 'plain', version: '1' });
  server.registerTool(
    'listProducts',
    { inputSchema: { searchQuery: z.string() } },
    async ({ searchQuery }) => {
      const all = (await Promise.all(PARTITIONS.split(',').map(readPartition))).flat();
      const products = all
        .filter(({ name, description }) => `${name} ${description}`.toLowerCase().includes(searchQuery))
        .slice(0, PAGE_SIZE);
      return { structuredContent: { products }, content: [] };
    },
  );
  return server;
}
