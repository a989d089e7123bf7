import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PutCommand } from '@aws-sdk/lib-dynamodb';
import { budgetIn } from '../../functions/catalog/search/budget';
import { productKey, readProducts } from '../../functions/catalog/store';
import { openTable } from '../../functions/platform/table';
import { startTestStack } from '../support/stack';

const SHARED = join(import.meta.dirname, '../../../shared');
const CASES = join(SHARED, 'cases/catalog');
const ifShared = existsSync(CASES) ? describe : describe.skip;

const SPELLINGS = Object.entries({
  कुर्ता: 'kurta',
  हल्दी: 'haldi',
  साड़ी: 'saree sari',
  चावल: 'chawal chaval',
  मूंग: 'moong mung',
  दाल: 'dal daal dhal',
  दिल: 'dil',
  चाय: 'chai chay',
  लहंगा: 'lehenga lahanga',
  जीरा: 'jeera zeera jira',
  घी: 'ghee',
  आटा: 'atta aata',
  पनीर: 'paneer',
  अदरक: 'adrak',
  गेहूँ: 'gehu gehun',
  मेहंदी: 'mehndi mehendi',
  चप्पल: 'chappal chappals',
  दुपट्टा: 'dupatta',
  मिर्च: 'mirch',
  पाउडर: 'powder',
  शर्ट: 'shirt',
  कॉफ़ी: 'coffee',
  कॉटन: 'cotton',
  जैकेट: 'jacket',
  मोबाइल: 'mobile',
}).map(([devanagari, latin]) => [devanagari, latin.split(' ')]);

const SHOP = `SKU,Parent SKU,Product Name,Category,Size,Price,Stock
nova-9-pro,,Nova 9 Pro,Phones,,17999,5
plus,,Nova 9 Pro+ with a larger screen,Phones,,23999,5
c,,C Programming,Books,,300,5
cpp,,The Complete C++ Programming Guide,Books,,400,5
sharp,,The Complete C# Programming Guide,Books,,500,5
lens,,Camera Lens,Optics,,8850,5
canvases,,Stretched Canvases,Art,,700,5
ro,,RO Purifier,Home,,9000,5
mouse,,Wireless Mouse,Office,,600,5
rain,,Rain Jacket,Clothes,,149,0
wool,,Wool Jacket,Clothes,,1799,5
tee-s,tee,Plain Tee,Clothes,S,100,0
tee-m,tee,Plain Tee,Clothes,M,900,4
vest,,Vest Tee,Clothes,,150,4
`;

let stack;
let list;

async function open(feed, file = {}) {
  const client = await stack.connect((await stack.addMerchant(file, { feed })).merchantKey);
  return async (args, tool = 'listProducts') => {
    const { isError, structuredContent, content } = await client.call(tool, args);
    expect(isError).toBeFalsy();
    return { ...structuredContent, text: content[0].text };
  };
}
const namesOf = ({ products }) => products.map(({ name }) => name);
const idsOf = ({ products }) => products.map(({ id }) => id);
const feedOf = (names) => `id,name,price\n${names.map((name, at) => `p${at},${name},100\n`).join('')}`;

beforeAll(async () => {
  stack = await startTestStack({ demo: false });
  list = await open(SHOP);
});
afterAll(() => stack.stop());

test('Latin spellings find a word in Devanagari, and no other', async () => {
  const search = await open(feedOf(SPELLINGS.map(([devanagari]) => devanagari)));
  const expected = SPELLINGS.flatMap(([devanagari, latin]) => latin.map((word) => [word, [devanagari]]));
  const found = [];
  for (const [searchQuery] of expected) found.push([searchQuery, namesOf(await search({ searchQuery }))]);
  expect(found).toEqual(expected);
});

test('a word in Devanagari finds its Latin spellings, and no other', async () => {
  const usual = SPELLINGS.map(([devanagari, [latin]]) => [devanagari, [latin]]);
  const search = await open(feedOf(usual.map(([, [latin]]) => latin)));
  const found = [];
  for (const [searchQuery] of usual) found.push([searchQuery, namesOf(await search({ searchQuery }))]);
  expect(found).toEqual(usual);
});

test.each([
  ['Nova 9 Pro+', 'plus'],
  ['nova pro plus', 'plus'],
  ['nova pro', 'nova-9-pro'],
  ['c++', 'cpp'],
  ['C# programing', 'sharp'],
  ['c programming', 'c'],
  ['lenses', 'lens'],
  ['canvas', 'canvases'],
  ['mice', 'mouse'],
  ['roses', undefined],
])('"%s" finds %s first', async (searchQuery, first) => {
  expect(idsOf(await list({ searchQuery }))[0]).toBe(first);
});

describe('a budget', () => {
  test.each([
    ['jackets under 150', 'jackets', undefined, 150],
    ['kurta below Rs. 1,299.50 for men', 'kurta for men', undefined, 1299.5],
    ['under ₹500', '', undefined, 500],
    ['phone upto 15k', 'phone', undefined, 15_000],
    ['tv within 1.5 lakh', 'tv', undefined, 150_000],
    ['shoes between 500 and 900', 'shoes', 500, 900],
    ['shoes ₹500-900', 'shoes', 500, 900],
    ['watch above 2000/- under 3000', 'watch', 2000, 3000],
    ['saree 500 se kam', 'saree', undefined, 500],
    ['कुर्ता ५०० रुपये से कम', 'कुर्ता', undefined, 500],
    ['toys for kids under 500', 'toys for kids', undefined, 500],
  ])('is read from "%s"', (query, searchQuery, min, max) => {
    expect(budgetIn(query, 'inr')).toEqual({
      searchQuery,
      minPrice: min && min * 100,
      maxPrice: max && max * 100,
    });
  });

  test.each([
    'bottle under 500 ml',
    'bottle under 500ml',
    'toys for kids under 5',
    'under armour 500',
    'shoes 8-10',
    'thunder 500',
    'card up to 128 GB',
    'jackets under $50',
  ])('is not read from "%s"', (query) => expect(budgetIn(query, 'inr')).toBeUndefined());

  test('filters, and the reply says so', async () => {
    expect(await list({ searchQuery: 'jackets under 150' })).toMatchObject({
      products: [{ id: 'rain' }],
      budget: { maxPrice: 15000, searchQuery: 'jackets' },
      text: expect.stringContaining('Budget applied: up to ₹150.'),
    });
  });
});

test('listings, sorts and filters go by the lowest price that can be ordered', async () => {
  const { products } = await list({ searchQuery: 'tee', sort: 'price_asc' });
  expect(products.map(({ price }) => price)).toEqual([15000, 90000]);
  expect(idsOf(await list({ searchQuery: 'tee', sort: 'price_asc', limit: 1 }))).toEqual(['vest']);
  expect(idsOf(await list({ searchQuery: 'tee', maxPrice: 20000 }))).toEqual(['vest']);
  expect(idsOf(await list({ searchQuery: 'tee', minPrice: 20000 }))).toEqual(['tee']);
});

test.each([
  [{ searchQuery: 'xylophone', maxPrice: 1 }, 'searchQuery'],
  [{ searchQuery: 'jacket', category: 'Books' }, 'category'],
  [{ category: 'Books', subcategory: 'Poems' }, 'subcategory'],
  [{ searchQuery: 'rain', inStock: true }, 'inStock'],
  [{ searchQuery: 'jacket', minPrice: 200000 }, 'minPrice'],
  [{ searchQuery: 'jacket under 100' }, 'maxPrice'],
  [{ searchQuery: 'jacket', page: 5 }, undefined],
])('%j is emptied by %s', async (args, filter) => {
  const { products, emptiedBy } = await list(args);
  expect([products, emptiedBy]).toEqual([[], filter]);
});

test('replies about huge products are bounded, and every variant can be found and bought', async () => {
  const { merchantKey } = await stack.addMerchant({}, { feed: feedOf(Array(26).fill('Shirt')) });
  const variants = Array.from({ length: 2000 }, (_, at) => {
    const options = { Size: `${at % 40}`, Colour: `Shade${Math.floor(at / 40)}` };
    return {
      id: `v${at}`,
      sku: `SHIRT-COTTON-${at}`,
      name: Object.values(options).join(' / '),
      price: 10000,
      inStock: true,
      stockQuantity: 10,
      options,
    };
  });
  // Written directly, which is quicker than a feed, and as 1.0.0 stored them, with no limit on a name.
  const table = openTable(stack.runtime, 'products');
  const productIds = Array.from({ length: 26 }, (_, at) => `p${at}`);
  for (const [id, stored] of await readProducts(table, stack.clock, merchantKey, productIds)) {
    const product = JSON.stringify({
      ...stored,
      ...(id === 'p0' ? { name: 'Shirt '.repeat(27_000) } : { variants }),
    });
    const Item = { ...productKey(merchantKey, id), formatVersion: 1, product };
    await table.client.send(new PutCommand({ TableName: table.name, Item }));
  }
  const client = await stack.connect(merchantKey);
  async function ask(tool, args, maxKb) {
    const result = await client.call(tool, args);
    expect(JSON.stringify(result).length).toBeLessThan(maxKb * 1024);
    return result.structuredContent;
  }
  expect((await ask('listProducts', { limit: 50 }, 12)).products).toHaveLength(26);
  await ask('getProduct', { productId: 'p0' }, 4);
  const { variantPage } = await ask('getProduct', { productId: 'p1' }, 32);
  expect(variantPage).toMatchObject({ total: 2000, nextOffset: 100 });
  expect(
    Object.values(variantPage.options)
      .map(({ length }) => length)
      .sort(),
  ).toEqual([40, 50]);

  const ids = new Set();
  for (let variantOffset = 0; variantOffset !== undefined;) {
    const page = await ask('getProduct', { productId: 'p1', variantOffset, variantLimit: 500 }, 128);
    for (const { id } of page.product.variants) ids.add(id);
    variantOffset = page.variantPage.nextOffset;
  }
  expect(ids.size).toBe(2000);
  const { product } = await ask('getProduct', { productId: 'p1', variantQuery: 'size 39 shade49' }, 8);
  expect(product.variants).toMatchObject([{ id: 'v1999' }]);
  const items = [{ productId: 'p1', variantId: 'v1999', quantity: 1 }];
  expect(await ask('quoteCart', { items }, 8)).toMatchObject({ subtotal: 10000 });
});

ifShared('on shared files', () => {
  test('each tool case has its expected answer', async () => {
    const cases = Object.entries(JSON.parse(readFileSync(join(CASES, 'expected-tools.json'), 'utf8')));
    for (const [name, { feed, tool, arguments: args, ...expected }] of cases) {
      const answer = await (await open(join(CASES, feed)))(args, tool);
      expect({ name, ...answer, first: answer.products?.[0]?.name }).toMatchObject({ name, ...expected });
    }
  });

  test("a sort keeps every men's jacket", async () => {
    const search = await open(join(SHARED, 'samples/shopify-snowdevil.csv'), { currency: 'usd' });
    expect(namesOf(await search({ searchQuery: 'majestic goggle' }))[0]).toBe('Majestic');
    async function everyPage(sort, page = 0) {
      const { products, pagination } = await search({ searchQuery: 'mens jaket', sort, page, limit: 50 });
      return pagination.hasMore ? [...products, ...(await everyPage(sort, page + 1))] : products;
    }
    const [byRelevance, byPrice] = [await everyPage('relevance'), await everyPage('price_asc')];
    expect(byPrice.map(({ id }) => id).sort()).toEqual(byRelevance.map(({ id }) => id).sort());
    const jackets = byPrice.filter(({ category }) => category === 'Jackets');
    expect(jackets.filter(({ weakMatch }) => !weakMatch)).toEqual(
      jackets.filter(({ id }) => !id.includes('women')),
    );
  });
});
