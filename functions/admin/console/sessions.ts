import { randomBytes } from 'node:crypto';
import { DeleteCommand, paginateQuery, PutCommand } from '@aws-sdk/lib-dynamodb';
import type { ConsoleUser } from '../../merchants/config/console';
import type { Merchant } from '../../merchants/merchant';
import { writeInBatches } from '../../platform/batch-write';
import { DAY, epochSeconds } from '../../platform/clock';
import { sha256 } from '../../platform/hash';
import { upgradeOnRead } from '../../platform/stored-format';
import { getItem } from '../../platform/table';
import type { AdminContext } from '../context';

export const SESSION_MS = 14 * DAY;

export type SessionContext = Pick<AdminContext, 'adminTable' | 'clock' | 'merchant'>;

/** Stored under its token's hash, so that reading the table signs nobody in. */
interface Session {
  pk: string;
  sk: string;
  email: string;
  expiresAt: number;
}

const upgradeSession = upgradeOnRead<Session>('console session');

const sessionsKey = (merchantKey: string): string => `${merchantKey}#sessions`;

const keyOf = ({ merchant }: SessionContext, token: string): { pk: string; sk: string } => ({
  pk: sessionsKey(merchant.merchantKey),
  sk: sha256(token),
});

export const newToken = (): string => randomBytes(32).toString('base64url');

export function findUser(merchant: Merchant, email: string): ConsoleUser | undefined {
  return merchant.console?.users.find((user) => user.email === email);
}

/** Returns its token. */
export async function startSession(context: SessionContext, email: string): Promise<string> {
  const { adminTable, clock } = context;
  const token = newToken();
  const expiresAt = clock.now() + SESSION_MS;
  const Item = { ...keyOf(context, token), formatVersion: 1, email, expiresAt, ttl: epochSeconds(expiresAt) };
  await adminTable.client.send(new PutCommand({ TableName: adminTable.name, Item }));
  return token;
}

/** The role is the merchant's present one, so a change of role or a removal applies at once. */
export async function sessionUser(context: SessionContext, token: string): Promise<ConsoleUser | undefined> {
  const session = await getItem(context.adminTable, keyOf(context, token), upgradeSession);
  if (!session || session.expiresAt <= context.clock.now()) return undefined;
  return findUser(context.merchant, session.email);
}

export async function endSession(context: SessionContext, token: string): Promise<void> {
  const { client, name } = context.adminTable;
  await client.send(new DeleteCommand({ TableName: name, Key: keyOf(context, token) }));
}

/** Ends every session of these users, on all their devices. */
export async function endSessionsOf(context: SessionContext, emails: string[]): Promise<void> {
  const { adminTable, clock, merchant } = context;
  const query = {
    TableName: adminTable.name,
    ConsistentRead: true,
    KeyConditionExpression: 'pk = :pk',
    ExpressionAttributeValues: { ':pk': sessionsKey(merchant.merchantKey) },
  };
  for await (const { Items = [] } of paginateQuery({ client: adminTable.client }, query)) {
    const ended = Items.map(upgradeSession).filter(({ email }) => emails.includes(email));
    await writeInBatches(
      adminTable,
      clock,
      ended.map(({ pk, sk }) => ({ DeleteRequest: { Key: { pk, sk } } })),
    );
  }
}
