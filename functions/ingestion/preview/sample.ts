import type { FeedSettings } from '../../merchants/config/feed-settings';
import { InputError } from '../../platform/errors';
import type { ColumnReport, ReadContext } from '../entry';
import { samplesOf } from '../formats/column-report';
import { HEADER_SEARCH_ROWS, headerScore } from '../formats/header';
import { openFeed } from '../formats/read-feed';
import { findColumns } from '../mapping/columns';
import { mappedPaths } from '../mapping/paths';
import { nameKey, textOf } from '../mapping/values';
import type { FileSample } from './record';

const MAX_COLUMNS_SHOWN = 150;
const PLAIN_FORMATS = ['table', 'JSON', 'XML'];

/** The file's columns with a few values of each, as far as its reader got. */
export async function sampleFile(path: string, rules: FeedSettings & ReadContext): Promise<FileSample> {
  let sheets: string[] = [];
  let best = { score: 0, names: [] as string[], below: [] as (readonly unknown[])[] };
  function onRows(rows: readonly (readonly unknown[])[]): void {
    for (const [index, cells] of rows.slice(0, HEADER_SEARCH_ROWS).entries()) {
      const names = cells.slice(0, MAX_COLUMNS_SHOWN).map((cell) => textOf(cell).slice(0, 200));
      const score = names.filter(Boolean).length < 2 ? 0 : headerScore(names.filter(Boolean), rules);
      if (score > best.score) best = { score, names, below: rows.slice(index + 1, HEADER_SEARCH_ROWS * 2) };
    }
  }
  let report: ColumnReport | undefined;
  try {
    report = (await openFeed(path, { ...rules, onRows, onSheets: (names) => (sheets = names) })).columns;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }

  const knownExport = PLAIN_FORMATS.includes(report?.format ?? 'table') ? undefined : report?.format;
  // A refused file has no report, though some of its columns may be plain.
  const read =
    report?.read ??
    Object.entries(findColumns(best.names, rules).places).map(([field, [at = -1]]) => ({
      field,
      column: best.names[at],
    }));
  const unread = knownExport ? [] : (report?.unread ?? []);
  const choices = [
    ...Object.entries(mappedPaths(rules.mapping)),
    ...Object.values(rules.mapping?.options ?? {}).map((path) => ['options', path]),
    ...(rules.mapping?.ignore ?? []).map((path) => ['ignore', path]),
  ];
  const columns = best.names.flatMap((name, at) => {
    if (name === '' || best.names.indexOf(name) < at) return [];
    const [chosen] = choices.find(([, path = '']) => nameKey(path) === nameKey(name)) ?? [];
    const readAs = read.findLast(({ column }) => column === name)?.field;
    const mayMatter = unread.some(({ column, mayDecide }) => column === name && mayDecide);
    return { name, samples: samplesOf(best.below, at), chosen, readAs, mayMatter };
  });
  return { knownExport, sheets: sheets.slice(0, MAX_COLUMNS_SHOWN), columns };
}
