import assert from 'node:assert/strict';
import { productPartitions, readProducts } from '../../functions/catalog/store';
import { pushFeed } from '../../functions/ingestion/sync/operator';
import { writeInBatches } from '../../functions/platform/batch-write';
import { mapValues, sum } from '../../functions/platform/collections';
import { openTable } from '../../functions/platform/table';
import type { AwsCall } from '../../local/aws/server';
import { installMerchant } from '../../local/install-merchant';
import { ensureFeedFile, type Layout, productId } from '../harness/catalog';
import type { Harness } from '../harness/harness';
import { interleave, type Distribution, distributionOf } from '../harness/statistics';

export const SHOPS = { small: 10_000, large: 100_000 };
export const PLAIN_PARTITION = 'plain';
const READ_ROUNDS: Record<Layout, number> = { plain: 7, shopify: 5 };

export interface SyncFigures {
  totalMs: number;
  ownMs: number;
  peakMb: number;
  productWrites: number;
}

/** Counted from the AWS calls, so it does not depend on the sync's own report. */
function productWrites(merchantKey: string, { action, parameters }: AwsCall): number {
  if (!/^(Put|Update|Delete|BatchWrite)Item$/.test(action)) return 0;
  const text = JSON.stringify(parameters);
  return sum(productPartitions(merchantKey).map((pk) => text.split(`"pk":{"S":"${pk}"}`).length - 1));
}

/** Installs the shop, and syncs its whole feed in a new ingest process. */
export async function syncShop(harness: Harness, merchantKey: keyof typeof SHOPS): Promise<SyncFigures> {
  const feed = await ensureFeedFile(harness.folder, 'plain', SHOPS[merchantKey]);
  const merchant = await installMerchant(harness.stack, { merchantKey });
  await harness.stopInstances();
  const { invocations, awsCalls } = await harness.record(async () => {
    const { outcome, error, counts, productCount } = await pushFeed(harness.stack.runtime, merchant, feed);
    assert.equal(outcome, 'succeeded', error);
    assert.deepEqual([counts.read, productCount], [SHOPS[merchantKey], SHOPS[merchantKey]]);
  });
  await harness.stopInstances();
  return {
    totalMs: sum(invocations.map(({ totalMs }) => totalMs)),
    ownMs: sum(invocations.map(({ ownMs }) => ownMs)),
    peakMb: Math.max(...invocations.map(({ peakMb }) => peakMb)),
    productWrites: sum(awsCalls.map((call) => productWrites(merchantKey, call))),
  };
}

/** Copies the small shop into the plain baseline's layout: one partition, and an attribute per field. */
export async function copyToPlainLayout({ stack: { runtime } }: Harness): Promise<void> {
  const table = openTable(runtime, 'products');
  const ids = Array.from({ length: SHOPS.small }, (_, index) => productId(index));
  const products = [...(await readProducts(table, runtime.clock, 'small', ids)).values()];
  const puts = products.map((product) => ({
    PutRequest: { Item: { pk: PLAIN_PARTITION, sk: product.id, ...product } },
  }));
  await writeInBatches(table, runtime.clock, puts);
}

export async function measureReading(
  harness: Harness,
  layout: Layout,
): Promise<Record<'chatshop' | 'csvParse' | 'ratio', Distribution>> {
  const path = await ensureFeedFile(harness.folder, layout, SHOPS.large);
  async function read(program: 'read-feed' | 'bare-parse'): Promise<number> {
    const instance = harness.start(program);
    const { result, totalMs } = await instance.invoke<number>({ path }).finally(instance.stop);
    assert.equal(result, SHOPS.large);
    return totalMs;
  }
  const times = await interleave(READ_ROUNDS[layout], {
    chatshop: () => read('read-feed'),
    csvParse: () => read('bare-parse'),
  });
  // One ratio per round: with so few rounds, a ratio of medians could compare a slow run with a quick one.
  const ratio = times.chatshop.map((ms, round) => ms / (times.csvParse[round] ?? NaN));
  return mapValues({ ...times, ratio }, distributionOf);
}
