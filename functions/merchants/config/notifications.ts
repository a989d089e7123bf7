import * as z from 'zod';

export const notificationsSchema = z
  .strictObject({
    buyerEmails: z
      .boolean()
      .default(false)
      .describe('Sends buyers a receipt, and shipping and refund notices.'),
    merchantEmails: z
      .array(z.email().max(254).toLowerCase())
      .max(5)
      .default([])
      .describe('Told of each new order, and of each that needs attention.'),
  })
  .describe('Emails about orders. A stage with no sender sends none.');

interface Sender {
  notifications?: z.output<typeof notificationsSchema>;
  stageHasNoSender?: true;
}

export function sendsBuyerEmails({ notifications, stageHasNoSender }: Sender): boolean {
  return !stageHasNoSender && notifications?.buyerEmails === true;
}

export function merchantRecipients({ notifications, stageHasNoSender }: Sender): string[] {
  return stageHasNoSender ? [] : [...new Set(notifications?.merchantEmails)];
}
