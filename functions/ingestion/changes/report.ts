import { UpdateCommand } from '@aws-sdk/lib-dynamodb';
import { getItem, type Table } from '../../platform/table';
import { type RowScope, streamKey } from './stored-rows';

const MAX_KEPT_REJECTIONS = 5;

export interface Rejection {
  place: string;
  reason: string;
}

export interface BatchOutcome {
  received: number;
  /** Events about another table. */
  ignored: number;
  /** Events older than what was known of their row. */
  outdated: number;
  rejections: Rejection[];
}

/** The counts run from the first event, and include repeats. */
export interface ChangesReport extends Omit<BatchOutcome, 'rejections'> {
  rejected: number;
  lastEventAt: number;
  lastRejectedAt?: number;
  /** The first few of the last batch that had any. */
  rejections?: Rejection[];
}

export async function reportBatch(
  { products, clock, merchant }: RowScope,
  outcome: BatchOutcome,
): Promise<void> {
  const { rejections, ...counts } = outcome;
  const added = { ...counts, rejected: rejections.length };
  const set = {
    lastEventAt: clock.now(),
    ...(rejections.length > 0 && {
      lastRejectedAt: clock.now(),
      rejections: rejections.slice(0, MAX_KEPT_REJECTIONS),
    }),
  };
  const clauses = (fields: object, joint: string): string =>
    Object.keys(fields)
      .map((name) => `${name}${joint}:${name}`)
      .join(', ');
  await products.client.send(
    new UpdateCommand({
      TableName: products.name,
      Key: streamKey(merchant.merchantKey, 'report'),
      UpdateExpression: `SET ${clauses(set, ' = ')} ADD ${clauses(added, ' ')}`,
      ExpressionAttributeValues: Object.fromEntries(
        Object.entries({ ...set, ...added }).map(([name, value]) => [`:${name}`, value]),
      ),
    }),
  );
}

export async function readChangesReport(
  table: Table,
  merchantKey: string,
): Promise<ChangesReport | undefined> {
  const item = await getItem<ChangesReport & { pk: string; sk: string }>(
    table,
    streamKey(merchantKey, 'report'),
  );
  if (!item) return undefined;
  const { pk, sk, ...report } = item;
  return report;
}
