import { findMailbox } from '../../mail/mailbox-key';
import { ownAddresses } from '../../mail/mailer';
import { type MailPause, readMailPause, resumeMail } from '../../mail/reputation';
import { audit } from '../audit';
import type { AdminContext } from '../context';

/** Also lets mail go to the merchant's own addresses again, if they bounced. Returns the pause that it ended. */
export async function resumeEmails(context: AdminContext): Promise<MailPause | undefined> {
  const { merchantKey } = context.merchant;
  const own = await Promise.all(
    ownAddresses(context.merchant).map(
      async (address) => (await findMailbox(context, merchantKey, address)) ?? [],
    ),
  );
  const pause = await readMailPause(context.adminTable, merchantKey);
  await audit(context, 'emails.resume');
  await resumeMail(context, merchantKey, own.flat());
  return pause;
}
