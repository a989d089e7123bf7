import { OTHER_COUNTRY_CODE, stateCodeOf } from '../pricing/gst';
import { invoiceLines, type TaxDocument, totalOf } from './document';

/** Above this, in paise, an inter-state sale to a consumer is reported invoice by invoice. */
const B2C_LARGE_ABOVE = 100_000_00;

export type SupplyType = 'b2b' | 'b2cl' | 'b2cs' | 'exp';

export function isInterState({ seller, placeOfSupply }: TaxDocument): boolean {
  return placeOfSupply !== stateCodeOf(seller.gstin);
}

/** Where GSTR-1 wants a sale. A credit note follows its invoice. */
export function supplyTypeOf(document: TaxDocument): SupplyType {
  if (document.recipient?.gstin) return 'b2b';
  if (document.placeOfSupply === OTHER_COUNTRY_CODE) return 'exp';
  return isInterState(document) && totalOf(invoiceLines(document.bill)) > B2C_LARGE_ABOVE ? 'b2cl' : 'b2cs';
}

/** Each unbroken run of numbers. A number outside the period, or not yet stored, starts a new run. */
export function numberRuns(documents: TaxDocument[]): { first: TaxDocument; last: TaxDocument }[] {
  const runs: { first: TaxDocument; last: TaxDocument }[] = [];
  for (const document of documents.toSorted(
    (a, b) => a.series.localeCompare(b.series) || a.serial - b.serial,
  )) {
    const run = runs.at(-1);
    if (run?.last.series === document.series && run.last.serial + 1 === document.serial) run.last = document;
    else runs.push({ first: document, last: document });
  }
  return runs;
}
