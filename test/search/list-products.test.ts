import { DeleteCommand, PutCommand } from '@aws-sdk/lib-dynamodb';
import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { productKey, readProducts } from '../../functions/catalog/store';
import { DAY, isoTime, SECOND } from '../../functions/platform/clock';
import { openTable } from '../../functions/platform/table';
import { startTestStack } from '../support/stack';

const COLUMNS =
  'id,name,category,subcategory,price,description,availability,brand,tags,sku,item_group_id,color,sale_price,sale_price_effective_date';

const feedOf = (rows) =>
  stringify(
    rows.map(([id, name, path, price, more]) => {
      const [category, subcategory] = path.split('/');
      return { id, name, category, subcategory, price, availability: 'in stock', ...more };
    }),
    { header: true, columns: COLUMNS.split(',') },
  );

const SHOP = [
  ['coffee', 'Cold-pressed coffee', 'Café/Cold', 249],
  ['beans', 'Arabica coffee beans', 'Café/Beans', 600, { brand: 'Nilgiri Roast', tags: 'organic' }],
  ['filter', 'Filter coffee', 'CAFÉ/Beans', 180, { availability: 'out of stock' }],
  ['oil', 'Cold pressed oil', 'Pantry/Oils', 120],
  ['rusk', 'Rusk', 'Pantry/Biscuits', 40, { description: 'Good with coffee.' }],
  ['sweet', 'Sugar biscuits', 'Pantry/Biscuits', 30],
  ['diet', 'Sugar-free oat and raisin biscuits', 'Pantry/Biscuits', 90],
  ['sugar', 'Raw cane sugar from Kolhapur', 'Pantry/Baking', 70],
  ['creme', 'Crème brûlée mix', 'Pantry/Baking', 150],
  ['turmeric', 'Turmeric powder', 'Pantry/Spices', 55],
  ['besan', 'Gram flour', 'Pantry/Flours', 65],
  ['wheat', 'Wheat flour 500 gram', 'Pantry/Flours', 45],
  ['dal', 'मूंग दाल', 'Pantry/Pulses', 110],
  ['dil', 'दिल cushion', 'Home/Cushions', 400],
  ['straw', 'Bottle with straw', 'Home/Bottles', 300],
  ['flask', 'Insulated steel bottle', 'Home/Bottles', 500],
  ['half', '1/2 inch binder', 'Home/Office', 80],
  ['two', '2 inch binder 1', 'Home/Office', 95],
  ['phone', 'Nova 5 smartphone, 128GB, black', 'Phones/All', 20000, { sku: 'NV-5/128' }],
  ['case', 'Case for Nova 5', 'Phones/All', 500],
  ['tee', "Women's T-Shirt", 'Clothes/Tops', 700],
  ['sweat', 'Sweatshirt', 'Clothes/Tops', 1500],
  ['knife', 'Bread knife', 'Home/Kitchen', 650],
  ['rack', 'Red wine rack', 'Home/Kitchen', 900],
  ['glass', 'Wine red rack', 'Home/Kitchen', 900],
  ['cap-1', 'Cap', 'Clothes/Hats', 350, { item_group_id: 'cap', color: 'Maroon', sku: 'CP-771' }],
  ['cap-2', 'Cap', 'Clothes/Hats', 450, { item_group_id: 'cap', color: 'Teal', sku: 'CP-772' }],
];

let stack;
let shop;

async function open(rows, catalog = {}) {
  const merchant = await stack.addMerchant(
    { catalog: { source: { kind: 'feed', channel: 'push' }, ...catalog } },
    { feed: rows && feedOf(rows) },
  );
  return browse(merchant);
}

async function browse(merchant) {
  const client = await stack.connect(merchant.merchantKey);
  async function list(args) {
    const { isError, structuredContent, _meta } = await client.call('listProducts', args);
    expect(isError).toBeFalsy();
    return { ..._meta, ...structuredContent };
  }
  const ids = async (args) => (await list(args)).products.map(({ id }) => id);
  const strongIds = async (args) =>
    (await list(args)).products.flatMap(({ id, weakMatch }) => (weakMatch ? [] : id));
  return { merchant, list, ids, strongIds };
}

beforeAll(async () => {
  stack = await startTestStack({ demo: false });
  shop = await open(SHOP, {
    synonyms: [
      ['haldi', 'हल्दी', 'turmeric'],
      ['besan', 'gram flour', 'chickpea meal'],
    ],
  });
});
afterAll(() => stack.stop());

describe('finding', () => {
  test.each([
    ['a stem', 'cushions', 'dil'],
    ['an irregular plural', 'knives', 'knife'],
    ['every word before some', 'cold pressed coffee', 'coffee'],
    ['words in their order', 'red wine', 'rack'],
    ['words in the other order', 'wine red', 'glass'],
    ['no accents', 'creme brulee', 'creme'],
    ['capitals and accents', 'RÜSK', 'rusk'],
    ['an apostrophe', 'women’s', 'tee'],
    ['a fraction', '1/2 inch binder', 'half'],
    ['a unit set apart', '128 gb', 'phone'],
    ['two words run together', 'tshirt', 'tee'],
    ['one word split', 'sweat shirt', 'sweat'],
    ['a brand', 'nilgiri', 'beans'],
    ['a tag', 'organic coffee', 'beans'],
    ['a variant', 'teal', 'cap'],
    ['a synonym', 'haldi', 'turmeric'],
    ['a synonym in Devanagari', 'हल्दी', 'turmeric'],
    ['a synonym of two words', 'chickpea meal', 'besan'],
    ['a thing before its accessory', 'nova 5', 'phone'],
    ['"without"', 'bottle without a straw', 'flask'],
    ['a mistyped "without"', 'bottle witout straw', 'flask'],
    ['"with"', 'bottle with straw', 'straw'],
    ['"free"', 'sugar free biscuits', 'diet'],
    ['"no"', 'biscuits, no added sugar', 'diet'],
    ['only a negation', 'without sugar', 'diet'],
    ['words before a budget', 'rusk under ₹500', 'rusk'],
    ['words among ones the shop lacks', 'please show me some rusk', 'rusk'],
  ])('%s: "%s"', async (_kind, searchQuery, first) => {
    expect((await shop.ids({ searchQuery }))[0]).toBe(first);
  });

  test.each([
    ['दाल', ['dal']],
    ['मूँग', ['dal']],
    ['nv5128', ['phone']],
    ['CP-772', ['cap']],
    ['cp 771', ['cap']],
  ])('"%s" finds only %j', async (searchQuery, ids) => {
    expect(await shop.ids({ searchQuery })).toEqual(ids);
  });

  test('a product that lacks a thing comes last in a search for it', async () => {
    expect(await shop.ids({ searchQuery: 'sugar' })).toEqual(['sugar', 'sweet', 'diet']);
  });

  test.each([
    ['tumeric', 'turmeric', 'turmeric'],
    ['turmreic powder', 'turmeric powder', 'turmeric'],
    ['rurmeric', 'turmeric', 'turmeric'],
    ['tumerrick', undefined, undefined],
    ['insullatd', 'insulated', 'flask'],
    ['arab', 'arabica', 'beans'],
    ['haldii', 'haldi', 'turmeric'],
    ['turmeric', undefined, 'turmeric'],
  ])('"%s" is corrected to %j', async (searchQuery, corrected, first) => {
    const { products, correctedQuery } = await shop.list({ searchQuery });
    expect([correctedQuery, products[0]?.id]).toEqual([corrected, first]);
  });

  test('any text is a query, never syntax', async () => {
    const syntax = fc.constantFrom(
      '"',
      '*',
      'NEAR(',
      ' OR ',
      'name:',
      '\0',
      "';--",
      'coffee',
      'free',
      'no ',
      '§',
      '😀',
    );
    const queries = fc.array(fc.oneof(syntax, fc.string({ unit: 'binary', maxLength: 5 })), { maxLength: 8 });
    await fc.assert(
      fc.asyncProperty(queries, async (parts) => {
        expect(await shop.ids({ searchQuery: `rusk, ${parts.join('')}` })).toContain('rusk');
      }),
      { seed: 1, numRuns: 60 },
    );
  });
});

describe('filters and sorts', () => {
  test.each([
    [{ category: 'cafe' }, ['beans', 'coffee', 'filter']],
    [{ category: ' Café ', subcategory: 'BEANS' }, ['beans', 'filter']],
    [{ subcategory: 'bottles' }, ['straw', 'flask']],
    [{ category: 'cafe', inStock: true }, ['beans', 'coffee']],
    [{ inStock: false }, ['filter']],
    [{ minPrice: 4000, maxPrice: 5500, sort: 'price_asc' }, ['rusk', 'wheat', 'turmeric']],
    [{ category: 'clothes', sort: 'price_desc' }, ['sweat', 'tee', 'cap']],
    [{ category: 'cafe', sort: 'name' }, ['beans', 'coffee', 'filter']],
    [{ searchQuery: 'coffee', category: 'pantry' }, ['rusk']],
    [{ searchQuery: '*', category: 'phones' }, ['case', 'phone']],
  ])('%j gives %j', async (args, ids) => {
    expect(await shop.ids(args)).toEqual(ids);
  });

  test.each([
    [{ searchQuery: 'coffee', sort: 'price_asc' }, ['filter', 'coffee', 'beans']],
    [{ searchQuery: 'cold pressed coffee', sort: 'price_asc' }, ['coffee']],
    [{ searchQuery: 'sugar free biscuits', sort: 'price_asc' }, ['diet']],
    [{ searchQuery: 'bottle without straw', sort: 'price_asc' }, ['flask']],
  ])('%j gives %j, and then the weak matches', async (args, ids) => {
    const all = await shop.ids(args);
    expect(await shop.strongIds(args)).toEqual(ids);
    expect(all.slice(0, ids.length)).toEqual(ids);
    expect(all.toSorted()).toEqual((await shop.ids({ ...args, sort: 'relevance' })).sort());
  });

  test('a product that shares the words but is another kind of thing counts as weak', async () => {
    const sports = await open([
      ['board', 'Custom', 'Snowboards/', 9000],
      ['boots', 'Invader snowboard boots', 'Snowboard Boots/', 3000],
      ['hers', 'Bikram pants', 'Women/Pants', 800, { description: 'Made for yoga.' }],
      ['his', 'Yoga pants', 'Men/Pants', 700],
      ['theirs', 'Yoga pants for men and women', 'Men/Pants', 900],
    ]);
    expect(await sports.ids({ searchQuery: 'snowboard' })).toEqual(['board', 'boots']);
    expect(await sports.strongIds({ searchQuery: 'snowboard', sort: 'price_asc' })).toEqual(['board']);
    expect(await sports.strongIds({ searchQuery: 'snowboard boots', sort: 'price_desc' })).toEqual(['boots']);
    expect((await sports.ids({ searchQuery: 'ladies yoga pants' })).at(-1)).toBe('his');
  });

  test('with no query, what is in stock comes first', async () => {
    expect((await shop.ids({ limit: 50 })).at(-1)).toBe('filter');
  });

  test('categories are suggested only when nothing matches', async () => {
    const suggested = async (args) => (await shop.list(args)).suggestedCategories ?? [];
    expect(await suggested({ searchQuery: 'xylophone' })).toEqual([
      'Pantry',
      'Home',
      'CAFÉ',
      'Clothes',
      'Phones',
    ]);
    expect((await suggested({ searchQuery: 'sweatshirt', category: 'Home' }))[0]).toBe('Clothes');
    const forCoffee = await suggested({ searchQuery: 'coffee', category: 'Home' });
    expect(forCoffee.filter((name) => /caf/i.test(name))).toHaveLength(1);
    expect(await suggested({ searchQuery: 'coffee' })).toEqual([]);
    expect(await suggested({ searchQuery: 'coffee', page: 9 })).toEqual([]);
  });

  test('pages neither overlap nor skip, however many products tie', async () => {
    const rows = Array.from({ length: 45 }, (_, at) => [
      `mug${at}`,
      `Mug ${at % 3}`,
      'Home/Mugs',
      100 + (at % 2),
    ]);
    const mugs = await open(rows);
    for (const args of [
      {},
      { searchQuery: 'mug' },
      { sort: 'name' },
      { searchQuery: 'mug', sort: 'price_desc' },
    ]) {
      const pages = await Promise.all([0, 1, 2, 3].map((page) => mugs.list({ ...args, page, limit: 15 })));
      expect(pages.map(({ pagination }) => pagination.hasMore)).toEqual([true, true, false, false]);
      const ids = pages.flatMap(({ products }) => products.map(({ id }) => id));
      expect(ids).toEqual(await mugs.ids({ ...args, limit: 50 }));
      expect(new Set(ids).size).toBe(45);
    }
  });
});

describe('as the catalog changes', () => {
  const LAMPS = [
    ['desk', 'Desk lamp', 'Home/Lamps', 500],
    ['floor', 'Floor lamp', 'Home/Lamps', 700],
    ['wall', 'Wall lamp', 'Home/Lamps', 900],
  ];

  test('a sale moves a product in sorts and filters, with no sync', async () => {
    const period = [1, 2].map((days) => isoTime(stack.clock.now() + days * DAY)).join('/');
    const sale = { sale_price: 100, sale_price_effective_date: period };
    const lamps = await open([...LAMPS, ['sale', 'Brass lamp', 'Home/Lamps', 2000, sale]]);
    const seen = [];
    for (let day = 0; day < 3; day++, stack.clock.advance(DAY)) {
      seen.push([
        ...(await lamps.ids({ sort: 'price_asc', limit: 1 })),
        ...(await lamps.ids({ maxPrice: 10000 })),
      ]);
    }
    expect(seen).toEqual([['desk'], ['sale', 'sale'], ['desk']]);
  });

  test('records that are newer than the search file have the last word', async () => {
    const { merchant, ids, list } = await open(LAMPS);
    const table = openTable(stack.runtime, 'products');
    const keyOf = (id) => productKey(merchant.merchantKey, id);
    const floor = (await readProducts(table, stack.clock, merchant.merchantKey, ['floor'])).get('floor');
    const Item = { ...keyOf('floor'), product: JSON.stringify({ ...floor, price: 99900, inStock: false }) };
    await table.client.send(new PutCommand({ TableName: table.name, Item }));
    await table.client.send(new DeleteCommand({ TableName: table.name, Key: keyOf('desk') }));

    expect((await list({ searchQuery: 'floor' })).products).toMatchObject([{ price: 99900, inStock: false }]);
    expect(await ids({ inStock: true })).toEqual(['wall']);
    expect(await ids({ maxPrice: 95000 })).toEqual(['wall']);
  });

  test('a shop is empty until its first sync, and each sync is searchable within seconds', async () => {
    const { merchant, ids } = await open(undefined);
    expect(await ids({ searchQuery: 'lamp' })).toEqual([]);
    await stack.loadFeed(merchant, feedOf(LAMPS));
    expect(await ids({ searchQuery: 'desk' })).toEqual(['desk']);
    await stack.loadFeed(merchant, feedOf([...LAMPS, ['torch', 'Torch', 'Home/Lamps', 200]]));
    stack.clock.advance(3 * SECOND);
    expect(await ids({ searchQuery: 'torch' })).toEqual(['torch']);
    expect(await shop.ids({ searchQuery: 'torch' })).toEqual([]);
  });
});
