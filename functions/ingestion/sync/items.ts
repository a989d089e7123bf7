import { createHash } from 'node:crypto';
import { paginateQuery, PutCommand } from '@aws-sdk/lib-dynamodb';
import { MAX_PRODUCT_BYTES } from '../../catalog/product';
import { type ProductItem, productKey } from '../../catalog/store';
import { DAY, epochSeconds } from '../../platform/clock';
import { inParallel } from '../../platform/parallel';
import { conditionHeld, type Table } from '../../platform/table';

export const PARALLEL_WRITES = 32;
/** DynamoDB's limit for a sort key. */
const MAX_ID_BYTES = 1024;
/** Longer than any queue or stream can hold an event back. */
const DELETED_ITEM_LIFE_MS = 15 * DAY;

export function fingerprintOf(json: string): string {
  return createHash('sha256').update(json).digest().toString('base64url', 0, 16);
}

export function isStorableId(id: string): boolean {
  return id !== '' && Buffer.byteLength(id) <= MAX_ID_BYTES;
}

export function whyNotStorable(id: string, json: string): string | undefined {
  if (!isStorableId(id)) return `The id is empty or longer than ${MAX_ID_BYTES} bytes.`;
  if (Buffer.byteLength(json) > MAX_PRODUCT_BYTES)
    return `The product is over ${MAX_PRODUCT_BYTES / 1024} KB.`;
  return undefined;
}

/** Without `json`, the item records a deletion. */
export function productItem(
  merchantKey: string,
  id: string,
  json: string | undefined,
  observedAt: number,
): ProductItem {
  const content = json
    ? { product: json, fingerprint: fingerprintOf(json) }
    : { ttl: epochSeconds(observedAt + DELETED_ITEM_LIFE_MS) };
  return { ...productKey(merchantKey, id), formatVersion: 1, ...content, observedAt };
}

/** Stores each item unless the stored one was read later. Returns how many were stored. */
export async function writeUnlessNewer(table: Table, items: ProductItem[]): Promise<number> {
  let stored = 0;
  await inParallel(items, PARALLEL_WRITES, async (Item) => {
    const put = new PutCommand({
      TableName: table.name,
      Item,
      ConditionExpression: 'attribute_not_exists(observedAt) OR observedAt <= :observedAt',
      ExpressionAttributeValues: { ':observedAt': Item.observedAt },
    });
    if (await conditionHeld(table.client.send(put))) stored++;
  });
  return stored;
}

/** Every item of the partitions, a page at a time, with each partition's next page already on its way. */
export async function* pagesOf<Item>(
  table: Table,
  partitions: string[],
  attributes: (keyof Item & string)[],
): AsyncGenerator<Item[]> {
  const ask = (pages: ReturnType<typeof paginateQuery>): Promise<IteratorResult<{ Items?: unknown[] }>> => {
    const next = pages.next();
    // It is awaited later, unless the caller has stopped by then.
    next.catch(() => undefined);
    return next;
  };
  const readers = partitions.map((pk) => {
    const pages = paginateQuery(
      { client: table.client },
      {
        TableName: table.name,
        KeyConditionExpression: 'pk = :pk',
        ExpressionAttributeValues: { ':pk': pk },
        ProjectionExpression: attributes.map((name) => `#${name}`).join(', '),
        ExpressionAttributeNames: Object.fromEntries(attributes.map((name) => [`#${name}`, name])),
        ConsistentRead: true,
      },
    );
    return { pages, next: ask(pages) };
  });
  for (let reader = readers.shift(); reader; reader = readers.shift()) {
    const page = await reader.next;
    if (page.done) continue;
    readers.push({ pages: reader.pages, next: ask(reader.pages) });
    yield (page.value.Items ?? []) as Item[];
  }
}
