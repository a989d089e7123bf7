import { Readable } from 'node:stream';
import readWorkbook from 'read-excel-file/node';
import { settingName } from '../../merchants/config/mapping';
import { InputError } from '../../platform/errors';
import { overLimit } from '../../platform/limits';
import { quoted } from '../mapping/draft';
import { textOf } from '../mapping/values';
import { joinedReports } from './column-report';
import type { FeedFile } from './file';
import { findHeader, HEADER_SEARCH_ROWS, isFiller, noHeader, sampleRows, type Header } from './header';
import { MAX_ROWS, MAX_WORKBOOK_BYTES } from './limits';
import { movedCellCheck } from './moved-cells';
import type { FeedRules, OpenFeed, TableRow } from './table';
import { foreignCells, foreignSigns, showSigns, type ForeignCell } from './xlsx-currencies';
import { unpackWorkbook } from './xlsx-limits';
import { fillMerged, type Merge, mergesIn } from './xlsx-merges';
import { sheetPaths } from './xlsx-xml';

interface Sheet {
  sheet: string;
  data: unknown[][];
  merges: Merge[];
  foreign: ForeignCell[];
}

/** No sheet can have this name. */
const EVERY_SHEET = '*';

/** What the workbook reader does not give, for each sheet. */
async function readFormatting(zip: Buffer, currency: string): Promise<Partial<Sheet>[]> {
  const parts = await unpackWorkbook(zip);
  const signs = foreignSigns(parts.get('xl/styles.xml') ?? '', currency);
  // Each part is read once, however many sheets name it.
  const byPath = new Map(
    [...parts].map(([path, xml]) => [path, { merges: mergesIn(xml), foreign: foreignCells(xml, signs) }]),
  );
  return sheetPaths(parts).map((path) => byPath.get(path) ?? {});
}

async function readSheets(file: FeedFile, currency: string): Promise<Sheet[]> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of file.bytes()) {
    if ((size += chunk.length) > MAX_WORKBOOK_BYTES)
      throw overLimit('The workbook', MAX_WORKBOOK_BYTES, 'bytes');
    chunks.push(chunk);
  }
  const zip = Buffer.concat(chunks.splice(0));
  try {
    const formatting = await readFormatting(zip, currency);
    const sheets = await readWorkbook(Readable.from([zip]));
    return sheets.map((sheet, index) => ({ ...sheet, merges: [], foreign: [], ...formatting[index] }));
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

function filledPart(cells: unknown[]): unknown[] {
  return cells.slice(0, cells.findLastIndex((cell) => textOf(cell) !== '') + 1);
}

async function* rowsBelow(header: Header, { data }: Sheet): AsyncGenerator<TableRow> {
  if (data.length - header.index - 1 > MAX_ROWS) throw overLimit('The sheet', MAX_ROWS, 'rows');
  const problemOf = movedCellCheck(header, sampleRows(data, header).map(filledPart));
  for (const [index, cells] of data.entries())
    if (index > header.index && !isFiller(cells, header))
      yield { row: index + 1, cells: cells.map(withoutZone), problem: problemOf(filledPart(cells)) };
}

export async function openWorkbook(file: FeedFile, rules: FeedRules): Promise<OpenFeed> {
  const all = await readSheets(file, rules.currency);
  rules.onSheets?.(all.map(({ sheet }) => sheet));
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

  for (const { data, merges, foreign, header } of filled) {
    showSigns(data, foreign, [...(header.places.price ?? []), ...(header.places.salePrice ?? [])]);
    fillMerged(data, merges, header.index);
  }
  const reports = (filled.length > 0 ? filled : tables).map(({ header }) => header.report);
  return {
    columns: joinedReports(reports[0]?.format ?? 'table', reports),
    async *drafts() {
      for (const table of filled) yield* table.header.read(rowsBelow(table.header, table));
    },
  };
}
