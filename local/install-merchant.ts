import { randomBytes } from 'node:crypto';
import { readDiscount, writeDiscount } from '../functions/discounts/store';
import type { DiscountTerms } from '../functions/discounts/terms';
import { type Merchant, type MerchantFile, parseMerchant } from '../functions/merchants/merchant';
import { writeRegistration } from '../functions/merchants/registry';
import {
  openSecretStore,
  type PayuCredentials,
  readSecret,
  type SecretKinds,
} from '../functions/merchants/secrets';
import { stageSecrets } from '../functions/merchants/stage-secrets';
import { readMerchant, readRegistration } from '../functions/merchants/store';
import { noteBackfill } from '../functions/orders/update-lists';
import { shardOf } from '../functions/platform/hash';
import type { Runtime } from '../functions/platform/runtime';
import { openTable } from '../functions/platform/table';
import { WEBHOOK_PATH } from './merchant-endpoint';
import type { Stack } from './stack';

export type LocalMerchantFile = Partial<MerchantFile> & Pick<MerchantFile, 'merchantKey'>;

export const localWebhookUrl = (url: string, merchantKey: string): string =>
  `${url}${WEBHOOK_PATH}?merchantKey=${merchantKey}`;

export function simulatorCredentials(merchantKey: string): PayuCredentials {
  return {
    clientId: `${merchantKey}-client-id`,
    clientSecret: `${merchantKey}-client-secret`,
    salt: `${merchantKey}-salt`,
  };
}

/** Replaces a merchant with no checks or questions. Secrets that are not given stay as they are. */
export async function storeMerchant(
  runtime: Runtime,
  config: Merchant,
  secrets: Partial<SecretKinds> = {},
): Promise<Merchant> {
  const { merchantKey } = config;
  const seen = await readRegistration(openTable(runtime, 'merchants'), merchantKey);
  const merchant = await stageSecrets(
    runtime,
    { ...config, secretVersions: seen?.merchant?.secretVersions },
    secrets,
  );
  if (!seen) await noteBackfill(openTable(runtime, 'admin'), merchantKey);
  if (await writeRegistration(runtime, merchantKey, seen, { merchant })) return merchant;
  throw new Error(`${merchantKey} was changed while it was being stored.`);
}

/** A code kept from an earlier run stays as it is, with its uses, even if it was ended. */
export async function installDiscounts(
  runtime: Runtime,
  merchant: Merchant,
  codes: DiscountTerms[] = [],
): Promise<void> {
  const deps = { orders: openTable(runtime, 'orders'), clock: runtime.clock };
  for (const terms of codes) {
    if (!(await readDiscount(deps.orders, merchant.merchantKey, terms.code)))
      await writeDiscount(deps, merchant, terms);
  }
}

/** Stores a merchant that by default uses the PayU simulator and the local webhook endpoint. */
export async function installMerchant(
  { url, runtime }: Stack,
  file: LocalMerchantFile,
  credentials = simulatorCredentials(file.merchantKey),
): Promise<Merchant> {
  const { merchantKey } = file;
  const merchant = parseMerchant({
    name: merchantKey,
    support: { email: 'help@shop.example' },
    privacyPolicyUrl: 'https://shop.example/privacy',
    payu: { environment: 'sandbox', merchantId: String(1e9 + shardOf(merchantKey, 1e9)) },
    catalog: { source: { kind: 'feed', channel: 'push' } },
    ...file,
    handoff: { webhookUrl: localWebhookUrl(url, merchantKey), ...file.handoff },
  });
  const earlier = await readMerchant(openTable(runtime, 'merchants'), merchantKey);
  const stored = earlier && (await readSecret(openSecretStore(runtime), 'payments', earlier));
  return storeMerchant(runtime, merchant, {
    payments: {
      payu: { ...stored?.payu, [merchant.payu.environment]: credentials },
      webhookSecrets: stored?.webhookSecrets ?? [{ secret: `whsec_${randomBytes(24).toString('base64')}` }],
    },
  });
}
