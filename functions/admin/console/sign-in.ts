import { randomInt } from 'node:crypto';
import { DeleteCommand, PutCommand, UpdateCommand } from '@aws-sdk/lib-dynamodb';
import * as z from 'zod';
import { createMailer, type Mailer } from '../../mail/mailer';
import { bucketOf } from '../../merchants/quota';
import { epochSeconds, HOUR, MINUTE } from '../../platform/clock';
import { InputError } from '../../platform/errors';
import { isSameSecret, sha256 } from '../../platform/hash';
import { upgradeOnRead } from '../../platform/stored-format';
import { conditionHeld, getItem } from '../../platform/table';
import { audit } from '../audit';
import type { AdminContext } from '../context';
import { findUser, newToken, startSession } from './sessions';

export const CODE_MINUTES = 10;
const CODE_DIGITS = 8;
const MAX_TRIES = 5;
/** Unused codes an hour for one email. One network address gets a part, so that it cannot lock the user out. */
const CODES_PER_EMAIL = 30;
const CODES_PER_ADDRESS = 10;
/** Longer than SES usually takes, so that the wait does not tell a user from a stranger. */
const LEAST_WAIT_MS = 400;

/** Stored under the request's hash. The request also salts the code, and only the asking browser has it. */
interface SignInCode {
  /** Absent for an email that is no user's, whose request otherwise behaves alike. */
  email?: string;
  codeHash: string;
  expiresAt: number;
}

const upgradeCode = upgradeOnRead<SignInCode>('sign-in code');

const signInKey = (merchantKey: string): string => `${merchantKey}#sign-in`;

type Key = { pk: string; sk: string };

const codeKey = ({ merchant }: AdminContext, request: string): Key => ({
  pk: signInKey(merchant.merchantKey),
  sk: `code#${sha256(request)}`,
});

const counterKey = ({ merchant, clock }: AdminContext, email: string): Key => ({
  pk: signInKey(merchant.merchantKey),
  sk: `asked#${Math.floor(clock.now() / HOUR)}#${sha256(email)}`,
});

async function countRequest(context: AdminContext, email: string, sourceIp: string): Promise<void> {
  const { adminTable, clock } = context;
  const update = new UpdateCommand({
    TableName: adminTable.name,
    Key: counterKey(context, email),
    UpdateExpression: 'ADD asked :one, #address :one SET #ttl = :ttl',
    ConditionExpression: 'NOT asked >= :perEmail AND NOT #address >= :perAddress',
    ExpressionAttributeNames: { '#address': `ip${bucketOf(sourceIp)}`, '#ttl': 'ttl' },
    ExpressionAttributeValues: {
      ':one': 1,
      ':perEmail': CODES_PER_EMAIL,
      ':perAddress': CODES_PER_ADDRESS,
      ':ttl': epochSeconds(clock.now() + HOUR),
    },
  });
  if (!(await conditionHeld(adminTable.client.send(update))))
    throw new InputError('Too many codes were asked for with that email. Try again in an hour.');
}

/** A failure is only logged, since telling the visitor would say that the email is a user's. */
async function mailCode(
  { merchant, log }: AdminContext,
  mailer: Mailer,
  to: string,
  code: string,
): Promise<void> {
  const advice = `It works once, for ${CODE_MINUTES} minutes. Never share it. If you did not ask for it, you can ignore this email.`;
  const content = {
    subject: `Your sign-in code for ${merchant.name}`,
    title: 'Your sign-in code',
    blocks: [{ code }, advice],
  };
  try {
    const outcome = await mailer.send(merchant, { ...content, to, audience: 'merchant' });
    if (outcome !== 'sent') log.warn('A sign-in code was not sent', { reason: outcome });
  } catch (error) {
    log.error('Could not send a sign-in code', error);
  }
}

/** Mails a code if the email is a user's. Either way it returns a request, which `checkSignInCode` needs. */
export async function sendSignInCode(
  context: AdminContext,
  typed: string,
  sourceIp: string,
): Promise<string> {
  const { adminTable, clock, merchant, runtime } = context;
  const mailer = createMailer(runtime);
  if (!mailer)
    throw new InputError(
      'Nobody can sign in yet, because this service has no address to send emails from. Ask whoever runs it to set one up.',
    );
  const { data: email } = z.email().toLowerCase().safeParse(typed);
  if (!email) throw new InputError('Type your email, such as name@example.com.');
  await countRequest(context, email, sourceIp);

  const user = findUser(merchant, email);
  const request = newToken();
  const code = String(randomInt(10 ** CODE_DIGITS)).padStart(CODE_DIGITS, '0');
  const expiresAt = clock.now() + CODE_MINUTES * MINUTE;
  const stored: SignInCode = { email: user?.email, codeHash: sha256(request + code), expiresAt };
  const Item = {
    ...codeKey(context, request),
    ...stored,
    formatVersion: 1,
    tries: 0,
    ttl: epochSeconds(expiresAt),
  };
  await adminTable.client.send(new PutCommand({ TableName: adminTable.name, Item }));
  await Promise.all([user && mailCode(context, mailer, email, code), clock.sleep(LEAST_WAIT_MS)]);
  return request;
}

/** Returns the token of a new session. */
export async function checkSignInCode(
  context: AdminContext,
  request: string,
  typed: string,
): Promise<string> {
  const { adminTable, clock, merchant } = context;
  const { client } = adminTable;
  const item = { TableName: adminTable.name, Key: codeKey(context, request) };
  const spent = new InputError('That code no longer works. Ask for a new one.');
  // The try is counted before it is judged, so that guesses sent together get no more.
  const countTry = new UpdateCommand({
    ...item,
    UpdateExpression: 'ADD tries :one',
    ConditionExpression: 'tries < :most AND expiresAt > :now',
    ExpressionAttributeValues: { ':one': 1, ':most': MAX_TRIES, ':now': clock.now() },
  });
  const stored =
    (await conditionHeld(client.send(countTry))) && (await getItem(adminTable, item.Key, upgradeCode));
  if (!stored) throw spent;

  const isRight = isSameSecret(sha256(request + typed.replace(/\D/g, '')), stored.codeHash);
  const user = isRight && findUser(merchant, stored.email ?? '');
  if (!user) throw new InputError('That is not the code. Use the one in the latest email.');
  const spend = new DeleteCommand({ ...item, ConditionExpression: 'attribute_exists(pk)' });
  if (!(await conditionHeld(client.send(spend)))) throw spent;

  await client.send(new DeleteCommand({ ...item, Key: counterKey(context, user.email) }));
  await audit({ ...context, actor: { kind: 'console', name: user.email } }, 'console.sign_in');
  return startSession(context, user.email);
}
