import { randomBytes } from 'node:crypto';
import type { SourceConfig } from '../../merchants/config/catalog';
import { orderStoreOf } from '../../merchants/config/order-store';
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
import { InputError } from '../../platform/errors';
import type { Runtime } from '../../platform/runtime';
import type { AdminContext } from '../context';
import { tryCredentials } from './check-payu';

/** A secret that a plan asks its caller for. */
export interface WantedSecret {
  owner: 'payu' | 'catalog' | 'store';
  field: string;
  required: boolean;
}

/** The caller's answer. */
export interface GivenSecrets {
  payu: Partial<PayuCredentials>;
  catalog: CatalogSecrets;
  store?: CatalogSecrets;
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

export function storeSecrets(merchant: Merchant): WantedSecret[] {
  const store = orderStoreOf(merchant);
  return store ? catalogSecrets(store).map((secret) => ({ ...secret, owner: 'store' })) : [];
}

export const isEmpty = (secrets: object = {}): boolean => Object.keys(secrets).length === 0;

export async function readPayments(runtime: Runtime, merchant: Merchant): Promise<PaymentSecrets> {
  return (
    (await readSecret(openSecretStore(runtime), 'payments', merchant)) ?? { payu: {}, webhookSecrets: [] }
  );
}

export async function readCatalogSecrets(runtime: Runtime, merchant: Merchant): Promise<CatalogSecrets> {
  return (await readSecret(openSecretStore(runtime), 'catalog', merchant)) ?? {};
}

export async function readStoreSecrets(runtime: Runtime, merchant: Merchant): Promise<CatalogSecrets> {
  if (!merchant.secretVersions?.store) return {};
  return (await readSecret(openSecretStore(runtime), 'store', merchant)) ?? {};
}

/** The code that reads catalogs parses outside files, so it must hold nothing that can read or write an order. */
async function requireOwnStoreCredentials(
  { runtime, merchant }: AdminContext,
  secrets: Partial<SecretKinds>,
): Promise<void> {
  if (!orderStoreOf(merchant) || !(secrets.store ?? secrets.catalog)) return;
  const store = secrets.store ?? (await readStoreSecrets(runtime, merchant));
  const catalog = secrets.catalog ?? (await readCatalogSecrets(runtime, merchant));
  if (
    storeSecrets(merchant).some(
      ({ field, required }) => required && store[field] && store[field] === catalog[field],
    )
  )
    throw new InputError(
      "The store's credentials are the catalog's, so nothing was changed. Give orders an app or key of their own, and leave the catalog's able only to read.",
    );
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
  await requireOwnStoreCredentials(context, secrets);
  const merchant = await stageSecrets(context.runtime, context.merchant, secrets);
  if (secrets.payments && !given.skipCheck) await tryCredentials(context, secrets.payments, given.payu);
  return merchant;
}
