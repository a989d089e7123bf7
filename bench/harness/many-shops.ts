import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { GetObjectCommand, PutObjectCommand } from '@aws-sdk/client-s3';
import { readProducts, readSummary, summaryKey } from '../../functions/catalog/store';
import { productItem } from '../../functions/ingestion/sync/items';
import { pushFeed } from '../../functions/ingestion/sync/operator';
import { writeInBatches } from '../../functions/platform/batch-write';
import { openCatalogBucket } from '../../functions/platform/bucket';
import { openTable } from '../../functions/platform/table';
import type { Harness } from './harness';
import { installShop } from './shop';

const TEMPLATE = 'template';

export const keyOf = (shop: number): string => `shop${shop}`;
/** Every shop sells the same id at a price of its own, so an answer from the wrong shop shows. */
export const priceOf = (shop: number): number => 10_000 + shop;

/** Syncs one catalog and gives each shop a copy, since a sync each would take up minutes of the run. */
export async function installShops(
  { stack, folder }: Harness,
  count: number,
  { units, codeUses }: { units: number; codeUses: number },
): Promise<void> {
  const { runtime } = stack;
  const [table, { client: s3, name: Bucket }] = [openTable(runtime, 'products'), openCatalogBucket(runtime)];
  const feed = join(folder, `${TEMPLATE}.csv`);
  await writeFile(feed, `id,name,price,stock\ntea,Assam tea,100.00,${units}\n`);
  await pushFeed(runtime, await installShop(stack, TEMPLATE), feed);
  const summary = await readSummary(table, TEMPLATE);
  const tea = (await readProducts(table, runtime.clock, TEMPLATE, ['tea'])).get('tea');
  assert(summary && tea, 'The template shop was not synced.');
  const searchFile = await s3.send(new GetObjectCommand({ Bucket, Key: summary.searchFileKey }));
  const Body = await searchFile.Body?.transformToByteArray();

  for (let shop = 0; shop < count; shop++) {
    const merchantKey = keyOf(shop);
    const searchFileKey = summary.searchFileKey.replace(TEMPLATE, merchantKey);
    const items = [
      productItem(merchantKey, tea.id, JSON.stringify({ ...tea, price: priceOf(shop) }), Date.now()),
      { ...summaryKey(merchantKey), summary: { ...summary, searchFileKey } },
    ];
    await Promise.all([
      installShop(stack, merchantKey, codeUses),
      s3.send(new PutObjectCommand({ Bucket, Key: searchFileKey, Body })),
      writeInBatches(
        table,
        runtime.clock,
        items.map((Item) => ({ PutRequest: { Item } })),
      ),
    ]);
  }
}
