import { type TaxDocument, totalOf } from '../../invoices/document';
import { isInvoiced } from '../../orders/order';
import { sum } from '../../platform/collections';
import { InputError } from '../../platform/errors';
import { audit } from '../audit';
import type { AdminContext } from '../context';
import { gstTables, inr } from './gst-tables';
import { documentsIn, type Movement, movementsIn, type Period } from './period';
import type { ReportTable } from './table';

const netOf = (movements: Movement[]): number =>
  sum(movements.map(({ kind, amount }) => (kind === 'sale' || kind === 'other_captured' ? amount : -amount)));

/** Its rows add up to what PayU captured less what it returned. */
function reconciliation(documents: TaxDocument[], movements: Movement[]): ReportTable {
  const valueOfKind = (wanted: TaxDocument['kind']): number =>
    totalOf(documents.flatMap(({ kind, lines }) => (kind === wanted ? lines : [])));
  const isSale = ({ kind }: Movement): boolean => kind === 'sale' || kind === 'refund';
  const sales = movements.filter(isSale);
  const [invoiced, credited] = [valueOfKind('invoice'), valueOfKind('credit_note')];
  const amounts = {
    Invoices: invoiced,
    'Credit notes': 0 - credited,
    'Still being issued, or under another GSTIN':
      netOf(sales.filter(({ order }) => isInvoiced(order))) - invoiced + credited,
    'Sales that chatshop does not invoice, less refunds': netOf(
      sales.filter(({ order }) => !isInvoiced(order)),
    ),
    'Second and wrong-amount payments, less refunds': netOf(movements.filter((each) => !isSale(each))),
  };
  const rows = Object.entries(amounts).map(([Item, amount]) => ({ Item, Amount: inr(amount) }));
  return { name: 'reconciliation', title: "Reconciliation with PayU's net", rows };
}

/** A return is for one registration, so `gstin` must say which if the period has several. */
export async function gstReport(
  context: AdminContext,
  period: Period,
  gstin?: string,
): Promise<ReportTable[]> {
  const [all, movements] = await Promise.all([documentsIn(context, period), movementsIn(context, period)]);
  const { merchantKey, gst } = context.merchant;
  if (!gst && all.length === 0)
    throw new InputError(`${merchantKey} has no \`gst\` in its file, and no invoices in this period.`);
  const gstins = [...new Set(all.map(({ seller }) => seller.gstin))];
  const chosen = gstin?.toUpperCase() ?? (gstins.length === 1 ? gstins[0] : undefined);
  if (all.length > 0 && !gstins.includes(chosen ?? ''))
    throw new InputError(`Say which registration to report, by its GSTIN: ${gstins.join(' or ')}.`);

  await audit(context, 'report.gst', `${period.since} to ${period.until}`);
  const documents = all.filter(({ seller }) => seller.gstin === chosen);
  const inRupees = movements.filter(({ order }) => order.bill.currency === 'INR');
  return [...gstTables(documents), reconciliation(documents, inRupees)];
}
