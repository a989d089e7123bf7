import { sum } from '../../platform/collections';
import { GST_TAXES, type LineGst } from '../../pricing/bill';
import { OTHER_COUNTRY_CODE, stateCodeOf } from '../../pricing/gst';
import { shippingShares } from '../../pricing/line-amounts';
import { type DocumentLine, placeName, type TaxDocument, totalOf, valueOf } from '../document';
import { documentDate } from '../series';
import { amountInWords } from './amount-in-words';
import { type Cell, createSheet, type Paragraph, type Sheet } from './sheet';

/** Rule 5(1)(f). */
const COMPOSITION_DECLARATION = 'Composition taxable person, not eligible to collect tax on supplies';
/** Rule 46's proviso for exports. */
const EXPORT_ENDORSEMENT = 'SUPPLY MEANT FOR EXPORT ON PAYMENT OF INTEGRATED TAX';

const figures = new Intl.NumberFormat('en-IN', { minimumFractionDigits: 2 });
const figure = (paise: number): string => figures.format(paise / 100);
const rupees = (paise: number): string => `₹${figure(paise)}`;
const bold = (text: string, size?: number): Paragraph => ({ text, bold: true, size });
const note = (text: string): Paragraph => ({ text, muted: true, size: 7.5 });

export function titleOf({ kind, seller }: TaxDocument): string {
  if (kind === 'credit_note') return 'Credit note';
  return seller.document === 'bill_of_supply' ? 'Bill of supply' : 'Tax invoice';
}

function drawHeading(sheet: Sheet, document: TaxDocument): void {
  const { seller, shopName, livemode, placeOfSupply } = document;
  const declarations = [
    !livemode && 'TEST DOCUMENT. No money was paid, and it is not valid for tax.',
    seller.composition && COMPOSITION_DECLARATION,
    placeOfSupply === OTHER_COUNTRY_CODE && seller.document === 'tax_invoice' && EXPORT_ENDORSEMENT,
  ].filter((text) => text !== false);
  if (declarations.length > 0)
    sheet.row([{ content: declarations.map((text) => bold(text)) }], { shaded: true });
  sheet.row(
    [
      { content: [bold(shopName, 15)] },
      { width: 170, right: true, content: [bold(titleOf(document), 15), note('Original for recipient')] },
    ],
    { ruled: true, spaceAbove: 4 },
  );
}

function drawParties(sheet: Sheet, document: TaxDocument): void {
  const { seller, recipient, original, reason, payuId } = document;
  const { line1, line2, city, state, postalCode, country } = recipient?.address ?? {};
  const supplier = [
    note('Sold by'),
    bold(seller.legalName),
    seller.address,
    `GSTIN: ${seller.gstin}`,
    `State: ${placeName(stateCodeOf(seller.gstin))}`,
  ];
  const buyer = [
    note(line1 ? 'Billed and delivered to' : 'Billed to'),
    bold(recipient?.businessName ?? recipient?.name ?? 'Not recorded'),
    recipient?.businessName && recipient.name,
    line1,
    line2,
    city && `${city}, ${state} ${postalCode}`,
    country !== 'IN' && country,
    recipient?.gstin && `GSTIN: ${recipient.gstin}`,
  ];
  const facts = [
    note('Details'),
    bold(`Number: ${document.number}`),
    `Date: ${documentDate(document.issuedAt)}`,
    original && `Against invoice: ${original.number} of ${documentDate(original.issuedAt)}`,
    `Order: ${document.invoiceNumber}`,
    !original && payuId && `Paid through PayU: ${payuId}`,
    `Place of supply: ${placeName(document.placeOfSupply)}`,
    'Reverse charge: No',
  ];
  sheet.row([{ content: supplier }, { content: buyer }, { content: facts }], { spaceAbove: 6 });
  if (reason) sheet.row([{ content: [`Reason: ${reason}`] }]);
}

/** How an invoice line's value comes from its price. */
function priceNote({ kind, bill, seller }: TaxDocument, { index, quantity }: DocumentLine): string {
  if (kind === 'credit_note') return quantity === 0 ? 'Reduction in value' : '';
  const { unitPrice = 0, discount = 0 } = bill.lines[index] ?? {};
  const delivery = shippingShares(bill.shipping, bill.lines)[index] ?? 0;
  const [withTax, beforeTax] = seller.document === 'tax_invoice' ? [' with tax', ' before tax'] : ['', ''];
  return [
    `${rupees(unitPrice)} each${bill.taxIncluded ? withTax : beforeTax}`,
    discount > 0 && `less discount ${rupees(discount)}`,
    delivery > 0 && `plus delivery ${rupees(delivery)}${withTax}`,
  ]
    .filter(Boolean)
    .join(', ');
}

function drawLines(sheet: Sheet, document: TaxDocument): void {
  const { bill, lines } = document;
  const taxes = GST_TAXES.filter((tax) => bill.lines.some(({ gst }) => gst?.[tax]));
  const amounts: (keyof LineGst)[] = taxes.length > 0 ? ['taxableValue', ...taxes] : [];
  const widths = [24, undefined, 50, 46, ...amounts.map((name) => (name === 'taxableValue' ? 72 : 60)), 72];
  const cells = (contents: Cell['content'][]): Cell[] =>
    contents.map((content, at) => ({ content, width: widths[at], right: at > 2 }));
  const amountHeadings = amounts.map((name) =>
    name === 'taxableValue' ? 'Taxable value' : name.toUpperCase(),
  );
  const header = cells(
    ['#', 'Description', 'HSN', 'Quantity', ...amountHeadings, 'Total'].map((text) => [bold(text, 8)]),
  );

  sheet.row(header, { shaded: true, spaceAbove: 8 });
  for (const line of lines) {
    const { index, quantity, gst } = line;
    const { name = '', variantName, hsn, taxRatePercent = 0 } = bill.lines[index] ?? {};
    const rate = note(`at ${taxRatePercent / taxes.length}%`);
    const contents = [
      [String(index + 1)],
      [name, variantName, note(priceNote(document, line))],
      [hsn],
      [quantity > 0 && `${quantity} NOS`],
      ...amounts.map((each) => [figure(gst[each]), each !== 'taxableValue' && rate]),
      [figure(valueOf(gst))],
    ];
    sheet.row(cells(contents), { ruled: true, header });
  }
  const totals = amounts.map((name) => [bold(figure(sum(lines.map(({ gst }) => gst[name]))))]);
  sheet.row(cells([[], [bold('Total')], [], [], ...totals, [bold(rupees(totalOf(lines)))]]), {
    shaded: true,
    header,
  });
}

function drawClosing(sheet: Sheet, { kind, bill, lines, seller }: TaxDocument): void {
  const total = totalOf(lines);
  const isInvoice = kind === 'invoice';
  const { discount = 0, discountCode, shipping, fulfillment } = bill;
  const summary = [
    bold(`${isInvoice ? 'Paid' : 'Refunded'}: ${rupees(total)}`, 11),
    amountInWords(total),
    isInvoice && discount > 0 && note(`After a discount of ${rupees(discount)} (${discountCode}).`),
    isInvoice &&
      shipping > 0 &&
      note(`Includes ${rupees(shipping)} for ${fulfillment.label}, shared over the lines by value.`),
    note('All amounts are in Indian rupees.'),
  ];
  const signature = [`For ${seller.legalName}`, { text: ' ', size: 22 }, note('Authorised signatory')];
  sheet.row([{ content: summary }, { width: 200, right: true, content: signature }], { spaceAbove: 10 });
}

/** The same document always gives the same bytes. This module is large once bundled, so import it lazily. */
export function renderPdf(document: TaxDocument): Promise<Buffer> {
  const name = `${titleOf(document)} ${document.number}`;
  const sheet = createSheet(name, new Date(document.issuedAt));
  for (const draw of [drawHeading, drawParties, drawLines, drawClosing]) draw(sheet, document);
  return sheet.finish(name);
}
