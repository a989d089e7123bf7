import assert from 'node:assert/strict';
import type { Harness } from './harness/harness';
import { measureReading, SHOPS, copyToPlainLayout, syncShop } from './measures/catalogs';
import { measureColdStarts, measureFirstSearches, measureWarmSearches } from './measures/latency';
import { measureLoad } from './measures/load';
import { measurePurchases } from './measures/purchase';

type Result<Measure extends (...args: never[]) => unknown> = Awaited<ReturnType<Measure>>;

export interface Details {
  reading: Record<'plain' | 'shopify', Result<typeof measureReading>>;
  sync: Record<'first' | 'unchanged', Result<typeof syncShop>>;
  coldStartMs: Result<typeof measureColdStarts>;
  firstSearch: Result<typeof measureFirstSearches>;
  warmSearch: Result<typeof measureWarmSearches>;
  purchase: Result<typeof measurePurchases>;
  load: Result<typeof measureLoad>;
}

export async function measureAll(harness: Harness, announce: (step: string) => void): Promise<Details> {
  function step<Value>(title: string, work: () => Promise<Value>): Promise<Value> {
    announce(title);
    return work();
  }
  const reading = {
    plain: await step('Reading a plain CSV', () => measureReading(harness, 'plain')),
    shopify: await step('Reading a Shopify CSV', () => measureReading(harness, 'shopify')),
  };
  await step('Syncing 10,000 products', () =>
    syncShop(harness, 'small').then(() => copyToPlainLayout(harness)),
  );
  const sync = {
    first: await step('Syncing 100,000 products', () => syncShop(harness, 'large')),
    unchanged: await step('Syncing them again', () => syncShop(harness, 'large')),
  };
  assert.equal(sync.first.productWrites, SHOPS.large, 'The counter missed some product writes.');
  return {
    reading,
    sync,
    coldStartMs: await step('Cold starts', () => measureColdStarts(harness)),
    firstSearch: await step('First searches', () => measureFirstSearches(harness)),
    warmSearch: await step('Warm searches', () => measureWarmSearches(harness)),
    purchase: await step('Purchases, one at a time', () => measurePurchases(harness)),
    load: await step('2,000 checkouts over 1,000 merchants', () => measureLoad(harness)),
  };
}
