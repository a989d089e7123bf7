import { mapValues, sum } from '../../functions/platform/collections';
import { FUNCTIONS, TABLES } from '../../functions/platform/topology';
import type { AwsCall } from '../../local/aws/server';
import type { Recording } from '../harness/harness';

/** US dollars per unit, at us-east-1's list prices with no free tier. */
const PRICES = {
  apiRequests: 1e-6,
  lambdaRequests: 0.2e-6,
  lambdaGbSeconds: 0.0000133334,
  dynamodbWriteUnits: 0.625e-6,
  dynamodbReadUnits: 0.125e-6,
  kmsRequests: 3e-6,
  secretRequests: 5e-6,
  sqsRequests: 0.4e-6,
  logMegabytes: 0.5 / 1024,
};
/** Lambda also receives and deletes each message. */
const SQS_REQUESTS_PER_SEND = 3;
const INDEXES = [...new Set(Object.values(TABLES).flatMap(({ indexes }) => indexes))];

export interface Cost {
  perCheckout: Record<keyof typeof PRICES, number>;
  dollarsPer1000: number;
}

/** An overestimate: it uses the item's JSON size, and assumes that every index entry is rewritten. */
function writeUnits({ action, parameters: { Item = {} } }: AwsCall): number {
  if (!/^(Put|Update|Delete)Item$/.test(action)) return 0;
  const entries = INDEXES.filter(
    ({ partitionKey, sortKey }) => partitionKey.name in Object(Item) && sortKey.name in Object(Item),
  );
  return Math.ceil(JSON.stringify(Item).length / 1024) + 2 * entries.length;
}

/** Every read is consistent, and of an item under 4 KB. */
function readUnits({ action, parameters }: AwsCall): number {
  const batches = Object.values((parameters.RequestItems ?? {}) as Record<string, { Keys?: unknown[] }>);
  return action === 'GetItem' ? 1 : sum(batches.map(({ Keys = [] }) => Keys.length));
}

export function costOf({ invocations, awsCalls, logLines }: Recording, checkouts: number): Cost {
  const callsTo = (name: string): number => awsCalls.filter(({ service }) => service === name).length;
  const used: Cost['perCheckout'] = {
    apiRequests: invocations.filter(({ name }) => FUNCTIONS[name].routes).length,
    lambdaRequests: invocations.length,
    lambdaGbSeconds: sum(
      invocations.map(({ name, totalMs }) => (FUNCTIONS[name].memoryMb / 1024) * (totalMs / 1000)),
    ),
    dynamodbWriteUnits: sum(awsCalls.map(writeUnits)),
    dynamodbReadUnits: sum(awsCalls.map(readUnits)),
    kmsRequests: callsTo('kms'),
    secretRequests: callsTo('secretsmanager'),
    sqsRequests: callsTo('sqs') * SQS_REQUESTS_PER_SEND,
    logMegabytes: sum(logLines.map((line) => line.length)) / 2 ** 20,
  };
  const dollars = sum(
    Object.entries(PRICES).map(([name, price]) => used[name as keyof typeof PRICES] * price),
  );
  return {
    perCheckout: mapValues(used, (units) => units / checkouts),
    dollarsPer1000: (dollars / checkouts) * 1000,
  };
}
