import { type AttributeValue, BatchGetItemCommand, type KeysAndAttributes } from '@aws-sdk/client-dynamodb';
import { unmarshall } from '@aws-sdk/util-dynamodb';
import type { Clock } from './clock';
import { chunks } from './collections';
import type { Table } from './table';

const MAX_BATCH_GET = 100;
const MAX_BATCH_ATTEMPTS = 6;

interface Key {
  pk: string;
  sk?: string;
}

/** Strongly consistent, and in no order. Keys must differ. */
export async function readItems<Item>(table: Table, clock: Clock, keys: Key[]): Promise<Item[]> {
  return (await readWireItems(table, clock, keys)).map((item) => unmarshall(item) as Item);
}

type WireItem = Record<string, AttributeValue>;

/** Every search comes this way, so it skips the document client's conversions. */
export async function readWireItems(
  table: Table,
  clock: Clock,
  keys: Key[],
  ProjectionExpression?: string,
): Promise<WireItem[]> {
  const wireKeys = keys.map(({ pk, sk }) => ({ pk: { S: pk }, ...(sk !== undefined && { sk: { S: sk } }) }));
  const batches = chunks(wireKeys, MAX_BATCH_GET).map((Keys) =>
    readBatch(table, clock, { Keys, ProjectionExpression, ConsistentRead: true }),
  );
  return (await Promise.all(batches)).flat();
}

async function readBatch(
  { client, name }: Table,
  clock: Clock,
  batch: KeysAndAttributes,
): Promise<WireItem[]> {
  const items: WireItem[] = [];
  for (let attempt = 0, { Keys } = batch; attempt < MAX_BATCH_ATTEMPTS;) {
    const RequestItems = { [name]: { ...batch, Keys } };
    const { Responses, UnprocessedKeys } = await client.send(new BatchGetItemCommand({ RequestItems }));
    items.push(...(Responses?.[name] ?? []));
    Keys = UnprocessedKeys?.[name]?.Keys ?? [];
    if (Keys.length === 0) return items;
    // A reply that was cut short by its size is no throttling.
    if (!Responses?.[name]?.length) await clock.sleep(25 * 2 ** attempt++);
  }
  throw new Error('DynamoDB kept throttling a batch read.');
}
