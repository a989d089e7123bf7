import { PutCommand } from '@aws-sdk/lib-dynamodb';
import { listedUnderMerchant } from './due';
import type { Upgrade } from './stored-format';
import { conditionHeld, getItem, type Table } from './table';

const MAX_ROUNDS = 30;

export interface Versioned {
  pk: string;
  version: number;
}

/** A table with no sort key cannot list a merchant's items by itself. An item's own due attributes win. */
const listed = (item: { pk: string }): object =>
  'sk' in item ? item : { ...listedUnderMerchant(item.pk), ...item };

/** False if an item with this key is already there. */
export function insertItem(table: Table, item: { pk: string }): Promise<boolean> {
  const put = { TableName: table.name, Item: listed(item), ConditionExpression: 'attribute_not_exists(pk)' };
  return conditionHeld(table.client.send(new PutCommand(put)));
}

export function sameVersionAs(item: Versioned): {
  ConditionExpression: string;
  ExpressionAttributeValues: Record<string, number>;
} {
  return { ConditionExpression: 'version = :seen', ExpressionAttributeValues: { ':seen': item.version } };
}

/**
 * Compare-and-set. After a lost race `change` runs again on the winner's item, so it must be pure; it returns
 * undefined to leave the item alone. The result's `item` is undefined if the item was deleted meanwhile.
 */
export async function changeItem<Item extends Versioned>(
  table: Table,
  upgrade: Upgrade<Item>,
  seen: Item,
  change: (item: Item) => Item | undefined,
): Promise<{ item: Item | undefined; changed: boolean }> {
  let item: Item | undefined = seen;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const changed: Item | undefined = item && change(item);
    if (!item || !changed) return { item, changed: false };
    const next = { ...changed, version: item.version + 1 };
    const put = new PutCommand({ TableName: table.name, Item: listed(next), ...sameVersionAs(item) });
    if (await conditionHeld(table.client.send(put))) return { item: next, changed: true };
    item = await getItem(table, { pk: seen.pk }, upgrade);
  }
  throw new Error('An item kept changing under a compare-and-set.');
}
