import assert from 'node:assert/strict';
import { productPartitions } from '../../functions/catalog/store';
import { pushFeed } from '../../functions/ingestion/sync/operator';
import { mapValues, sum } from '../../functions/platform/collections';
import type { AwsCall } from '../../local/aws/server';
import { ensureFeedFile } from '../harness/catalog';
import type { Harness } from '../harness/harness';
import { installShop } from '../harness/shop';
import { interleave, type Distribution, distributionOf } from '../harness/statistics';

export const SHOPS = { small: 10_000, large: 100_000 };
const READ_ROUNDS = 5;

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
  const merchant = await installShop(harness.stack, merchantKey);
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

export async function measureReading(
  harness: Harness,
): Promise<Record<'chatshop' | 'csvParse' | 'ratio', Distribution>> {
  const path = await ensureFeedFile(harness.folder, 'shopify', SHOPS.large);
  async function read(program: 'read-feed' | 'bare-parse'): Promise<number> {
    const instance = harness.start(program);
    const { result, totalMs } = await instance.invoke<number>({ path }).finally(instance.stop);
    assert.equal(result, SHOPS.large);
    return totalMs;
  }
  const times = await interleave(READ_ROUNDS, {
    chatshop: () => read('read-feed'),
    csvParse: () => read('bare-parse'),
  });
  // One ratio per round: with so few rounds, a ratio of medians could compare a slow run with a quick one.
  const ratio = times.chatshop.map((ms, round) => ms / (times.csvParse[round] ?? NaN));
  return mapValues({ ...times, ratio }, distributionOf);
}
