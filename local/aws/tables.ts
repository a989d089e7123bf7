import {
  CreateTableCommand,
  DeleteTableCommand,
  DescribeTableCommand,
  DynamoDBClient,
  type KeySchemaElement,
  ListTablesCommand,
  paginateScan as scanRawItems,
  PutItemCommand,
} from '@aws-sdk/client-dynamodb';
import { DeleteCommand, paginateScan } from '@aws-sdk/lib-dynamodb';
import { epochSeconds } from '../../functions/platform/clock';
import { entriesOf } from '../../functions/platform/collections';
import type { AwsClientOptions, Runtime } from '../../functions/platform/runtime';
import { conditionHeld, openTable } from '../../functions/platform/table';
import { type TableName, TABLES, type TableSpec } from '../../functions/platform/topology';
import { resourceName } from './names';

function keySchema({
  partitionKey,
  sortKey,
}: Pick<TableSpec, 'partitionKey' | 'sortKey'>): KeySchemaElement[] {
  const hash: KeySchemaElement = { AttributeName: partitionKey.name, KeyType: 'HASH' };
  return sortKey ? [hash, { AttributeName: sortKey.name, KeyType: 'RANGE' }] : [hash];
}

function createTableCommand(table: TableName, name: string): CreateTableCommand {
  const spec = TABLES[table];
  const keys = [spec, ...spec.indexes].flatMap(({ partitionKey, sortKey }) =>
    [partitionKey, sortKey ?? []].flat(),
  );
  const types = new Map(keys.map(({ name, type }) => [name, type]));
  const indexes = spec.indexes.map((index) => ({
    IndexName: index.name,
    KeySchema: keySchema(index),
    Projection: { ProjectionType: 'KEYS_ONLY' as const },
  }));
  return new CreateTableCommand({
    TableName: name,
    BillingMode: 'PAY_PER_REQUEST',
    KeySchema: keySchema(spec),
    AttributeDefinitions: [...types].map(([AttributeName, AttributeType]) => ({
      AttributeName,
      AttributeType,
    })),
    GlobalSecondaryIndexes: indexes.length > 0 ? indexes : undefined,
  });
}

async function tableNames(client: DynamoDBClient): Promise<string[]> {
  return (await client.send(new ListTablesCommand())).TableNames ?? [];
}

async function createTable(client: DynamoDBClient, table: TableName, name: string): Promise<void> {
  let status = (await client.send(createTableCommand(table, name))).TableDescription?.TableStatus;
  while (status !== 'ACTIVE')
    status = (await client.send(new DescribeTableCommand({ TableName: name }))).Table?.TableStatus;
}

async function moveItems(client: DynamoDBClient, from: string, to: string): Promise<void> {
  for await (const { Items = [] } of scanRawItems({ client }, { TableName: from })) {
    for (const Item of Items) await client.send(new PutItemCommand({ TableName: to, Item }));
  }
  await client.send(new DeleteTableCommand({ TableName: from }));
  while ((await tableNames(client)).includes(from));
}

async function lacksAnIndex(client: DynamoDBClient, table: TableName): Promise<boolean> {
  const { Table } = await client.send(new DescribeTableCommand({ TableName: resourceName(table) }));
  return (Table?.GlobalSecondaryIndexes?.length ?? 0) < TABLES[table].indexes.length;
}

/** Dynalite cannot add an index, so a saved table that lacks one is rebuilt by way of a copy, which survives a crash. */
export async function createMissingTables(aws: AwsClientOptions): Promise<void> {
  const client = new DynamoDBClient(aws);
  const names = new Set(await tableNames(client));
  for (const [table] of entriesOf(TABLES)) {
    const name = resourceName(table);
    const copy = `${name}-copy`;
    if (names.has(name) && (await lacksAnIndex(client, table))) {
      if (!names.has(copy)) await createTable(client, table, copy);
      await moveItems(client, name, copy);
      names.add(copy).delete(name);
    }
    if (!names.has(name)) await createTable(client, table, name);
    if (names.has(copy)) await moveItems(client, copy, name);
  }
  client.destroy();
}

/** Deletes expired items, as DynamoDB's TTL eventually does on AWS. */
export async function sweepExpired(runtime: Runtime): Promise<void> {
  for (const [table, { ttlAttribute, partitionKey, sortKey = partitionKey }] of entriesOf(TABLES)) {
    if (!ttlAttribute) continue;
    const { client, name } = openTable(runtime, table);
    const expired = {
      TableName: name,
      ExpressionAttributeNames: { '#ttl': ttlAttribute },
      ExpressionAttributeValues: { ':now': epochSeconds(runtime.clock.now()) },
    };
    for await (const { Items = [] } of paginateScan(
      { client },
      { ...expired, FilterExpression: '#ttl < :now' },
    )) {
      for (const item of Items as Record<string, unknown>[]) {
        const Key = { [partitionKey.name]: item[partitionKey.name], [sortKey.name]: item[sortKey.name] };
        await conditionHeld(
          client.send(new DeleteCommand({ ...expired, Key, ConditionExpression: '#ttl < :now' })),
        );
      }
    }
  }
}
