import { buyerDetailsSchema } from '../buyers/details';
import { findMailbox } from '../mail/mailbox-key';
import { sendsBuyerEmails } from '../merchants/config/notifications';
import { spendWrite } from '../merchants/quota';
import { ShopError } from '../platform/errors';
import type { CheckoutContext } from './context';

export const ORDER_LINKS_ANSWER =
  'If that address has recent orders with this shop, an email with their links is on its way.';

/**
 * Has a buyer's order links emailed to them. Only the worker looks for orders, so neither the answer nor the time
 * that it takes tells who has bought.
 */
export async function requestOrderLinks(context: CheckoutContext, email: string): Promise<void> {
  const { merchant, jobs } = context;
  const { merchantKey } = merchant;
  if (!sendsBuyerEmails(merchant))
    throw new ShopError('ORDER_NOT_ALLOWED', 'This shop sends no emails, so please ask it about your order.');
  const address = buyerDetailsSchema.shape.email.safeParse(email).data;
  if (!address)
    throw new ShopError('INVALID_INPUT', 'Enter the email address that you ordered with.', {
      field: 'email',
    });
  await spendWrite(context);
  const mailbox = await findMailbox(context, merchantKey, address);
  if (mailbox) await jobs.send([{ merchantKey, mailbox }]);
}
