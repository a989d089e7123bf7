import { SendEmailCommand, SESv2Client } from '@aws-sdk/client-sesv2';
import type { Merchant } from '../merchants/merchant';
import { quickCallOptions, type Runtime, setting } from '../platform/runtime';
import type { EmailContent } from './content';
import { headerText, namedAddress } from './headers';
import { emailHtml, emailText } from './layout';

/** SES repeats the tags in each bounce and complaint. */
type Send = (
  merchant: Merchant,
  to: string,
  content: EmailContent,
  tags: Record<string, string>,
) => Promise<void>;

const utf8 = (Data: string): { Data: string; Charset: string } => ({ Data, Charset: 'UTF-8' });

export function openSes(runtime: Runtime): Send {
  const client = new SESv2Client(quickCallOptions(runtime));
  return async (merchant, to, content, tags) => {
    const { merchantKey, name, support } = merchant;
    const command = new SendEmailCommand({
      FromEmailAddress: namedAddress(name, setting(runtime, 'MAIL_FROM')),
      ReplyToAddresses: support.email ? [support.email] : undefined,
      Destination: { ToAddresses: [to] },
      ConfigurationSetName: setting(runtime, 'MAIL_CONFIGURATION_SET'),
      EmailTags: Object.entries({ merchantKey, ...tags }).map(([Name, Value]) => ({ Name, Value })),
      Content: {
        Simple: {
          Subject: utf8(headerText(content.subject)),
          Body: { Text: utf8(emailText(merchant, content)), Html: utf8(emailHtml(merchant, content)) },
          // Keeps out-of-office replies away from the merchant's support address.
          Headers: [{ Name: 'Auto-Submitted', Value: 'auto-generated' }],
          Attachments: content.attachments?.map(({ fileName, pdf }) => ({
            FileName: fileName,
            RawContent: pdf,
            ContentType: 'application/pdf',
            ContentDisposition: 'ATTACHMENT',
            // The default, seven bit, corrupts a PDF.
            ContentTransferEncoding: 'BASE64',
          })),
        },
      },
    });
    await client.send(command);
  };
}
