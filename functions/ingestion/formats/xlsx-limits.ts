import { Readable } from 'node:stream';
import { Parse, type Entry } from 'unzipper-esm';
import { InputError } from '../../platform/errors';
import { overLimit } from '../../platform/limits';
import { MAX_ROWS, MAX_WORKBOOK_CELLS, MAX_WORKBOOK_UNPACKED_BYTES } from './limits';
import { columnNumber } from './xlsx-xml';

const ROW_OR_CELL = /<(?:\w+:)?(row|c)(\s[^<]*)/g;
const POSITION = /[\s:]r\s*=\s*["']([^"']*)/;
/** Excel's last row, which a formatted but empty sheet may reach. */
const SHEET_ROWS = 1_048_576;

/** The reader fills in every blank above and to the left of a value, so one far-off cell costs a whole grid. */
function extentOf(xml: string): { rows: number; cells: number } {
  if (!xml.includes('sheetData')) return { rows: 0, cells: 0 };
  let [rows, filledRows, filledColumns] = [0, 0, 0];
  for (const [, tag, attributes = ''] of xml.matchAll(ROW_OR_CELL)) {
    const position = POSITION.exec(attributes)?.[1];
    if (position === undefined) continue;
    const [, letters = '', number] = /^([A-Z]{0,3})(\d{1,7})$/.exec(position) ?? [];
    if (number === undefined) throw new InputError('The workbook is damaged: a cell has no valid position.');
    rows = Math.max(rows, Number(number));
    if (tag !== 'c' || attributes.trimEnd().endsWith('/>')) continue;
    filledRows = Math.max(filledRows, rows);
    filledColumns = Math.max(filledColumns, columnNumber(letters));
  }
  return { rows, cells: filledRows * filledColumns };
}

function tooLarge(): InputError {
  const { message } = overLimit('The unpacked workbook', MAX_WORKBOOK_UNPACKED_BYTES, 'bytes');
  return new InputError(`${message} Save it as CSV.`);
}

/** Each part's XML by its path, unpacked with the reader's own library. Refuses what would not fit in memory. */
export async function unpackWorkbook(zip: Buffer): Promise<Map<string, string>> {
  if (!zip.includes('PK\x05\x06', -65_557)) throw new InputError('The workbook is cut off.');
  const total = { declared: 0, xml: 0, pictures: 0, rows: 0, cells: 0 };
  const parts = new Map<string, string>();
  let current: Entry | undefined;

  // A fault in the archive does not end the entry being read, which would wait for ever.
  const entries = Readable.from([zip]).pipe(Parse({ forceStream: true }));
  entries.on('error', () => current?.destroy());
  for await (current of entries as AsyncIterable<Entry>) {
    const kind = /\.xml(?:\.rels)?$/.test(current.path) ? 'xml' : 'pictures';
    // The reader sets aside as much memory as an entry claims to need.
    if (kind === 'xml' && 'uncompressedSize' in current.vars)
      total.declared += Number(current.vars.uncompressedSize);
    if (total.declared > MAX_WORKBOOK_UNPACKED_BYTES) throw tooLarge();
    const chunks: Buffer[] = [];
    for await (const chunk of current as AsyncIterable<Buffer>) {
      if ((total[kind] += chunk.length) > MAX_WORKBOOK_UNPACKED_BYTES) throw tooLarge();
      if (kind === 'xml') chunks.push(chunk);
    }
    const xml = Buffer.concat(chunks).toString('latin1');
    parts.set(current.path, xml);
    const { rows, cells } = extentOf(xml);
    if ((total.rows += rows) > SHEET_ROWS + MAX_ROWS) throw overLimit('The workbook', MAX_ROWS, 'rows');
    if ((total.cells += cells) > MAX_WORKBOOK_CELLS)
      throw overLimit('The workbook', MAX_WORKBOOK_CELLS, 'cells');
  }
  if (![...parts.keys()].some((path) => path.startsWith('xl/')))
    throw new InputError(
      'The file is a zip archive but not an .xlsx workbook. Unzip it, or save it as .xlsx or CSV.',
    );
  return parts;
}
