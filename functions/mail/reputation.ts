// SES judges the whole account by its bounces and complaints, so each merchant's are counted and cut off first.
import { DeleteCommand, PutCommand, UpdateCommand } from '@aws-sdk/lib-dynamodb';
import { type Clock, DAY, epochSeconds } from '../platform/clock';
import { sum } from '../platform/collections';
import type { Log } from '../platform/log';
import { upgradeOnRead } from '../platform/stored-format';
import { getItem, type Table } from '../platform/table';
import { insertItem } from '../platform/versioned';

export type MailProblem = 'bounces' | 'complaints';

/** SES reviews an account at 5% and 0.1%. The least count keeps one typing mistake from pausing a small shop. */
const LIMITS: Record<MailProblem, { count: number; rate: number }> = {
  bounces: { count: 5, rate: 0.03 },
  complaints: { count: 2, rate: 0.0005 },
};
const SUPPRESSED_MS = 90 * DAY;
const WEEK = 7 * DAY;

export interface MailPause {
  pausedAt: number;
  reason: MailProblem;
}

export interface ReputationDeps {
  adminTable: Table;
  clock: Clock;
}

type Counts = Partial<Record<MailProblem | 'sent', number>>;
type Key = { pk: string; sk: string };

export const mailItemKey = (merchantKey: string, sk: string): Key => ({ pk: `${merchantKey}#mail`, sk });

const suppressionKey = (merchantKey: string, mailbox: string): Key =>
  mailItemKey(merchantKey, `suppressed#${mailbox}`);

/** This week's counts, then last week's. */
function countKeys(merchantKey: string, now: number): Key[] {
  return [0, 1].map((weeksAgo) => mailItemKey(merchantKey, `week#${Math.floor(now / WEEK) - weeksAgo}`));
}

const upgradePause = upgradeOnRead<MailPause>('email pause');

/** Set while the merchant's buyers are sent nothing. */
export function readMailPause(adminTable: Table, merchantKey: string): Promise<MailPause | undefined> {
  return getItem(adminTable, mailItemKey(merchantKey, 'pause'), upgradePause);
}

export async function isSuppressed(
  { adminTable, clock }: ReputationDeps,
  merchantKey: string,
  mailbox: string,
): Promise<boolean> {
  const item = await getItem<{ ttl: number }>(adminTable, suppressionKey(merchantKey, mailbox));
  return item !== undefined && item.ttl > epochSeconds(clock.now());
}

export async function countMail(
  { adminTable, clock }: ReputationDeps,
  merchantKey: string,
  counter: keyof Counts,
): Promise<void> {
  const now = clock.now();
  const update = new UpdateCommand({
    TableName: adminTable.name,
    Key: countKeys(merchantKey, now)[0],
    UpdateExpression: 'ADD #counter :one SET #ttl = :ttl',
    ExpressionAttributeNames: { '#counter': counter, '#ttl': 'ttl' },
    ExpressionAttributeValues: { ':one': 1, ':ttl': epochSeconds(now + 2 * WEEK) },
  });
  await adminTable.client.send(update);
}

/** Stops mail to the mailbox, and pauses the merchant if it is past a limit. A mailbox counts once. */
export async function recordMailProblem(
  deps: ReputationDeps & { log: Log },
  { merchantKey, mailbox, problem }: { merchantKey: string; mailbox: string; problem: MailProblem },
): Promise<void> {
  const { adminTable, clock, log } = deps;
  const now = clock.now();
  const Item = { ...suppressionKey(merchantKey, mailbox), ttl: epochSeconds(now + SUPPRESSED_MS) };
  const put = new PutCommand({ TableName: adminTable.name, Item, ReturnValues: 'ALL_OLD' });
  const { Attributes: earlier } = await adminTable.client.send(put);
  if (!earlier) await countMail(deps, merchantKey, problem);
  log.info('Address suppressed', { merchantKey, reason: problem });

  const weeks = await Promise.all(countKeys(merchantKey, now).map((key) => getItem<Counts>(adminTable, key)));
  const total = (counter: keyof Counts): number => sum(weeks.map((week) => week?.[counter] ?? 0));
  const { count, rate } = LIMITS[problem];
  if (total(problem) < Math.max(count, rate * total('sent'))) return;
  const pause = { ...mailItemKey(merchantKey, 'pause'), formatVersion: 1, pausedAt: now, reason: problem };
  await insertItem(adminTable, pause);
  log.count('EmailsPaused', { merchantKey, reason: problem });
}

/** Ends a pause with a clean count, and lets mail go to these mailboxes again. */
export async function resumeMail(
  { adminTable, clock }: ReputationDeps,
  merchantKey: string,
  mailboxes: string[],
): Promise<void> {
  const keys = [
    ...mailboxes.map((mailbox) => suppressionKey(merchantKey, mailbox)),
    ...countKeys(merchantKey, clock.now()),
    mailItemKey(merchantKey, 'pause'),
  ];
  for (const Key of keys)
    await adminTable.client.send(new DeleteCommand({ TableName: adminTable.name, Key }));
}
