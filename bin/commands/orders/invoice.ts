import { requireDocument } from '../../../functions/admin/orders/invoice';
import { renderPdf, titleOf } from '../../../functions/invoices/pdf/render';
import { type AdminOptions, openAdmin } from '../context';
import { writeNewFile } from '../output';
import { print } from '../terminal';

export interface InvoiceOptions extends AdminOptions {
  output: string;
  creditNote?: string;
}

export async function runInvoice(id: string, options: InvoiceOptions): Promise<void> {
  const document = await requireDocument(await openAdmin(options), id, options.creditNote);
  const { invoiceNumber, number } = document;
  const file = options.output;
  await writeNewFile(file, await renderPdf(document));
  print(options, { invoiceNumber, number, file }, [`${titleOf(document)} ${number} is in ${file}.`]);
}
