import { UpdateCommand } from '@aws-sdk/lib-dynamodb';
import type { ProductKey } from '../catalog/store';
import { pagesOf } from '../ingestion/sync/items';
import { readStock, type Stock, stockPartitions } from '../inventory/stock';
import { chunks, collect, sum } from '../platform/collections';
import { InputError } from '../platform/errors';
import { inParallel } from '../platform/parallel';
import { isInUse } from '../platform/pool';
import { openTable, type Table } from '../platform/table';
import { audit, someOf } from './audit';
import type { AdminContext } from './context';
import { requireTime } from './time-limit';

const PRODUCTS_AT_ONCE = 50;

export interface Recount {
  /** The products whose sales were being subtracted, and how many units that was. */
  restored: { productId: string; name: string; units: number }[];
}

/** Returns the units that were being subtracted. It goes by the latest sale's time, as an operator's clock may be off. */
async function forgetSales({ client, name }: Table, stock: Stock, now: number): Promise<number> {
  const sales = [...stock.counts.keys()]
    .map((poolName) => stock.pool(poolName))
    .flatMap((pool) =>
      [...pool.entries.values()].filter((entry) => entry.soldAt && isInUse(pool, entry, now)),
    );
  if (!stock.record || sales.length === 0) return 0;
  const update = new UpdateCommand({
    TableName: name,
    Key: { pk: stock.record.pk, sk: stock.record.sk },
    UpdateExpression: 'SET recountedAt = :latest',
    ExpressionAttributeValues: { ':latest': Math.max(...sales.map(({ soldAt = 0 }) => soldAt)) },
  });
  await client.send(update);
  return sum(sales.map(({ units }) => units));
}

/** Takes the merchant's word that its counts include every sale so far: of these products, or with none of all. */
export async function recountStock(context: AdminContext, productIds: string[]): Promise<Recount> {
  const { runtime, merchant, clock } = context;
  const { merchantKey } = merchant;
  const products = openTable(runtime, 'products');
  const named = await readStock({ products, clock }, merchantKey, productIds);
  const unknown = [...named].find(([, { product }]) => !product);
  if (unknown)
    throw new InputError(
      `${merchantKey} has no product with the id "${unknown[0]}", so nothing was changed.`,
    );

  await audit(context, 'catalog.recount', someOf([...named.keys()]) || 'all products');
  const pages =
    named.size > 0 ? [] : await collect(pagesOf<ProductKey>(products, stockPartitions(merchantKey), ['sk']));
  const restored: Recount['restored'] = [];
  for (const ids of chunks([...named.keys(), ...pages.flat().map(({ sk }) => sk)], PRODUCTS_AT_ONCE)) {
    requireTime(
      context,
      'Time ran out with only some counts changed. Try again, or ask whoever runs this service.',
    );
    const found = await readStock({ products, clock }, merchantKey, ids);
    await inParallel([...found], PRODUCTS_AT_ONCE, async ([productId, stock]) => {
      const units = await forgetSales(products, stock, clock.now());
      if (stock.product && units > 0) restored.push({ productId, name: stock.product.name, units });
    });
  }
  return { restored: restored.sort((a, b) => a.name.localeCompare(b.name)) };
}
