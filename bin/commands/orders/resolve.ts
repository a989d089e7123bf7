import { resolveOrder } from '../../../functions/admin/orders/resolve';
import { type AdminOptions, openAdmin } from '../context';
import { print } from '../terminal';

export async function runResolve(id: string, options: AdminOptions): Promise<void> {
  const { invoiceNumber } = await resolveOrder(await openAdmin(options), id);
  print(options, { invoiceNumber, resolved: true }, [`Order ${invoiceNumber} is marked as dealt with.`]);
}
