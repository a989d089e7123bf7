import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DEMO_SHOPS } from '../../local/demo/merchants';
import { loadShops } from '../../local/dev/shops';
import { startTestStack, type TestStack } from '../support/stack';

let stack: TestStack;
let dataDir: string;

// The shops under test were kept from a run on another port, which their pictures must not still name.
beforeAll(async () => {
  dataDir = await mkdtemp(join(tmpdir(), 'chatshop-demo-'));
  await (await startTestStack({ dataDir })).stop();
  stack = await startTestStack({ dataDir, demo: false });
  await loadShops(stack, DEMO_SHOPS);
});
afterAll(async () => {
  await stack.stop();
  await rm(dataDir, { recursive: true });
});

async function list(merchantKey: string, args = {}) {
  const client = await stack.connect(merchantKey);
  const { structuredContent, _meta } = await client.call('listProducts', { limit: 50, ...args });
  return structuredContent.products.map(({ id }) => _meta.productsById[id]);
}

test('demo has its fixed products, and shares none with demo2', async () => {
  const [demo, demo2] = [await list('demo'), await list('demo2')];
  const byId = Object.fromEntries(demo.map((product) => [product.id, product]));

  expect([demo.length, demo2.length]).toEqual([29, 8]);
  expect(byId.sku_1).toMatchObject({
    name: 'Cold-pressed coffee',
    price: 24900,
    inStock: true,
    variants: [],
  });
  expect(byId.sku_1.stockQuantity).toBeUndefined();
  expect(byId.sku_oos.inStock).toBe(false);
  expect(Object.keys(byId.mug.variants[0].options)).toHaveLength(2);
  expect(demo2.filter(({ id }) => id in byId)).toEqual([]);
});

test.each([
  ['coffee', 'sku_1'],
  ['cold pressed coffee', 'sku_1'],
  ['haldi', 'turmeric'],
  ['kaapi', 'kaapi'],
])('"%s" finds %s first', async (searchQuery, id) => {
  expect((await list('demo', { searchQuery }))[0].id).toBe(id);
});

test('every product, variant and shop has a picture on this stack, and an unknown name has none', async () => {
  const products = [...(await list('demo')), ...(await list('demo2'))];
  const logos = (await stack.scan('merchants')).map(({ merchant }) => JSON.parse(merchant).logoUrl);
  const pictures = products.flatMap(({ imageUrl, variants }) => [
    imageUrl,
    ...variants.flatMap((variant) => variant.imageUrl ?? []),
  ]);

  for (const url of new Set([...logos, ...pictures])) {
    expect(new URL(url).origin).toBe(stack.url);
    expect([url, await (await fetch(url)).text()]).toEqual([url, expect.stringMatching(/^<svg /)]);
  }
  for (const name of ['vase-teal', 'jar-pink', 'jar-teal-constructor']) {
    expect((await fetch(`${stack.url}/local/pictures/${name}.svg`)).status).toBe(404);
  }
});
