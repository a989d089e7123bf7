import assert from 'node:assert/strict';
import type { Harness } from './harness/harness';
import { measureReading, SHOPS, syncShop } from './measures/catalogs';
import { measureHotItem } from './measures/hot-item';
import { measureColdSearches, measureColdStarts, measureWarmSearches } from './measures/latency';
import { measureLoad } from './measures/load';
import { measurePurchases } from './measures/purchase';

type Result<Measure extends (...args: never[]) => unknown> = Awaited<ReturnType<Measure>>;

export interface Details {
  reading: Result<typeof measureReading>;
  sync: Record<'first' | 'unchanged', Result<typeof syncShop>>;
  coldStartMs: Result<typeof measureColdStarts>;
  coldSearchMs: Result<typeof measureColdSearches>;
  warmSearch: Result<typeof measureWarmSearches>;
  purchase: Result<typeof measurePurchases>;
  hotItem: Result<typeof measureHotItem>;
  load: Result<typeof measureLoad>;
}

export async function measureAll(harness: Harness, announce: (step: string) => void): Promise<Details> {
  function step<Value>(title: string, work: () => Promise<Value>): Promise<Value> {
    announce(title);
    return work();
  }
  const reading = await step('Reading a Shopify CSV', () => measureReading(harness));
  await step('Syncing 10,000 products', () => syncShop(harness, 'small'));
  const sync = {
    first: await step('Syncing 100,000 products', () => syncShop(harness, 'large')),
    unchanged: await step('Syncing them again', () => syncShop(harness, 'large')),
  };
  assert.equal(sync.first.productWrites, SHOPS.large, 'The counter missed some product writes.');
  return {
    reading,
    sync,
    coldStartMs: await step('Cold starts', () => measureColdStarts(harness)),
    coldSearchMs: await step('Cold searches', () => measureColdSearches(harness)),
    warmSearch: await step('Warm searches', () => measureWarmSearches(harness)),
    purchase: await step('Purchases, one at a time', () => measurePurchases(harness)),
    hotItem: await step('500 buyers for 100 units', () => measureHotItem(harness)),
    load: await step('2,000 checkouts over 1,000 merchants', () => measureLoad(harness)),
  };
}
