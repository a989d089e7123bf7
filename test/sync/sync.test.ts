import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { DeleteObjectCommand, ListObjectsV2Command, PutObjectCommand } from '@aws-sdk/client-s3';
import { UpdateCommand } from '@aws-sdk/lib-dynamodb';
import { readProducts, readSummary, summaryKey } from '../../functions/catalog/store';
import { deleteCatalog } from '../../functions/ingestion/sync/delete-catalog';
import { syncNow } from '../../functions/ingestion/sync/operator';
import { queueDueSyncs } from '../../functions/ingestion/sync/schedule';
import { updateState } from '../../functions/ingestion/sync/state';
import { readCatalogStatus } from '../../functions/ingestion/sync/status';
import { catalogConfigSchema } from '../../functions/merchants/config/catalog';
import { openCatalogBucket } from '../../functions/platform/bucket';
import { DAY, HOUR, MINUTE } from '../../functions/platform/clock';
import { createLog } from '../../functions/platform/log';
import { openQueue } from '../../functions/platform/queue';
import { openTable } from '../../functions/platform/table';
import { ownShop } from '../../local/demo/merchants';
import { loadShops } from '../../local/dev/shops';
import { storeMerchant } from '../../local/install-merchant';
import { startTestStack, type TestStack } from '../support/stack';
import { addFeedShop, csv, manyPrices, metricCount, startWebServer, storedPrices } from './support';

let stack: TestStack;
let site: Awaited<ReturnType<typeof startWebServer>>;

beforeAll(async () => {
  [stack, site] = await Promise.all([startTestStack({ demo: false }), startWebServer()]);
});
afterAll(() => Promise.all([stack.stop(), site.stop()]));

const summaryOf = ({ merchantKey }) => readSummary(openTable(stack.runtime, 'products'), merchantKey);

async function objectKeys(Prefix = '') {
  const { client, name } = openCatalogBucket(stack.runtime);
  const { Contents = [] } = await client.send(new ListObjectsV2Command({ Bucket: name, Prefix }));
  return Contents.map(({ Key }) => Key);
}

test("a report names its columns, and a quote has the chosen variant's tax rate", async () => {
  const merchant = await stack.addMerchant({});
  const feed =
    'SKU,Parent SKU,Name,Size,Price,GST %,Cost\nm,j,Coat,M,2399,5,900\nx,j,Coat,XXL,2899,18,900\nc,,Cap,L,105,5,40\n';
  expect((await stack.loadFeed(merchant, feed)).columns).toMatchObject({
    read: expect.arrayContaining([{ field: 'taxRatePercent', column: 'GST %' }]),
    unread: [{ column: 'Cost' }],
  });
  const client = await stack.connect(merchant.merchantKey);
  const items = [
    { productId: 'j', variantId: 'x', quantity: 1 },
    { productId: 'c', quantity: 1 },
  ];
  expect((await client.call('quoteCart', { items })).structuredContent).toMatchObject({
    tax: 44222 + 500,
    lines: [{ variantName: 'XXL' }, { variantName: 'L' }],
  });
});

describe('a snapshot', () => {
  test('writes only what changed, and reports it', async () => {
    const merchant = await stack.addMerchant({}, { feed: csv({ a: 1, b: 2, c: 3 }) });
    const report = await stack.loadFeed(merchant, `${csv({ a: 1, b: 5, d: 4 })}e,Unpriced,\na,Again,9\n`);
    expect(report).toMatchObject({
      outcome: 'succeeded',
      productCount: 3,
      counts: { read: 3, skipped: 2, added: 1, updated: 1, unchanged: 1, removed: 1, written: 3 },
      skipped: [
        { row: 5, id: 'e' },
        { row: 6, id: 'a' },
      ],
    });
    expect(await storedPrices(stack, merchant)).toEqual({ a: 1, b: 5, d: 4 });
  });

  test('that has not changed writes no product and builds no search file', async () => {
    const merchant = await stack.addMerchant({}, { feed: csv(manyPrices(60)) });
    const before = await summaryOf(merchant);
    stack.awsCalls.length = 0;
    await stack.loadFeed(merchant, csv(manyPrices(60)));
    const writes = stack.awsCalls.filter(
      ({ service, action }) => service === 'dynamodb' && !/Get|Query/.test(action),
    );
    expect(writes.filter(({ parameters }) => /#\d"/.test(JSON.stringify(parameters)))).toEqual([]);
    const after = await summaryOf(merchant);
    expect(after.searchFileKey).toBe(before.searchFileKey);
    expect(after.lastSyncedAt).toBeGreaterThan(before.lastSyncedAt);
  });

  test('lists a product again when it comes back', async () => {
    const merchant = await stack.addMerchant({}, { feed: csv({ a: 1, b: 2 }) });
    const client = await stack.connect(merchant.merchantKey);
    const listed = async () => {
      stack.clock.advance(MINUTE);
      return (await client.call('listProducts')).structuredContent.products.map(({ id }) => id).sort();
    };
    await stack.loadFeed(merchant, csv({ a: 1 }));
    expect(await listed()).toEqual(['a']);
    await stack.loadFeed(merchant, csv({ a: 1, b: 2 }));
    expect(await listed()).toEqual(['a', 'b']);
  });

  const cutOff = (response, headers) => {
    response.writeHead(200, headers).write('id,name,price\na,Item a,9\nb,Item b,2', () => response.destroy());
  };
  const PACKERS = { gzip: gzipSync, deflate: deflateSync, br: brotliCompressSync };
  const packed = (response, encoding, share = 1) => {
    const body = PACKERS[encoding](
      csv(Object.fromEntries(Object.keys(manyPrices(200)).map((id, at) => [id, 12833 + at]))),
    );
    response.setHeader('content-encoding', encoding).end(body.subarray(0, body.length * share));
  };
  const unframed = (response, head, body) =>
    response.socket.end(`HTTP/1.1 200 OK\r\nConnection: close\r\n${head}\r\n${body}`);

  test.each([
    ...Object.keys(PACKERS).map((encoding) => [encoding, (response) => packed(response, encoding)]),
    ['no length', (response) => unframed(response, '', csv(manyPrices(200)))],
  ])('sent with %s is read whole', async (_name, answer) => {
    const shop = await addFeedShop(stack, { channel: 'https', url: `${site.url}/feed` });
    site.answer = (_request, response) => answer(response);
    expect((await shop.sync()).productCount).toBe(200);
  });

  test.each([
    ...Object.keys(PACKERS).map((encoding) => [
      `${encoding} cut at 60%`,
      (response) => packed(response, encoding, 0.6),
      /cut off/,
    ]),
    [
      'a dropped body with no length',
      (response) => unframed(response, '', 'id,name,price\na,Item a,1\nb,Item b,2'),
      /cut off/,
    ],
    [
      'chunks that end with the connection',
      (response) => unframed(response, 'Transfer-Encoding: chunked\r\n', '14\r\nid,name,price\na,A,2\n\r\n'),
      /fetched/,
    ],
    ['a 503', (response) => response.writeHead(503).end(), /HTTP 503/],
    [
      'an HTML error page',
      (response) => response.end('<!DOCTYPE html><html><body>Oops</body></html>'),
      /HTML/,
    ],
    ['JSON that stops short', (response) => response.end('[{"id":"a","na'), /JSON/],
    ['an empty body', (response) => response.end(), /empty/],
    ['a header with no rows', (response) => response.end('id,name,price\n'), /shrink|no (product|row)/i],
    ['rows with no prices', (response) => response.end('id,name,price\na,A,\nb,B,\n'), /shrink/],
    ['a body short of its length', (response) => cutOff(response, { 'content-length': 500 }), /fetched/],
    ['a dropped chunked body', (response) => cutOff(response, {}), /fetched/],
    ['a partial reply', (response) => response.writeHead(206).end(csv({ a: 9 })), /HTTP 206/],
  ])('changes nothing and raises the alarm on %s', async (_name, answer, message) => {
    const shop = await addFeedShop(stack, { channel: 'https', url: `${site.url}/feed` });
    site.serve(csv({ a: 1, b: 25, c: 3 }));
    await shop.sync();
    site.answer = (_request, response) => answer(response);
    const report = await shop.sync();
    expect(report.outcome).not.toBe('succeeded');
    expect(report.error).toMatch(message);
    expect(await shop.prices()).toEqual({ a: 1, b: 25, c: 3 });
    expect(metricCount(stack, 'CatalogSyncFailures', shop.merchant)).toBe(1);
    expect(metricCount(stack, 'InternalErrors', shop.merchant)).toBe(0);
  });

  test('that shrinks steeply waits until an operator accepts it', async () => {
    const merchant = await stack.addMerchant({}, { feed: csv(manyPrices(20)) });
    const held = await stack.loadFeed(merchant, csv(manyPrices(9, 7)));
    expect(held).toMatchObject({ outcome: 'held', error: expect.stringContaining('from 20 products to 9') });
    expect(await storedPrices(stack, merchant)).toEqual(manyPrices(20));
    expect((await syncNow(stack.runtime, merchant)).outcome).toBe('held');
    expect((await syncNow(stack.runtime, merchant, { acceptShrink: true })).outcome).toBe('succeeded');
    expect(await storedPrices(stack, merchant)).toEqual(manyPrices(9, 7));
  });

  test('is read again when a setting changes what it means', async () => {
    const merchant = await stack.addMerchant({}, { feed: 'id,name,price,cost\na,A,10,8\n' });
    expect((await syncNow(stack.runtime, merchant)).scope).toBe('unchanged');
    const source = { kind: 'feed', channel: 'push', mapping: { price: 'cost' } } as const;
    await stack.addMerchant({ merchantKey: merchant.merchantKey, catalog: { source } });
    await syncNow(stack.runtime, merchant);
    expect(await storedPrices(stack, merchant)).toEqual({ a: 8 });
  });
});

test('a delta changes only the products that it names, and its last word on each wins', async () => {
  const source = {
    kind: 'feed',
    channel: 'push',
    mode: 'delta',
    mapping: { deleted: { path: 'gone' } },
  } as const;
  const header = 'id,name,price,gone\n';
  const feed = `${header}a,A,6,\nb,B,2,\nc,C,3,\nd,D,4,\n`;
  const merchant = await stack.addMerchant({ catalog: { source } }, { feed });
  await stack.loadFeed(merchant, `${header}a,A,7,\nb,,,yes\nc,C,,\ne,E,5,\na,A,8,\n`);
  expect(await storedPrices(stack, merchant)).toEqual({ a: 8, d: 4, e: 5 });
});

describe('a delta that gives only prices', () => {
  const source = { kind: 'feed', channel: 'push', mode: 'delta' } as const;
  const stored = async ({ merchantKey }, ...ids) =>
    Object.fromEntries(
      await readProducts(openTable(stack.runtime, 'products'), stack.clock, merchantKey, ids),
    );

  test('keeps the stock and tax rate, until one gives them again', async () => {
    const feed = 'id,name,price,stock,tax rate\na,A,10,0,18\nb,B,10,3,5\n';
    const merchant = await stack.addMerchant({ catalog: { source } }, { feed });
    await stack.loadFeed(merchant, csv({ a: 11, b: 12, c: 13 }));
    expect(await stored(merchant, 'a', 'b', 'c')).toMatchObject({
      a: { price: 1100, inStock: false, taxRatePercent: 18 },
      b: { price: 1200, inStock: true, stockQuantity: 3, taxRatePercent: 5 },
      c: { price: 1300, inStock: true },
    });
    await stack.loadFeed(merchant, 'id,name,price,availability,tax rate\na,Item a,11,in stock,0\n');
    const { a } = await stored(merchant, 'a');
    expect([a.inStock, a.stockQuantity, a.taxRatePercent]).toEqual([true, undefined, 0]);
  });

  test("keeps each variant's stock, also from an earlier row of the same run", async () => {
    const line = (small, large) =>
      `${JSON.stringify({
        id: 't',
        name: 'Tee',
        variants: [
          { id: 's', ...small },
          { id: 'l', ...large },
        ],
      })}\n`;
    const feed = line({ price: 10, stock: 5 }, { price: 10, stock: 5 });
    const merchant = await stack.addMerchant({ catalog: { source } }, { feed });
    await stack.loadFeed(
      merchant,
      line({ price: 10, stock: 0 }, { price: 10, stock: 2 }) + line({ price: 11 }, { price: 12 }),
    );
    expect((await stored(merchant, 't')).t.variants).toMatchObject([
      { price: 1100, inStock: false },
      { price: 1200, stockQuantity: 2 },
    ]);
  });
});

test('a local stack does not wait for the lock of a run that was killed', async () => {
  const merchant = await stack.addMerchant({ merchantKey: 'myshop' }, { feed: csv({ a: 1 }) });
  const lock = {
    runId: 'killed',
    worker: 'killed',
    lockedUntil: stack.clock.now() + 15 * MINUTE,
    halfWritten: true,
  };
  await updateState(openTable(stack.runtime, 'products'), 'myshop', lock);
  const folder = await mkdtemp(join(tmpdir(), 'chatshop-'));
  await writeFile(join(folder, 'shop.csv'), csv({ a: 2 }));
  await loadShops(stack, [ownShop(join(folder, 'shop.csv'), 'INR')]);
  await rm(folder, { recursive: true });
  expect(await storedPrices(stack, merchant)).toEqual({ a: 2 });
});

test('a pushed delta whose job is delivered late does not undo a later one', async () => {
  const source = { kind: 'feed', channel: 'push', mode: 'delta' } as const;
  const merchant = await stack.addMerchant({ catalog: { source } });
  const queue = stack.aws.sqs.queues.catalog;
  stack.queues.pause();
  const early = stack.loadFeed(merchant, csv({ a: 1 }));
  // A worker takes the job and dies, which hides it for a while.
  while (stack.aws.sqs.receive(queue, 1, 10 * MINUTE).length === 0) await stack.clock.sleep(10);
  stack.queues.resume();
  await stack.loadFeed(merchant, csv({ a: 2 }));
  stack.clock.advance(10 * MINUTE);
  expect(await early).toMatchObject({ outcome: 'failed', error: expect.stringContaining('pushed later') });
  expect(await storedPrices(stack, merchant)).toEqual({ a: 2 });
});

test("a merchant's runs take turns", async () => {
  const shop = await addFeedShop(stack, { channel: 'https', url: `${site.url}/feed` });
  site.answer = (_request, response) => void setTimeout(() => response.end(csv({ a: 1 })), 300);
  const reports = await Promise.all([shop.sync(), shop.sync()]);
  const [first, second] = reports.sort((a, b) => a.startedAt - b.startedAt);
  expect([first.outcome, second.outcome]).toEqual(['succeeded', 'succeeded']);
  expect(second.startedAt).toBeGreaterThanOrEqual(first.finishedAt);
});

describe('the search file', () => {
  test('is rebuilt by the next run if it has gone missing', async () => {
    const merchant = await stack.addMerchant({}, { feed: csv({ a: 1 }) });
    const { client, name } = openCatalogBucket(stack.runtime);
    await client.send(
      new DeleteObjectCommand({ Bucket: name, Key: (await summaryOf(merchant)).searchFileKey }),
    );
    await syncNow(stack.runtime, merchant);
    expect(await objectKeys()).toContain((await summaryOf(merchant)).searchFileKey);
  });

  test('is rebuilt by the next run if a release with another format wrote it', async () => {
    const merchant = await stack.addMerchant({}, { feed: csv({ a: 1 }) });
    const [bucket, table] = [openCatalogBucket(stack.runtime), openTable(stack.runtime, 'products')];
    const Key = (await summaryOf(merchant)).searchFileKey.replace(/\/v\d+-/, '/v0-');
    await bucket.client.send(new PutObjectCommand({ Bucket: bucket.name, Key, Body: 'another format' }));
    await table.client.send(
      new UpdateCommand({
        TableName: table.name,
        Key: summaryKey(merchant.merchantKey),
        UpdateExpression: 'SET summary.searchFileKey = :key',
        ExpressionAttributeValues: { ':key': Key },
      }),
    );
    expect((await syncNow(stack.runtime, merchant)).scope).toBe('unchanged');
    const { structuredContent } = await (await stack.connect(merchant.merchantKey)).call('listProducts');
    expect(structuredContent.products).toMatchObject([{ id: 'a' }]);
  });

  test('outlives its successor by a grace period', async () => {
    const merchant = await stack.addMerchant({}, { feed: csv({ a: 1 }) });
    await stack.loadFeed(merchant, csv({ a: 2 }));
    expect(await objectKeys(`search/${merchant.merchantKey}/`)).toHaveLength(2);
    stack.clock.advance(16 * MINUTE);
    await syncNow(stack.runtime, merchant);
    expect(await objectKeys(`search/${merchant.merchantKey}/`)).toEqual([
      (await summaryOf(merchant)).searchFileKey,
    ]);
  });
});

test("deleting a catalog leaves nothing of it, and all of its neighbour's", async () => {
  const gone = await stack.addMerchant({ merchantKey: 'tea' }, { feed: csv(manyPrices(30)) });
  await stack.loadFeed(gone, csv(manyPrices(29)));
  const kept = await stack.addMerchant({ merchantKey: 'tea2' }, { feed: csv({ a: 1 }) });
  await deleteCatalog(stack.runtime, 'tea');
  expect((await stack.scan('products')).filter(({ pk }) => pk.startsWith('tea#'))).toEqual([]);
  expect((await objectKeys()).filter((key) => key.includes('/tea/'))).toEqual([]);
  expect(await objectKeys()).toContain((await summaryOf(kept)).searchFileKey);
  expect(await storedPrices(stack, kept)).toEqual({ a: 1 });
});

describe('the schedule', () => {
  const added = [];
  const save = (merchant) => storeMerchant(stack.runtime, merchant);
  afterEach(() => Promise.all(added.splice(0).map((merchant) => save({ ...merchant, status: 'inactive' }))));

  async function scheduledShop(schedule: string, timeZone = 'Asia/Kolkata') {
    const source = { kind: 'feed', channel: 'https', url: `${site.url}/feed` } as const;
    added.push(await stack.addMerchant({ timeZone, catalog: { source, schedule } }));
    site.serve(csv({ a: 1 }));
    return added.at(-1);
  }
  const statusOf = (merchant) => readCatalogStatus(stack.runtime, merchant, 50);
  const runCount = async (merchant) => (await statusOf(merchant)).runs.length;

  async function tickAfter(ms: number) {
    stack.clock.advance(ms);
    await stack.tick();
  }

  test("starts at once, then follows the cron in the merchant's time zone, making up for missed ticks once", async () => {
    const merchant = await scheduledShop('30 2 * * *');
    await tickAfter(0);
    expect(await storedPrices(stack, merchant)).toEqual({ a: 1 });
    const { nextSyncAt } = await statusOf(merchant);
    expect(new Date(nextSyncAt).toISOString()).toMatch(/T21:00:00/);

    await tickAfter(Math.max(0, nextSyncAt - stack.clock.now() - MINUTE));
    expect(await runCount(merchant)).toBe(1);
    await tickAfter(3 * DAY);
    await tickAfter(0);
    expect(await runCount(merchant)).toBe(2);
  });

  test('runs once however many ticks race', async () => {
    const merchant = await scheduledShop('0 0 1 1 *');
    await tickAfter(0);
    const { runtime, clock } = stack;
    clock.advance(366 * DAY);
    const scheduler = {
      merchants: openTable(runtime, 'merchants'),
      products: openTable(runtime, 'products'),
      queue: openQueue(runtime, 'catalog'),
      log: createLog(runtime),
      clock,
    };
    await Promise.all([1, 2, 3].map(() => queueDueSyncs(scheduler)));
    await stack.idle();
    await tickAfter(MINUTE);
    expect(metricCount(stack, 'CatalogSyncs', merchant)).toBe(2);
  });

  test('passes over a suspended merchant', async () => {
    const merchant = await scheduledShop('* * * * *');
    await save({ ...merchant, status: 'inactive' });
    await tickAfter(HOUR);
    expect(await runCount(merchant)).toBe(0);
  });

  test('retries a failure soon, and calls the catalog stale until a sync succeeds', async () => {
    const merchant = await scheduledShop('0 0 29 2 *');
    site.answer = (_request, response) => response.writeHead(500).end();
    for (const wait of [0, 6 * MINUTE, 21 * MINUTE, HOUR]) await tickAfter(wait);
    expect(await runCount(merchant)).toBe(3);
    expect(metricCount(stack, 'StaleCatalogs', merchant)).toBe(0);
    await tickAfter(5 * HOUR);
    expect(metricCount(stack, 'StaleCatalogs', merchant)).toBe(1);

    site.serve(csv({ a: 1 }));
    await syncNow(stack.runtime, merchant);
    await tickAfter(MINUTE);
    expect(metricCount(stack, 'StaleCatalogs', merchant)).toBe(1);
  });

  test.each(['hourly', '* * * * * *', '61 * * * *', '0 0 31 2 *'])('refuses "%s"', async (schedule) => {
    await expect(scheduledShop(schedule)).rejects.toThrow(/five cron fields/);
  });
});

test('the commands push, sync and show a catalog', async () => {
  const { merchantKey } = await stack.addMerchant();
  const folder = await mkdtemp(join(tmpdir(), 'chatshop-'));
  const file = join(folder, 'products.csv');
  const catalog = (...args: string[]) => stack.cli(['catalog', ...args, '--merchant', merchantKey]);

  await writeFile(file, `${csv(manyPrices(20))}x,Odd,\u001b[2J\n`);
  const pushed = await catalog('push', file);
  expect(pushed).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/20 added.*1 skipped.*20 products/),
  });
  expect(pushed.stdout).not.toContain('\u001b');

  await writeFile(file, csv(manyPrices(2)));
  expect(await catalog('push', file)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--accept-shrink'),
  });
  expect(await catalog('status')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/Products: +20[^]*held/),
  });

  const accepted = await catalog('sync', '--accept-shrink', '--json');
  expect(accepted.code).toBe(0);
  expect(JSON.parse(accepted.stdout)).toMatchObject({ outcome: 'succeeded', counts: { removed: 18 } });

  await rm(folder, { recursive: true });
  expect(await catalog('push', file)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('not a file'),
  });
});

test('every example in the manual is a valid config', async () => {
  const manual = await readFile(join(import.meta.dirname, '../../docs/catalog-sync.md'), 'utf8');
  const examples = [...manual.matchAll(/```json\n([^`]+)```/g)].map(([, json]) => JSON.parse(json));
  const sources = examples.map(
    (each) => catalogConfigSchema.parse(each.source ? each : { source: each }).source,
  );
  expect(new Set(sources.map(({ channel }) => channel)).size).toBe(7);
});
