import { paginateQuery } from '@aws-sdk/lib-dynamodb';
import { sha256, shardOf } from './hash';
import { allOrFirstFailure } from './parallel';
import type { Table } from './table';
import { DUE_INDEX } from './topology';

const DUE_SHARDS = 4;
const NEVER = Number.MAX_SAFE_INTEGER;

export interface Due {
  dueAt?: number;
  dueShard?: number;
}

/** The attributes that put an item in the due index, or take it out. */
export function dueAttributes(pk: string, dueAt: number | undefined): Due {
  return { dueAt, dueShard: dueAt === undefined ? undefined : shardOf(pk, DUE_SHARDS) };
}

/** 48 bits of a hash, so no two merchants are likely to share one. Stored data depends on it never changing. */
const ownShard = (merchantKey: string): number => DUE_SHARDS + parseInt(sha256(merchantKey).slice(0, 12), 16);

/**
 * The attributes that let a merchant's removal find an item which has no due time, such as a checkout. It waits in
 * the due index, in a shard of the merchant's own that the sweeper never reads, so it costs no extra call.
 */
export function listedUnderMerchant(pk: string): Required<Due> {
  return { dueShard: ownShard(pk.slice(0, pk.indexOf('#'))), dueAt: NEVER };
}

async function* shardPages(table: Table, shard: number, now: number): AsyncGenerator<string[]> {
  const query = {
    TableName: table.name,
    IndexName: DUE_INDEX.name,
    KeyConditionExpression: 'dueShard = :shard AND dueAt <= :now',
    ExpressionAttributeValues: { ':shard': shard, ':now': now },
  };
  for await (const { Items = [] } of paginateQuery({ client: table.client, pageSize: 500 }, query))
    yield (Items as { pk: string }[]).map(({ pk }) => pk);
}

/** The keys of what has `listedUnderMerchant`, a page at a time. */
export async function* listedKeysOf(table: Table, merchantKey: string): AsyncGenerator<string[]> {
  for await (const keys of shardPages(table, ownShard(merchantKey), NEVER))
    yield keys.filter((pk) => pk.startsWith(`${merchantKey}#`));
}

/** Hands over the keys of what is due, a page at a time. It reads nothing that is not due. */
export async function forEachDuePage(
  table: Table,
  now: number,
  onPage: (keys: string[]) => Promise<void> | void,
): Promise<void> {
  const shards = Array.from({ length: DUE_SHARDS }, async (_, shard) => {
    for await (const keys of shardPages(table, shard, now)) await onPage(keys);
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
