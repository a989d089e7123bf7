import type { SqlConfig } from '../../../merchants/config/database-source';
import { InputError } from '../../../platform/errors';
import { type PlainRecord } from '../../../platform/json';
import { quoted } from '../../mapping/draft';
import { textOf } from '../../mapping/values';
import type { Connection, Filter, Page } from './connection';

export const INTEGER = {
  test: (text: string): boolean =>
    /^-?\d{1,19}$/.test(text) && BigInt.asIntN(64, BigInt(text)) === BigInt(text),
};
export const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

export interface SqlColumn {
  name: string;
  /** An expression for the quoted column, where the driver would lose digits. */
  select?: (column: string) => string;
  /** An expression for a bound text, where the engine would not convert it by itself. */
  bind?: (parameter: string) => string;
  /** Text of any other form is not in this column, and may be an error to compare with it. */
  holds?: Pick<RegExp, 'test'>;
}

export interface Dialect {
  /** Quoted, with its schema. */
  table: string;
  columns: SqlColumn[];
  quote(name: string): string;
  /** Counts from 1. */
  parameter(position: number): string;
  limit(rows: number): string;
  query(text: string, values: string[]): Promise<PlainRecord[]>;
}

function findColumn({ columns }: Dialect, name: string): SqlColumn {
  const found =
    columns.find((column) => column.name === name) ??
    columns.find((column) => column.name.toLowerCase() === name.toLowerCase());
  if (found) return found;
  const names = columns.map((column) => quoted(column.name)).join(', ');
  throw new InputError(`The table has no column ${quoted(name)}. It has ${names}.`);
}

/** Rows would be lost between pages otherwise, and their products removed. */
function requireUniqueKeys(keys: string[], { name }: SqlColumn): void {
  if (new Set(keys).size === keys.length && !keys.includes('null')) return;
  throw new InputError(`The column ${quoted(name)} is null or repeats. Set "keyColumn" to a unique one.`);
}

/** Pages by key, so each query is short, holds no snapshot open, and can be taken up by another invocation. */
export function sqlConnection(config: SqlConfig, dialect: Dialect): Connection {
  const key = findColumn(dialect, config.keyColumn);
  // Qualified, or ORDER BY would take the selected expression of the same name.
  const reference = ({ name }: SqlColumn): string => `t.${dialect.quote(name)}`;

  function select(
    columns: SqlColumn[],
    conditions: (bound: (column: SqlColumn, value: string) => string) => string[],
    order: string,
    rows: number,
  ): Promise<PlainRecord[]> {
    const values: string[] = [];
    const bound = ({ bind }: SqlColumn, value: string): string => {
      const parameter = dialect.parameter(values.push(value));
      return bind?.(parameter) ?? parameter;
    };
    const fixed = Object.entries(config.where).map(([name, value]) => {
      const column = findColumn(dialect, name);
      return `${reference(column)} = ${bound(column, String(typeof value === 'boolean' ? Number(value) : value))}`;
    });
    const where = [...fixed, ...conditions(bound)].join(' AND ');
    const list = columns.map(
      (column) =>
        `${column.select?.(reference(column)) ?? reference(column)} AS ${dialect.quote(column.name)}`,
    );
    const from = `${dialect.table} t${where && ` WHERE ${where}`}`;
    return dialect.query(
      `SELECT ${list.join(', ')} FROM ${from} ORDER BY ${order} ${dialect.limit(rows)}`,
      values,
    );
  }

  async function page(filter?: Filter, after?: string): Promise<Page> {
    const { pageSize } = config;
    const conditions: Parameters<typeof select>[1] = (bound) => {
      const rest = after === undefined ? [] : [`${reference(key)} > ${bound(key, after)}`];
      if (!filter) return rest;
      const column = findColumn(dialect, filter.column);
      if ('from' in filter) return [...rest, `${reference(column)} >= ${bound(column, filter.from)}`];
      const values = filter.among.filter((value) => column.holds?.test(value) ?? true);
      const list = values.map((value) => bound(column, value)).join(', ');
      return [...rest, `${reference(column)} IN (${list || 'NULL'})`];
    };
    // The extra row shows whether another page follows, and whether the key repeats across the two.
    const rows = await select(dialect.columns, conditions, reference(key), pageSize + 1);
    const keys = rows.map((row) => String(row[key.name]));
    requireUniqueKeys(keys, key);
    return { rows: rows.slice(0, pageSize), next: rows.length > pageSize ? keys[pageSize - 1] : undefined };
  }

  async function latest(name: string): Promise<string | undefined> {
    const column = findColumn(dialect, name);
    const [row] = await select(
      [column],
      () => [`${reference(column)} IS NOT NULL`],
      `${reference(column)} DESC`,
      1,
    );
    return row && textOf(row[column.name]);
  }

  return { columnNames: dialect.columns.map(({ name }) => name), page, latest };
}
