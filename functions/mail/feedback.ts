import * as z from 'zod';
import { parseJson } from '../platform/json';
import type { MailProblem } from './reputation';

const tag = z.tuple([z.string()]);

/** The event also names the recipient, which is never read. */
const eventSchema = z.object({
  eventType: z.string(),
  bounce: z.object({ bounceType: z.string() }).optional(),
  complaint: z.object({ complaintFeedbackType: z.string().nullish() }).optional(),
  mail: z.object({ tags: z.object({ merchantKey: tag, mailbox: tag }) }),
});

/** Undefined for what does not count against a sender, such as a full mailbox or SES's own test message. */
export function readFeedback(
  message: string,
): { merchantKey: string; mailbox: string; problem: MailProblem } | undefined {
  const event = eventSchema.safeParse(parseJson(message)).data;
  if (!event) return undefined;
  const { merchantKey, mailbox } = event.mail.tags;
  const about = { merchantKey: merchantKey[0], mailbox: mailbox[0] };
  if (event.bounce?.bounceType === 'Permanent') return { ...about, problem: 'bounces' };
  const isComplaint =
    event.eventType === 'Complaint' && event.complaint?.complaintFeedbackType !== 'not-spam';
  return isComplaint ? { ...about, problem: 'complaints' } : undefined;
}
