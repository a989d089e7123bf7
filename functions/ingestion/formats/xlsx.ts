import { Readable } from 'node:stream';
import readWorkbook from 'read-excel-file/node';
import { settingName } from '../../merchants/config/mapping';
import { InputError } from '../../platform/errors';
import { overLimit } from '../../platform/limits';
import { quoted, type ProductDraft } from '../mapping/draft';
import type { FeedFile } from './file';
import { findHeader, HEADER_SEARCH_ROWS, isFiller, noHeader, type Header } from './header';
import { MAX_ROWS, MAX_WORKBOOK_BYTES } from './limits';
import type { FeedRules, TableRow } from './table';
import { checkWorkbookSize } from './xlsx-limits';

interface Sheet {
  sheet: string;
  data: readonly (readonly unknown[])[];
}

/** No sheet can have this name. */
const EVERY_SHEET = '*';

async function readSheets(file: FeedFile): Promise<Sheet[]> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of file.bytes()) {
    if ((size += chunk.length) > MAX_WORKBOOK_BYTES)
      throw overLimit('The workbook', MAX_WORKBOOK_BYTES, 'bytes');
    chunks.push(chunk);
  }
  const zip = Buffer.concat(chunks.splice(0));
  try {
    await checkWorkbookSize(zip);
    return await readWorkbook(Readable.from([zip]));
  } catch (error) {
    if (error instanceof InputError) throw error;
    const cause = error instanceof Error ? ` (${quoted(error.message)})` : '';
    throw new InputError(`The workbook is cut off or damaged${cause}. Open it and save it again.`);
  }
}

/** A sheet's dates are the shop's own clock times, which the library hands over as if they were UTC. */
function withoutZone(cell: unknown): unknown {
  return cell instanceof Date ? cell.toISOString().replace(/T00:00:00\.000Z$|Z$/, '') : cell;
}

async function* rowsBelow(header: Header, { data }: Sheet): AsyncGenerator<TableRow> {
  if (data.length - header.index - 1 > MAX_ROWS) throw overLimit('The sheet', MAX_ROWS, 'rows');
  for (const [index, cells] of data.entries())
    if (index > header.index && !isFiller(cells, header))
      yield { row: index + 1, cells: cells.map(withoutZone) };
}

export async function openWorkbook(
  file: FeedFile,
  rules: FeedRules,
): Promise<() => AsyncIterable<ProductDraft>> {
  const all = await readSheets(file);
  const names = (sheets: Sheet[]): string => sheets.map(({ sheet }) => quoted(sheet)).join(', ');
  const wanted = (rules.sheet ?? EVERY_SHEET).toLowerCase();
  const sheets = all.filter(({ sheet }) => wanted === EVERY_SHEET || sheet.toLowerCase() === wanted);
  if (sheets.length === 0)
    throw new InputError(
      `The ${settingName('sheet')} ${quoted(rules.sheet ?? '')} is not one of ${names(all)}.`,
    );

  const tables = sheets.flatMap((sheet) => {
    const header = findHeader(sheet.data, rules);
    return header ? [{ ...sheet, header }] : [];
  });
  if (tables.length === 0)
    throw noHeader(
      sheets.flatMap(({ data }) => data.slice(0, HEADER_SEARCH_ROWS)),
      rules,
    );
  // One of them may be last year's prices.
  const filled = tables.filter(({ data, header }) => data.length > header.index + 1);
  if (filled.length > 1 && !rules.sheet)
    throw new InputError(
      `The sheets ${names(filled)} each hold products. Set ${settingName('sheet')} to one of them, or to "*" for all.`,
    );

  return async function* () {
    for (const table of filled) yield* table.header.read(rowsBelow(table.header, table));
  };
}
