import { type DocumentLine, placeName, type TaxDocument, totalOf, valueOf } from '../../invoices/document';
import { isInterState, numberRuns, type SupplyType, supplyTypeOf } from '../../invoices/gstr1';
import { documentDate } from '../../invoices/series';
import { mapValues } from '../../platform/collections';
import { addUp, type Money, type ReportTable, type Row } from './table';

interface Entry extends DocumentLine {
  document: TaxDocument;
  type: SupplyType;
  isNote: boolean;
  rate: number;
  hsn: string;
}

export const inr = (minor: number): Money => ({ minor, currency: 'INR' });

function entriesOf(document: TaxDocument): Entry[] {
  const shared = { document, type: supplyTypeOf(document), isNote: document.kind === 'credit_note' };
  return document.lines.map((line) => {
    const { taxRatePercent: rate = 0, hsn = '' } = document.bill.lines[line.index] ?? {};
    return { ...line, ...shared, rate, hsn };
  });
}

const taxAmounts = ({ gst }: Entry): Record<string, number> => ({
  'Taxable Value': gst.taxableValue,
  'Integrated Tax Amount': gst.igst,
  'Central Tax Amount': gst.cgst,
  'State/UT Tax Amount': gst.sgst + gst.utgst,
});

/** Adds entries up by their labels. With `net`, credit notes are subtracted. */
function rowsOf(
  entries: Entry[],
  by: (entry: Entry) => Row,
  { net = false, amountsOf = taxAmounts } = {},
): Row[] {
  const signed = entries.map((entry) => ({
    by: by(entry),
    amounts: mapValues(amountsOf(entry), (amount) => (net && entry.isNote ? 0 - amount : amount)),
  }));
  return addUp(signed).map(({ by: labels, amounts }) => ({
    ...labels,
    ...mapValues(amounts, (amount, column) => (column === 'Total Quantity' ? amount : inr(amount))),
  }));
}

const receiver = ({ document: { recipient } }: Entry): Row => ({
  'GSTIN/UIN of Recipient': recipient?.gstin ?? '',
  'Receiver Name': recipient?.businessName ?? recipient?.name ?? '',
});

const placeAndRate = ({ document, rate }: Entry): Row => ({
  'Place Of Supply': placeName(document.placeOfSupply),
  Rate: rate,
});

function identity(entry: Entry): Row {
  const { number, issuedAt, lines, original } = entry.document;
  const noun = entry.isNote ? 'Note' : 'Invoice';
  return {
    [`${noun} Number`]: number,
    [`${noun} Date`]: documentDate(issuedAt),
    [`${noun} Value`]: inr(totalOf(lines)),
    ...(original && { 'Note Type': 'C', 'Original Invoice Number': original.number }),
    ...placeAndRate(entry),
  };
}

function hsnRows(entries: Entry[]): Row[] {
  const amountsOf = (entry: Entry): Record<string, number> => ({
    'Total Quantity': entry.quantity,
    'Total Value': valueOf(entry.gst),
    ...taxAmounts(entry),
  });
  return rowsOf(entries, ({ hsn, rate }) => ({ HSN: hsn, UQC: 'NOS-NUMBERS', Rate: rate }), {
    net: true,
    amountsOf,
  });
}

function exemptRows(entries: Entry[]): Row[] {
  const by = ({ document, type }: Entry): Row => ({
    Description: `${isInterState(document) ? 'Inter' : 'Intra'}-State supplies to ${type === 'b2b' ? '' : 'un'}registered persons`,
  });
  return rowsOf(entries, by, {
    net: true,
    amountsOf: ({ gst }) => ({ 'Nil Rated or Exempted': gst.taxableValue }),
  });
}

function documentRows(documents: TaxDocument[]): Row[] {
  return numberRuns(documents).map(({ first, last }) => ({
    'Nature of Document': first.kind === 'invoice' ? 'Invoices for outward supply' : 'Credit Note',
    'Sr. No. From': first.number,
    'Sr. No. To': last.number,
    'Total Number': last.serial - first.serial + 1,
    Cancelled: 0,
  }));
}

/** GSTR-1's tables, under the names that its offline tool gives them, after a summary by state and rate. */
export function gstTables(documents: TaxDocument[]): ReportTable[] {
  const all = documents.flatMap(entriesOf);
  const isExempt = ({ rate, type }: Entry): boolean => rate === 0 && type !== 'exp';
  const taxed = (...types: SupplyType[]): Entry[] =>
    all.filter((entry) => !isExempt(entry) && types.includes(entry.type));
  const invoices = (type: SupplyType): Entry[] => taxed(type).filter(({ isNote }) => !isNote);
  const notes = (...types: SupplyType[]): Entry[] => taxed(...types).filter(({ isNote }) => isNote);
  const ofBusiness = (entry: Entry): Row => ({
    ...receiver(entry),
    ...identity(entry),
    'Reverse Charge': 'N',
  });
  const ofConsumer = (entry: Entry): Row => ({
    'UR Type': entry.type === 'exp' ? 'EXPWP' : 'B2CL',
    ...identity(entry),
  });

  const tables: [name: string, title: string, rows: Row[]][] = [
    ['states', 'All supplies by state and rate, less credit notes', rowsOf(all, placeAndRate, { net: true })],
    ['b2b', '4A: B2B invoices', rowsOf(invoices('b2b'), ofBusiness)],
    ['b2cl', '5: B2C inter-state invoices above ₹1 lakh', rowsOf(invoices('b2cl'), identity)],
    ['exp', '6A: Exports', rowsOf(invoices('exp'), identity)],
    ['b2cs', '7: Other B2C supplies, less credit notes', rowsOf(taxed('b2cs'), placeAndRate, { net: true })],
    ['exemp', '8: Supplies with no tax, less credit notes', exemptRows(all.filter(isExempt))],
    ['cdnr', '9B: Credit notes to registered buyers', rowsOf(notes('b2b'), ofBusiness)],
    ['cdnur', '9B: Credit notes for B2C large and exports', rowsOf(notes('b2cl', 'exp'), ofConsumer)],
    ['hsn-b2b', '12: HSN summary, B2B', hsnRows(all.filter(({ type }) => type === 'b2b'))],
    ['hsn-b2c', '12: HSN summary, B2C', hsnRows(all.filter(({ type }) => type !== 'b2b'))],
    ['docs', '13: Documents issued', documentRows(documents)],
  ];
  return tables.map(([name, title, rows]) => ({ name, title, rows }));
}
