import { paginateScan } from '@aws-sdk/lib-dynamodb';
import { createCache } from '../platform/cache';
import { SECOND } from '../platform/clock';
import type { Runtime } from '../platform/runtime';
import { upgradeOnRead } from '../platform/stored-format';
import { getItem, openTable, type Table } from '../platform/table';
import type { Merchant } from './merchant';
import { MERCHANT_KEY_PATTERN } from './merchant-key';
import { keyOfShopHost, shopHostOf } from './shop-host';

/** How long a function may go on using a merchant's old config or secrets. */
export const CONFIG_CACHE_MS = 20 * SECOND;
export const MAX_CACHED_MERCHANTS = 2000;

/** Each setting that the console has changed, by its dotted path, with hashes of the values that it replaced. */
export type ConsoleEdits = Record<string, string[]>;

/** A merchant's item in the merchants table. */
export interface Registration {
  /** Absent once removal has begun, which makes every function treat the key as unknown. */
  merchant?: Merchant;
  changedAt?: number;
  /** New with each write. */
  revision?: string;
  /** The command that has begun and not ended, and may be run again. */
  unfinished?: 'add' | 'remove';
  /** Those that no file has caught up with yet. */
  consoleEdits?: ConsoleEdits;
}

/** The merchant is JSON text, since a DynamoDB map loses the order of its keys, which `mapping.options` needs. */
type RegistrationItem = Omit<Registration, 'merchant'> & { merchant?: string };

export function toItem({ merchant, ...rest }: Registration): RegistrationItem & { formatVersion: 2 } {
  return {
    ...rest,
    formatVersion: 2,
    merchant: merchant && JSON.stringify({ ...merchant, shopHost: undefined, stageHasNoSender: undefined }),
  };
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
  const { merchant, changedAt, revision, unfinished, consoleEdits } = upgradeItem(item);
  const parsed = merchant === undefined ? undefined : (JSON.parse(merchant) as Merchant);
  return { merchant: parsed, changedAt, revision, unfinished, consoleEdits };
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

export async function hostnameOwner(table: Table, hostname: string): Promise<string | undefined> {
  return (await getItem<{ merchantKey: string }>(table, hostnameItemKey(hostname)))?.merchantKey;
}

/** Adds its host under the shop domain, unless that is the deployment's or another merchant's own `hostname`. */
export async function withShopHost(runtime: Runtime, merchant: Merchant): Promise<Merchant> {
  const { SHOP_DOMAIN, PUBLIC_URL } = runtime.env;
  const shopHost = shopHostOf(merchant.merchantKey, SHOP_DOMAIN);
  if (!shopHost || `https://${shopHost}` === PUBLIC_URL) return merchant;
  const owner = (await hostnameOwner(openTable(runtime, 'merchants'), shopHost)) ?? merchant.merchantKey;
  return owner === merchant.merchantKey ? { ...merchant, shopHost } : merchant;
}

export interface Merchants {
  byKey(merchantKey: string): Promise<Merchant | undefined>;
  /** By its own `hostname`, or by its host under the shop domain. */
  byHostname(hostname: string): Promise<Merchant | undefined>;
  /** Binds a request: to its host's merchant, which any key that it names must match, or by key on a shared host. */
  forRequest(host: string | undefined, merchantKey?: string | null): Promise<Merchant | undefined>;
}

/** The cached view that request handlers read. */
export function createMerchants(runtime: Runtime): Merchants {
  const { SHOP_DOMAIN, PUBLIC_URL, MAIL_FROM } = runtime.env;
  const table = openTable(runtime, 'merchants');
  const cache = createCache<Merchant | undefined>({
    clock: runtime.clock,
    maxEntries: MAX_CACHED_MERCHANTS,
    lifeMs: () => CONFIG_CACHE_MS,
  });

  async function readByKey(merchantKey: string): Promise<Merchant | undefined> {
    const merchant = await readMerchant(table, merchantKey);
    return (
      merchant && withShopHost(runtime, MAIL_FROM === '' ? { ...merchant, stageHasNoSender: true } : merchant)
    );
  }

  async function readByHostname(hostname: string): Promise<Merchant | undefined> {
    const merchantKey = (await hostnameOwner(table, hostname)) ?? keyOfShopHost(hostname, SHOP_DOMAIN);
    const merchant = await readByKey(merchantKey ?? '');
    return [merchant?.hostname, merchant?.shopHost].includes(hostname) ? merchant : undefined;
  }

  const byKey: Merchants['byKey'] = (key) => cache.get(`key ${key}`, () => readByKey(key));
  const byHostname: Merchants['byHostname'] = (host) => cache.get(`host ${host}`, () => readByHostname(host));

  async function forRequest(hostHeader = '', merchantKey?: string | null): Promise<Merchant | undefined> {
    const host = hostHeader.toLowerCase();
    if (PUBLIC_URL?.endsWith(`//${host}`)) return byKey(merchantKey ?? '');
    const owner = await byHostname(host);
    if (owner) return (merchantKey ?? owner.merchantKey) === owner.merchantKey ? owner : undefined;
    return SHOP_DOMAIN && host.endsWith(`.${SHOP_DOMAIN}`) ? undefined : byKey(merchantKey ?? '');
  }

  return { byKey, byHostname, forRequest };
}
