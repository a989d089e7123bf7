import type { FeedSettings } from '../../merchants/config/feed-settings';
import type { ColumnReport } from '../entry';
import type { ProductDraft, ReadRules } from '../mapping/draft';
import { nameKey } from '../mapping/values';
import type { Places } from './column-report';

export interface FeedRules extends ReadRules, FeedSettings {
  /** Is shown each set of rows in which a header is looked for. A record comes as its keys, then its values. */
  onRows?: (rows: readonly (readonly unknown[])[]) => void;
  onSheets?: (names: string[]) => void;
}

export interface TableRow {
  row: number;
  cells: readonly unknown[];
  /** Why the cells cannot be trusted to line up with the header. */
  problem?: string;
}

/** A header that has been recognised. */
export interface Table {
  format: string;
  places: Places;
  /** An export's own columns that are not read, and must not be taken for added ones. */
  unused?: number[];
  /** True if one row can be part of several products. */
  reusesRows?: boolean;
  read(rows: AsyncIterable<TableRow>): AsyncIterable<ProductDraft>;
}

/** It answers undefined to a header that is not its own. */
export type TableFormat = (header: string[], rules: FeedRules) => Table | undefined;

/** A file that is ready to be read, as often as needed. */
export interface OpenFeed {
  columns: ColumnReport;
  drafts(): AsyncIterable<ProductDraft>;
}

/** From an export's own table of columns, in which -1 is a missing one. `fields` renames some to the mapping's words. */
export function placesFrom(at: Record<string, number>, fields: Record<string, string> = {}): Places {
  const places: Places = {};
  for (const [key, index] of Object.entries(at))
    if (index >= 0) (places[fields[key] ?? key] ??= []).push(index);
  return places;
}

/** Gives the index of the first of these names that the header has, or -1. */
export function columnFinder(header: string[]): (...names: string[]) => number {
  const keys = header.map(nameKey);
  return (...names) => names.map((name) => keys.indexOf(nameKey(name))).find((index) => index >= 0) ?? -1;
}

/** A cell by index; a missing column (-1) is blank. Negative indexes would make arrays slow. */
export function cellAt({ cells }: TableRow, index: number): unknown {
  return index < 0 ? undefined : cells[index];
}
