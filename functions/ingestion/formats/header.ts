import { settingName } from '../../merchants/config/mapping';
import { InputError } from '../../platform/errors';
import { overLimit } from '../../platform/limits';
import type { ColumnReport } from '../entry';
import { findColumns } from '../mapping/columns';
import { quoted } from '../mapping/draft';
import { mappedPaths, pathReader } from '../mapping/paths';
import { textOf } from '../mapping/values';
import { replacesExport, withAddedColumns } from './added-columns';
import { columnReport } from './column-report';
import { bigcommerceCsv } from './exports/bigcommerce-csv';
import { magentoCsv } from './exports/magento-csv';
import { shopifyCsv } from './exports/shopify-csv';
import { withStockCheck } from './exports/stock-check';
import { woocommerceCsv } from './exports/woocommerce-csv';
import { MAX_COLUMNS } from './limits';
import { plainTable } from './plain-table';
import type { FeedRules, Table } from './table';
import { withTaxNote } from './tax-included';

/** How far down a header may be, below titles and notes. */
export const HEADER_SEARCH_ROWS = 50;

const KNOWN_EXPORTS = [shopifyCsv, magentoCsv, bigcommerceCsv, woocommerceCsv];

function missingPaths(header: string[], { mapping }: FeedRules): string[] {
  return Object.values({ ...mappedPaths(mapping) }).filter((path) => !pathReader(header, path));
}

export interface Header extends Table {
  /** Its place among the rows given. */
  index: number;
  names: string[];
  report: ColumnReport;
}

function recognise(names: string[], rules: FeedRules): Table | undefined {
  if (missingPaths(names, rules).length > 0) return undefined;
  for (const format of replacesExport(rules) ? [] : KNOWN_EXPORTS) {
    const table = format(names, rules);
    if (table) return withAddedColumns(withStockCheck(table), names, rules);
  }
  return plainTable(names, rules);
}

/** The first of these rows that names a product's columns. */
export function findHeader(rows: readonly (readonly unknown[])[], rules: FeedRules): Header | undefined {
  rules.onRows?.(rows);
  for (const [index, cells] of rows.slice(0, HEADER_SEARCH_ROWS).entries()) {
    if (cells.length > MAX_COLUMNS) throw overLimit(`Row ${index + 1}`, MAX_COLUMNS, 'columns');
    const names = cells.map((cell) => textOf(cell).slice(0, 200));
    const table = names.filter(Boolean).length < 2 ? undefined : recognise(names, rules);
    if (!table) continue;
    const below = rows.slice(index + 1, HEADER_SEARCH_ROWS * 2);
    return {
      ...withTaxNote(table, rows.slice(0, index)),
      index,
      names,
      report: columnReport(table.format, names, table.places, below, rules),
    };
  }
  return undefined;
}

/** The first rows below the header, which show what its columns usually hold. */
export function sampleRows<Row extends readonly unknown[]>(rows: readonly Row[], header: Header): Row[] {
  return rows.slice(header.index + 1, HEADER_SEARCH_ROWS * 2).filter((cells) => !isFiller(cells, header));
}

/** Higher for a row that is more likely the header. */
export function headerScore(names: string[], rules: FeedRules): number {
  return Object.values(findColumns(names, rules).readers).filter(Boolean).length * MAX_COLUMNS + names.length;
}

/** Says what the likeliest header among these rows lacks. */
export function noHeader(rows: readonly (readonly unknown[])[], rules: FeedRules): InputError {
  const candidates = rows.map((cells) => {
    const names = cells.map((cell) => textOf(cell).slice(0, 200)).filter(Boolean);
    return { names, score: headerScore(names, rules) };
  });
  const [best] = candidates.sort((a, b) => b.score - a.score);
  if (!best || best.names.length === 0) return new InputError('The file is empty.');
  const seen = `The columns are ${best.names.slice(0, 20).map(quoted).join(', ')}${best.names.length > 20 ? '…' : ''}.`;
  const missing = missingPaths(best.names, rules).map(quoted).join(', ');
  if (missing)
    return new InputError(`The ${settingName('mapping')} names ${missing}, which the header lacks. ${seen}`);
  const { readers } = findColumns(best.names, rules);
  const lacking = (['name', 'price'] as const).filter((field) => !readers[field]).join(' or ');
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
