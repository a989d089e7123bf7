import { readMailbox } from '../../buyers/mailbox';
import { findMailbox } from '../../mail/mailbox-key';
import type { Order } from '../../orders/order';
import { orderKey, readOrders } from '../../orders/store';
import { NotFoundError } from '../../platform/errors';
import type { AdminContext } from '../context';
import { requireOrder } from './select';

async function ordersOfEmail(context: AdminContext, email: string): Promise<Order[]> {
  const { merchantKey } = context.merchant;
  const mailbox = await findMailbox(context, merchantKey, email);
  const record =
    mailbox === undefined ? undefined : await readMailbox(context.buyers, { merchantKey, mailbox });
  const keys = record?.orders.map(({ invoiceNumber }) => orderKey(merchantKey, invoiceNumber));
  return readOrders(context.orders, keys ?? []);
}

/** By order number, PayU's id, or the email that a receipt went to. */
export async function findOrders(context: AdminContext, text: string): Promise<Order[]> {
  if (text.includes('@')) return ordersOfEmail(context, text.trim());
  try {
    return [await requireOrder(context, text.replace(/^#|\s/g, ''))];
  } catch (error) {
    if (error instanceof NotFoundError) return [];
    throw error;
  }
}
