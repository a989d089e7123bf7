import { eraseBuyerDetails, invoiceKeptUntil } from '../../../functions/admin/orders/erase';
import { requireOrder } from '../../../functions/admin/orders/select';
import { documentDate } from '../../../functions/invoices/series';
import { isoTime } from '../../../functions/platform/clock';
import { type AdminOptions, openAdmin } from '../context';
import { confirm, print } from '../terminal';

export interface EraseOptions extends AdminOptions {
  force?: boolean;
  yes?: boolean;
}

export async function runErase(id: string, options: EraseOptions): Promise<void> {
  const context = await openAdmin(options);
  const order = await requireOrder(context, id);
  const { invoiceNumber } = order;
  await confirm(options, `Delete the buyer's details for order ${invoiceNumber} for good?`);
  const erased = await eraseBuyerDetails(context, order, { evenIfUndelivered: options.force ?? false });
  const keptUntil = invoiceKeptUntil(order);
  print(options, { invoiceNumber, erased, invoiceKeptUntil: keptUntil && isoTime(keptUntil) }, [
    erased
      ? `The buyer's details for order ${invoiceNumber} are deleted.`
      : 'The details were already deleted.',
    ...(keptUntil
      ? [
          `Its tax invoice keeps the buyer's name, address and any GSTIN, encrypted, until ${documentDate(keptUntil)}, as GST law requires.`,
        ]
      : []),
    'The merchant and PayU hold their own copies, and must be asked separately.',
  ]);
}
