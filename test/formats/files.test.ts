import { truncateSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { MAX_FEED_BYTES } from '../../functions/ingestion/formats/limits';
import { googleFeed, read, readPath, saved, workbook, zip } from './feeds';

const MB = 1024 * 1024;
const csv = 'sku,name,price\n007,Café €,5\n';
const record = { sku: '007', name: 'Café €', price: 5 };
const rows = [
  ['sku', 'name', 'price'],
  ['007', 'Café €', 5],
];
const xml =
  '<shop><products><product sku="007"><name>Café €</name><price currency="USD">5</price></product></products></shop>';
const windows1252 = (text) => Buffer.from(text.replace('€', '\x80'), 'latin1');

test.each([
  ['a byte-order mark', `\ufeff${csv}`],
  [
    "Excel's Unicode text",
    Buffer.from(`\ufeff${csv.replaceAll(',', '\t').replaceAll('\n', '\r\n')}`, 'utf16le'),
  ],
  ['a named code page', windows1252(csv), { encoding: 'windows-1252' }],
  ['a charset inside a cell', 'note,sku,name,price\n<meta charset=koi8-r>,007,Café €,5'],
  ['semicolons and a sep line', `sep=;\n${csv.replaceAll(',', ';')}`],
  ['pipes and carriage returns', csv.replaceAll(',', '|').replaceAll('\n', '\r')],
  [
    'titles and empty rows',
    '[Draft] Price list, March\n\n,,\n SKU ,Product Name,PRICE*\n\n007,Café €,5\n,,\n',
  ],
  ['a repeated header', `${csv}sku,name,price\n`],
  ['a trailing separator', 'sku,name,price\n007,Café €,5,\n'],
  [
    'a workbook with a cover sheet and a title',
    workbook({ Notes: [['Hello']], Shop: [['Price list'], [], ...rows] }),
  ],
  ['a chosen sheet', workbook({ Old: [rows[0], ['1', 'x', 1]], New: rows }), { sheet: 'new' }],
  ['a JSON list', [record]],
  ['one JSON object', record],
  ['JSON Lines', `\n${JSON.stringify(record)}\r\n\r\n`],
  ['wrapped JSON', { meta: { name: 'Shop' }, categories: [{ name: 'Drinks' }], data: { items: [record] } }],
  ['XML', xml],
  ['XML that declares its encoding', windows1252(`<?xml version="1.0" encoding="windows-1252"?>${xml}`)],
  ['gzipped CSV', gzipSync(csv)],
  ['gzipped XML', gzipSync(xml)],
  ['gzipped JSON', gzipSync(JSON.stringify([record]))],
  ['a gzipped workbook', gzipSync(workbook({ Shop: rows }))],
])('%s reads like a clean file', async (_, content, settings = {}) => {
  expect(await read(content, settings)).toMatchObject({
    products: [{ id: '007', name: 'Café €', price: 500 }],
    skipped: [],
  });
});

test('lists under keys of their own are all read', async () => {
  const { products } = await read({
    fruit: [{ name: 'Fig', price: 1 }],
    shop: { name: 'Ours' },
    tea: [{ name: 'Assam', price: 2 }],
  });
  expect(products.map(({ id }) => id)).toEqual(['fig', 'assam']);
});

test('rows are lines of the file, counting those inside a cell', async () => {
  const { skipped } = await read('Title\r\nid,name,price\r\na,"Two\r\nlines",\r\n\r\nb,Tea,\r\n');
  expect(skipped.map(({ row }) => row)).toEqual([3, 6]);
});

test.each([['[]'], ['{"products":[]}'], [googleFeed()], ['id,name,price\n']])(
  '%s holds no products',
  async (content) => {
    expect(await read(content)).toMatchObject({ products: [], skipped: [] });
  },
);

const many = csv + '1,Tea,5\n'.repeat(100);
const item = '<g:id>a</g:id><title>Tea</title><g:price>5</g:price>';

test.each([
  ['nothing', () => '', /empty/],
  ['an error page', () => '<!DOCTYPE html><html><body>503</body></html>', /HTML page/],
  ['an error in JSON', () => '{"error":"Try later"}', /No products.*"error"/],
  ['an error in XML', () => '<Error><Code>AccessDenied</Code></Error>', /No products.*"Code"/],
  ['cut-off JSON', () => '[{"id":"a","na', /cut off/],
  ['JSON cut off between records', () => `[${`${JSON.stringify(record)},`.repeat(4000)}`, /cut off/],
  ['a broken JSON line', () => `${JSON.stringify(record)}\n{oops}\n`, /line 2/],
  ['cut-off XML', () => googleFeed(item, item).slice(0, -16), /cut off/],
  ['a bare ampersand in XML', () => googleFeed('<title>M&S tea</title>'), /line 2.*&amp;/],
  ['cut-off gzip', () => gzipSync(many).subarray(0, -20), /gzip.*cut off/],
  ['a cut-off quoted cell', () => `${csv}b,"Te`, /quoted cell.*row 3/],
  ['a cut-off last row', () => 'id,name,price,stock\na,Tea,1299,1\nb,Tea,1299,1\nc,Tea,12', /cut off/],
  ['a stray quote that swallows rows', () => `${csv}a,"Mug,5\nb,12" plate,7\n`, /Row 3 opens a quote/],
  ['a cut-off workbook', () => workbook({ Shop: rows }).subarray(0, 600), /cut off/],
  [
    'a workbook with a piece missing',
    () => Buffer.concat([workbook({ Shop: rows }).subarray(0, 600), zip({})]),
    /damaged/,
  ],
  ['another code page', () => windows1252(csv), /not UTF-8.*"encoding" \(--encoding\)/],
  [
    'another code page far down',
    () => Buffer.concat([Buffer.from(csv + 'x'.repeat(MB)), windows1252('b,Thé,5\n')]),
    /encoding/,
  ],
  ['a table with no price', () => 'id,name,cost\na,Tea,5', /No price column.*"cost".*mapping/],
  [
    'a second table in another order',
    () => 'name,price,mrp\nTea,5,9\n\nname,mrp,price\nJam,9,5\n',
    /Row 4 starts a second table/,
  ],
  ['two sheets of products', () => workbook({ Old: rows, New: rows }), /"Old", "New".*--sheet/],
  ['an old workbook', () => Buffer.from('d0cf11e0a1b11ae1', 'hex'), /\.xls/],
  ['a zip archive', () => zip({ 'products.csv': csv }), /zip archive/],
  [
    'XML entities',
    () => `<!DOCTYPE a [<!ENTITY b "c"><!ENTITY d SYSTEM "other.txt">]><a>&b;</a>`,
    /entities/,
  ],
  ['deep XML', () => '<a>'.repeat(100_000), /64 levels/],
  ['deep JSON', () => '['.repeat(100), /64 levels/],
  ['very deep JSON', () => '{"a":'.repeat(100_000), /64 levels/],
  [
    'a huge cell',
    () => `${csv}b,"${`${'x'.repeat(99)}\n`.repeat(45_000)}",5\n`,
    /row is over the limit of 4 MB/,
  ],
  ['a row of nothing but separators', () => csv + ','.repeat(5 * MB), /row is over the limit of 4 MB/],
  ['too many columns', () => 'a,'.repeat(3000), /2,000 columns/],
  ['too many rows', () => csv + '\n'.repeat(1_000_001), /1,000,000 rows/],
  [
    'a huge JSON record',
    () => [...Array(5000).fill(record), { name: 'x'.repeat(5 * MB) }],
    /Record 5001.*4 MB/,
  ],
  ['a huge XML item', () => googleFeed(item, `<title>${'x'.repeat(5 * MB)}</title>`), /Record 2.*4 MB/],
  [
    'a gzip bomb',
    () => Buffer.concat(Array(130).fill(gzipSync(Buffer.alloc(8 * MB, 'a')))),
    /unpacked.*1024 MB/,
  ],
  ['a zip bomb', () => workbook({ Shop: ' '.repeat(65 * MB) }, 100), /unpacked workbook.*64 MB/],
  ['a workbook that claims gigabytes', () => workbook({ Shop: rows }, 4000 * MB), /unpacked workbook/],
  [
    'one far-off cell',
    () => workbook({ Shop: '<row r="999999"><c r="XFD999999"><v>1</v></c></row>' }),
    /cells/,
  ],
])('%s is refused with its cause', async (_, content, message) => {
  await expect(read(content())).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  });
});

test('a file over the size limit is refused unread', async () => {
  const path = saved(csv);
  truncateSync(path, MAX_FEED_BYTES + 1);
  await expect(readPath(path)).rejects.toThrow(/512 MB/);
});

test("one product's size is counted in bytes", async () => {
  const { products, skipped } = await read(
    `id,name,price,description\na,Tea,5,${'च'.repeat(130_000)}\nb,Tea,5,${'t'.repeat(130_000)}\n`,
  );
  expect(products.map(({ id }) => id)).toEqual(['b']);
  expect(skipped).toMatchObject([{ id: 'a', reason: expect.stringContaining('350 KB') }]);
});
