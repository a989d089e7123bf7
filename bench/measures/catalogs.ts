import assert from 'node:assert/strict';
import { productPartitions, readProducts } from '../../functions/catalog/store';
import { pushFeed } from '../../functions/ingestion/sync/operator';
import { writeInBatches } from '../../functions/platform/batch-write';
import { mapValues, sum } from '../../functions/platform/collections';
import { openTable } from '../../functions/platform/table';
import type { AwsCall } from '../../local/aws/server';
import { installMerchant } from '../../local/install-merchant';
import { feedIn, type Layout, productId } from '../rig/catalog';
import type { Rig } from '../rig/rig';
import { interleave, type Spread, spreadOf } from '../rig/statistics';

export const SHOPS = { small: 10_000, large: 100_000 };
export const PLAIN_PARTITION = 'plain';
const READ_ROUNDS: Record<Layout, number> = { plain: 7, shopify: 5 };

export interface SyncFigures {
  totalMs: number;
  ownMs: number;
  peakMb: number;
  productWrites: number;
}

/** Counted on the wire, so it does not rest on the sync's own report. */
function productWrites(merchantKey: string, { action, parameters }: AwsCall): number {
  if (!/^(Put|Update|Delete|BatchWrite)Item$/.test(action)) return 0;
  const text = JSON.stringify(parameters);
  return sum(productPartitions(merchantKey).map((pk) => text.split(`"pk":{"S":"${pk}"}`).length - 1));
}

/** Installs the shop if need be, and has a new ingest process sync its whole feed. */
export async function syncShop(rig: Rig, merchantKey: keyof typeof SHOPS): Promise<SyncFigures> {
  const feed = await feedIn(rig.folder, 'plain', SHOPS[merchantKey]);
  const merchant = await installMerchant(rig.stack, { merchantKey });
  await rig.recycle();
  const { invocations, awsCalls } = await rig.record(async () => {
    const { outcome, error, counts, productCount } = await pushFeed(rig.stack.runtime, merchant, feed);
    assert.equal(outcome, 'succeeded', error);
    assert.deepEqual([counts.read, productCount], [SHOPS[merchantKey], SHOPS[merchantKey]]);
  });
  await rig.recycle();
  return {
    totalMs: sum(invocations.map(({ totalMs }) => totalMs)),
    ownMs: sum(invocations.map(({ ownMs }) => ownMs)),
    peakMb: Math.max(...invocations.map(({ peakMb }) => peakMb)),
    productWrites: sum(awsCalls.map((call) => productWrites(merchantKey, call))),
  };
}

/** Copies the small shop to where the obvious build would keep it: one partition, and an attribute per field. */
export async function storePlainly({ stack: { runtime } }: Rig): Promise<void> {
  const table = openTable(runtime, 'products');
  const ids = Array.from({ length: SHOPS.small }, (_, index) => productId(index));
  const products = [...(await readProducts(table, runtime.clock, 'small', ids)).values()];
  const puts = products.map((product) => ({
    PutRequest: { Item: { pk: PLAIN_PARTITION, sk: product.id, ...product } },
  }));
  await writeInBatches(table, runtime.clock, puts);
}

export async function measureReading(
  rig: Rig,
  layout: Layout,
): Promise<Record<'chatshop' | 'csvParse' | 'ratio', Spread>> {
  const path = await feedIn(rig.folder, layout, SHOPS.large);
  async function read(program: 'read-feed' | 'bare-parse'): Promise<number> {
    const instance = rig.start(program);
    const { result, totalMs } = await instance.invoke<number>({ path }).finally(instance.stop);
    assert.equal(result, SHOPS.large);
    return totalMs;
  }
  const times = await interleave(READ_ROUNDS[layout], {
    chatshop: () => read('read-feed'),
    csvParse: () => read('bare-parse'),
  });
  // With so few rounds, a ratio of medians could set one's slow run against the other's quick one.
  const ratio = times.chatshop.map((ms, round) => ms / (times.csvParse[round] ?? NaN));
  return mapValues({ ...times, ratio }, spreadOf);
}
