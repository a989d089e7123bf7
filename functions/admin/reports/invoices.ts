import type { TaxDocument } from '../../invoices/document';
import { audit } from '../audit';
import type { AdminContext } from '../context';
import { documentsIn, type Period } from './period';

/** The period's invoices and credit notes, oldest first. They name their buyers. */
export async function exportDocuments(context: AdminContext, period: Period): Promise<TaxDocument[]> {
  const documents = await documentsIn(context, period);
  await audit(context, 'report.invoices', `${period.since} to ${period.until}`);
  return documents;
}
