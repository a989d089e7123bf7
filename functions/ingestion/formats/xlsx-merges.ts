import { overLimit } from '../../platform/limits';
import { textOf } from '../mapping/values';
import { MAX_WORKBOOK_CELLS } from './limits';
import { columnNumber } from './xlsx-xml';

/** A cell that is merged with those below it. Counted from 0. */
export interface Merge {
  column: number;
  top: number;
  bottom: number;
}

const MERGE = /<(?:\w+:)?mergeCell\s+ref\s*=\s*["']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})["']/g;

export function mergesIn(sheetXml: string): Merge[] {
  return [...sheetXml.matchAll(MERGE)].map(([, letters = '', top, bottom]) => ({
    column: columnNumber(letters) - 1,
    top: Number(top) - 1,
    bottom: Number(bottom) - 1,
  }));
}

/** Gives each row below the header the values of the merged cells that reach into it. An empty row stays empty. */
export function fillMerged(rows: unknown[][], merges: Merge[], headerIndex: number): void {
  let count = 0;
  for (const { column, top, bottom } of merges) {
    const value = top > headerIndex ? rows[top]?.[column] : undefined;
    if (textOf(value) === '') continue;
    for (const cells of rows.slice(top + 1, bottom + 1)) {
      if ((count += cells.length) > MAX_WORKBOOK_CELLS * 10)
        throw overLimit('The workbook', MAX_WORKBOOK_CELLS, 'cells');
      if (cells.some((cell) => textOf(cell) !== '')) cells[column] = value;
    }
  }
}
