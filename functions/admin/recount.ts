import { UpdateCommand } from '@aws-sdk/lib-dynamodb';
import type { ProductKey } from '../catalog/store';
import { pagesOf } from '../ingestion/sync/items';
import { readStock, type Stock, stockKey, stockPartitions } from '../inventory/stock';
import { chunks, collect, sum } from '../platform/collections';
import { InputError } from '../platform/errors';
import { allOrFirstFailure } from '../platform/parallel';
import { isInUse } from '../platform/pool';
import { openTable, type Table } from '../platform/table';
import type { AdminContext } from './context';

const PRODUCTS_AT_ONCE = 50;

export interface Recount {
  /** The products whose sales were being subtracted, and how many units that was. */
  restored: { productId: string; name: string; units: number }[];
}

function unitsSold(stock: Stock, now: number): number {
  const pools = [...stock.counts.keys()].map((name) => stock.pool(name));
  const sales = pools.flatMap((pool) =>
    [...pool.entries.values()].filter((entry) => entry.soldAt !== undefined && isInUse(pool, entry, now)),
  );
  return sum(sales.map(({ units }) => units));
}

async function markRecounted({ client, name }: Table, Key: ProductKey, now: number): Promise<void> {
  const update = { UpdateExpression: 'SET recountedAt = :now', ExpressionAttributeValues: { ':now': now } };
  await client.send(new UpdateCommand({ TableName: name, Key, ...update }));
}

/** Takes the merchant's word that its counts include every sale so far: of these products, or with none of all. */
export async function recountStock(
  { runtime, merchant, clock }: AdminContext,
  productIds: string[],
): Promise<Recount> {
  const { merchantKey } = merchant;
  const products = openTable(runtime, 'products');
  const now = clock.now();
  const named = await readStock({ products, clock }, merchantKey, productIds);
  const unknown = [...named].find(([, { product }]) => !product);
  if (unknown)
    throw new InputError(
      `${merchantKey} has no product with the id "${unknown[0]}", so nothing was changed.`,
    );

  const pages =
    named.size > 0 ? [] : await collect(pagesOf<ProductKey>(products, stockPartitions(merchantKey), ['sk']));
  const restored: Recount['restored'] = [];
  for (const ids of chunks([...named.keys(), ...pages.flat().map(({ sk }) => sk)], PRODUCTS_AT_ONCE)) {
    const found = [...(await readStock({ products, clock }, merchantKey, ids))].filter(
      ([, { record }]) => record,
    );
    await allOrFirstFailure(found.map(([id]) => markRecounted(products, stockKey(merchantKey, id), now)));
    for (const [productId, stock] of found) {
      const units = unitsSold(stock, now);
      if (stock.product && units > 0) restored.push({ productId, name: stock.product.name, units });
    }
  }
  return { restored: restored.sort((a, b) => a.name.localeCompare(b.name)) };
}
