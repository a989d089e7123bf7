import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import type { SendEmailRequest } from '@aws-sdk/client-sesv2';
import { mapValues } from '../../functions/platform/collections';
import { sendJson } from '../http';
import { openSaved } from '../saved';
import { STAGE } from './names';
import { AwsError } from './protocol';

export const MAIL_FROM = 'orders@chatshop.example';
export const CONFIGURATION_SET = `chatshop-${STAGE}`;
export const SEND_EMAIL_PATH = '/v2/email/outbound-emails';

const ADDRESS = /^[\w.!#$%&'*+/=?^`{|}~-]+@[a-z\d-]+(\.[a-z\d-]+)+$/i;
const NAMED_ADDRESS = /^(?:"(?:[ !#-[\]-~]|\\[ -~])*"|(?:=\?UTF-8\?B\?[\w+/=]{1,63}\?= ?)+) <(.+)>$/;
const TAG = /^[\w-]{1,256}$/;

export interface AcceptedEmail {
  messageId: string;
  from: string;
  to: string;
  subject: string;
  text: string;
  html: string;
  attachments: { fileName: string; base64: string }[];
  tags: Record<string, string>;
}

export interface Ses {
  /** Throws an `AwsError` for what SES would refuse. */
  sendEmail(request: SendEmailRequest): { MessageId: string };
  /** Oldest first. */
  emails(merchantKey: string): AcceptedEmail[];
  /** Stands for the SNS topic that bounces and complaints go to. */
  onFeedback(subscriber: (message: string) => void): void;
  /** Refuses every email, or those to one address, with an error such as `MessageRejected`, until called with none. */
  refuse(errorType?: string, to?: string): void;
}

function check(isValid: unknown, message: string, type = 'BadRequestException'): asserts isValid {
  if (!isValid) throw new AwsError(type, message);
}

function readEmail(request: SendEmailRequest): AcceptedEmail {
  const { FromEmailAddress: from = '', Destination, Content, EmailTags = [] } = request;
  const { Subject, Body, Attachments = [] } = Content?.Simple ?? {};
  const [to = '', ...others] = Destination?.ToAddresses ?? [];
  const sender = NAMED_ADDRESS.exec(from)?.[1] ?? from;
  const addresses = [sender, to, ...(request.ReplyToAddresses ?? [])];
  check(others.length === 0, 'The stand-in takes one recipient.');
  check(
    addresses.every((address) => ADDRESS.test(address)),
    'Illegal address',
  );
  check(sender === MAIL_FROM, 'Email address is not verified.', 'MessageRejected');
  check(
    request.ConfigurationSetName === CONFIGURATION_SET,
    'No such configuration set.',
    'NotFoundException',
  );
  check(Subject?.Data && !/[\r\n]/.test(Subject.Data), 'Illegal header');
  check(
    EmailTags.every(({ Name = '', Value = '' }) => TAG.test(Name) && TAG.test(Value)),
    'Invalid tag',
  );
  return {
    messageId: randomUUID(),
    from,
    to,
    subject: Subject.Data,
    text: Body?.Text?.Data ?? '',
    html: Body?.Html?.Data ?? '',
    attachments: Attachments.map(({ FileName = '', RawContent, ContentTransferEncoding }) => {
      // SES accepts this, and the file then arrives corrupt.
      check(ContentTransferEncoding === 'BASE64', 'A binary attachment needs BASE64.');
      return { fileName: FileName, base64: String(RawContent) };
    }),
    tags: Object.fromEntries(EmailTags.map(({ Name = '', Value = '' }) => [Name, Value])),
  };
}

/** As SES's mailbox simulator does, `bounce@` bounces and `complaint@` complains, with any `+label`. */
function feedbackOn({ messageId, to, tags }: AcceptedEmail): object | undefined {
  const mail = { messageId, destination: [to], tags: mapValues(tags, (value) => [value]) };
  const recipients = [{ emailAddress: to }];
  if (/^bounce[+@]/i.test(to))
    return { eventType: 'Bounce', bounce: { bounceType: 'Permanent', bouncedRecipients: recipients }, mail };
  if (/^complaint[+@]/i.test(to))
    return { eventType: 'Complaint', complaint: { complainedRecipients: recipients }, mail };
  return undefined;
}

/** SES v2's SendEmail. Nothing leaves the machine. */
export function createSes(dataDir?: string): Ses {
  let publish: ((message: string) => void) | undefined;
  const saved = openSaved<AcceptedEmail[]>(dataDir, 'emails', []);
  let refusal: { errorType?: string; to?: string } = {};
  return {
    sendEmail(request) {
      const email = readEmail(request);
      const { errorType, to = email.to } = refusal;
      // SES's own refusals quote the address too.
      check(!errorType || to !== email.to, `Refused for ${to}, as the stand-in was told to.`, errorType);
      saved.value.push(email);
      saved.save();
      const event = feedbackOn(email);
      if (event) publish?.(JSON.stringify(event));
      return { MessageId: email.messageId };
    },
    emails: (merchantKey) => saved.value.filter(({ tags }) => tags.merchantKey === merchantKey),
    onFeedback: (subscriber) => void (publish = subscriber),
    refuse: (errorType, to) => void (refusal = { errorType, to }),
  };
}

/** SES speaks REST, so an error's name travels in a header. */
export function answerSes(response: ServerResponse, ses: Ses, request: SendEmailRequest): void {
  try {
    sendJson(response, 200, ses.sendEmail(request));
  } catch (error) {
    response.setHeader('x-amzn-errortype', error instanceof AwsError ? error.type : 'BadRequestException');
    sendJson(response, 400, { message: (error as Error).message });
  }
}
