import {
  type AttributeValue,
  DescribeTableCommand,
  DynamoDBClient,
  QueryCommand,
  ScanCommand,
  type ScanCommandInput,
} from '@aws-sdk/client-dynamodb';
import type { EngineConfig } from '../../../merchants/config/database-source';
import { mapValues } from '../../../platform/collections';
import type { PlainRecord } from '../../../platform/json';
import { merchantCredentials } from '../aws-credentials';
import {
  CONNECT_TIMEOUT_MS,
  type Connection,
  type EngineContext,
  type Page,
  QUERY_TIMEOUT_MS,
} from './connection';
import { exactNumber } from './values';

type Item = Record<string, AttributeValue>;

const SAMPLE_SIZE = 25;

function plain(value: AttributeValue): unknown {
  if (value.N !== undefined) return exactNumber(value.N);
  if (value.M) return mapValues(value.M, plain);
  return value.S ?? value.BOOL ?? value.L?.map(plain) ?? value.SS?.sort() ?? value.NS?.sort() ?? null;
}

function attribute(value: string | number | boolean): AttributeValue {
  return typeof value === 'string'
    ? { S: value }
    : typeof value === 'number'
      ? { N: String(value) }
      : { BOOL: value };
}

function filterOf(where: EngineConfig<'dynamodb'>['where']): Partial<ScanCommandInput> {
  const tests = Object.entries(where);
  if (tests.length === 0) return {};
  return {
    FilterExpression: tests.map((_test, index) => `#w${index} = :w${index}`).join(' AND '),
    ExpressionAttributeNames: Object.fromEntries(tests.map(([name], index) => [`#w${index}`, name])),
    ExpressionAttributeValues: Object.fromEntries(
      tests.map(([, value], index) => [`:w${index}`, attribute(value)]),
    ),
  };
}

export async function connect(config: EngineConfig<'dynamodb'>, context: EngineContext): Promise<Connection> {
  const { table: TableName, region, pageSize } = config;
  const client = new DynamoDBClient({
    requestHandler: { connectionTimeout: CONNECT_TIMEOUT_MS, socketTimeout: QUERY_TIMEOUT_MS },
    ...context.aws,
    region,
    credentials: await merchantCredentials(config, context),
  });
  context.onClose(() => client.destroy());
  const options = { abortSignal: context.signal };
  const toRow = (item: Item): PlainRecord => mapValues(item, plain);
  const base = { TableName, ConsistentRead: true, ...filterOf(config.where) };

  const { Table } = await client.send(new DescribeTableCommand({ TableName }), options);
  const key = Table?.KeySchema?.find(({ KeyType }) => KeyType === 'HASH')?.AttributeName ?? '';
  const keyType = Table?.AttributeDefinitions?.find(
    ({ AttributeName }) => AttributeName === key,
  )?.AttributeType;

  async function scan(Limit: number, after?: string): Promise<Page> {
    const ExclusiveStartKey = after === undefined ? undefined : (JSON.parse(after) as Item);
    const reply = await client.send(new ScanCommand({ ...base, Limit, ExclusiveStartKey }), options);
    return {
      rows: (reply.Items ?? []).map(toRow),
      next: reply.LastEvaluatedKey && JSON.stringify(reply.LastEvaluatedKey),
    };
  }

  /** A page is one value's items, or part of them. */
  async function query(values: string[], after = '[0]'): Promise<Page> {
    const [index, ExclusiveStartKey] = JSON.parse(after) as [number, Item?];
    const value = values[index];
    if (value === undefined) return { rows: [] };
    const command = new QueryCommand({
      ...base,
      KeyConditionExpression: '#key = :key',
      ExpressionAttributeNames: { ...base.ExpressionAttributeNames, '#key': key },
      ExpressionAttributeValues: {
        ...base.ExpressionAttributeValues,
        ':key': keyType === 'N' ? { N: value } : { S: value },
      },
      ExclusiveStartKey,
    });
    const { Items = [], LastEvaluatedKey } = await client.send(command, options);
    const next = LastEvaluatedKey ? [index, LastEvaluatedKey] : index + 1 < values.length && [index + 1];
    return { rows: Items.map(toRow), next: next ? JSON.stringify(next) : undefined };
  }

  const sample = await scan(SAMPLE_SIZE);
  return {
    columnNames: [...new Set([key, ...sample.rows.flatMap((row) => Object.keys(row))])],
    onlyFilterColumn: key,
    page: (filter, after) =>
      filter && 'among' in filter ? query(filter.among, after) : scan(pageSize, after),
  };
}
