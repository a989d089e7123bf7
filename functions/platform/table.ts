import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { DynamoDBDocumentClient, GetCommand } from '@aws-sdk/lib-dynamodb';
import { isErrorNamed } from './errors';
import { quickCallOptions, type Runtime, setting } from './runtime';
import type { Upgrade } from './stored-format';
import { type TableName, TABLES } from './topology';

export interface Table {
  client: DynamoDBDocumentClient;
  name: string;
}

// A function's tables share one client, and so one pool of warm connections.
const clients = new WeakMap<Runtime, DynamoDBDocumentClient>();

export function openTable(runtime: Runtime, table: TableName): Table {
  const client =
    clients.get(runtime) ??
    DynamoDBDocumentClient.from(new DynamoDBClient(quickCallOptions(runtime)), {
      marshallOptions: { removeUndefinedValues: true },
    });
  clients.set(runtime, client);
  return { client, name: setting(runtime, TABLES[table].setting) };
}

/** A strongly consistent read of an item that this code wrote. Only pointers and counters need no `upgrade`. */
export async function getItem<Item>(
  table: Table,
  key: { pk: string; sk?: string },
  upgrade?: Upgrade<Item>,
): Promise<Item | undefined> {
  const reply = await table.client.send(
    new GetCommand({ TableName: table.name, Key: key, ConsistentRead: true }),
  );
  return reply.Item && (upgrade ? upgrade(reply.Item) : (reply.Item as Item));
}

/** False when the write's condition failed. The caller re-reads: a retried write can lose to itself. */
export async function conditionHeld(write: Promise<unknown>): Promise<boolean> {
  try {
    await write;
    return true;
  } catch (error) {
    if (isErrorNamed(error, 'ConditionalCheckFailedException')) return false;
    throw error;
  }
}
