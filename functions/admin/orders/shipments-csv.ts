import { CsvError, parse } from 'csv-parse/sync';
import { InputError } from '../../platform/errors';
import { MB, overLimit } from '../../platform/limits';

export const MAX_SHIPMENT_ROWS = 500;
const MAX_BYTES = MB;
const HEADER_SEARCH_ROWS = 20;

/** Headings with only their letters, in lower case. Couriers' own files use these too. */
const HEADINGS = {
  order: /^(order(id|no|number|ref|reference)?|invoicenumber)$/,
  trackingNumber: /^(tracking|awb|waybill|consignment|docket)(id|no|number|code)?$/,
  carrier: /^(carrier|courier)(name|company|partner)?$/,
  trackingUrl: /^tracking(link|url)$/,
};
type Column = keyof typeof HEADINGS;

export interface ShipmentRow extends Partial<Record<Column, string>> {
  /** As a spreadsheet numbers it. */
  row: number;
  /** Why its cells cannot be trusted. */
  problem?: string;
}

const isHeading = (cell: string, column: Column): boolean =>
  HEADINGS[column].test(cell.toLowerCase().replace(/[^a-z]/g, ''));

const isHeader = (cells: string[]): boolean =>
  (['order', 'trackingNumber'] as const).every((column) => cells.some((cell) => isHeading(cell, column)));

function placeOf(header: string[], column: Column): number {
  const [first, second] = header.filter((cell) => isHeading(cell, column));
  if (second) throw new InputError(`The columns “${first}” and “${second}” mean the same. Delete one.`);
  return header.indexOf(first ?? '\0');
}

function split(text: string, delimiter: string, to: number): string[][] {
  const options = { relax_column_count: true, relax_quotes: true, record_delimiter: ['\r\n', '\n', '\r'] };
  return parse(text, { ...options, delimiter, to, skip_records_with_error: to === HEADER_SEARCH_ROWS });
}

function splitTable(text: string): string[][] {
  const delimiter = [',', ';', '\t', '|'].find((each) =>
    split(text, each, HEADER_SEARCH_ROWS).some(isHeader),
  );
  if (!delimiter)
    throw new InputError(
      'The file needs a row of headings with “Order” and “Tracking number”, saved as CSV.',
    );
  try {
    return split(text, delimiter, -1);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new InputError(`Row ${Number(error.records) + 1} opens a quote and does not close it.`);
  }
}

function problemOf(cells: string[], header: string[], trackingNumber = ''): string | undefined {
  if (cells.slice(header.length).some((cell) => cell.trim()))
    return 'It has more cells than there are headings. Put quotes around a value that holds a separator.';
  if (/^\d([.,]\d+)?E\+\d+$|^\d{1,3}([,.]\d{2,3})+$|^\d+\.0+$/i.test(trackingNumber))
    return `Your spreadsheet has turned the tracking number into ${trackingNumber}. Format that column as text, and type it again.`;
  return undefined;
}

/** A row for each line below the headings that names an order or a tracking number. */
export function readShipmentsCsv(bytes: Uint8Array): ShipmentRow[] {
  if (bytes.length > MAX_BYTES) throw overLimit('The file', MAX_BYTES, 'bytes');
  const text = new TextDecoder().decode(bytes);
  if (text.includes('\0')) throw new InputError('That is not a CSV file in UTF-8. Save it as “CSV UTF-8”.');
  const table = splitTable(text);
  const headerAt = table.findIndex(isHeader);
  const header = table[headerAt] ?? [];
  const places = (Object.keys(HEADINGS) as Column[]).map((name) => [name, placeOf(header, name)] as const);
  const rows = table.flatMap((cells, index): ShipmentRow[] => {
    if (index <= headerAt || isHeader(cells)) return [];
    // A spreadsheet keeps a number as text with '123 or ="123".
    const cellAt = (at: number): string | undefined =>
      cells[at]?.trim().replace(/^'|^="(.*)"$/, '$1') || undefined;
    const values: Omit<ShipmentRow, 'row'> = Object.fromEntries(
      places.map(([name, at]) => [name, cellAt(at)]),
    );
    if (!values.order && !values.trackingNumber) return [];
    return [{ ...values, row: index + 1, problem: problemOf(cells, header, values.trackingNumber) }];
  });
  if (rows.length > MAX_SHIPMENT_ROWS) throw overLimit('The file', MAX_SHIPMENT_ROWS, 'rows');
  return rows;
}
