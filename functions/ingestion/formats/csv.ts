import { pipeline, Readable } from 'node:stream';
import { CsvError, parse } from 'csv-parse';
import { InputError } from '../../platform/errors';
import { overLimit } from '../../platform/limits';
import { roughAmount } from '../mapping/values';
import { csvOptions, findLayout, type Layout } from './csv-layout';
import { isFiller } from './header';
import { MAX_RECORD_BYTES, MAX_ROWS } from './limits';
import { endsInsidePrice, movedCellCheck, splitAmountCheck, type RowCheck } from './moved-cells';
import type { FeedRules, OpenFeed, TableRow } from './table';

const NUMBER_FIELDS = ['price', 'salePrice', 'discount', 'stockQuantity', 'taxRatePercent', 'cgst'];

function lineBreaksIn(cells: string[]): number {
  let count = 0;
  for (const cell of cells)
    for (let at = cell.indexOf('\n'); at >= 0; at = cell.indexOf('\n', at + 1)) count++;
  return count;
}

function holdsSplitNumber(cells: string[]): boolean {
  return cells.some(
    (cell, at) => /^\D*\d{1,3}$/.test(cell) && /^\d{1,3}(?:\.\d+)?\D*$/.test(cells[at + 1] ?? ''),
  );
}

/** An unquoted 1,299.00 moves every later cell along, and would sell at 1. */
function shiftProblem(cells: string[], { header, width, narrowest, delimiter }: Layout): string | undefined {
  const named = header.names.length;
  if (cells.length <= named) return undefined;
  // Blank cells at the end are a trailing separator, or else a blank last column that was pushed out.
  const usual = delimiter === ',' && holdsSplitNumber(cells) ? narrowest : width;
  if (cells.length <= usual && cells.slice(named).every((cell) => cell.trim() === '')) return undefined;
  return `It has ${cells.length} cells but the header has ${named}. Put quotes around a value that holds ${JSON.stringify(delimiter)}.`;
}

function rowCheck(layout: Layout): RowCheck {
  const { header, sample, delimiter } = layout;
  const splitProblem = delimiter === ',' ? splitAmountCheck(header, sample) : undefined;
  const movedProblem = movedCellCheck(
    header,
    sample.filter((cells) => !splitProblem?.(cells)),
    sample.length > 5 && sample.filter((cells) => cells.length < header.names.length).length <= 1,
  );
  return (cells) =>
    shiftProblem(cells as string[], layout) ??
    splitProblem?.(cells) ??
    (cells.length < header.names.length ? movedProblem(cells) : undefined);
}

/** A quote that is not closed runs on to the next one, such as an inch mark, and takes the rows between into its cell. */
function hasSwallowedRows(cells: string[], { header: { names, places }, delimiter }: Layout): boolean {
  const priceAt = (places.price ?? places.salePrice)?.[0] ?? -1;
  return cells.some((cell, at) => {
    if (!cell.includes('\n')) return false;
    // csv-parse keeps a quote that is closed in mid-cell.
    if (
      /^"[^"]*\n[^"]*"/.test(cell) &&
      cell.slice(0, cell.indexOf('"', 1)).split(delimiter).length >= names.length
    )
      return true;
    const [first = [], second = []] = cell.split('\n', 2).map((line) => line.split(delimiter));
    const price = priceAt >= at ? first[priceAt - at] : second[priceAt];
    return (
      at + first.length === names.length &&
      second.length > Math.min(priceAt, at, 1) &&
      second.length <= names.length &&
      roughAmount(price) >= 0 &&
      !/\p{L}{4}/u.test(price ?? '')
    );
  });
}

/** A file that ends with no line break may have been cut in its last row. */
function checkLastRow(last: TableRow, { header, sample }: Layout, mayBeCut = false): void {
  const { cells, row } = last;
  const others = sample.filter((each) => each.join() !== cells.join());
  // A lone cell is a footnote.
  const isShort = cells.length > 1 && cells.length < header.names.length;
  if (isShort && others.length > 0 && others.every((each) => each.length > cells.length))
    throw new InputError(
      `The file seems cut off: its last row, ${row}, has too few cells and no line break.`,
    );
  if (endsInsidePrice(cells, header, others))
    last.problem ??= 'The file may be cut off inside this price. If it is whole, end it with a line break.';
  if (mayBeCut && NUMBER_FIELDS.some((field) => header.places[field]?.includes(cells.length - 1)))
    last.problem ??=
      'The upload may have stopped inside this row. If the file is whole, end it with a line break.';
}

async function* after(text: AsyncIterable<string>, length: number): AsyncGenerator<string> {
  let left = length;
  for await (const chunk of text) {
    if (chunk.length > left) yield chunk.slice(left);
    left = Math.max(0, left - chunk.length);
  }
}

/** A scan for line breaks and quotes is many times quicker than parsing, so a file over a limit is refused at once. */
async function scan(body: AsyncIterable<string>): Promise<{ endsWithLineBreak: boolean }> {
  let [rows, lineLength, isQuoted, endsWithLineBreak] = [0, 0, false, true];
  for await (const chunk of body) {
    let quote = chunk.indexOf('"');
    for (let at = chunk.indexOf('\n'); ; at = chunk.indexOf('\n', at + 1)) {
      for (; quote >= 0 && (at < 0 || quote < at); quote = chunk.indexOf('"', quote + 1))
        isQuoted = !isQuoted;
      if (at < 0) break;
      if (!isQuoted) rows++;
    }
    if (rows > MAX_ROWS) throw overLimit('The file', MAX_ROWS, 'rows');
    // csv-parse's own limit does not count separators, so a line of nothing else would grow without end.
    lineLength = /[\r\n]/.test(chunk) ? 0 : lineLength + chunk.length;
    if (lineLength > MAX_RECORD_BYTES) throw overLimit('A row', MAX_RECORD_BYTES, 'bytes');
    endsWithLineBreak = chunk.endsWith('\n') || chunk.endsWith('\r');
  }
  return { endsWithLineBreak };
}

async function* readRows(
  body: AsyncIterable<string>,
  layout: Layout,
  endsWithLineBreak: boolean,
  { mayBeCut }: FeedRules,
): AsyncGenerator<TableRow> {
  // Errors reach the loop below through the parser.
  const parser = pipeline(Readable.from(body), parse(csvOptions(layout.delimiter)), () => {});
  const problemOf = rowCheck(layout);
  let [count, nextLine] = [0, layout.preamble.split(/\r\n|\n|\r/).length];
  // Held back until it is known whether it is the last.
  let latest: TableRow | undefined;
  try {
    for await (const cells of parser as AsyncIterable<string[]>) {
      const row = nextLine;
      const lineBreaks = lineBreaksIn(cells);
      nextLine += 1 + lineBreaks;
      if (++count > MAX_ROWS) throw overLimit('The file', MAX_ROWS, 'rows');
      if (lineBreaks > 0 && hasSwallowedRows(cells, layout))
        throw new InputError(`Row ${row} opens a quote and does not close it.`);
      if (latest) yield latest;
      latest = isFiller(cells, layout.header) ? undefined : { row, cells, problem: problemOf(cells) };
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    if (error.code === 'CSV_MAX_RECORD_SIZE') throw overLimit('A row', MAX_RECORD_BYTES, 'bytes');
    const row = nextLine + parser.info.records - count;
    throw new InputError(
      `The file ends inside a quoted cell, at or after row ${row}: it is cut off, or a quote is not closed.`,
    );
  }
  if (latest && !endsWithLineBreak) checkLastRow(latest, layout, mayBeCut);
  if (latest) yield latest;
}

export async function openCsv(
  head: string,
  text: () => AsyncIterable<string>,
  rules: FeedRules,
): Promise<OpenFeed> {
  const layout = findLayout(head, rules);
  const body = (): AsyncIterable<string> => after(text(), layout.preamble.length);
  const { endsWithLineBreak } = await scan(body());
  return {
    columns: layout.header.report,
    drafts: () => layout.header.read(readRows(body(), layout, endsWithLineBreak, rules)),
  };
}
