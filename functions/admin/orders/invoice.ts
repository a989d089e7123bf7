import type { TaxDocument } from '../../invoices/document';
import { readOrderDocuments } from '../../invoices/store';
import { documentDueAt, type Order } from '../../orders/order';
import { InputError } from '../../platform/errors';
import { audit } from '../audit';
import type { AdminContext } from '../context';
import { requireOrder } from './select';

function whyNoInvoice(order: Order): string {
  if (order.paidAt === undefined) return 'it is not paid';
  if (!order.bill.gst) return "the merchant's file had no `gst` when it was placed";
  if (order.bill.gst.document === 'none')
    return 'its buyer has a GSTIN, so the seller must issue and register an e-invoice itself';
  return documentDueAt(order) ? 'it is being issued, so try again in a minute' : 'its legal period is over';
}

/** The order's invoice, or a credit note by its number or its place among the order's, from 1. */
export async function requireDocument(
  context: AdminContext,
  id: string,
  creditNote?: string,
): Promise<TaxDocument> {
  const order = await requireOrder(context, id);
  const documents = await readOrderDocuments(context, order);
  const invoice = documents.find(({ kind }) => kind === 'invoice');
  if (!invoice) throw new InputError(`Order ${order.invoiceNumber} has no invoice: ${whyNoInvoice(order)}.`);
  const shown = async (document: TaxDocument): Promise<TaxDocument> => {
    await audit(context, 'order.invoice', `${order.invoiceNumber}, ${document.number}`);
    return document;
  };
  if (creditNote === undefined) return shown(invoice);

  const notes = documents.filter((document) => document !== invoice);
  const found = notes.find(({ number }, index) =>
    [number, String(index + 1)].includes(creditNote.toUpperCase()),
  );
  if (found) return shown(found);
  const known = notes.length > 0 ? `It has ${notes.map(({ number }) => number).join(', ')}.` : 'It has none.';
  throw new InputError(
    `Order ${order.invoiceNumber} has no credit note ${JSON.stringify(creditNote)}. ${known} One is issued once PayU completes a refund.`,
  );
}
