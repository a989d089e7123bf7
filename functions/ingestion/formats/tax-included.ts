import { settingName } from '../../merchants/config/mapping';
import { InputError } from '../../platform/errors';
import type { ColumnReport } from '../entry';
import { quoted, type ProductDraft } from '../mapping/draft';
import type { FeedRules } from './table';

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
