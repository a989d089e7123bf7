import { paginateQuery } from '@aws-sdk/lib-dynamodb';
import { shardOf } from './hash';
import { allOrFirstFailure } from './parallel';
import type { Table } from './table';
import { DUE_INDEX } from './topology';

const DUE_SHARDS = 4;

export interface Due {
  dueAt?: number;
  dueShard?: number;
}

/** The attributes that put an item in the due index, or take it out. */
export function dueAttributes(pk: string, dueAt: number | undefined): Due {
  return { dueAt, dueShard: dueAt === undefined ? undefined : shardOf(pk, DUE_SHARDS) };
}

/** Hands over the keys of what is due, a page at a time. It reads nothing that is not due. */
export async function forEachDuePage(
  table: Table,
  now: number,
  onPage: (keys: string[]) => Promise<void> | void,
): Promise<void> {
  const shards = Array.from({ length: DUE_SHARDS }, async (_, shard) => {
    const query = {
      TableName: table.name,
      IndexName: DUE_INDEX.name,
      KeyConditionExpression: 'dueShard = :shard AND dueAt <= :now',
      ExpressionAttributeValues: { ':shard': shard, ':now': now },
    };
    for await (const { Items = [] } of paginateQuery({ client: table.client, pageSize: 500 }, query)) {
      await onPage((Items as { pk: string }[]).map(({ pk }) => pk));
    }
  });
  await allOrFirstFailure(shards);
}

/** The keys of one merchant's items that are due by `time`. It reads the index entries of every merchant's. */
export async function dueKeysOf(table: Table, merchantKey: string, time: number): Promise<string[]> {
  const found: string[] = [];
  await forEachDuePage(
    table,
    time,
    (keys) => void found.push(...keys.filter((pk) => pk.startsWith(`${merchantKey}#`))),
  );
  return found;
}
