// An operator's writes to the merchants table. Each is conditional, so two commands cannot undo each other.
import { DeleteCommand, paginateScan, PutCommand } from '@aws-sdk/lib-dynamodb';
import { InputError } from '../platform/errors';
import { conditionHeld, getItem, type Table } from '../platform/table';
import type { Merchant } from './merchant';
import { MERCHANT_KEY_PATTERN } from './merchant-key';
import { hostnameItemKey, merchantItemKey, upgradeMerchantItem } from './store';

export interface Registration {
  /** Absent once removal has begun, which makes every function treat the key as unknown. */
  merchant?: Merchant;
  changedAt?: number;
  /** The command that has begun and not ended, and may be run again. */
  unfinished?: 'add' | 'remove';
}

export async function readRegistration(table: Table, merchantKey: string): Promise<Registration | undefined> {
  if (!MERCHANT_KEY_PATTERN.test(merchantKey)) return undefined;
  return getItem(table, merchantItemKey(merchantKey), upgradeMerchantItem);
}

function unchangedSince(seen: Registration | undefined): object {
  if (!seen) return { ConditionExpression: 'attribute_not_exists(pk)' };
  if (seen.changedAt === undefined)
    return { ConditionExpression: 'attribute_exists(pk) AND attribute_not_exists(changedAt)' };
  return { ConditionExpression: 'changedAt = :seen', ExpressionAttributeValues: { ':seen': seen.changedAt } };
}

/** False if the registration has changed since it was `seen`. */
export function replaceRegistration(
  table: Table,
  merchantKey: string,
  seen: Registration | undefined,
  next: Registration & { changedAt: number },
): Promise<boolean> {
  const Item = { ...merchantItemKey(merchantKey), formatVersion: 1, ...next };
  const put = new PutCommand({ TableName: table.name, Item, ...unchangedSince(seen) });
  return conditionHeld(table.client.send(put));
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
  const owner = (await getItem<{ merchantKey: string }>(table, key))?.merchantKey;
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
