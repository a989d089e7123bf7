// Counters have an item for each UTC day and an attribute for each quarter of an hour in it. Every time zone's
// midnight is on a quarter, so the reader can make the merchant's days, and a search loads no time zone data.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { UpdateCommand, type UpdateCommandInput } from '@aws-sdk/lib-dynamodb';
import { type Clock, DAY, epochSeconds, isoTime, MINUTE, SECOND } from '../platform/clock';
import type { Log } from '../platform/log';
import { conditionHeld, type Table } from '../platform/table';

export const QUARTER_MS = 15 * MINUTE;
/** How far back Insight looks, and how long a search's text is kept. */
export const INSIGHT_DAYS = 30;
/** Ends before the SDK's own timeout, whose retry would count twice once a frozen function wakes. */
const GIVE_UP_MS = 4 * SECOND;

export const COUNTER_KINDS = ['activity', 'missed', 'sales', 'sold'] as const;

export interface CounterDeps {
  adminTable: Table;
  clock: Clock;
  log: Log;
}

export interface CounterKey {
  pk: string;
  sk: string;
}

export const counterPartition = (merchantKey: string, kind: (typeof COUNTER_KINDS)[number]): string =>
  `${merchantKey}#insight#${kind}`;

export const utcDay = (time: number): string => isoTime(time).slice(0, 10);

/** The attribute that counts `name` at this time. */
export const inQuarter = (name: string, time: number): string =>
  `${name} ${Math.floor((time % DAY) / QUARTER_MS)}`;

export interface Addition {
  key: CounterKey;
  amounts: [attribute: string, amount: number][];
  keptUntil: number;
  /** Goes into the item's set `members` if `condition` holds, which may name it as `:member`. */
  member?: { value: string; condition: string; values?: UpdateCommandInput['ExpressionAttributeValues'] };
}

/** False if the member's condition failed, and nothing was added. */
export function addToCounters(
  { client, name }: Table,
  { key, amounts, keptUntil, member }: Addition,
  abortSignal?: AbortSignal,
): Promise<boolean> {
  const added = [...amounts.map((_, at) => `#${at} :${at}`), ...(member ? ['members :members'] : [])];
  const update = new UpdateCommand({
    TableName: name,
    Key: key,
    UpdateExpression: `SET #ttl = :ttl ADD ${added.join(', ')}`,
    ConditionExpression: member?.condition,
    ExpressionAttributeNames: {
      '#ttl': 'ttl',
      ...Object.fromEntries(amounts.map(([attribute], at) => [`#${at}`, attribute])),
    },
    ExpressionAttributeValues: {
      ':ttl': epochSeconds(keptUntil),
      ...Object.fromEntries(amounts.map(([, amount], at) => [`:${at}`, amount])),
      ...(member && { ':member': member.value, ':members': new Set([member.value]), ...member.values }),
    },
  });
  return conditionHeld(client.send(update, { abortSignal }));
}

/**
 * Waits for the write to leave, and not for its answer. Call it just after another DynamoDB call: it then goes
 * out at once on that open connection, before the reply freezes the function.
 */
export async function withoutWaiting(
  log: Log,
  write: (signal: AbortSignal) => Promise<unknown>,
): Promise<void> {
  const signal = AbortSignal.timeout(GIVE_UP_MS);
  write(signal).catch(() => signal.aborted || log.warn('Could not count for Insight'));
  await nextTurn();
}

export function activityAddition(merchantKey: string, name: 'searches' | 'checkouts', now: number): Addition {
  return {
    key: { pk: counterPartition(merchantKey, 'activity'), sk: utcDay(now) },
    amounts: [[inQuarter(name, now), 1]],
    keptUntil: now + (INSIGHT_DAYS + 1) * DAY,
  };
}

export function countCheckout({ adminTable, clock, log }: CounterDeps, merchantKey: string): Promise<void> {
  return withoutWaiting(log, (signal) =>
    addToCounters(adminTable, activityAddition(merchantKey, 'checkouts', clock.now()), signal),
  );
}
