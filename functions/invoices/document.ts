import { type Address, type BuyerDetails, fullName } from '../buyers/details';
import { sum } from '../platform/collections';
import { findState } from '../platform/indian-states';
import type { Bill, LineGst } from '../pricing/bill';
import { OTHER_COUNTRY_CODE, placeOfSupply } from '../pricing/gst';
import type { DocumentKind } from './series';

/** Only what rule 46 asks for: no email or phone. */
export interface Recipient {
  name: string;
  businessName?: string;
  gstin?: string;
  address?: Address;
}

/** What an invoice says, fixed when it is issued. */
export interface Sale {
  seller: NonNullable<Bill['gst']>;
  shopName: string;
  bill: Bill;
  payuId?: string;
  /** Absent if the payment came after the details were deleted. */
  recipient?: Recipient;
  /** A GST state code. Absent if such a payment was for another state. */
  placeOfSupply?: string;
}

/** The part of a bill line that a document covers. A credit by amount has a quantity of 0. */
export interface DocumentLine {
  index: number;
  quantity: number;
  gst: LineGst;
}

/** An invoice, a bill of supply or a credit note, decrypted. */
export interface TaxDocument extends Sale {
  kind: DocumentKind;
  series: string;
  serial: number;
  number: string;
  issuedAt: number;
  livemode: boolean;
  /** The order's. */
  invoiceNumber: string;
  lines: DocumentLine[];
  /** Of a credit note. */
  original?: { number: string; issuedAt: number };
  reason?: string;
}

export const NO_GST: LineGst = { taxableValue: 0, cgst: 0, sgst: 0, utgst: 0, igst: 0 };

export const valueOf = (gst: LineGst): number => sum(Object.values(gst));

export const totalOf = (lines: { gst: LineGst }[]): number => sum(lines.map(({ gst }) => valueOf(gst)));

export function invoiceLines({ lines }: Bill): DocumentLine[] {
  return lines.map(({ quantity, gst = NO_GST }, index) => ({ index, quantity, gst }));
}

export function recipientAndPlace(
  { lines }: Bill,
  sellerGstin: string,
  buyer: BuyerDetails | undefined,
): Pick<Sale, 'recipient' | 'placeOfSupply'> {
  if (!buyer) return lines.some(({ gst }) => gst?.igst) ? {} : { placeOfSupply: placeOfSupply(sellerGstin) };
  const { businessName, gstin, address } = buyer;
  return {
    recipient: { name: fullName(buyer), businessName, gstin, address },
    placeOfSupply: placeOfSupply(sellerGstin, buyer),
  };
}

/** `29-Karnataka`, as GSTR-1 writes it. */
export function placeName(code: string | undefined): string {
  if (code === undefined) return 'Not recorded';
  return `${code}-${code === OTHER_COUNTRY_CODE ? 'Other Countries' : (findState(code)?.name ?? 'Other Territory')}`;
}
