import { paginateQuery, PutCommand } from '@aws-sdk/lib-dynamodb';
import { PRODUCT_SHARDS, type ProductKey } from '../../catalog/store';
import { readItems } from '../../platform/batch-read';
import type { Clock } from '../../platform/clock';
import { sha256, shardOf } from '../../platform/hash';
import { upgradeOnRead } from '../../platform/stored-format';
import { conditionHeld, type Table } from '../../platform/table';
import { sameVersionAs, type Versioned } from '../../platform/versioned';
import { pagesOf } from '../sync/items';
import { isBefore, type Stamp } from './event';
import type { RowState } from './row-state';

const MAX_ROUNDS = 30;

export interface RowScope {
  products: Table;
  clock: Clock;
  merchant: { merchantKey: string };
}

export type StoredRow = RowState & { key: string };

interface StateItem extends ProductKey, Versioned {
  formatVersion: 1;
  /** JSON. */
  state: string;
}

const upgradeStateItem = upgradeOnRead<StateItem>('change event state');
const stateIn = (item: StateItem): unknown => JSON.parse(upgradeStateItem(item).state);

/** Every partition key here has `#rows#` in it, which is all that the functions that take events may write. */
const partition = (merchantKey: string, name: string | number): string => `${merchantKey}#rows#${name}`;
const SHARDS = Array.from({ length: PRODUCT_SHARDS }, (_, shard) => shard);

export function changePartitions(merchantKey: string): string[] {
  const names = [...SHARDS, ...SHARDS.map((shard) => `members#${shard}`), 'stream'];
  return names.map((name) => partition(merchantKey, name));
}

export function streamKey(merchantKey: string, sk: 'truncate' | 'report'): ProductKey {
  return { pk: partition(merchantKey, 'stream'), sk };
}

export function rowKey(merchantKey: string, key: string): ProductKey {
  return { pk: partition(merchantKey, shardOf(key, PRODUCT_SHARDS)), sk: key };
}

/** The keys of a product's rows follow this prefix. Some may have left it since. */
function membersOf(merchantKey: string, productId: string): ProductKey {
  const pk = partition(merchantKey, `members#${shardOf(productId, PRODUCT_SHARDS)}`);
  return { pk, sk: `${sha256(productId).slice(0, 32)}#` };
}

export async function addMember(
  { products, merchant }: RowScope,
  productId: string,
  key: string,
): Promise<void> {
  const { pk, sk } = membersOf(merchant.merchantKey, productId);
  await products.client.send(new PutCommand({ TableName: products.name, Item: { pk, sk: sk + key } }));
}

/** Compare-and-set. After a lost race `change` runs again, on the winner's state. */
export async function changeState<State>(
  { products, clock }: RowScope,
  key: ProductKey,
  change: (state: State | undefined) => Promise<State | undefined> | State | undefined,
): Promise<State | undefined> {
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const [seen] = await readItems<StateItem>(products, clock, [key]);
    const next = await change(seen && (stateIn(seen) as State));
    const state = JSON.stringify(next);
    if (state === seen?.state) return next;
    const put = new PutCommand({
      TableName: products.name,
      Item: { ...key, formatVersion: 1, state, version: (seen?.version ?? 0) + 1 },
      ...(seen ? sameVersionAs(seen) : { ConditionExpression: 'attribute_not_exists(pk)' }),
    });
    if (await conditionHeld(products.client.send(put))) return next;
  }
  throw new Error('A row kept changing under a compare-and-set.');
}

/** Leaves out the rows that are deleted, were there before the last truncate, or are of another generation. */
async function* liveRows(
  { products, clock, merchant }: RowScope,
  generation: number,
  pages: AsyncIterable<StateItem[]>,
): AsyncGenerator<StoredRow> {
  const [truncate] = await readItems<StateItem>(products, clock, [
    streamKey(merchant.merchantKey, 'truncate'),
  ]);
  const floor = truncate && (stateIn(truncate) as Stamp);
  for await (const page of pages) {
    for (const item of page) {
      const row = { ...(stateIn(item) as RowState), key: item.sk };
      if (row.values && row.stamp.generation === generation && !(floor && isBefore(row.stamp, floor)))
        yield row;
    }
  }
}

export function allRows(scope: RowScope, generation: number): AsyncGenerator<StoredRow> {
  const partitions = SHARDS.map((shard) => partition(scope.merchant.merchantKey, shard));
  return liveRows(
    scope,
    generation,
    pagesOf<StateItem>(scope.products, partitions, ['sk', 'state', 'formatVersion']),
  );
}

async function memberKeys({ products, merchant }: RowScope, productId: string): Promise<string[]> {
  const { pk, sk: prefix } = membersOf(merchant.merchantKey, productId);
  const query = {
    TableName: products.name,
    KeyConditionExpression: 'pk = :pk AND begins_with(sk, :prefix)',
    ExpressionAttributeValues: { ':pk': pk, ':prefix': prefix },
    ConsistentRead: true,
  };
  const keys: string[] = [];
  for await (const { Items = [] } of paginateQuery({ client: products.client }, query))
    keys.push(...(Items as ProductKey[]).map(({ sk }) => sk.slice(prefix.length)));
  return keys;
}

export async function* rowsOfProducts(
  scope: RowScope,
  generation: number,
  ids: string[],
): AsyncGenerator<StoredRow> {
  async function* candidates(): AsyncGenerator<StateItem[]> {
    const members = await Promise.all(ids.map((id) => memberKeys(scope, id)));
    // A row whose key is its product's id needs no member item.
    const keys = [...new Set([...ids, ...members.flat()])].map((key) =>
      rowKey(scope.merchant.merchantKey, key),
    );
    yield await readItems<StateItem>(scope.products, scope.clock, keys);
  }
  for await (const row of liveRows(scope, generation, candidates()))
    if (ids.includes(row.productId)) yield row;
}
