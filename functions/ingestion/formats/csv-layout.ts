import type { Options } from 'csv-parse';
import { parse } from 'csv-parse/sync';
import { findHeader, HEADER_SEARCH_ROWS, noHeader, sampleRows, type Header } from './header';
import { MAX_RECORD_BYTES } from './limits';
import type { FeedRules } from './table';

const DELIMITERS = [',', '\t', ';', '|'];

export interface Layout {
  delimiter: string;
  header: Header;
  /** The text up to the end of the header. */
  preamble: string;
  /** The first rows below the header. */
  sample: string[][];
  /** How many cells most rows have. */
  width: number;
  /** The fewest cells in a row that fills the header. */
  narrowest: number;
}

export function csvOptions(delimiter: string): Options {
  return {
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    max_record_size: MAX_RECORD_BYTES,
  };
}

/** The separator is the one with which a header can be found, highest up. */
export function findLayout(head: string, rules: FeedRules): Layout {
  const bytes = Buffer.from(head);
  const seen: string[][] = [];
  const layouts = DELIMITERS.flatMap((delimiter): Layout[] => {
    const ends: number[] = [];
    const rows = parse(bytes, {
      ...csvOptions(delimiter),
      to: HEADER_SEARCH_ROWS * 2,
      // The head may end inside a quoted cell.
      skip_records_with_error: true,
      on_record(cells, { bytes }) {
        ends.push(bytes);
        return cells;
      },
    });
    seen.push(...rows.slice(0, HEADER_SEARCH_ROWS));
    const header = findHeader(rows, rules);
    if (!header) return [];
    const sample = sampleRows(rows, header);
    const widths = sample.map((cells) => cells.length);
    const width = widths.sort((a, b) => a - b)[(widths.length - 1) >> 1] ?? 0;
    const narrowest = widths.find((each) => each >= header.names.length) ?? width;
    return [
      {
        delimiter,
        header,
        sample,
        width,
        narrowest,
        preamble: bytes.toString('utf8', 0, ends[header.index]),
      },
    ];
  });
  const [layout] = layouts.sort((a, b) => a.header.index - b.header.index);
  if (!layout) throw noHeader(seen, rules);
  return layout;
}
