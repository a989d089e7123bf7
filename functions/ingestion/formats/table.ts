import type { FeedSettings } from '../../merchants/config/feed-settings';
import type { ProductDraft, ReadRules } from '../mapping/draft';
import { nameKey } from '../mapping/values';

export type FeedRules = ReadRules & FeedSettings;

export interface TableRow {
  row: number;
  cells: readonly unknown[];
  /** Why the cells cannot be trusted to line up with the header. */
  problem?: string;
}

/** Reads the rows below a header that it has recognised. */
export type TableReader = (rows: AsyncIterable<TableRow>) => AsyncIterable<ProductDraft>;

/** A known export. It answers undefined to a header that is not its own. */
export type TableFormat = (header: string[], rules: FeedRules) => TableReader | undefined;

/** Gives the index of the first of these names that the header has, or -1. */
export function columnFinder(header: string[]): (...names: string[]) => number {
  const keys = header.map(nameKey);
  return (...names) => names.map((name) => keys.indexOf(nameKey(name))).find((index) => index >= 0) ?? -1;
}

/** A cell by index; a missing column (-1) is blank. Negative indexes would make arrays slow. */
export function cellAt({ cells }: TableRow, index: number): unknown {
  return index < 0 ? undefined : cells[index];
}
