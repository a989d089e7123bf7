import { chunks } from '../../../platform/collections';
import { InputError } from '../../../platform/errors';
import type { PlainRecord } from '../../../platform/json';
import type { CatalogEntry } from '../../entry';
import { quoted, type ReadRules } from '../../mapping/draft';
import { type MappedRow, recordMapper } from '../../mapping/row-mapper';
import { toEntries } from '../../mapping/to-entries';
import type { SourceEvent } from '../source';
import type { Connection, Filter } from './connection';
import { fieldColumns, groupedEntries, productIdOf } from './rows';
import { plainRow } from './values';

/** SQL Server takes 2,100 parameters at most. */
const IDS_PER_QUERY = 500;

interface Position {
  after?: string;
  row: number;
}

export interface TableReader {
  /** Every product, or those with a row that passes the filter. */
  read(filter: Filter | undefined, cursor: string | undefined): AsyncGenerator<SourceEvent>;
  products(ids: string[]): AsyncGenerator<CatalogEntry>;
}

export function tableReader(connection: Connection, given: ReadRules): TableReader {
  const { columnNames, onlyFilterColumn } = connection;
  const columnOf = fieldColumns(columnNames, given);
  const [id, groupBy] = [columnOf('id'), columnOf('groupBy')];
  // Fixed for every row, so that a product can be found again by its id.
  const rules = { ...given, mapping: { ...given.mapping, id, groupBy } };
  const map = recordMapper(rules);

  function toRow(record: PlainRecord, row: number): MappedRow {
    const mapped = map(plainRow(record), row);
    const stored = record[(mapped.group ? groupBy : id) ?? ''];
    // The mapping trims ids. The price recheck would not find this one, and would take it for deleted.
    if (typeof stored === 'string' && productIdOf(mapped) && stored !== stored.trim())
      mapped.skip ??= `The id ${quoted(stored)} has white space around it. Trim it in the table or in a view.`;
    return mapped;
  }

  async function* pages(
    filter?: Filter,
    start: Position = { row: 0 },
  ): AsyncGenerator<[MappedRow[], Position]> {
    let { after, row } = start;
    do {
      const { rows, next } = await connection.page(filter, after);
      after = next;
      yield [rows.map((record) => toRow(record, ++row)), { after, row }];
    } while (after !== undefined);
  }

  async function* rowsOf(filter?: Filter): AsyncGenerator<MappedRow> {
    for await (const [rows] of pages(filter)) yield* rows;
  }

  /** Each product's variants, and then its parent or lone row. */
  async function* familyRows(among: string[]): AsyncGenerator<MappedRow> {
    if (id === undefined)
      throw new InputError('No column holds a product id. Name one as "id" in the mapping.');
    if (onlyFilterColumn !== undefined && onlyFilterColumn !== (groupBy ?? id)) {
      throw new InputError(
        "The table's partition key is not the product id, so one product cannot be read alone.",
      );
    }
    // The engine's idea of equal can be wider than ours, as with letter case.
    const isWanted = (row: MappedRow): boolean => among.includes(productIdOf(row));
    if (groupBy !== undefined) {
      for await (const row of rowsOf({ column: groupBy, among })) if (row.group && isWanted(row)) yield row;
      if (onlyFilterColumn !== undefined) return;
    }
    for await (const row of rowsOf({ column: id, among })) if (!row.group && isWanted(row)) yield row;
  }

  async function* products(ids: string[]): AsyncGenerator<CatalogEntry> {
    for (const some of chunks(ids, IDS_PER_QUERY)) yield* groupedEntries(familyRows(some), rules);
  }

  async function* readLoneRows(filter?: Filter, cursor?: string): AsyncGenerator<SourceEvent, void> {
    const start = cursor === undefined ? undefined : (JSON.parse(cursor) as Position);
    for await (const [rows, position] of pages(filter, start)) {
      if (rows.some((row) => row.group)) {
        throw new InputError('Only some records name a parent. Give that field as "groupBy" in the mapping.');
      }
      yield* rows.flatMap((row) => toEntries(row, rules));
      if (position.after !== undefined) yield { kind: 'checkpoint', cursor: JSON.stringify(position) };
    }
  }

  async function* read(filter?: Filter, cursor?: string): AsyncGenerator<SourceEvent, void> {
    if (groupBy === undefined) return yield* readLoneRows(filter, cursor);
    // A product's rows may lie anywhere, so there is no place to pause.
    if (!filter) return yield* groupedEntries(rowsOf(), rules);
    const changed = new Set<string>();
    for await (const row of rowsOf(filter)) changed.add(productIdOf(row));
    yield* products([...changed]);
  }

  return { read, products };
}
