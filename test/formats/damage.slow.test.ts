import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { googleFeed, read, workbook } from './feeds';

const INR = { currency: 'inr' };

test.each([
  ['a cut before the last cells', 'sku,name,price,stock\nk,Kettle,899.00,4\np,Pan,12', /cut off/],
  [
    'a quote that an inch mark closes',
    'name\tnote\tprice\nMug\t"Holds\t349\nPan\t12"\t799\n',
    /Row 2 opens a quote/,
  ],
  ['the same after the price', 'name,price,note\nMug,349,"Holds\nPan,799,12"\n', /Row 2 opens a quote/],
  ['too many JSON records', `[{"name":"Tea","price":5}${',{}'.repeat(1_000_000)},oops`, /1,000,000 rows/],
])('%s is refused', async (_, content, message) => {
  await expect(read(content, INR)).rejects.toThrow(message);
});

test.each([
  ['name,price\nKettle,899.00\nPan,12', /cut off inside this price/],
  ['name,price\nKettle,899\nJug,450\nPan,12', /cut off inside this price/],
  ['name,price,note\nKettle,899.00\nPan,1,299.00\n', /split at its comma/],
  ['name,price,stock,note\nKettle,899,4\nPan,1,299,5\n', /split at its comma/],
  ['name,mrp,price,note\nKettle,999,899\nPan,1,299,950\n', /split at its comma/],
  ['name,price,note\nPan,1,299.00,\nPot,2,499.00,\n', /split at its comma/],
  ['name,price,stock,status\nKettle,899,4,active\nPan,12,active\n', /cell seems to be missing/],
])('the last row of %j is skipped', async (csv, reason) => {
  const { products, skipped } = await read(csv, INR);
  expect(products.map(({ name }) => name)).not.toContain('Pan');
  expect(skipped.at(-1).reason).toMatch(reason);
});

test.each([
  'name,price\nKettle,8.99\nJug,14.50\nPan,20',
  'name,price,calories\nDosa,45,300\nIdli,30,120\nPoha,35,250',
  'name,price,stock,note\nDosa,45,300,Hot\nIdli,30,120\nPoha,35,250',
  'name,note,price\nDosa,"Hot, crisp\nwith chutney, 2",45\nIdli,,30\nPoha,,35\n',
])('%j is whole', async (csv) => {
  expect(await read(csv, INR)).toMatchObject({ products: { length: 3 }, skipped: [] });
});

describe('a damaged file sells nothing at a price that the whole one did not have', () => {
  const paise = fc.oneof(
    fc.integer({ min: 100, max: 9_999_999 }),
    fc.integer({ min: 1, max: 99_999 }).map((rupees) => rupees * 100),
  );
  const WRITERS = [
    (paise) => (paise / 100).toFixed(2),
    (paise) => String(Math.ceil(paise / 100)),
    (paise) => String(paise / 100),
  ];
  const goods = fc
    .tuple(
      fc.array(fc.record({ paise, stock: fc.nat(999) }), { minLength: 6, maxLength: 8 }),
      fc.constantFrom(...WRITERS),
    )
    .map(([items, written]) =>
      items.map(({ paise, stock }, at) => ({
        sku: `sku${at}`,
        name: `Item ${at}`,
        price: written(paise),
        stock,
        status: 'active',
      })),
    );
  const table =
    (header, ...keys) =>
    (items) => [header.split(','), ...items.map((item) => keys.map((key) => item[key] ?? key))];
  const TABLES = {
    'price last': table('sku,name,stock,price', 'sku', 'name', 'stock', 'price'),
    'price first': table('sku,name,price,stock,status', 'sku', 'name', 'price', 'stock', 'status'),
    Shopify: table(
      'Handle,Title,Variant Price,Variant Inventory Qty,Status',
      'sku',
      'name',
      'price',
      'stock',
      'status',
    ),
    WooCommerce: table(
      'Type,SKU,Name,Regular price,Stock,Published',
      'simple',
      'sku',
      'name',
      'price',
      'stock',
      '1',
    ),
    Magento: table('sku,name,price,qty,product_online', 'sku', 'name', 'price', 'stock', '1'),
    BigCommerce: table(
      'Item,SKU,Name,Price,Current Stock,Inventory Tracking',
      'Product',
      'sku',
      'name',
      'price',
      'stock',
      'product',
    ),
    Wix: table(
      'handleId,fieldType,name,price,inventory,visible',
      'sku',
      'Product',
      'name',
      'price',
      'stock',
      'true',
    ),
    Squarespace: table(
      'Product ID [Non Editable],Title,Price,Stock,Visible',
      'sku',
      'name',
      'price',
      'stock',
      'Yes',
    ),
  };
  const joined = (separator) => (rows) => `${rows.map((cells) => cells.join(separator)).join('\n')}\n`;
  const SAVERS = {
    ...Object.fromEntries(
      Object.entries(TABLES).map(([name, rows]) => [`CSV, ${name}`, [rows, joined(',')]]),
    ),
    TSV: [TABLES['price first'], joined('\t')],
    Excel: [TABLES['price first'], (rows) => workbook({ Shop: rows })],
    gzip: [TABLES['price last'], (rows) => gzipSync(joined(',')(rows))],
  };
  const FILES = {
    ...Object.fromEntries(
      Object.entries(SAVERS).map(([name, [rows, save]]) => [name, (items) => save(rows(items))]),
    ),
    JSON: (items) => JSON.stringify(items),
    'JSON Lines': (items) => items.map((item) => JSON.stringify(item)).join('\n'),
    XML: (items) =>
      googleFeed(
        ...items.map(
          ({ sku, name, price }) => `<g:id>${sku}</g:id><title>${name}</title><g:price>${price}</g:price>`,
        ),
      ),
  };
  const runs = { seed: 1299, numRuns: 16 };

  async function expectTruePrices(content, items) {
    // As from SFTP or FTP, the channels that can hand over half a file.
    const { products = [], name } = await read(content, { ...INR, mayBeCut: true }).catch((error) => error);
    expect([undefined, 'InputError']).toContain(name);
    const prices = Object.fromEntries(
      items.flatMap(({ sku, name, price }) => [sku, name].map((key) => [key, Math.round(price * 100)])),
    );
    for (const { id, name, price } of products) expect(price).toBe(prices[id] ?? prices[name]);
    return products.length;
  }

  test.each(Object.keys(FILES))('%s, cut', (format) =>
    fc.assert(
      fc.asyncProperty(goods, fc.integer({ min: 1, max: 30 }), async (items, lost) => {
        const whole = FILES[format](items);
        expect(await expectTruePrices(whole, items)).toBe(items.length);
        await expectTruePrices(whole.slice(0, -lost), items);
      }),
      runs,
    ),
  );

  const grouped = (cell) => cell.replace(/^\d+/, (whole) => Number(whole).toLocaleString('en-IN')).split(',');
  const SHIFTS = [
    (cells, at) => cells.toSpliced(at % cells.length, 1),
    (cells, at) => cells.toSpliced(at % cells.length, 0, ''),
    (cells) =>
      cells.flatMap((cell) => (typeof cell === 'string' && /^[\d.]+$/.test(cell) ? grouped(cell) : cell)),
  ];

  test.each(Object.keys(SAVERS))('%s, with a cell shifted', (format) =>
    fc.assert(
      fc.asyncProperty(
        goods,
        fc.integer({ min: 1, max: 6 }),
        fc.nat(9),
        fc.constantFrom(...SHIFTS),
        (items, row, at, shift) => {
          const [toRows, save] = SAVERS[format];
          const rows = toRows(items);
          return expectTruePrices(save(rows.with(row, shift(rows[row], at))), items).then(() => true);
        },
      ),
      runs,
    ),
  );

  const PRICE_FIELD = /"price":"[\d.]+",|<g:price>[\d.]+<\/g:price>/g;
  const TOKEN = /<[^>]*>|"[^"]*"|[\w. ]+|[^]/g;
  const TREE_SHIFTS = [
    // A key, value, tag or mark is lost.
    (text, row, at) => {
      const from = text.indexOf(`sku${row - 1}`) - 1;
      return text.slice(0, from) + text.slice(from).match(TOKEN).toSpliced(at, 1).join('');
    },
    // A price slips into the next record, before or after its own.
    (text, row, at) => {
      const fields = text.match(PRICE_FIELD);
      const both = fields.slice(row - 1, row + 1);
      const moved = fields.toSpliced(row - 1, 2, '', (at % 2 ? both : both.toReversed()).join(''));
      return text.replace(PRICE_FIELD, () => moved.shift());
    },
    // Prices are written with bare commas.
    (text) => text.replace(/"?(?<=price":"|price>)([\d.]+)"?/g, (_, price) => grouped(price).join()),
  ];

  test.each(['JSON', 'JSON Lines', 'XML'])('%s, with a field shifted', (format) =>
    fc.assert(
      fc.asyncProperty(
        goods,
        fc.integer({ min: 1, max: 5 }),
        fc.nat(24),
        fc.constantFrom(...TREE_SHIFTS),
        (items, row, at, shift) =>
          expectTruePrices(shift(FILES[format](items), row, at), items).then(() => true),
      ),
      runs,
    ),
  );
});
