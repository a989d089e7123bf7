import type { Merchant } from '../merchants/merchant';
import { createCipher } from '../platform/cipher';
import { onFirstUse } from '../platform/first-use';
import { type Runtime, setting } from '../platform/runtime';
import { openTable } from '../platform/table';
import type { EmailContent } from './content';
import { type MailboxDeps, mailboxOf } from './mailbox-key';
import { countMail, isSuppressed, readMailPause } from './reputation';

export interface Email extends EmailContent {
  to: string;
  /** Mail to the merchant's own people goes on during a pause, so that they can sign in and hear of orders. */
  audience: 'buyer' | 'merchant';
  /** It is about sandbox orders, which anyone can pay for nothing and in any name. */
  isTest?: boolean;
}

/**
 * `suppressed`: the address has bounced or complained. `paused`: too many of this merchant's have.
 * `withheld`: it is a test, and the address is not the merchant's own.
 */
export type SendOutcome = 'sent' | 'suppressed' | 'paused' | 'withheld';

export interface Mailer {
  /** Throws if SES refuses the email or cannot be reached. */
  send(merchant: Merchant, email: Email): Promise<SendOutcome>;
}

export function ownAddresses({ notifications, console, support }: Merchant): string[] {
  const users = console?.users.map(({ email }) => email) ?? [];
  return [...(notifications?.merchantEmails ?? []), ...users, support.email].flatMap(
    (address) => address?.toLowerCase() ?? [],
  );
}

/** Undefined in a stage that has no sender. */
export function createMailer(runtime: Runtime): Mailer | undefined {
  if (!setting(runtime, 'MAIL_FROM')) return undefined;
  const cipher: MailboxDeps['cipher'] = createCipher(runtime, (owner) => owner);
  const deps = { adminTable: openTable(runtime, 'admin'), clock: runtime.clock, cipher };
  const ses = onFirstUse(async () => (await import('./ses')).openSes(runtime));
  return {
    async send(merchant, email) {
      const { merchantKey } = merchant;
      const isForOwnOnly = email.isTest && setting(runtime, 'MAIL_TEST_RECIPIENTS') !== 'anyone';
      if (isForOwnOnly && !ownAddresses(merchant).includes(email.to.toLowerCase())) return 'withheld';
      const mailbox = await mailboxOf(deps, merchantKey, email.to);
      if (await isSuppressed(deps, merchantKey, mailbox)) return 'suppressed';
      if (email.audience === 'buyer' && (await readMailPause(deps.adminTable, merchantKey))) return 'paused';
      const sendEmail = await ses();
      await sendEmail(merchant, email.to, email, { mailbox });
      // A lost count only brings a pause sooner, while a failure here would have the email sent twice.
      await countMail(deps, merchantKey, 'sent').catch(() => undefined);
      return 'sent';
    },
  };
}
