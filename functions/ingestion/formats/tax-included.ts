import { settingName } from '../../merchants/config/mapping';
import { InputError } from '../../platform/errors';
import type { ColumnReport } from '../entry';
import { quoted, type ProductDraft } from '../mapping/draft';
import { textOf } from '../mapping/values';
import type { FeedRules, Table } from './table';

const TAX_IS_EXTRA =
  /\b(?:gst|tax|taxes)(?: ?@? ?[\d.]+ ?%)?(?: (?:is|are|will be|charged|as applicable))* (?:extra|excluded|not included)\b|\b(?:excl\w*\.?(?: of)?|plus) (?:gst|tax|taxes)\b/i;
const RATE_IN_NOTE = /\b(?:gst|tax) ?@? ?([\d.]+) ?%|([\d.]+) ?% (?:gst|tax)\b/i;

/** A note above the header, such as "GST extra", holds for every row that does not say otherwise. */
export function withTaxNote(table: Table, above: readonly (readonly unknown[])[]): Table {
  const note = above
    .flat()
    .map((cell) => textOf(cell).slice(0, 500))
    .find((text) => TAX_IS_EXTRA.test(text));
  if (!note) return table;
  const rate = Number(RATE_IN_NOTE.exec(note)?.slice(1).join('')) || undefined;
  return {
    ...table,
    async *read(rows) {
      for await (const draft of table.read(rows)) {
        for (const offer of [draft, ...(draft.variants ?? [])]) {
          offer.taxIncluded ??= false;
          offer.taxRatePercent ??= draft.taxRatePercent ?? rate;
        }
        yield draft;
      }
    },
  };
}

/** Rows that differ on whether their price includes tax are often a slip, so the merchant must ask for converting. */
export function taxIncludedCheck(
  { read }: ColumnReport,
  { mapping }: FeedRules,
): (draft: ProductDraft) => void {
  const column = read.find(({ field }) => field === 'taxIncluded')?.column;
  let first: ProductDraft | undefined;
  return (draft) => {
    if (!column || mapping?.taxIncluded) return;
    for (const offer of [draft, ...(draft.variants ?? [])]) {
      if (offer.taxIncluded === undefined || offer.taxRatePercent === 0 || offer.skip) continue;
      if (offer.taxIncluded === (first ??= offer).taxIncluded) continue;
      throw new InputError(
        `Rows ${first.row} and ${offer.row} differ under ${quoted(column)}: one price includes tax and the other does not. Make them alike, or name that column as "taxIncluded" in the ${settingName('mapping')} to have each row converted.`,
      );
    }
  };
}
