import { randomBytes } from 'node:crypto';
import type { SourceConfig } from '../../merchants/config/catalog';
import { secretFieldsOf } from '../../merchants/config/secret-fields';
import type { Merchant } from '../../merchants/merchant';
import {
  type CatalogSecrets,
  openSecretStore,
  type PaymentSecrets,
  type PayuCredentials,
  readSecret,
  type SecretKinds,
  type WebhookSecret,
} from '../../merchants/secrets';
import { stageSecrets } from '../../merchants/stage-secrets';
import type { Runtime } from '../../platform/runtime';
import type { AdminContext } from '../context';
import { tryCredentials } from './check-payu';

/** A secret that a plan asks its caller for. */
export interface WantedSecret {
  owner: 'payu' | 'catalog';
  field: string;
  required: boolean;
}

/** The caller's answer. */
export interface GivenSecrets {
  payu: Partial<PayuCredentials>;
  catalog: CatalogSecrets;
  /** Stores PayU's credentials without trying them. */
  skipCheck?: boolean;
}

export function payuSecrets(required: boolean): WantedSecret[] {
  return ['clientId', 'clientSecret', 'salt'].map((field) => ({ owner: 'payu', field, required }));
}

/** What signs a store's change events, or unlocks a private key. */
function optionalFieldsOf(source: SourceConfig): string[] {
  if (source.kind === 'api') return [source.platform === 'bigcommerce' ? 'clientSecret' : 'webhookSecret'];
  return secretFieldsOf(source).includes('privateKey') ? ['passphrase'] : [];
}

export function catalogSecrets(source: SourceConfig): WantedSecret[] {
  const needed = secretFieldsOf(source);
  const fields = new Set([...needed, ...optionalFieldsOf(source)]);
  return [...fields].map((field) => ({ owner: 'catalog', field, required: needed.includes(field) }));
}

export const isEmpty = (secrets: object): boolean => Object.keys(secrets).length === 0;

export async function readPayments(runtime: Runtime, merchant: Merchant): Promise<PaymentSecrets> {
  return (
    (await readSecret(openSecretStore(runtime), 'payments', merchant)) ?? { payu: {}, webhookSecrets: [] }
  );
}

export async function readCatalogSecrets(runtime: Runtime, merchant: Merchant): Promise<CatalogSecrets> {
  return (await readSecret(openSecretStore(runtime), 'catalog', merchant)) ?? {};
}

/** The other environment's credentials stay, so that its orders still settle. */
export function withCredentials(
  payments: PaymentSecrets,
  { payu: { environment } }: Merchant,
  given: Partial<PayuCredentials>,
): PaymentSecrets {
  if (isEmpty(given)) return payments;
  const credentials = { clientId: '', clientSecret: '', salt: '', ...payments.payu[environment], ...given };
  return { ...payments, payu: { ...payments.payu, [environment]: credentials } };
}

export const newWebhookSecret = (): WebhookSecret => ({
  secret: `whsec_${randomBytes(32).toString('base64')}`,
});

/** Stages the secrets and tries PayU's. They go live, all at once, when the returned merchant is registered. */
export async function stageAndTry(
  context: AdminContext,
  secrets: Partial<SecretKinds>,
  given: GivenSecrets,
): Promise<Merchant> {
  const merchant = await stageSecrets(context.runtime, context.merchant, secrets);
  if (secrets.payments && !given.skipCheck) await tryCredentials(context, secrets.payments, given.payu);
  return merchant;
}
