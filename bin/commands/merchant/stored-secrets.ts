import { randomBytes } from 'node:crypto';
import type { Merchant } from '../../../functions/merchants/merchant';
import {
  type PaymentSecrets,
  type PayuCredentials,
  readSecret,
  type SecretStore,
  type WebhookSecret,
} from '../../../functions/merchants/secrets';

export async function readPayments(secretStore: SecretStore, merchantKey: string): Promise<PaymentSecrets> {
  return (await readSecret(secretStore, 'payments', merchantKey)) ?? { payu: {}, webhookSecrets: [] };
}

/** The other environment's credentials stay, so that its orders still settle. */
export function withCredentials(
  payments: PaymentSecrets,
  { payu: { environment } }: Merchant,
  given: Partial<PayuCredentials>,
): PaymentSecrets {
  if (Object.keys(given).length === 0) return payments;
  const credentials = { clientId: '', clientSecret: '', salt: '', ...payments.payu[environment], ...given };
  return { ...payments, payu: { ...payments.payu, [environment]: credentials } };
}

export const newWebhookSecret = (): WebhookSecret => ({
  secret: `whsec_${randomBytes(32).toString('base64')}`,
});

export function webhookSecretLines(secret: string | undefined): string[] {
  if (!secret) return [];
  return ['', 'Order webhook secret. Give it to the merchant now, as it is not shown again:', `  ${secret}`];
}
