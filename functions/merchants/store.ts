import { paginateScan, PutCommand } from '@aws-sdk/lib-dynamodb';
import { createCache } from '../platform/cache';
import { type Clock, SECOND } from '../platform/clock';
import { upgradeOnRead } from '../platform/stored-format';
import { getItem, type Table } from '../platform/table';
import type { Merchant } from './merchant';
import { MERCHANT_KEY_PATTERN } from './merchant-key';

/** How long a function may go on using a merchant's old config or secrets. */
export const CONFIG_CACHE_MS = 20 * SECOND;
export const MAX_CACHED_MERCHANTS = 2000;

interface MerchantItem {
  pk: string;
  formatVersion: 1;
  merchant: Merchant;
}

export const upgradeMerchantItem = upgradeOnRead<MerchantItem>('merchant');

export const merchantItemKey = (merchantKey: string): { pk: string } => ({ pk: `${merchantKey}#config` });

/** Says whose a hostname is. "@" cannot start a merchant key, so the two kinds of item never collide. */
export const hostnameItemKey = (hostname: string): { pk: string } => ({ pk: `@${hostname}` });

export async function readMerchant(table: Table, merchantKey: string): Promise<Merchant | undefined> {
  if (!MERCHANT_KEY_PATTERN.test(merchantKey)) return undefined;
  return (await getItem(table, merchantItemKey(merchantKey), upgradeMerchantItem))?.merchant;
}

export async function writeMerchant(table: Table, merchant: Merchant): Promise<void> {
  const Item: MerchantItem = { ...merchantItemKey(merchant.merchantKey), formatVersion: 1, merchant };
  await table.client.send(new PutCommand({ TableName: table.name, Item }));
}

export async function* allMerchants(table: Table): AsyncGenerator<Merchant> {
  const scan = { TableName: table.name, FilterExpression: 'attribute_exists(merchant)' };
  for await (const { Items = [] } of paginateScan({ client: table.client }, scan)) {
    yield* Items.map((item) => upgradeMerchantItem(item).merchant);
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
