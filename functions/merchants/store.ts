import { paginateScan } from '@aws-sdk/lib-dynamodb';
import { createCache } from '../platform/cache';
import { type Clock, SECOND } from '../platform/clock';
import { upgradeOnRead } from '../platform/stored-format';
import { getItem, type Table } from '../platform/table';
import type { Merchant } from './merchant';
import { MERCHANT_KEY_PATTERN } from './merchant-key';

/** How long a function may go on using a merchant's old config or secrets. */
export const CONFIG_CACHE_MS = 20 * SECOND;
export const MAX_CACHED_MERCHANTS = 2000;

/** A merchant's item in the merchants table. */
export interface Registration {
  /** Absent once removal has begun, which makes every function treat the key as unknown. */
  merchant?: Merchant;
  changedAt?: number;
  /** New with each write. */
  revision?: string;
  /** The command that has begun and not ended, and may be run again. */
  unfinished?: 'add' | 'remove';
}

/** The merchant is JSON text, since a DynamoDB map loses the order of its keys, which `mapping.options` needs. */
type RegistrationItem = Omit<Registration, 'merchant'> & { merchant?: string };

export function toItem({ merchant, ...rest }: Registration): RegistrationItem & { formatVersion: 2 } {
  return { ...rest, formatVersion: 2, merchant: merchant && JSON.stringify(merchant) };
}

/** Format 1 stored the default `retentionDays` of 30. It is dropped, so that uncollected orders get the new default. */
function fromVersion1({ merchant, ...rest }: Registration): RegistrationItem {
  if (merchant?.handoff.retentionDays !== 30) return toItem({ ...rest, merchant });
  return toItem({
    ...rest,
    merchant: { ...merchant, handoff: { ...merchant.handoff, retentionDays: undefined } },
  });
}

const upgradeItem = upgradeOnRead<RegistrationItem>('merchant', [fromVersion1]);

function fromItem(item: object): Registration {
  const { merchant, changedAt, revision, unfinished } = upgradeItem(item);
  const parsed = merchant === undefined ? undefined : (JSON.parse(merchant) as Merchant);
  return { merchant: parsed, changedAt, revision, unfinished };
}

export const merchantItemKey = (merchantKey: string): { pk: string } => ({ pk: `${merchantKey}#config` });

/** Says whose a hostname is. "@" cannot start a merchant key, so the two kinds of item never collide. */
export const hostnameItemKey = (hostname: string): { pk: string } => ({ pk: `@${hostname}` });

export async function readRegistration(table: Table, merchantKey: string): Promise<Registration | undefined> {
  if (!MERCHANT_KEY_PATTERN.test(merchantKey)) return undefined;
  return getItem(table, merchantItemKey(merchantKey), fromItem);
}

export async function readMerchant(table: Table, merchantKey: string): Promise<Merchant | undefined> {
  return (await readRegistration(table, merchantKey))?.merchant;
}

export async function* allMerchants(table: Table): AsyncGenerator<Merchant> {
  const scan = { TableName: table.name, FilterExpression: 'attribute_exists(merchant)' };
  for await (const { Items = [] } of paginateScan({ client: table.client }, scan)) {
    yield* Items.flatMap((item) => fromItem(item).merchant ?? []);
  }
}

export interface Merchants {
  byKey(merchantKey: string): Promise<Merchant | undefined>;
  byHostname(hostname: string): Promise<Merchant | undefined>;
}

/** The cached view that request handlers read. */
export function createMerchants(table: Table, clock: Clock): Merchants {
  const cache = createCache<Merchant | undefined>({
    clock,
    maxEntries: MAX_CACHED_MERCHANTS,
    lifeMs: () => CONFIG_CACHE_MS,
  });

  async function readByHostname(hostname: string): Promise<Merchant | undefined> {
    const claim = await getItem<{ merchantKey: string }>(table, hostnameItemKey(hostname));
    const merchant = claim && (await readMerchant(table, claim.merchantKey));
    return merchant?.hostname === hostname ? merchant : undefined;
  }

  return {
    byKey: (merchantKey) => cache.get(`key ${merchantKey}`, () => readMerchant(table, merchantKey)),
    byHostname: (hostname) => cache.get(`host ${hostname}`, () => readByHostname(hostname)),
  };
}
