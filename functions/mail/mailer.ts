import type { Merchant } from '../merchants/merchant';
import { onFirstUse } from '../platform/first-use';
import { type Runtime, setting } from '../platform/runtime';
import type { EmailContent } from './content';

export interface Email extends EmailContent {
  to: string;
  /** Mail to the merchant's own people goes on during a pause, so that they can sign in and hear of orders. */
  audience: 'buyer' | 'merchant';
}

/** `suppressed`: the address has bounced or complained. `paused`: too many of this merchant's have. */
export type SendOutcome = 'sent' | 'suppressed' | 'paused';

export interface Mailer {
  /** Throws if SES refuses the email or cannot be reached. */
  send(merchant: Merchant, email: Email): Promise<SendOutcome>;
}

/** Undefined in a stage that has no sender. */
export function createMailer(runtime: Runtime): Mailer | undefined {
  if (!setting(runtime, 'MAIL_FROM')) return undefined;
  const ses = onFirstUse(async () => (await import('./ses')).openSes(runtime));
  return {
    async send(merchant, email) {
      await (
        await ses()
      )(merchant, email.to, email, {});
      return 'sent';
    },
  };
}
