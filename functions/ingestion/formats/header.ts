import { settingName } from '../../merchants/config/mapping';
import { InputError } from '../../platform/errors';
import { overLimit } from '../../platform/limits';
import { findColumns, pathReader } from '../mapping/columns';
import { quoted } from '../mapping/draft';
import { groupVariants } from '../mapping/group-variants';
import { mappedPaths, rowMapper, type MappedRow } from '../mapping/row-mapper';
import { textOf } from '../mapping/values';
import { bigcommerceCsv } from './exports/bigcommerce-csv';
import { magentoCsv } from './exports/magento-csv';
import { shopifyCsv } from './exports/shopify-csv';
import { woocommerceCsv } from './exports/woocommerce-csv';
import { MAX_COLUMNS } from './limits';
import type { FeedRules, TableFormat, TableReader, TableRow } from './table';

/** How far down a header may be, below titles and notes. */
export const HEADER_SEARCH_ROWS = 50;

const KNOWN_EXPORTS = [shopifyCsv, magentoCsv, bigcommerceCsv, woocommerceCsv];

/** Below such a row, the first header would take prices from the wrong column. */
function isOtherHeader(cells: readonly unknown[], header: string[], rules: FeedRules): boolean {
  if (
    cells.some((cell) => /\d/.test(String(cell))) ||
    !cells.some((cell) => /price|rate|mrp/i.test(String(cell)))
  )
    return false;
  const places = header.map((_, index) => index);
  const [first, other] = [header, cells.map((cell) => textOf(cell).slice(0, 200))].map(
    (names) => findColumns(names, mappedPaths(rules.mapping), rules.currency).readers,
  );
  return Boolean(
    other?.name && other.price && other.price(places) !== (first?.price ?? first?.salePrice)?.(places),
  );
}

/** Everyday column names and mappings, which cover Google's and Facebook's tables too. */
const plainTable: TableFormat = (header, rules) => {
  const { readers, problem } = findColumns(header, mappedPaths(rules.mapping), rules.currency);
  const isNamed = readers.name ?? readers.description;
  const listsDeletions = rules.mapping?.deleted && readers.id && readers.deleted;
  if (!(isNamed && (readers.price ?? readers.salePrice)) && !listsDeletions) return undefined;
  if (problem) throw new InputError(problem);
  if (missingPaths(header, rules).length > 0) return undefined;
  // A price list often has only a "Description" column to name its items.
  const map = rowMapper(
    readers.name ? header : header.map((name) => (name === readers.description?.(header) ? 'name' : name)),
    rules,
  );
  const priceAt = Number((readers.price ?? readers.salePrice)?.(header.map((_, index) => index)));
  async function* mapRows(rows: AsyncIterable<TableRow>): AsyncGenerator<MappedRow> {
    let isFirst = true;
    for await (const { row, cells, problem } of rows) {
      if (isOtherHeader(cells, header, rules))
        throw new InputError(
          `Row ${row} starts a second table with its columns in another order. Keep one header.`,
        );
      const draft = map(cells, row);
      // "Price" merged over "Wholesale" and "Retail", or over "Half" and "Full".
      if (isFirst && !draft.name && draft.price && !header[priceAt + 1] && textOf(cells[priceAt + 1]))
        throw new InputError(
          `Row ${row} divides the price into several columns. Keep one header row, with one price column.`,
        );
      isFirst = false;
      if (!readers.name && /\n|.{150}/.test(draft.name ?? ''))
        draft.skip = 'It has a description but no name.';
      yield problem ? { ...draft, skip: problem, deleted: false } : draft;
    }
  }
  return (rows) => (readers.groupBy ? groupVariants(mapRows(rows)) : mapRows(rows));
};

function missingPaths(header: string[], { mapping }: FeedRules): string[] {
  return Object.values({ ...mappedPaths(mapping) }).filter((path) => !pathReader(header, path));
}

export interface Header {
  /** Its place among the rows given. */
  index: number;
  names: string[];
  read: TableReader;
}

/** The first of these rows that names a product's columns. */
export function findHeader(rows: readonly (readonly unknown[])[], rules: FeedRules): Header | undefined {
  const isMapped = Object.keys(rules.mapping ?? {}).length > 0;
  for (const [index, cells] of rows.slice(0, HEADER_SEARCH_ROWS).entries()) {
    if (cells.length > MAX_COLUMNS) throw overLimit(`Row ${index + 1}`, MAX_COLUMNS, 'columns');
    const names = cells.map((cell) => textOf(cell).slice(0, 200));
    if (names.filter(Boolean).length < 2) continue;
    for (const format of isMapped ? [plainTable] : [...KNOWN_EXPORTS, plainTable]) {
      const read = format(names, rules);
      if (read) return { index, names, read };
    }
  }
  return undefined;
}

/** Says what the likeliest header among these rows lacks. */
export function noHeader(rows: readonly (readonly unknown[])[], rules: FeedRules): InputError {
  const candidates = rows.map((cells) => {
    const names = cells.map((cell) => textOf(cell).slice(0, 200)).filter(Boolean);
    const { readers } = findColumns(names, mappedPaths(rules.mapping), rules.currency);
    return {
      names,
      readers,
      score: Object.values(readers).filter(Boolean).length * MAX_COLUMNS + names.length,
    };
  });
  const [best] = candidates.sort((a, b) => b.score - a.score);
  if (!best || best.names.length === 0) return new InputError('The file is empty.');
  const seen = `The columns are ${best.names.slice(0, 20).map(quoted).join(', ')}${best.names.length > 20 ? '…' : ''}.`;
  const missing = missingPaths(best.names, rules).map(quoted).join(', ');
  if (missing)
    return new InputError(`The ${settingName('mapping')} names ${missing}, which the header lacks. ${seen}`);
  const lacking = (['name', 'price'] as const).filter((field) => !best.readers[field]).join(' or ');
  return new InputError(
    `No ${lacking} column was found. ${seen} Rename one, or name it in the ${settingName('mapping')}.`,
  );
}

/** Empty rows and repeats of the header carry nothing. */
export function isFiller(cells: readonly unknown[], { names }: Header): boolean {
  return (
    cells.every((cell) => textOf(cell) === '') || names.every((name, index) => textOf(cells[index]) === name)
  );
}
