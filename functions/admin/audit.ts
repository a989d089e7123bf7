import { randomUUID } from 'node:crypto';
import { PutCommand } from '@aws-sdk/lib-dynamodb';
import { DAY, epochSeconds, isoTime } from '../platform/clock';
import type { Actor, DeploymentContext } from './context';

const KEPT_MS = 400 * DAY;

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

export const auditKey = (merchantKey: string): string => `${merchantKey}#audit`;

/** Call it after checking the input and before acting, so that nothing can happen without its entry. */
export async function audit(context: AuditContext, action: string, subject?: string): Promise<void> {
  const { adminTable, actor, clock, merchant } = context;
  const now = clock.now();
  const entry: AuditEntry = { at: isoTime(now), actor, action, subject };
  const key = { pk: auditKey(merchant.merchantKey), sk: `${entry.at}#${randomUUID()}` };
  const Item = { ...key, ...entry, ttl: epochSeconds(now + KEPT_MS) };
  await adminTable.client.send(new PutCommand({ TableName: adminTable.name, Item }));
}
