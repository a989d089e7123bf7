// An operator's writes to the merchants table. Each is conditional, so two commands cannot undo each other.
import { randomUUID } from 'node:crypto';
import { DeleteCommand, paginateScan, PutCommand } from '@aws-sdk/lib-dynamodb';
import { InputError } from '../platform/errors';
import type { Runtime } from '../platform/runtime';
import { conditionHeld, openTable, type Table } from '../platform/table';
import { hostnameItemKey, hostnameOwner, merchantItemKey, type Registration, toItem } from './store';

export type RegistrationChange = Pick<Registration, 'merchant' | 'unfinished' | 'consoleEdits'>;

function unchangedSince(seen: Registration | undefined): string {
  if (!seen) return 'attribute_not_exists(pk)';
  return seen.revision ? 'revision = :seen' : '(attribute_exists(pk) AND attribute_not_exists(revision))';
}

/** The one way to write a merchant. Returns undefined if the registration has changed since it was `seen`. */
export async function writeRegistration(
  runtime: Runtime,
  merchantKey: string,
  seen: Registration | undefined,
  { merchant, unfinished, consoleEdits = seen?.consoleEdits }: RegistrationChange,
): Promise<Registration | undefined> {
  const table = openTable(runtime, 'merchants');
  const next = { merchant, unfinished, consoleEdits, changedAt: runtime.clock.now(), revision: randomUUID() };
  const put = new PutCommand({
    TableName: table.name,
    Item: { ...merchantItemKey(merchantKey), ...toItem(next) },
    // The SDK repeats a write whose reply was lost.
    ConditionExpression: `${unchangedSince(seen)} OR revision = :next`,
    ExpressionAttributeValues: { ':next': next.revision, ...(seen?.revision && { ':seen': seen.revision }) },
  });
  return (await conditionHeld(table.client.send(put))) ? next : undefined;
}

export async function deleteRegistration(table: Table, merchantKey: string): Promise<void> {
  const remove = new DeleteCommand({
    TableName: table.name,
    Key: merchantItemKey(merchantKey),
    ConditionExpression: 'attribute_not_exists(merchant)',
  });
  await conditionHeld(table.client.send(remove));
}

const ownedBy = (merchantKey: string): { ExpressionAttributeValues: object } => ({
  ExpressionAttributeValues: { ':merchantKey': merchantKey },
});

export async function claimHostname(table: Table, merchantKey: string, hostname: string): Promise<void> {
  const key = hostnameItemKey(hostname);
  const put = new PutCommand({
    TableName: table.name,
    Item: { ...key, merchantKey },
    ConditionExpression: 'attribute_not_exists(pk) OR merchantKey = :merchantKey',
    ...ownedBy(merchantKey),
  });
  if (await conditionHeld(table.client.send(put))) return;
  const owner = await hostnameOwner(table, hostname);
  throw new InputError(`The hostname ${hostname} belongs to ${owner}. Update or remove that merchant first.`);
}

/** Found by a scan, so a claim left by a command that crashed is found too. */
export async function hostnameClaims(table: Table, merchantKey: string): Promise<string[]> {
  const scan = {
    TableName: table.name,
    ConsistentRead: true,
    FilterExpression: 'merchantKey = :merchantKey',
    ...ownedBy(merchantKey),
  };
  const claims: string[] = [];
  for await (const { Items = [] } of paginateScan({ client: table.client }, scan))
    claims.push(...(Items as { pk: string }[]).map(({ pk }) => pk));
  return claims;
}

export async function releaseHostnames(table: Table, merchantKey: string, except?: string): Promise<void> {
  for (const pk of await hostnameClaims(table, merchantKey)) {
    if (except !== undefined && pk === hostnameItemKey(except).pk) continue;
    const remove = new DeleteCommand({
      TableName: table.name,
      Key: { pk },
      ConditionExpression: 'merchantKey = :merchantKey',
      ...ownedBy(merchantKey),
    });
    await conditionHeld(table.client.send(remove));
  }
}
