import { randomUUID } from 'node:crypto';
import { paginateQuery, PutCommand } from '@aws-sdk/lib-dynamodb';
import { DAY, epochSeconds, isoTime } from '../platform/clock';
import { InputError } from '../platform/errors';
import type { Actor, DeploymentContext } from './context';

const KEPT_MS = 400 * DAY;
const NAMES_SHOWN = 10;
const MAX_PAGE = 1000;

export interface AuditEntry {
  at: string;
  actor: Actor;
  /** Such as `order.refund`. */
  action: string;
  /** The order, code, key or settings acted on. Never a secret or a buyer's detail. */
  subject?: string;
}

type AuditContext = Pick<DeploymentContext, 'adminTable' | 'actor' | 'clock'> & {
  merchant: { merchantKey: string };
};

const auditKey = (merchantKey: string): string => `${merchantKey}#audit`;

/** For what is no one merchant's, or outlives its merchant. "@" cannot start a merchant key. */
export const ofDeployment = (context: DeploymentContext): AuditContext => ({
  ...context,
  merchant: { merchantKey: '@deployment' },
});

/** Names the first few, so that an entry stays small. */
export function someOf(names: string[]): string {
  const more = names.length - NAMES_SHOWN;
  return names.slice(0, NAMES_SHOWN).join(', ') + (more > 0 ? ` and ${more.toLocaleString('en')} more` : '');
}

/** Call it after checking the input and before acting, so that nothing can happen without its entry. */
export async function audit(context: AuditContext, action: string, subject?: string): Promise<void> {
  const { adminTable, actor, clock, merchant } = context;
  const now = clock.now();
  const entry: AuditEntry = { at: isoTime(now), actor, action, subject };
  const key = { pk: auditKey(merchant.merchantKey), sk: `${entry.at}#${randomUUID()}` };
  const Item = { ...key, ...entry, ttl: epochSeconds(now + KEPT_MS) };
  await adminTable.client.send(new PutCommand({ TableName: adminTable.name, Item }));
}

export interface AuditPage {
  entries: AuditEntry[];
  /** Present if there are older entries. */
  nextCursor?: string;
}

/** Newest first. `cursor` is the `nextCursor` of the page before. */
export async function listAudit(
  { adminTable, merchant }: AuditContext,
  { limit, cursor }: { limit: number; cursor?: string },
): Promise<AuditPage> {
  if (cursor !== undefined && !/^[\dT:.-]{23}Z_[\da-f-]{36}$/.test(cursor))
    throw new InputError('The cursor is not one that a page of the audit trail gave.');
  const pk = auditKey(merchant.merchantKey);
  const query = {
    TableName: adminTable.name,
    KeyConditionExpression: 'pk = :pk',
    ExpressionAttributeValues: { ':pk': pk },
    ScanIndexForward: false,
    ConsistentRead: true,
  };
  const startingToken = cursor && { pk, sk: cursor.replace('_', '#') };
  let items: (AuditEntry & { sk: string })[] = [];
  for await (const page of paginateQuery(
    { client: adminTable.client, pageSize: Math.min(limit + 1, MAX_PAGE), startingToken },
    query,
  )) {
    items = items.concat(page.Items as typeof items);
    if (items.length > limit) break;
  }
  const shown = items.slice(0, limit);
  return {
    entries: shown.map(({ at, actor, action, subject }) => ({ at, actor, action, subject })),
    nextCursor: items.length > limit ? shown.at(-1)?.sk.replace('#', '_') : undefined,
  };
}
