import { resumeEmails } from '../../../functions/admin/merchants/resume-emails';
import { openAdmin } from '../context';
import { print } from '../terminal';
import type { MerchantOptions } from './options';

export async function runResumeEmails(merchantKey: string, options: MerchantOptions): Promise<void> {
  const pause = await resumeEmails(await openAdmin({ ...options, merchant: merchantKey }));
  print(options, { merchantKey, wasPaused: pause !== undefined }, [
    pause
      ? `${merchantKey} was paused for ${pause.reason}, and emails its buyers again. Emails under three days old follow in about an hour.`
      : `${merchantKey} was not paused.`,
    "Its own addresses are tried again, even if they bounced. Buyers' that bounced or complained are not.",
  ]);
}
