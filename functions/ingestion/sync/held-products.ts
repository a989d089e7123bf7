import { DeleteCommand, paginateQuery, PutCommand, UpdateCommand } from '@aws-sdk/lib-dynamodb';
import { type ProductItem, productKey } from '../../catalog/store';
import { readItems } from '../../platform/batch-read';
import { type Clock, HOUR } from '../../platform/clock';
import { chunks } from '../../platform/collections';
import { inParallel } from '../../platform/parallel';
import { conditionHeld, type Table } from '../../platform/table';
import { pagesOf, PARALLEL_WRITES } from './items';
import {
  type CheckedItem,
  holdIfPriceJumps,
  type PriceJump,
  priceJumpsOf,
  sourceProductIn,
} from './price-jumps';
import { markSearchBehind } from './state';

const IDS_PER_READ = 200;
const MAX_LISTED_JUMPS = 3;
export const MAX_LISTED_HELD = 50;

interface Deps {
  products: Table;
  clock: Clock;
}

/** A product that is off sale until its new price is confirmed. */
export interface HeldProduct {
  id: string;
  name: string;
  currency: string;
  /** The first few. */
  jumps: PriceJump[];
  /** Names this version of the product, so that a confirmation cannot apply to a later one. */
  fingerprint: string;
}

/** Says that a product may be held, which spares a scan of the catalog. Its own item has the last word. */
interface Pointer {
  sk: string;
  heldAt: number;
}

export const heldPartition = (merchantKey: string): string => `${merchantKey}#held`;

/** Every writer of products passes its items through here, and stores what comes back. */
export async function checkPrices(
  { products, clock }: Deps,
  merchantKey: string,
  items: ProductItem[],
  stored: CheckedItem[],
): Promise<CheckedItem[]> {
  const storedById = new Map(stored.map((item) => [item.sk, item]));
  const checked = items.map((item) => holdIfPriceJumps(item, storedById.get(item.sk), clock.now()));
  // The pointer comes first, so that no held product is ever missing from the list.
  await inParallel(
    checked.filter(({ heldProduct }) => heldProduct),
    PARALLEL_WRITES,
    async ({ sk }) => {
      const Item = { pk: heldPartition(merchantKey), sk, heldAt: clock.now() };
      await products.client.send(new PutCommand({ TableName: products.name, Item }));
    },
  );
  return checked;
}

function heldIn(item: CheckedItem, now: number): HeldProduct[] {
  const product = item.heldProduct ? sourceProductIn(item) : undefined;
  if (!product) return [];
  const { id, name, currency } = product;
  const jumps = priceJumpsOf(product, item.lastPrices ?? [], now).slice(0, MAX_LISTED_JUMPS);
  return [{ id, name, currency: currency.toUpperCase(), jumps, fingerprint: item.fingerprint ?? '' }];
}

async function readHeld(
  { products, clock }: Deps,
  merchantKey: string,
): Promise<{ held: HeldProduct[]; pointers: Pointer[] }> {
  const pointers: Pointer[] = [];
  for await (const page of pagesOf<Pointer>(products, [heldPartition(merchantKey)], ['sk', 'heldAt']))
    for (const pointer of page) pointers.push(pointer);
  const held: HeldProduct[] = [];
  for (const some of chunks(pointers, IDS_PER_READ)) {
    const keys = some.map(({ sk }) => productKey(merchantKey, sk));
    const items = await readItems<CheckedItem>(products, clock, keys);
    held.push(...items.flatMap((item) => heldIn(item, clock.now())));
  }
  return { held: held.sort((a, b) => (a.id < b.id ? -1 : 1)), pointers };
}

export async function readHeldProducts(deps: Deps, merchantKey: string): Promise<HeldProduct[]> {
  return (await readHeld(deps, merchantKey)).held;
}

export interface SomeHeld {
  held: HeldProduct[];
  /** The id to go on after. Absent if no other product is held. */
  next?: string;
}

/**
 * The first `count` whose ids come after `after`. Pointers outlive their holds until a sync prunes them, so it
 * gives up after `maxRead` of them, and may return no product and yet a `next`.
 */
export async function readSomeHeldProducts(
  { products, clock }: Deps,
  merchantKey: string,
  { count, after, maxRead = 500 }: { count: number; after?: string; maxRead?: number },
): Promise<SomeHeld> {
  const pk = heldPartition(merchantKey);
  const pages = paginateQuery(
    {
      client: products.client,
      pageSize: MAX_LISTED_HELD,
      startingToken: after ? { pk, sk: after } : undefined,
    },
    {
      TableName: products.name,
      KeyConditionExpression: 'pk = :pk',
      ExpressionAttributeValues: { ':pk': pk },
      ConsistentRead: true,
    },
  );
  const held: HeldProduct[] = [];
  let read = 0;
  for await (const { Items = [], LastEvaluatedKey } of pages) {
    const keys = (Items as Pointer[]).map(({ sk }) => productKey(merchantKey, sk));
    const items = await readItems<CheckedItem>(products, clock, keys);
    const inOrder = keys.flatMap(({ sk }) => items.find((item) => item.sk === sk) ?? []);
    held.push(...inOrder.flatMap((item) => heldIn(item, clock.now())));
    if (held.length > count) return { held: held.slice(0, count), next: held[count - 1]?.id };
    if ((read += keys.length) >= maxRead)
      return { held, next: (LastEvaluatedKey as Pointer | undefined)?.sk };
  }
  return { held };
}

/** As `readHeldProducts`, and deletes unused pointers, except new ones whose product may yet be written. */
export async function pruneHeldProducts(deps: Deps, merchantKey: string): Promise<HeldProduct[]> {
  const { products, clock } = deps;
  const { held, pointers } = await readHeld(deps, merchantKey);
  const ids = new Set(held.map(({ id }) => id));
  const unused = pointers.filter(({ sk, heldAt }) => !ids.has(sk) && heldAt < clock.now() - HOUR);
  await inParallel(unused, PARALLEL_WRITES, async ({ sk, heldAt }) => {
    const remove = new DeleteCommand({
      TableName: products.name,
      Key: { pk: heldPartition(merchantKey), sk },
      ConditionExpression: 'heldAt = :heldAt',
      ExpressionAttributeValues: { ':heldAt': heldAt },
    });
    await conditionHeld(products.client.send(remove));
  });
  return held;
}

/** Puts these on sale at their new prices. Returns those that had not changed again meanwhile. */
export async function releaseHeldProducts<Product extends Pick<HeldProduct, 'id' | 'fingerprint'>>(
  products: Table,
  merchantKey: string,
  held: Product[],
): Promise<Product[]> {
  const released = new Set<string>();
  // Marked before, in case this call dies halfway, and after, in case a rebuild started in between.
  await markSearchBehind(products, merchantKey);
  await inParallel(held, PARALLEL_WRITES, async ({ id, fingerprint }) => {
    const update = new UpdateCommand({
      TableName: products.name,
      Key: productKey(merchantKey, id),
      UpdateExpression: 'SET product = heldProduct REMOVE heldProduct, lastPrices',
      ConditionExpression: 'fingerprint = :fingerprint AND attribute_exists(heldProduct)',
      ExpressionAttributeValues: { ':fingerprint': fingerprint },
    });
    if (await conditionHeld(products.client.send(update))) released.add(id);
  });
  await markSearchBehind(products, merchantKey);
  return held.filter(({ id }) => released.has(id));
}
