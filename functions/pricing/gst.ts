import { type BuyerDetails, isInCountry, stateOf } from '../buyers/details';
import type { GstConfig } from '../merchants/config/gst';
import type { Merchant } from '../merchants/merchant';
import { percentOf } from './arithmetic';
import type { Bill, BillLine, LineGst } from './bill';

/** Union territories with no legislature, where UTGST takes the place of SGST. */
const UTGST_CODES = ['04', '26', '31', '35', '38'];
export const OTHER_COUNTRY_CODE = '96';

export const stateCodeOf = (gstin: string): string => gstin.slice(0, 2);

/** A GST state code: the billed business's, else the delivery address's, else the seller's own. */
export function placeOfSupply(sellerGstin: string, { gstin, address }: Partial<BuyerDetails> = {}): string {
  if (gstin) return stateCodeOf(gstin);
  if (address && !isInCountry(address, 'IN')) return OTHER_COUNTRY_CODE;
  return (address && stateOf(address)?.gstCode) ?? stateCodeOf(sellerGstin);
}

interface TaxedItem {
  /** The item's own, not the merchant's default. */
  hsn?: string;
  taxRatePercent?: number;
  quantity: number;
  lineTotal: number;
  /** The line's price after discount. */
  net: number;
}

export function taxRateOf(
  { gst, tax }: Merchant,
  { hsn, taxRatePercent, quantity, lineTotal, net }: TaxedItem,
): number {
  if (gst?.composition) return 0;
  const rule = gst?.ratesByPrice.find(({ hsnPrefixes }) =>
    hsnPrefixes.some((prefix) => (hsn ?? gst.defaultHsn)?.startsWith(prefix)),
  );
  if (!rule || ![undefined, rule.ratePercent, rule.aboveRatePercent].includes(taxRatePercent))
    return taxRatePercent ?? tax.defaultRatePercent;
  // Some prices with tax included fit neither rate. They get the higher one, so that no tax is short.
  const limit = rule.upTo * quantity;
  const most = limit + (tax.pricesIncludeTax ? percentOf(limit, rule.ratePercent) : 0);
  // A cheap item that states the higher rate is other goods than the default HSN names, such as a clothes shop's bag.
  if (hsn === undefined && taxRatePercent !== undefined && lineTotal <= most) return taxRatePercent;
  return net <= most ? rule.ratePercent : rule.aboveRatePercent;
}

/**
 * A line's GST, each tax rounded by itself. Delivery takes the goods' rate, and its fee always includes the tax.
 * So where prices exclude tax, `tax` is only the part that is added to the price.
 */
export function gstOnLine(
  {
    net,
    shipping,
    ratePercent,
    taxIncluded,
  }: { net: number; shipping: number; ratePercent: number; taxIncluded: boolean },
  sellerGstin: string,
  buyer: BuyerDetails | undefined,
): { tax: number; gst: LineGst } {
  const place = placeOfSupply(sellerGstin, buyer);
  const stateTax = UTGST_CODES.includes(place) ? 'utgst' : 'sgst';
  const taxes = place === stateCodeOf(sellerGstin) ? ['cgst', stateTax] : ['igst'];
  const rate = ratePercent / taxes.length;
  const included = percentOf(taxIncluded ? net + shipping : shipping, rate, ratePercent);
  const added = taxIncluded ? 0 : percentOf(net, rate);
  const amounts = Object.fromEntries(taxes.map((name) => [name, included + added]));
  return {
    tax: (taxIncluded ? included : added) * taxes.length,
    gst: {
      taxableValue: net + shipping - included * taxes.length,
      cgst: 0,
      sgst: 0,
      utgst: 0,
      igst: 0,
      ...amounts,
    },
  };
}

export function gstOnBill(
  config: GstConfig,
  lines: BillLine[],
  buyer: BuyerDetails | undefined,
): Bill['gst'] {
  const { gstin, legalName, address, invoicePrefix, composition, eInvoicing } = config;
  const seller = { gstin, legalName, address, invoicePrefix, composition };
  if (lines.every(({ taxRatePercent }) => taxRatePercent === 0))
    return { document: 'bill_of_supply', ...seller };
  return { document: eInvoicing && buyer?.gstin ? 'none' : 'tax_invoice', ...seller };
}
