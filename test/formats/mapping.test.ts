import { recordDrafts } from '../../functions/ingestion/mapping/record-drafts';
import { createRowStore } from '../../functions/ingestion/mapping/row-store';
import { toEntries } from '../../functions/ingestion/mapping/to-entries';
import { read } from './feeds';

test('a plain table needs no mapping, and its other columns stay private', async () => {
  const csv =
    'Item;Rate;Pack size;Category;Qty;GST %;Cost;Brand\nRice;4,20;1,5 kg;Food > Grain > Rice;1.200;5;3;Farm';
  expect((await read(csv, { currency: 'EUR' })).stored).toEqual([
    {
      id: 'rice-1,5-kg',
      name: 'Rice',
      price: 420,
      currency: 'eur',
      unit: '1,5 kg',
      category: 'Food',
      subcategory: 'Grain',
      description: '',
      imageUrl: '',
      inStock: true,
      stockQuantity: 1200,
      taxRatePercent: 5,
      variants: [],
      metadata: { brand: 'Farm', categoryPath: 'Food > Grain > Rice' },
    },
  ]);
});

test.each([
  ['stock', '', true, undefined],
  ['stock', '0', false, 0],
  ['stock', '-2', false, 0],
  ['stock', '−2', false, 0],
  ['stock', '(2)', false, 0],
  ['Stock On Hand', '25 kg', true, 25],
  ['stock', '1,200', true, 1200],
  ['stock', '1\u202f200', true, 1200],
  ['stock', '2.500', true, 2],
  ['stock', 'Sold out', false, undefined],
  ['in stock', 'NO', false, undefined],
  ['in stock', '7', true, 7],
  ['availability', 'https://schema.org/BackOrder', true, undefined],
  ['sold out', 'yes', false, undefined],
  ['status', 'Out of stock', false, undefined],
])('%s = %j', async (column, value, inStock, stockQuantity) => {
  const [product] = (await read(`id,name,price,${column}\na,Tea,5,"${value}"`)).products;
  expect([product.inStock, product.stockQuantity]).toEqual([inStock, stockQuantity]);
});

test.each([
  ['id,name,price\n,Tea,5', /no id/],
  ['id,name,price\na,,5', /no name/],
  ['id,name,price\n8.80609E+12,Tea,5', /rounded by a spreadsheet/],
  [`id,name,price\n${'a'.repeat(256)},Tea,5`, /255 characters/],
  ['id,name,price,status\na,Tea,5,Draft', /not published/],
  ['id,name,price,status\na,Tea,5,Not published', /not published/],
  ['id,name,price,published,status\na,Tea,5,true,draft', /not published/],
  ['id,name,price,availability\na,Tea,5,khatam', /"khatam".*noValues/],
  ['id,name,price,tax rate\na,Tea,5,0.25', /tax rate/],
])('%j is skipped', async (csv, reason) => {
  expect((await read(csv)).skipped).toMatchObject([{ row: 2, reason: expect.stringMatching(reason) }]);
});

test('a blank SKU gives way to an id made from the name', async () => {
  const { products } = await read('TITLE,PRICE,SKU\nSilver ring,5,\nGold ring,9,G1');
  expect(products.map(({ id }) => id)).toEqual(['silver-ring', 'G1']);
});

test("a billing program's tax rates are read", async () => {
  const { products } = await read('name,price,Tax Rate\nJam,5,GST@12%\nSalt,5,Exempt');
  expect(products.map(({ taxRatePercent }) => taxRatePercent)).toEqual([12, 0]);
});

test.each([
  ['<p>One\n <b>two</b> </p><p>three<br>four</p>', 'One two\n\nthree\nfour'],
  ['<ol><li><p>Boil</p><ul><li>Water</ul><li></li><li>Pour</ol>Done', '1. Boil\n  - Water\n3. Pour\n\nDone'],
  ['<style>p{}</style><table><tr><td>Size<td>M</table><!-- note -->', 'Size\nM'],
  ['Salt &amp; pepper\n1 < 2', 'Salt & pepper\n1 < 2'],
])('the description %j keeps its words and lines', async (description, text) => {
  expect((await read({ name: 'Tea', price: 5, description })).products[0].description).toBe(text);
});

test('text is plain, and images are web addresses', async () => {
  const { products } = await read([
    {
      id: 1,
      price: 1,
      name: 'Cable\u00a0<Type C>\u001b',
      description: '<p>One&nbsp;m</p><script>x()</script><ul><li>Fast</li></ul>',
      image: 'javascript:x()',
    },
    {
      id: 2,
      price: 1,
      name: 'Tee&trade;',
      description: '&lt;b&gt;Soft&lt;/b&gt;',
      images: [{ src: '//example.com/a b.jpg' }],
    },
  ]);
  expect(products).toMatchObject([
    { name: 'Cable <Type C>', description: 'One\u00a0m\n\n- Fast', imageUrl: '' },
    { name: 'Tee™', description: 'Soft', imageUrl: 'https://example.com/a%20b.jpg' },
  ]);
});

test('endless open tags and endless fields cost only their own product', async () => {
  const wide = Object.fromEntries(Array.from({ length: 2001 }, (_, at) => [`field${at}`, at]));
  expect(
    await read([{ name: 'Tea', price: 5, description: `Strong${'<div>'.repeat(100_000)}` }, wide]),
  ).toMatchObject({
    products: [{ description: expect.stringMatching(/^Strong/) }],
    skipped: [{ row: 2, reason: expect.stringContaining('2000 fields') }],
  });
});

test('variants with the same options can still be told apart', async () => {
  const variants = ['red', 'blue'].map((colour) => ({ sku: `tee-${colour}`, size: 'S' }));
  const [tee] = (await read({ name: 'Tee', price: 5, variants })).products;
  expect(tee.variants).toEqual(
    variants.map(({ sku }) => ({ id: sku, sku, name: `S (${sku})`, price: 500, inStock: true })),
  );
});

test('a null variant name and an empty one give the same product', async () => {
  const eggs = async (name) =>
    (await read({ id: 'e', name: 'Eggs', variants: [{ id: 'e6', name, price: '3' }] })).stored;
  expect(await eggs(null)).toMatchObject([
    { id: 'e', price: 300, variants: [], metadata: { variantId: 'e6' } },
  ]);
  expect(await eggs('')).toEqual(await eggs(null));
});

test('a mapping reaches into nested records', async () => {
  const mapping = {
    records: 'result.goods',
    id: 'key',
    name: 'labels.en',
    imageUrl: 'media[1].href',
    priceUnit: 'minor',
    metadata: { origin: 'from' },
    noValues: ['khatam'],
    variants: { path: 'packs', id: 'key', price: 'cost.net', inStock: 'state', options: { Weight: 'grams' } },
    deleted: { path: 'op', values: ['D'] },
  };
  const packs = [
    { key: 's', grams: 100, cost: { net: 640 }, state: 'khatam' },
    { key: 'l', grams: 500, cost: { net: 2500 } },
  ];
  const tea = {
    key: 't',
    labels: { en: 'Tea' },
    from: 'Assam',
    media: [{}, { href: 'https://example.com/t.jpg' }],
    packs,
  };
  expect(await read({ result: { goods: [tea, { key: 'old', op: 'D' }] } }, { mapping })).toMatchObject({
    products: [
      {
        id: 't',
        name: 'Tea',
        imageUrl: 'https://example.com/t.jpg',
        metadata: { origin: 'Assam' },
        variants: [{ id: 's', price: 640, inStock: false, options: { Weight: '100' } }, { price: 2500 }],
      },
    ],
    deleted: ['old'],
  });
});

test('a mapping groups rows under a parent row', async () => {
  const csv = 'Nr,Ware,Betrag,Familie,Size\nt-s,Tee S,5,t,S\nt,Plain tee,5,,\nt-l,Tee L,6,t,L';
  const mapping = { id: 'nr', name: 'Ware', price: 'Betrag', groupBy: 'Familie' };
  expect(await read(csv, { mapping })).toMatchObject({
    products: [
      {
        id: 't',
        name: 'Plain tee',
        variants: [
          { id: 't-s', name: 'S' },
          { id: 't-l', name: 'L' },
        ],
      },
    ],
    skipped: [],
  });
});

test.each([
  ['id,name,price\na,Tea,5', { salePrice: 'Ofer' }, /"Ofer", which the header lacks/],
  ['{"items":[{"name":"Tea","price":5}]}', { records: 'goods' }, /no records at "goods"/],
])('a mapping that does not fit %j is refused', async (content, mapping, message) => {
  await expect(read(content, { mapping })).rejects.toThrow(message);
});

test('database rows map with their own types', async () => {
  const rows = [
    {
      id: 9007199254740993n,
      title: 'Lamp',
      price: '12.500',
      sale_price: 9.5,
      sale_ends_at: new Date(2e12),
      is_active: true,
      deleted_at: null,
    },
    { id: 2n, title: 'Gone', price: '1', deleted_at: new Date(1e12) },
  ];
  const entries = [];
  const rules = { currency: 'inr', timeZone: 'UTC', now: 0, decimalSeparator: '.' };
  for await (const draft of recordDrafts(rows, rules)) entries.push(...toEntries(draft, rules));
  expect(entries).toMatchObject([
    { row: 1, product: { id: '9007199254740993', price: 1250, sale: { price: 950, endsAt: 2e12 } } },
    { row: 2, kind: 'deleted', id: '2' },
  ]);
});

test('rows that overflow to disk come back whole and in order', () => {
  const store = createRowStore();
  const text = 'é'.repeat(100_000);
  for (let row = 0; row < 400; row++) store.add(`key ${Math.floor(row / 3) % 7}`, { row, text });
  const groups = [...store.keys()].map((key) => store.get(key));
  store.close();
  expect(groups[1].slice(0, 4).map(({ row }) => row)).toEqual([3, 4, 5, 24]);
  expect(groups.flat().filter((each) => each.text === text)).toHaveLength(400);
});
