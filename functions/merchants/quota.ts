import { UpdateCommand } from '@aws-sdk/lib-dynamodb';
import { type Clock, epochSeconds, HOUR, MINUTE, SECOND } from '../platform/clock';
import { ShopError } from '../platform/errors';
import { sha256 } from '../platform/hash';
import type { Log } from '../platform/log';
import { conditionHeld, getItem, type Table } from '../platform/table';
import type { Merchant, Quotas } from './merchant';

export interface QuotaDeps {
  orders: Table;
  quotas: Quotas;
  clock: Clock;
  log: Log;
}

type QuotaKind = 'Writes' | 'PayuChecks';

const counterKey = (merchantKey: string, kind: QuotaKind, time: number): { pk: string } => ({
  pk: `${merchantKey}#quota#${kind}#${Math.floor(time / MINUTE)}`,
});

/** 4,096 buckets bound a counter's size, and keep addresses and subjects out of the table. */
const bucketOf = (caller: string): string => sha256(caller).slice(0, 3);

/**
 * Counts one call against this minute's quotas, or refuses it. Both counters share an item, so a refused caller
 * uses up nothing of the merchant's. With no caller, only the merchant's quota applies.
 */
export async function spendQuota(
  { orders, quotas, clock, log }: QuotaDeps,
  merchant: Merchant,
  kind: QuotaKind,
  caller?: string,
): Promise<void> {
  const limits = { ...quotas, ...merchant.quotas };
  const merchantLimit = limits[`merchant${kind}`];
  const now = clock.now();
  const update = new UpdateCommand({
    TableName: orders.name,
    Key: counterKey(merchant.merchantKey, kind, now),
    UpdateExpression: 'ADD calls :one, #caller :one SET #ttl = :ttl',
    ConditionExpression: 'NOT calls >= :merchantLimit AND NOT #caller >= :callerLimit',
    ExpressionAttributeNames: { '#caller': caller ? bucketOf(caller) : 'system', '#ttl': 'ttl' },
    ExpressionAttributeValues: {
      ':one': 1,
      ':ttl': epochSeconds(now + HOUR),
      ':merchantLimit': merchantLimit,
      ':callerLimit': caller ? limits[`caller${kind}`] : merchantLimit,
    },
  });
  if (await conditionHeld(orders.client.send(update))) return;

  log.count('RateLimited', { reason: kind });
  throw new ShopError(
    'RATE_LIMITED',
    'There are too many requests just now, so please try again in a minute.',
    {
      retryAfterSeconds: Math.ceil((MINUTE - (now % MINUTE)) / SECOND),
    },
  );
}

/** Whether a call of this caller's was counted in the minute that holds `time`. A counter lasts an hour. */
export async function wasCounted(
  orders: Table,
  merchant: Merchant,
  kind: QuotaKind,
  caller: string,
  time: number,
): Promise<boolean> {
  const counter = await getItem<object>(orders, counterKey(merchant.merchantKey, kind, time));
  return counter !== undefined && bucketOf(caller) in counter;
}
