import { randomBytes } from 'node:crypto';
import { DeleteCommand, PutCommand, QueryCommand } from '@aws-sdk/lib-dynamodb';
import { MERCHANT_KEY_PATTERN } from '../merchants/merchant-key';
import { isoTime } from '../platform/clock';
import { InputError } from '../platform/errors';
import { isSameSecret, sha256 } from '../platform/hash';
import { upgradeOnRead } from '../platform/stored-format';
import { getItem, type Table } from '../platform/table';
import { audit } from './audit';
import type { AdminContext } from './context';

const MAX_KEYS = 20;
/** A key names its merchant, so a request needs nothing else. */
const KEY_PATTERN = /^csk_(.+)_[0-9a-f]{64}$/;

export interface ApiKey {
  /** The start of the key's hash, which is safe to show. */
  id: string;
  name: string;
  createdAt: string;
}

/** A key is 256 random bits, so a plain hash is enough to protect it. */
const upgradeKey = upgradeOnRead<ApiKey & { hash: string }>('API key');

const partition = (merchantKey: string): string => `${merchantKey}#api-keys`;
const idOf = (key: string): string => sha256(key).slice(0, 12);
const withoutHash = ({ id, name, createdAt }: ApiKey): ApiKey => ({ id, name, createdAt });

/** Oldest first. */
export async function listApiKeys({ adminTable, merchant }: AdminContext): Promise<ApiKey[]> {
  const { Items = [] } = await adminTable.client.send(
    new QueryCommand({
      TableName: adminTable.name,
      KeyConditionExpression: 'pk = :pk',
      ExpressionAttributeValues: { ':pk': partition(merchant.merchantKey) },
      ConsistentRead: true,
    }),
  );
  return Items.map((item) => withoutHash(upgradeKey(item))).sort((a, b) =>
    a.createdAt.localeCompare(b.createdAt),
  );
}

/** The key itself is returned here and never again. */
export async function createApiKey(
  context: AdminContext,
  typedName: string,
): Promise<ApiKey & { key: string }> {
  const { adminTable, merchant, clock } = context;
  const name = typedName.trim();
  if (!/^\P{C}{1,60}$/u.test(name)) throw new InputError('Give the key a name of 1 to 60 characters.');
  const others = await listApiKeys(context);
  if (others.some((other) => other.name === name))
    throw new InputError(
      `There is already a key named ${JSON.stringify(name)}. Revoke it, or use another name.`,
    );
  if (others.length >= MAX_KEYS) throw new InputError(`A shop can have ${MAX_KEYS} keys. Revoke one first.`);

  const key = `csk_${merchant.merchantKey}_${randomBytes(32).toString('hex')}`;
  const made = { id: idOf(key), name, createdAt: isoTime(clock.now()) };
  await audit(context, 'api_key.create', name);
  const Item = {
    pk: partition(merchant.merchantKey),
    sk: made.id,
    formatVersion: 1,
    ...made,
    hash: sha256(key),
  };
  await adminTable.client.send(new PutCommand({ TableName: adminTable.name, Item }));
  return { ...made, key };
}

/** It stops working at once. */
export async function revokeApiKey(context: AdminContext, idOrName: string): Promise<ApiKey> {
  const { adminTable, merchant } = context;
  const found = (await listApiKeys(context)).find(({ id, name }) => [id, name].includes(idOrName));
  if (!found) throw new InputError('The shop has no key with that id or name. It may be revoked already.');
  await audit(context, 'api_key.revoke', found.name);
  const Key = { pk: partition(merchant.merchantKey), sk: found.id };
  await adminTable.client.send(new DeleteCommand({ TableName: adminTable.name, Key }));
  return found;
}

export async function findApiKey(
  adminTable: Table,
  key: string,
): Promise<(ApiKey & { merchantKey: string }) | undefined> {
  const [, merchantKey = ''] = KEY_PATTERN.exec(key) ?? [];
  if (!MERCHANT_KEY_PATTERN.test(merchantKey)) return undefined;
  const stored = await getItem(adminTable, { pk: partition(merchantKey), sk: idOf(key) }, upgradeKey);
  return stored && isSameSecret(stored.hash, sha256(key))
    ? { ...withoutHash(stored), merchantKey }
    : undefined;
}
