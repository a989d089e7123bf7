import { pipeline, Readable } from 'node:stream';
import { CsvError, parse } from 'csv-parse';
import { InputError } from '../../platform/errors';
import { overLimit } from '../../platform/limits';
import type { ProductDraft } from '../mapping/draft';
import { csvOptions, findLayout, type Layout } from './csv-layout';
import { isFiller } from './header';
import { MAX_RECORD_BYTES, MAX_ROWS } from './limits';
import type { FeedRules, TableRow } from './table';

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

/** csv-parse keeps a quote that is closed in mid-cell, along with any rows that it swallowed on the way. */
function hasSwallowedRows(cells: string[], { header, delimiter }: Layout): boolean {
  return cells.some(
    (cell) =>
      cell.startsWith('"') &&
      /^"[^"]*\n[^"]*"/.test(cell) &&
      cell.slice(0, cell.indexOf('"', 1)).split(delimiter).length >= header.names.length,
  );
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
): AsyncGenerator<TableRow> {
  // Errors reach the loop below through the parser.
  const parser = pipeline(Readable.from(body), parse(csvOptions(layout.delimiter)), () => {});
  let [count, nextLine, lastWidth] = [0, layout.preamble.split(/\r\n|\n|\r/).length, Infinity];
  try {
    for await (const cells of parser as AsyncIterable<string[]>) {
      const row = nextLine;
      const lineBreaks = lineBreaksIn(cells);
      nextLine += 1 + lineBreaks;
      if (++count > MAX_ROWS) throw overLimit('The file', MAX_ROWS, 'rows');
      if (lineBreaks > 0 && hasSwallowedRows(cells, layout))
        throw new InputError(`Row ${row} opens a quote and does not close it.`);
      const isData = !isFiller(cells, layout.header);
      lastWidth = isData ? cells.length : Infinity;
      if (isData) yield { row, cells, problem: shiftProblem(cells, layout) };
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    if (error.code === 'CSV_MAX_RECORD_SIZE') throw overLimit('A row', MAX_RECORD_BYTES, 'bytes');
    const row = nextLine + parser.info.records - count;
    throw new InputError(
      `The file ends inside a quoted cell, at or after row ${row}: it is cut off, or a quote is not closed.`,
    );
  }
  // A lone cell is a footnote.
  if (!endsWithLineBreak && lastWidth > 1 && lastWidth < Math.min(layout.width, layout.header.names.length))
    throw new InputError(
      `The file seems cut off: its last row, ${nextLine - 1}, has too few cells and no line break.`,
    );
}

export async function openCsv(
  head: string,
  text: () => AsyncIterable<string>,
  rules: FeedRules,
): Promise<() => AsyncIterable<ProductDraft>> {
  const layout = findLayout(head, rules);
  const body = (): AsyncIterable<string> => after(text(), layout.preamble.length);
  const { endsWithLineBreak } = await scan(body());
  return () => layout.header.read(readRows(body(), layout, endsWithLineBreak));
}
