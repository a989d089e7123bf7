import { settingName } from '../../merchants/config/mapping';
import { InputError } from '../../platform/errors';
import { findColumns, type Columns } from '../mapping/columns';
import { groupVariants } from '../mapping/group-variants';
import { indexOfPath } from '../mapping/paths';
import { tieProblem } from '../mapping/price-columns';
import { rowMapper, type MappedRow } from '../mapping/row-mapper';
import { roughAmount, textOf } from '../mapping/values';
import type { Places } from './column-report';
import { squarespaceProducts } from './exports/squarespace-csv';
import { wixProducts } from './exports/wix-csv';
import type { FeedRules, TableFormat, TableRow } from './table';

export function placesOf({ places, optionPairs, names }: Columns, { mapping = {} }: FeedRules): Places {
  const at = (paths: Record<string, string> = {}): number[] =>
    Object.values(paths)
      .map((path) => indexOfPath(names, path))
      .filter((index) => index >= 0);
  const options = [...optionPairs.flatMap(({ name, value }) => [name, value]), ...at(mapping.options)];
  return { ...places, options, metadata: at(mapping.metadata) };
}

function priceAt({ places }: Columns): number | undefined {
  return (places.price ?? places.salePrice)?.[0];
}

/** Below such a row, the first header would take prices from the wrong column. */
function isOtherHeader(cells: readonly unknown[], first: Columns, rules: FeedRules): boolean {
  if (
    cells.some((cell) => /\d/.test(String(cell))) ||
    !cells.some((cell) => /price|rate|mrp/i.test(String(cell)))
  )
    return false;
  const other = findColumns(
    cells.map((cell) => textOf(cell).slice(0, 200)),
    rules,
  );
  return Boolean(other.places.name && other.places.price && priceAt(other) !== priceAt(first));
}

/** Where every "Sale price" is above the "Price", that is the cost. */
function costCheck(
  { names, places, isListPrice }: Columns,
  { mapping }: FeedRules,
): { add(row: MappedRow): void; end(): void } {
  const tied = [places.price, places.salePrice].map((indexes) => names[indexes?.[0] ?? -1]);
  let isInDoubt = !mapping?.price && !isListPrice && tied.every(Boolean);
  let count = 0;
  return {
    add({ price, salePrice }) {
      if (!isInDoubt || !salePrice || !price) return;
      if (roughAmount(salePrice) > roughAmount(price)) count++;
      else isInDoubt = roughAmount(salePrice) === roughAmount(price);
    },
    end() {
      if (isInDoubt && count > 1) throw new InputError(tieProblem(tied));
    },
  };
}

/** Everyday column names and mappings, which cover Google's and Facebook's tables and the smaller exports too. */
export const plainTable: TableFormat = (header, given) => {
  const found = findColumns(header, given);
  const { readers, problem } = found;
  const listsDeletions = given.mapping?.deleted && readers.id && readers.deleted;
  if (!((readers.name ?? readers.description) && priceAt(found) !== undefined) && !listsDeletions)
    return undefined;
  if (problem) throw new InputError(problem);
  // A price list often has only a "Description" column to name its items.
  const standIn =
    readers.name || given.mapping?.name ? undefined : header[found.places.description?.[0] ?? -1];
  const rules = standIn ? { ...given, mapping: { ...given.mapping, name: standIn } } : given;
  const columns = standIn ? findColumns(header, rules) : found;
  const afterPrice = (priceAt(columns) ?? -1) + 1;

  async function* mapRows(rows: AsyncIterable<TableRow>): AsyncGenerator<MappedRow> {
    const [map, costs] = [rowMapper(columns, rules), costCheck(columns, rules)];
    let isFirst = true;
    for await (const { row, cells, problem } of rows) {
      if (isOtherHeader(cells, columns, given))
        throw new InputError(
          `Row ${row} starts a second table with its columns in another order. Keep one header.`,
        );
      const draft = map(cells, row);
      // "Price" merged over "Wholesale" and "Retail", or over "Half" and "Full".
      if (isFirst && !draft.name && draft.price && !header[afterPrice] && textOf(cells[afterPrice]))
        throw new InputError(
          `Row ${row} divides the price into several columns. Keep one header row, with one price column.`,
        );
      isFirst = false;
      if (standIn && /\n|.{150}/.test(draft.name ?? ''))
        draft.skip = `It has a description but no name. Name a column as "name" in the ${settingName('mapping')}.`;
      costs.add(draft);
      yield problem ? { ...draft, skip: problem, deleted: false } : draft;
    }
    costs.end();
  }
  const name = columns.known?.name;
  const join = readers.groupBy
    ? groupVariants
    : name === 'Wix'
      ? wixProducts
      : name === 'Squarespace'
        ? squarespaceProducts
        : undefined;
  return {
    format: name ?? 'table',
    places: placesOf(columns, rules),
    read: (rows) => (join ? join(mapRows(rows)) : mapRows(rows)),
  };
};
