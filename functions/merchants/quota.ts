import { UpdateCommand } from '@aws-sdk/lib-dynamodb';
import { type Clock, epochSeconds, HOUR, MINUTE, SECOND } from '../platform/clock';
import { listedUnderMerchant } from '../platform/due';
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

/** A request's quotas. */
export interface CallerQuotaDeps extends QuotaDeps {
  sourceIp: string;
}

type QuotaKind = 'Writes' | 'PayuChecks' | 'CodeTries';

/** Wrong codes that each address may still try once the merchant's are spent, so that guessers lock nobody out. */
const SPARE_CODE_TRIES = 3;

interface Spending {
  /** With 0, the limits are only checked. */
  cost?: number;
  /** The merchant's limit, `calls`, does not apply while this counter is below this number. */
  spare?: { counter: string; below: number };
  /** The argument to name in a refusal. */
  field?: string;
}

const counterKey = (merchantKey: string, kind: QuotaKind, time: number): { pk: string } => ({
  pk: `${merchantKey}#quota#${kind}#${Math.floor(time / MINUTE)}`,
});

/** 4,096 buckets bound a counter's size, and keep addresses and subjects out of the table. */
export const bucketOf = (caller: string): string => sha256(caller).slice(0, 3);

/** A subject can be made up but an address cannot. A chat host's buyers share a few, so this share is large. */
const addressLimit = (merchantLimit: number): number => Math.ceil(merchantLimit / 2);

/** Counts one call on every counter, or refuses it. They share an item, so a refused call uses up nothing. */
async function spend(
  { orders, clock, log }: QuotaDeps,
  merchant: Merchant,
  kind: QuotaKind,
  limitByCounter: Record<string, number>,
  { cost = 1, spare, field }: Spending = {},
): Promise<void> {
  const now = clock.now();
  const counters = Object.entries(limitByCounter);
  const conditions = counters.map(([name], index) => {
    const isUnder = `NOT #c${index} >= :c${index}`;
    return spare && name === 'calls' ? `(${isUnder} OR NOT #spare >= :spare)` : isUnder;
  });
  const Key = counterKey(merchant.merchantKey, kind, now);
  const { dueShard, dueAt } = listedUnderMerchant(Key.pk);
  const update = new UpdateCommand({
    TableName: orders.name,
    Key,
    UpdateExpression: `ADD ${counters.map((_, index) => `#c${index} :cost`).join(', ')} SET #ttl = :ttl, dueShard = :dueShard, dueAt = :dueAt`,
    ConditionExpression: conditions.join(' AND '),
    ExpressionAttributeNames: {
      '#ttl': 'ttl',
      ...(spare && { '#spare': spare.counter }),
      ...Object.fromEntries(counters.map(([name], index) => [`#c${index}`, name])),
    },
    ExpressionAttributeValues: {
      ':cost': cost,
      ':dueShard': dueShard,
      ':dueAt': dueAt,
      ...(spare && { ':spare': spare.below }),
      ':ttl': epochSeconds(now + HOUR),
      ...Object.fromEntries(counters.map(([, limit], index) => [`:c${index}`, limit])),
    },
  });
  if (await conditionHeld(orders.client.send(update))) return;

  log.count('RateLimited', { reason: kind });
  throw new ShopError(
    'RATE_LIMITED',
    'There are too many requests just now, so please try again in a minute.',
    {
      retryAfterSeconds: Math.ceil((MINUTE - (now % MINUTE)) / SECOND),
      ...(field && { field }),
    },
  );
}

const addressCounter = ({ sourceIp }: CallerQuotaDeps): string => `ip${bucketOf(sourceIp)}`;

/** The merchant's, the address's and the caller's. */
function limitsOf(
  deps: CallerQuotaDeps,
  merchant: Merchant,
  kind: 'Writes' | 'CodeTries',
  caller: string,
): Record<string, number> {
  const quotas = { ...deps.quotas, ...merchant.quotas };
  const merchantLimit = quotas[`merchant${kind}`];
  // A caller with no subject may be all the buyers of one host, so only the merchant's own setting narrows it.
  const callerLimit = (caller === deps.sourceIp ? merchant.quotas : quotas)?.[`caller${kind}`];
  return {
    calls: merchantLimit,
    [addressCounter(deps)]: addressLimit(merchantLimit),
    [bucketOf(caller)]: callerLimit ?? merchantLimit,
  };
}

/** Counts one write against this minute's quotas. */
export function spendWrite(deps: CallerQuotaDeps & { merchant: Merchant; caller: string }): Promise<void> {
  return spend(deps, deps.merchant, 'Writes', limitsOf(deps, deps.merchant, 'Writes', deps.caller));
}

/** Only a wrong code counts. Past a limit a right one is refused too, or guessing could go on. */
export function spendCodeTry(
  deps: CallerQuotaDeps,
  merchant: Merchant,
  caller: string,
  isWrong: boolean,
): Promise<void> {
  return spend(deps, merchant, 'CodeTries', limitsOf(deps, merchant, 'CodeTries', caller), {
    cost: Number(isWrong),
    spare: { counter: addressCounter(deps), below: SPARE_CODE_TRIES },
    field: 'discountCode',
  });
}

export interface PayuCheck {
  invoiceNumber: string;
  /** Counted apart, so that polling an order cannot crowd out its webhook. */
  by: 'buyer' | 'webhook';
  /** The bucket of the address that asks. With none, only the order's limit applies. */
  addressBucket?: string;
}

const orderCounter = ({ by, invoiceNumber }: PayuCheck): string => `${by[0]}${bucketOf(invoiceNumber)}`;

/** Counts one question to PayU. An order's limit stays well under an address's, so that it starves no other. */
export function spendPayuCheck(deps: QuotaDeps, merchant: Merchant, check: PayuCheck): Promise<void> {
  const { merchantPayuChecks, callerPayuChecks } = { ...deps.quotas, ...merchant.quotas };
  return spend(deps, merchant, 'PayuChecks', {
    [orderCounter(check)]: Math.min(callerPayuChecks, Math.ceil(merchantPayuChecks / 10)),
    ...(check.addressBucket && {
      calls: merchantPayuChecks,
      [`ip${check.addressBucket}`]: addressLimit(merchantPayuChecks),
    }),
  });
}

/** Whether a webhook for this order was counted in the minute that holds `time`. A counter lasts an hour. */
export async function wasWebhookCounted(
  orders: Table,
  merchant: Merchant,
  invoiceNumber: string,
  time: number,
): Promise<boolean> {
  const counter = await getItem<object>(orders, counterKey(merchant.merchantKey, 'PayuChecks', time));
  return counter !== undefined && orderCounter({ by: 'webhook', invoiceNumber }) in counter;
}
