import { overLimit } from '../../platform/limits';
import { textOf } from '../mapping/values';
import { MAX_WORKBOOK_CELLS } from './limits';

/** A cell that is merged with those below it. Counted from 0. */
export interface Merge {
  column: number;
  top: number;
  bottom: number;
}

const MERGE = /<(?:\w+:)?mergeCell\s+ref\s*=\s*["']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})["']/g;

export function columnNumber(letters: string): number {
  let number = 0;
  for (const letter of letters) number = number * 26 + letter.charCodeAt(0) - 64;
  return number;
}

export function attributes(xml: string, tag: string, names: string[]): string[][] {
  return [...xml.matchAll(new RegExp(`<(?:\\w+:)?${tag}\\s[^<]*`, 'g'))].map(([element]) =>
    names.map((name) => new RegExp(`[\\s:]${name}\\s*=\\s*(["'])(.*?)\\1`).exec(element)?.[2] ?? ''),
  );
}

/** Collects merged cells, which the workbook reader does not give, from the workbook's parts in any order. */
export function createMergeFinder(): {
  add(path: string, xml: string): void;
  bySheet(): { path: string; merges: Merge[] }[];
} {
  const merges = new Map<string, Merge[]>();
  let [sheets, links]: string[][][] = [[], []];
  return {
    add(path, xml) {
      if (path === 'xl/workbook.xml') sheets = attributes(xml, 'sheet', ['id']);
      else if (path === 'xl/_rels/workbook.xml.rels')
        links = attributes(xml, 'Relationship', ['Id', 'Target']);
      else if (xml.includes('mergeCell'))
        merges.set(
          path,
          [...xml.matchAll(MERGE)].map(([, letters = '', top, bottom]) => ({
            column: columnNumber(letters) - 1,
            top: Number(top) - 1,
            bottom: Number(bottom) - 1,
          })),
        );
    },
    bySheet() {
      const paths = new Map(
        links?.map(([id, target = '']) => [id, target.startsWith('/') ? target.slice(1) : `xl/${target}`]),
      );
      return (sheets ?? [])
        .map(([id]) => paths.get(id) ?? '')
        .map((path) => ({ path, merges: merges.get(path) ?? [] }));
    },
  };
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
