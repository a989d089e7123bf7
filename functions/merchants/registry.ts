// An operator's writes to the merchants table. Each is conditional, so two commands cannot undo each other.
import { randomUUID } from 'node:crypto';
import { DeleteCommand, PutCommand, UpdateCommand } from '@aws-sdk/lib-dynamodb';
import { InputError } from '../platform/errors';
import type { Runtime } from '../platform/runtime';
import { conditionHeld, getItem, openTable, type Table } from '../platform/table';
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

const claimsKey = (merchantKey: string): { pk: string } => ({ pk: `${merchantKey}#hostnames` });

export async function deleteRegistration(table: Table, merchantKey: string): Promise<void> {
  await releaseHostnames(table, merchantKey);
  await table.client.send(new DeleteCommand({ TableName: table.name, Key: claimsKey(merchantKey) }));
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

async function changeClaims(
  table: Table,
  merchantKey: string,
  verb: 'ADD' | 'DELETE',
  hostname: string,
): Promise<void> {
  const update = new UpdateCommand({
    TableName: table.name,
    Key: claimsKey(merchantKey),
    UpdateExpression: `SET formatVersion = :format ${verb} hostnames :one`,
    ExpressionAttributeValues: { ':format': 1, ':one': new Set([hostname]) },
  });
  await table.client.send(update);
}

/** Lets `releaseHostnames` find it. Call it before the config loses its hostname, since 1.0.0 noted none. */
export async function noteHostname(
  table: Table,
  { merchantKey, hostname }: { merchantKey: string; hostname?: string },
): Promise<void> {
  if (hostname !== undefined) await changeClaims(table, merchantKey, 'ADD', hostname);
}

export async function claimHostname(table: Table, merchantKey: string, hostname: string): Promise<void> {
  await noteHostname(table, { merchantKey, hostname });
  const key = hostnameItemKey(hostname);
  const put = new PutCommand({
    TableName: table.name,
    Item: { ...key, merchantKey },
    ConditionExpression: 'attribute_not_exists(pk) OR merchantKey = :merchantKey',
    ...ownedBy(merchantKey),
  });
  if (await conditionHeld(table.client.send(put))) return;
  const owner = await hostnameOwner(table, hostname);
  // So that the advice holds for a claim which a crash of 1.0.0 left.
  if (owner) await noteHostname(table, { merchantKey: owner, hostname });
  throw new InputError(`The hostname ${hostname} belongs to ${owner}. Update or remove that merchant first.`);
}

/** Those that it has claimed or may have, since each is noted first. */
export async function hostnameClaims(table: Table, merchantKey: string): Promise<string[]> {
  return [...((await getItem<{ hostnames?: Set<string> }>(table, claimsKey(merchantKey)))?.hostnames ?? [])];
}

export async function releaseHostnames(table: Table, merchantKey: string, except?: string): Promise<void> {
  for (const hostname of await hostnameClaims(table, merchantKey)) {
    if (hostname === except) continue;
    const remove = new DeleteCommand({
      TableName: table.name,
      Key: hostnameItemKey(hostname),
      ConditionExpression: 'merchantKey = :merchantKey',
      ...ownedBy(merchantKey),
    });
    await conditionHeld(table.client.send(remove));
    await changeClaims(table, merchantKey, 'DELETE', hostname);
  }
}
