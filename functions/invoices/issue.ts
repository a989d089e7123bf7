import { type BuyerStore, readBuyerDetails } from '../buyers/store';
import type { Merchant } from '../merchants/merchant';
import type { OrderDeps } from '../orders/deps';
import { creditsOf, documentDueAt, isTest, type Order } from '../orders/order';
import { changeOrder } from '../orders/store';
import { epochSeconds } from '../platform/clock';
import { insertItem } from '../platform/versioned';
import { takeSerial } from './counter';
import { creditedLines } from './credited-lines';
import { recipientAndPlace } from './document';
import { documentNumber, retainedUntil, seriesOf } from './series';
import { documentKey, type DocumentRecord, type InvoiceStore, readDocumentRecord } from './store';

type Deps = OrderDeps & BuyerStore & InvoiceStore;
type Content = Pick<DocumentRecord, 'kind' | 'issuedAt' | 'sale' | 'creditedLines' | 'original' | 'reason'>;

/** Stores a document unless an earlier try did, and returns its number. Only a stored document takes a number. */
async function issue(deps: Deps, order: Order, position: number, content: Content): Promise<string> {
  const { kind, issuedAt } = content;
  const record: DocumentRecord = {
    ...documentKey(order, issuedAt, position),
    ...content,
    formatVersion: 1,
    merchantKey: order.merchantKey,
    invoiceNumber: order.invoiceNumber,
    livemode: !isTest(order),
    series: seriesOf(order, kind, issuedAt),
    ttl: epochSeconds(retainedUntil(issuedAt)),
  };
  await insertItem(deps.invoices, record);
  return documentNumber({ series: record.series, serial: await takeSerial(deps, record) });
}

async function issueInvoice(
  deps: Deps,
  { name: shopName }: Merchant,
  order: Order,
  paidAt: number,
): Promise<Order> {
  const { bill, payuId } = order;
  if (!bill.gst) throw new Error('The bill names no GST seller.');
  const buyer = recipientAndPlace(bill, bill.gst.gstin, await readBuyerDetails(deps, order));
  const sale = await deps.invoiceCipher.seal(order, { seller: bill.gst, shopName, bill, payuId, ...buyer });
  const taxInvoiceNumber = await issue(deps, order, 0, { kind: 'invoice', issuedAt: paidAt, sale });
  return (await changeOrder(deps.orders, order, (current) => ({ ...current, taxInvoiceNumber }))).order;
}

async function issueCreditNote(
  deps: Deps,
  order: Order,
  original: { number: string; issuedAt: number },
): Promise<Order> {
  const credits = creditsOf(order);
  const index = credits.findIndex(({ creditNoteNumber }) => !creditNoteNumber);
  const credit = credits[index];
  const invoice = await readDocumentRecord(deps.invoices, documentKey(order, original.issuedAt, 0));
  if (!credit || !invoice) throw new Error('There is no invoice or refund for this credit note.');
  const creditNoteNumber = await issue(deps, order, index + 1, {
    kind: 'credit_note',
    issuedAt: credit.at,
    sale: invoice.sale,
    creditedLines: creditedLines(order.bill, credits.slice(0, index), credit),
    original,
    reason: credit.reason,
  });
  const numbered = (current: Order): Order => ({
    ...current,
    credits: current.credits?.map((each, at) => (at === index ? { ...each, creditNoteNumber } : each)),
  });
  return (await changeOrder(deps.orders, order, numbered)).order;
}

/** Issues the invoice and credit notes that an order lacks. Safe to repeat: the order is due until it has them all. */
export async function issueDocuments(deps: Deps, merchant: Merchant, seen: Order): Promise<Order> {
  let order = seen;
  while (order.paidAt !== undefined && documentDueAt(order) !== undefined) {
    const { paidAt, taxInvoiceNumber } = order;
    order = await (taxInvoiceNumber
      ? issueCreditNote(deps, order, { number: taxInvoiceNumber, issuedAt: paidAt })
      : issueInvoice(deps, merchant, order, paidAt));
  }
  return order;
}
