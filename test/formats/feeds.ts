import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { crc32, deflateRawSync } from 'node:zlib';
import { productAt } from '../../functions/catalog/product';
import { readFeedFile } from '../../functions/ingestion/formats/read-feed';
import { feedSettingsSchema } from '../../functions/merchants/config/feed-settings';

const folder = mkdtempSync(join(tmpdir(), 'chatshop-formats-'));
let count = 0;
afterAll(() => rmSync(folder, { recursive: true, force: true }));

/** The name never hints at the format. */
export function saved(content) {
  const path = join(folder, `feed-${count++}`);
  writeFileSync(
    path,
    typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
  );
  return path;
}

export async function readPath(
  path,
  {
    currency = 'usd',
    timeZone = 'Asia/Kolkata',
    at = '2026-12-25T12:00Z',
    tax = undefined,
    mayBeCut = false,
    ...settings
  } = {},
) {
  const now = Date.parse(at);
  const result = { stored: [], products: [], skipped: [], deleted: [], columns: undefined };
  for await (const entry of readFeedFile(
    path,
    feedSettingsSchema.parse(settings),
    {
      currency,
      timeZone,
      now,
      tax,
      mayBeCut,
    },
    (columns) => (result.columns = columns),
  )) {
    if (entry.kind === 'skipped') result.skipped.push(entry);
    else if (entry.kind === 'deleted') result.deleted.push(entry.id);
    else {
      result.stored.push(entry.product);
      result.products.push(productAt(entry.product, now));
    }
  }
  return result;
}

export const read = (content, options) => readPath(saved(content), options);

export const pricesIn = async (content, options) =>
  (await read(content, options)).products.map(({ price }) => price);

export function googleFeed(...items) {
  const body = items.map((item) => `<item>${item}</item>`).join('\n');
  return `<?xml version="1.0"?>\n<rss xmlns:g="http://base.google.com/ns/1.0"><channel><title>Shop</title>${body}</channel></rss>`;
}

/** `declaredSize` lets an archive lie about what it unpacks to. */
export function zip(files, declaredSize) {
  const [bodies, directory] = [[], []];
  let offset = 0;
  for (const [path, content] of Object.entries(files)) {
    const [name, data] = [Buffer.from(path), Buffer.from(content)];
    const packed = deflateRawSync(data, { level: 1 });
    const facts = Buffer.alloc(26);
    facts.writeUInt16LE(20, 0);
    facts.writeUInt16LE(8, 4);
    facts.writeUInt32LE(crc32(data), 10);
    facts.writeUInt32LE(packed.length, 14);
    facts.writeUInt32LE(declaredSize ?? data.length, 18);
    facts.writeUInt16LE(name.length, 22);
    const place = Buffer.alloc(14);
    place.writeUInt32LE(offset, 10);
    bodies.push(Buffer.from('PK\x03\x04'), facts, name, packed);
    directory.push(Buffer.from('PK\x01\x02\x14\x00'), facts, place, name);
    offset += 30 + name.length + packed.length;
  }
  const end = Buffer.alloc(22);
  end.write('PK\x05\x06');
  end.writeUInt16LE(directory.length / 4, 8);
  end.writeUInt16LE(directory.length / 4, 10);
  end.writeUInt32LE(Buffer.concat(directory).length, 12);
  end.writeUInt32LE(offset, 16);
  return Buffer.concat([...bodies, ...directory, end]);
}

function cellXml(value, position) {
  if (value === null) return '';
  if (value instanceof Date)
    return `<c r="${position}" s="1"><v>${value.getTime() / 86_400_000 + 25_569}</v></c>`;
  if (value.shownIn)
    return `<c r="${position}" s="${value.shownIn === '$' ? 2 : 3}"><v>${value.amount}</v></c>`;
  if (typeof value === 'number') return `<c r="${position}"><v>${value}</v></c>`;
  return `<c r="${position}" t="inlineStr"><is><t>${value}</t></is></c>`;
}

function rowsXml(rows) {
  const cells = (row, number) =>
    row.map((value, at) => cellXml(value, String.fromCharCode(65 + at) + number)).join('');
  return rows.map((row, index) => `<row r="${index + 1}">${cells(row, index + 1)}</row>`).join('');
}

/** Each sheet is a list of rows, or the XML of its rows. A list may have `merges`, such as ['A2:A3']. */
export function workbook(sheets, declaredSize) {
  const names = Object.keys(sheets);
  const type = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  const links = names.map(
    (_, at) => `<Relationship Id="s${at}" Type="${type}/worksheet" Target="worksheets/${at}.xml"/>`,
  );
  const parts = Object.values(sheets).map((rows, at) => [
    `xl/worksheets/${at}.xml`,
    `<worksheet><sheetData>${typeof rows === 'string' ? rows : rowsXml(rows)}</sheetData><mergeCells>${(rows.merges ?? []).map((ref) => `<mergeCell ref="${ref}"/>`).join('')}</mergeCells></worksheet>`,
  ]);
  return zip(
    {
      'xl/workbook.xml': `<workbook xmlns:r="${type}"><sheets>${names.map((name, at) => `<sheet name="${name}" sheetId="${at + 1}" r:id="s${at}"/>`).join('')}</sheets></workbook>`,
      'xl/_rels/workbook.xml.rels': `<Relationships>${links.join('')}<Relationship Id="t" Type="${type}/styles" Target="styles.xml"/></Relationships>`,
      'xl/styles.xml':
        '<styleSheet><numFmts><numFmt numFmtId="164" formatCode="&quot;$&quot;#,##0.00"/><numFmt numFmtId="165" formatCode="[$₹-4009] #,##0"/></numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/></cellXfs></styleSheet>',
      ...Object.fromEntries(parts),
    },
    declaredSize,
  );
}
