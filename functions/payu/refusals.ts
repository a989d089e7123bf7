// PayU's last refusal of a merchant's credentials, kept so that it can be reported without asking PayU.
import { isDeepStrictEqual } from 'node:util';
import { DeleteCommand, PutCommand } from '@aws-sdk/lib-dynamodb';
import type { Merchant } from '../merchants/merchant';
import { DAY, epochSeconds } from '../platform/clock';
import { sha256 } from '../platform/hash';
import { getItem, type Table } from '../platform/table';
import { accountOf, type PayuSession } from './gateway';

const KEPT_MS = 400 * DAY;

/** In the orders table, which every function that calls PayU can write. */
export const refusalKey = (merchantKey: string): { pk: string } => ({ pk: `${merchantKey}#payu-refusal` });

/** Changes with the account or its secrets. */
const credentialsId = ({ payu, secretVersions }: Merchant): string =>
  sha256([payu.environment, payu.merchantId, payu.key, secretVersions?.payments?.id].join());

export async function noteRefusal(
  orders: Table,
  merchant: Merchant,
  { account, clock }: PayuSession,
): Promise<void> {
  // An old order may be on an account that the merchant has left.
  if (!isDeepStrictEqual(accountOf(merchant), account)) return;
  const at = clock.now();
  const Item = {
    ...refusalKey(merchant.merchantKey),
    formatVersion: 1,
    at,
    credentialsId: credentialsId(merchant),
    ttl: epochSeconds(at + KEPT_MS),
  };
  await orders.client.send(new PutCommand({ TableName: orders.name, Item }));
}

/** When PayU last refused the credentials that the merchant has now. */
export async function lastRefusalAt(orders: Table, merchant: Merchant): Promise<number | undefined> {
  const item = await getItem<{ at: number; credentialsId: string }>(orders, refusalKey(merchant.merchantKey));
  return item?.credentialsId === credentialsId(merchant) ? item.at : undefined;
}

export async function forgetRefusal(orders: Table, merchantKey: string): Promise<void> {
  await orders.client.send(new DeleteCommand({ TableName: orders.name, Key: refusalKey(merchantKey) }));
}
