import fc from 'fast-check';
import { readSummary } from '../../functions/catalog/store';
import type { Source } from '../../functions/ingestion/sources/source';
import { applyChanges } from '../../functions/ingestion/sync/changes';
import { readReport, runIdAt } from '../../functions/ingestion/sync/report';
import { runCatalogJob } from '../../functions/ingestion/sync/sync';
import { openSecretStore } from '../../functions/merchants/secrets';
import { openCatalogBucket } from '../../functions/platform/bucket';
import { DAY, MINUTE } from '../../functions/platform/clock';
import { createLog } from '../../functions/platform/log';
import { openTable } from '../../functions/platform/table';
import { storeMerchant } from '../../local/install-merchant';
import { startTestStack, type TestStack } from '../support/stack';
import { manyPrices, type Prices, storedPrices } from './support';

// These drive the sync with scripted sources, to place a pause, a crash or a single change exactly.

let stack: TestStack;
let runCount = 0;

beforeAll(async () => void (stack = await startTestStack({ demo: false })));
afterAll(() => stack.stop());

const product = (id: string, rupees: number) => ({
  ...{
    id,
    name: `Item ${id}`,
    price: rupees * 100,
    currency: 'inr',
    inStock: true,
    variants: [],
    metadata: {},
  },
  ...{ category: '', subcategory: '', imageUrl: '', description: '', unit: '' },
});
const entry = (id: string, rupees: number) =>
  ({ kind: 'product', row: 1, product: product(id, rupees) }) as const;

/** One product to a page. `afterPage` can hold the read up. */
const pages = (prices: Prices, afterPage?: (index: number) => unknown): Source => ({
  reads: 'snapshot',
  async *read({ cursor = '0' }) {
    const all = Object.entries(prices);
    for (let index = Number(cursor); index < all.length; index++) {
      yield entry(...all[index]);
      await afterPage?.(index);
      yield { kind: 'checkpoint', cursor: String(index + 1) };
    }
  },
});

const useUpInvocation = () => stack.clock.advance(12 * MINUTE);

async function addShop(kind: 'feed' | 'api') {
  const { runtime: shared, clock } = stack;
  const added = await stack.addMerchant({
    catalog: { source: { kind: 'feed', channel: 'push' }, schedule: 'manual' },
  });
  const merchant = { ...added, catalog: { ...added.catalog, source: { kind } } } as never;
  const { merchantKey } = added;
  const tableOf = (name) => openTable(shared, name);
  await storeMerchant(stack.runtime, merchant);

  /** One invocation. From its `dieAt`th AWS call on, every call fails, as if the process had gone. */
  async function invoke(
    job,
    source: Source,
    { dieAt = Infinity, onCall = (_name: string) => undefined } = {},
  ) {
    const runtime = { ...shared };
    const [products, bucket] = [openTable(runtime, 'products'), openCatalogBucket(runtime)];
    let calls = 0;
    const call = async (name: string) => {
      await onCall(name);
      if (calls++ >= dieAt) throw new Error('Gone');
    };
    for (const { client } of [products, bucket]) {
      client.middlewareStack.add(
        (next, { commandName }) =>
          (args) =>
            call(commandName).then(() => next(args)),
      );
    }
    const queued = [];
    const ingest = {
      ...{
        products,
        bucket,
        clock,
        merchants: tableOf('merchants'),
        secretStore: openSecretStore(runtime),
        log: createLog(runtime),
      },
      queue: { send: (jobs) => call('Send').then(() => queued.push(...jobs)) },
      openSource: async () => source,
      deadline: clock.now() + 15 * MINUTE,
    };
    try {
      await runCatalogJob(ingest as never, job);
      return queued;
    } catch {
      clock.advance(90 * MINUTE);
      return [job];
    } finally {
      products.client.destroy();
      bucket.client.destroy();
    }
  }

  const newJob = () => ({
    kind: 'sync',
    merchantKey,
    trigger: 'operator',
    runId: runIdAt(clock.now(), `${++runCount}`),
  });

  return {
    merchantKey,
    invoke,
    newJob,
    /** Delivers a new job, and all that it queues, as SQS would. */
    async sync(source: Source, optionsFor = (_invocation: number) => ({}), job = newJob()) {
      const jobs = [job];
      for (let index = 0; jobs.length > 0; index++)
        jobs.push(...(await invoke(jobs.shift(), source, optionsFor(index))));
      return readReport(tableOf('products'), merchantKey, job.runId);
    },
    change: (id: string, rupees?: number, more = {}) =>
      applyChanges({ products: tableOf('products'), clock }, merchant, [
        { id, product: rupees && product(id, rupees), observedAt: clock.now(), ...more },
      ]),
    prices: () => storedPrices(stack, added),
    summary: () => readSummary(tableOf('products'), merchantKey),
  };
}

test('repeated and interrupted syncs end in the same catalog as one clean sync', async () => {
  const ids = fc.constantFrom('a', 'b', 'c', 'd', 'चाय\t"\u2028');
  const catalog = fc.dictionary(ids, fc.integer({ min: 1, max: 3 }), { minKeys: 1 });
  const attempt = fc.record({
    prices: catalog,
    pauses: fc.array(fc.boolean(), { minLength: 5, maxLength: 5 }),
    deaths: fc.array(fc.nat(45), { maxLength: 3, size: 'max' }),
    isRepeated: fc.boolean(),
  });
  const history = fc.array(attempt, { minLength: 1, maxLength: 2 });

  await fc.assert(
    fc.asyncProperty(fc.constantFrom('feed', 'api'), history, async (kind, attempts) => {
      const shop = await addShop(kind);
      for (const { prices, pauses, deaths, isRepeated } of attempts) {
        const source = pages(prices, (index) => pauses[index] && useUpInvocation());
        const job = shop.newJob();
        const report = await shop.sync(source, (index) => ({ dieAt: deaths[index] }), job);
        expect(report.outcome).toBe('succeeded');
        if (isRepeated) {
          expect(await shop.sync(source, undefined, job)).toEqual(report);
          expect((await shop.sync(pages(prices))).counts.written).toBe(0);
        }
        expect(await shop.prices()).toEqual({ ...prices });
        expect((await shop.summary()).productCount).toBe(Object.keys(prices).length);
      }
    }),
    { seed: 20_261_225, numRuns: 12 },
  );
});

test('a run too long for one invocation goes on in the next, at every step', async () => {
  const shop = await addShop('feed');
  const source = pages(manyPrices(900), (index) => index === 400 && useUpInvocation());
  const slowWrites = () => {
    let isSlow = true;
    return {
      onCall(name: string) {
        if (!isSlow || !name.startsWith('BatchWrite')) return;
        isSlow = false;
        useUpInvocation();
      },
    };
  };
  expect(await shop.sync(source, slowWrites)).toMatchObject({
    outcome: 'succeeded',
    invocations: 4,
    productCount: 900,
    counts: { read: 900, added: 900, written: 900 },
  });
  expect(await shop.prices()).toEqual(manyPrices(900));
});

test('a paused run keeps its turn, and one that lost it does not apply what it read before', async () => {
  const shop = await addShop('feed');
  const slow = shop.newJob();
  await shop.invoke(slow, pages({ a: 1, b: 1 }, useUpInvocation));
  const other = shop.newJob();
  expect(await shop.invoke(other, pages({ a: 2, b: 2 }))).toEqual([{ ...other, waits: 1 }]);

  stack.clock.advance(DAY);
  await shop.sync(pages({ a: 2, b: 2 }), undefined, other);
  await shop.sync(pages({ a: 2, b: 2 }), undefined, slow);
  expect(await shop.prices()).toEqual({ a: 2, b: 2 });
});

test('a source that fails midway changes nothing', async () => {
  const shop = await addShop('api');
  await shop.sync(pages({ a: 1, b: 1, c: 1 }));
  const report = await shop.sync(
    pages({ a: 2, b: 2 }, (index) => index === 1 && Promise.reject(new Error('p4ss'))),
  );
  expect(report.outcome).toBe('failed');
  expect(report.error + stack.logs.join()).not.toContain('p4ss');
  expect(await shop.prices()).toEqual({ a: 1, b: 1, c: 1 });
});

test('a poll reads changes from its watermark, and everything once a day', async () => {
  const shop = await addShop('api');
  const asked = [];
  let all = { a: 1, b: 1 } as Prices;
  const source: Source = {
    reads: 'poll',
    async *read({ watermark }) {
      asked.push(watermark);
      yield* Object.entries(watermark ? { c: 3 } : all).map(([id, price]) => entry(id, price));
      yield { kind: 'watermark', watermark: `mark ${asked.length}` };
    },
  };
  await shop.sync(source);
  all = { a: 1, c: 3 };
  await shop.sync(source);
  expect(await shop.prices()).toEqual({ a: 1, b: 1, c: 3 });
  stack.clock.advance(DAY);
  await shop.sync(source);
  expect(asked).toEqual([undefined, 'mark 1', undefined]);
  expect(await shop.prices()).toEqual({ a: 1, c: 3 });
});

describe('single changes', () => {
  test('are not overwritten, brought back or removed by a sync that began before them', async () => {
    const shop = await addShop('api');
    await shop.sync(pages({ repriced: 1, deleted: 1, reverted: 1, plain: 1 }));
    const stale = pages({ repriced: 2, deleted: 2, reverted: 2, plain: 2 }, async (index) => {
      if (index > 0) return;
      await Promise.all([shop.change('repriced', 5), shop.change('deleted'), shop.change('reverted', 1)]);
      await shop.change('created', 5);
      useUpInvocation();
    });
    await shop.sync(stale);
    expect(await shop.prices()).toEqual({ repriced: 5, reverted: 1, plain: 2, created: 5 });

    await shop.sync(pages({ repriced: 3, deleted: 3 }));
    expect(await shop.prices()).toEqual({ repriced: 3, deleted: 3 });
  });

  test('that land between the comparison and the write still win', async () => {
    const shop = await addShop('api');
    await shop.sync(pages({ repriced: 1, relisted: 1, plain: 1 }));
    let changes: Promise<unknown>;
    let reads = 0;
    const onCall = (name: string) =>
      name.startsWith('Put') && reads > 0
        ? (changes ??= Promise.all([
            shop.change('repriced', 5),
            shop.change('relisted', 5),
            shop.change('new'),
          ]))
        : void (reads += Number(name.startsWith('Query')));
    const report = await shop.sync(pages({ repriced: 2, new: 2, plain: 2 }), () => ({ onCall }));
    expect(report.counts).toMatchObject({ added: 1, updated: 2, removed: 1, written: 1 });
    expect(await shop.prices()).toEqual({ repriced: 5, relisted: 5, plain: 2 });
  });

  test('that arrive late lose to a newer sync or change', async () => {
    const shop = await addShop('api');
    await shop.sync(pages({ a: 1, b: 1 }));
    const observedAt = stack.clock.now();
    stack.clock.advance(MINUTE);
    await shop.sync(pages({ a: 2 }));
    expect([await shop.change('a', 4, { observedAt }), await shop.change('b', 4, { observedAt })]).toEqual([
      0, 0,
    ]);

    await shop.change('c', 2);
    await shop.change('c', 1, { observedAt });
    expect(await shop.prices()).toEqual({ a: 2, c: 2 });
  });

  test('in a burst cause one search rebuild, at the next tick', async () => {
    const shop = await addShop('api');
    await shop.sync(pages({ a: 1 }));
    const builds = () =>
      stack.awsCalls.filter(
        ({ action, path }) => action === 'PutObject' && path.includes(`search/${shop.merchantKey}/`),
      );
    await Promise.all(Object.keys(manyPrices(20)).map((id) => shop.change(id, 5)));
    await stack.tick();
    expect((await shop.summary()).productCount).toBe(21);
    await shop.change('a', 1);
    await stack.tick();
    expect(builds()).toHaveLength(2);
  });
});
