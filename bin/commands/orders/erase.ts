import { eraseBuyerDetails } from '../../../functions/admin/erase-buyer-details';
import { confirm, print } from '../terminal';
import { type DeskOptions, openDesk, requireOrder } from './desk';

export interface EraseOptions extends DeskOptions {
  force?: boolean;
  yes?: boolean;
}

export async function eraseOrder(id: string, options: EraseOptions): Promise<void> {
  const desk = await openDesk(options);
  const order = await requireOrder(desk, id);
  const { invoiceNumber } = order;
  await confirm(options, `Delete the buyer's details for order ${invoiceNumber} for good?`);
  const erased = await eraseBuyerDetails(desk, order, { evenIfUndelivered: options.force ?? false });
  print(options, { invoiceNumber, erased }, [
    erased
      ? `The buyer's details for order ${invoiceNumber} are deleted.`
      : 'The details were already deleted.',
    'The merchant and PayU hold their own copies, and must be asked separately.',
  ]);
}
