import { randomBytes } from 'node:crypto';
import { type Merchant, type MerchantFile, parseMerchant } from '../functions/merchants/merchant';
import {
  openSecretStore,
  type PayuCredentials,
  readSecret,
  writeSecret,
} from '../functions/merchants/secrets';
import { writeMerchant } from '../functions/merchants/store';
import { shardOf } from '../functions/platform/hash';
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
  const secretStore = openSecretStore(runtime);
  const stored = await readSecret(secretStore, 'payments', merchantKey);
  await writeSecret(secretStore, 'payments', merchantKey, {
    payu: { ...stored?.payu, [merchant.payu.environment]: credentials },
    webhookSecrets: stored?.webhookSecrets ?? [{ secret: `whsec_${randomBytes(24).toString('base64')}` }],
  });
  await writeMerchant(openTable(runtime, 'merchants'), merchant);
  return merchant;
}
