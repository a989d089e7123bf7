import { stringify } from 'csv-stringify/sync';
import { mapValues } from '../../platform/collections';
import { minorDigits, minorToDecimal } from '../../platform/money';

export type Money = {
  minor: number;
  currency: string;
};

/** By column heading. */
export type Row = Record<string, string | number | Money>;

export interface ReportTable {
  /** Also its file's name. */
  name: string;
  title: string;
  rows: Row[];
}

/** One row for each distinct `by`, in order, with its `amounts` added up. */
export function addUp<By extends Row, Name extends string>(
  entries: { by: By; amounts: Record<Name, number> }[],
): { by: By; amounts: Record<Name, number> }[] {
  const groups = new Map<string, { by: By; amounts: Record<Name, number> }>();
  for (const { by, amounts } of entries) {
    const key = JSON.stringify(by);
    const before = groups.get(key)?.amounts;
    groups.set(key, { by, amounts: mapValues(amounts, (amount, name) => amount + (before?.[name] ?? 0)) });
  }
  return [...groups]
    .sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }))
    .map(([, group]) => group);
}

/** `-1234.50`, which a spreadsheet reads as a number. */
export function moneyText({ minor, currency }: Money): string {
  return `${minor < 0 ? '-' : ''}${minorToDecimal(Math.abs(minor), minorDigits(currency))}`;
}

/** Text that starts like a formula gets a leading `'`. Numbers, negative ones too, stay numbers. */
export function toCsv(rows: Record<string, Row[string] | null | undefined>[], columns: string[]): string {
  const asNumber = (value: string): { value: string; escape_formulas: false } => ({
    value,
    escape_formulas: false,
  });
  // The byte order mark lets Excel read names in any script. Quoting keeps a spreadsheet that splits on ";" from
  // starting a new cell, and so a formula, inside a buyer's text.
  return stringify([columns, ...rows.map((row) => columns.map((column) => row[column]))], {
    bom: true,
    escape_formulas: true,
    quoted_match: /[;\t]/,
    cast: {
      number: (value) => asNumber(String(value)),
      object: (value) => asNumber(moneyText(value as Money)),
    },
  });
}

export const tableCsv = ({ rows }: ReportTable): string => toCsv(rows, Object.keys(rows[0] ?? {}));
