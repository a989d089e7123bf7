import type { MappingSettings } from '../../merchants/config/mapping';
import { isRecord } from '../../platform/json';
import type { ColumnReport } from '../entry';
import { readColumnName } from '../mapping/header-notes';
import { gramsIn } from '../mapping/row-tax';
import { textOf } from '../mapping/values';

/** The columns that each field is read from. */
export type Places = Partial<Record<string, number[]>>;

type Unread = ColumnReport['unread'][number];

const MAX_SAMPLES = 3;
const MAX_SHOWN_LENGTH = 80;
const MAX_LISTED = 150;
const MAY_DECIDE: [Unread['mayDecide'], RegExp][] = [
  ['tax', /\b(?:tax|taxes|taxable|[cis]?gst|vat|cess)\b/],
  ['price', /\b(?:prices?|rates?|mrp|discount|offer|surcharge|amount)\b/],
  ['stock', /\b(?:stock|inventory|qty|quantity|availab\w+)\b/],
  ['weight', /\b(?:weight|grams)\b/],
  ['visibility', /\b(?:status|active|visib\w+|hidden|hide|publish\w*|enabled|disabled)\b/],
  ['choices', /\b(?:sizes?|colou?rs?|options?|variants?|variations?|modifier|custom text)(?:\b|\d)/],
];

function shown(value: unknown): string {
  const text = textOf(value) || (typeof value === 'object' && value !== null ? JSON.stringify(value) : '');
  return text.slice(0, MAX_SHOWN_LENGTH);
}

/** A few of the values in one column. */
export function samplesOf(rows: readonly (readonly unknown[])[], index: number): string[] {
  return [...new Set(rows.map((cells) => shown(cells[index])).filter(Boolean))].slice(0, MAX_SAMPLES);
}

function hasWeightUnit(name: string, values: unknown[], { mapping = {} }: MappingSettings): boolean {
  const isSet = Boolean(mapping.weightUnit ?? mapping.weightGrams);
  return (
    isSet ||
    Boolean(gramsIn(readColumnName(name).words)) ||
    values.some((value) => /[a-z]/i.test(shown(value)) || isRecord(value))
  );
}

/** `rows` are the first few below the header. */
export function columnReport(
  format: string,
  names: readonly string[],
  found: Places,
  rows: readonly (readonly unknown[])[],
  settings: MappingSettings,
): ColumnReport {
  const weightGrams = found.weightGrams?.filter(
    (at) =>
      found.weightIn ??
      hasWeightUnit(
        names[at] ?? '',
        rows.map((cells) => cells[at]),
        settings,
      ),
  );
  const places = { ...found, weightGrams };
  const read = Object.entries(places).flatMap(([field, indexes = []]) =>
    indexes.map((index) => ({ field, column: shown(names[index]) })),
  );
  const isRead = new Set(Object.values(places).flat());
  const unread = names.flatMap((name, index): Unread[] => {
    if (name === '' || isRead.has(index)) return [];
    const { words } = readColumnName(name);
    const [mayDecide] = MAY_DECIDE.find(([, pattern]) => pattern.test(words)) ?? [];
    const samples = mayDecide ? samplesOf(rows, index) : [];
    return [{ column: shown(name), ...(samples.length > 0 && { mayDecide, samples }) }];
  });
  return { format, read: read.slice(0, MAX_LISTED), unread: unread.slice(0, MAX_LISTED) };
}

/** Lists a column as read, once one of its values has been followed. */
export function markFollowed(report: ColumnReport, name: string, field: string): void {
  const at = report.unread.findIndex(({ column }) => column === shown(name) || column.endsWith(`.${name}`));
  for (const { column } of at < 0 ? [] : report.unread.splice(at, 1)) report.read.push({ field, column });
}

/** For several sheets, or a record and its variants. */
export function joinedReports(format: string, reports: ColumnReport[]): ColumnReport {
  const distinct = <Item extends { column: string; field?: string }>(items: Item[]): Item[] => [
    ...new Map(items.map((item) => [`${item.field} ${item.column}`, item])).values(),
  ];
  return {
    format,
    read: distinct(reports.flatMap(({ read }) => read)).slice(0, MAX_LISTED),
    unread: distinct(reports.flatMap(({ unread }) => unread)).slice(0, MAX_LISTED),
  };
}
