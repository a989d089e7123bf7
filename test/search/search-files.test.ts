import { randomBytes } from 'node:crypto';
import { DeleteObjectCommand, HeadObjectCommand } from '@aws-sdk/client-s3';
import { createOpenFiles } from '../../functions/catalog/search/open-files';
import { publishSearchFile } from '../../functions/ingestion/search-file/publish';
import { openCatalogBucket } from '../../functions/platform/bucket';
import { startTestStack } from '../support/stack';

const BLANK = {
  name: 'Thing',
  category: '',
  subcategory: '',
  price: 100,
  currency: 'inr',
  imageUrl: '',
  description: '',
  inStock: true,
  unit: '',
  variants: [],
  metadata: {},
};

let stack;
let bucket;

async function* streamOf(products) {
  yield* products.map((product, at) => ({ ...BLANK, id: `p${at}`, ...product }));
}
const publish = (products) => publishSearchFile(bucket, 'shop', streamOf(products));

/** Counts downloads. */
function watchedFiles() {
  const seen = { downloads: 0 };
  const send = (command) => (seen.downloads++, bucket.client.send(command));
  return { seen, open: createOpenFiles({ ...bucket, client: { send } }) };
}

beforeAll(async () => {
  stack = await startTestStack({ demo: false });
  bucket = openCatalogBucket(stack.runtime);
});
afterAll(() => stack.stop());

test('the summary gives categories and image origins, commonest first', async () => {
  const variants = [1, 2].map((id) => ({
    id,
    name: 'V',
    price: 1,
    imageUrl: `https://variants.example/${id}`,
  }));
  const summary = await publish([
    { category: 'Mugs', imageUrl: 'https://rare.example:8443/a.png', variants },
    { category: 'tea', imageUrl: 'https://a.example;script-src/a.png', variants },
    { category: 'Tea', imageUrl: 'data:image/png;base64,AA' },
    { imageUrl: 'not a URL' },
  ]);
  expect(summary).toEqual({
    productCount: 4,
    searchFileKey: expect.stringMatching(/^search\/shop\/v3-[\w-]+\.bin$/),
    categories: [
      { name: 'Tea', count: 2 },
      { name: 'Mugs', count: 1 },
    ],
    imageOrigins: ['https://variants.example', 'https://rare.example:8443'],
  });
});

test('the summary is bounded', async () => {
  const { categories, imageOrigins } = await publish(
    Array.from({ length: 80 }, (_, at) => ({ category: `C${at}`, imageUrl: `https://h${at}.example/` })),
  );
  expect([categories.length, imageOrigins.length]).toEqual([50, 20]);
});

test('a file too large for one request arrives whole', async () => {
  const products = Array.from({ length: 1300 }, () => ({ id: randomBytes(9000).toString('base64') }));
  const { searchFileKey: Key } = await publish(products);
  const { ContentLength } = await bucket.client.send(new HeadObjectCommand({ Bucket: bucket.name, Key }));
  expect(ContentLength).toBeGreaterThan(11 * 2 ** 20);
  expect((await createOpenFiles(bucket)('shop', Key)).ids([1299])).toEqual([products[1299].id]);
});

test('an empty catalog and odd text both make a readable file', async () => {
  const open = createOpenFiles(bucket);
  expect((await open('shop', (await publish([])).searchFileKey)).productCount).toBe(0);
  const odd = { id: 'a\0"\ud83d', name: `${'x '.repeat(600)}😀`, description: `${'y'.repeat(499)}😀` };
  expect((await open('shop', (await publish([odd])).searchFileKey)).ids([0])).toEqual([odd.id]);
});

test('a failed read of the products is passed on', async () => {
  async function* failing() {
    yield* streamOf([{}]);
    throw new Error('cut off');
  }
  await expect(publishSearchFile(bucket, 'shop', failing())).rejects.toThrow('cut off');
});

test('a file is downloaded once, until a hundred others have pushed it out', async () => {
  const keys = [];
  for (let at = 0; at < 102; at++) keys.push((await publish([{}])).searchFileKey);
  const { seen, open } = watchedFiles();
  const read = async (at) => (await open(`shop${at}`, keys[at])).productCount;

  expect(await Promise.all([read(0), read(0), read(1)])).toEqual([1, 1, 1]);
  expect(seen.downloads).toBe(2);
  for (let at = 2; at < keys.length; at++) await Promise.all([read(1), read(at)]);
  await read(1);
  expect(seen.downloads).toBe(102);
  await read(0);
  expect(seen.downloads).toBe(103);
});

test('a failed download is tried again', async () => {
  const { searchFileKey: Key } = await publish([{}]);
  await bucket.client.send(new DeleteObjectCommand({ Bucket: bucket.name, Key }));
  const { seen, open } = watchedFiles();
  await expect(open('shop', Key)).rejects.toMatchObject({ name: 'NoSuchKey' });
  await expect(open('shop', Key)).rejects.toMatchObject({ name: 'NoSuchKey' });
  expect(seen.downloads).toBe(2);
});
