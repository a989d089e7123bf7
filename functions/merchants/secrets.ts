import { GetSecretValueCommand, SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import { createCache } from '../platform/cache';
import type { Clock } from '../platform/clock';
import { isErrorNamed } from '../platform/errors';
import { quickCallOptions, type Runtime, setting } from '../platform/runtime';
import { upgradeOnRead } from '../platform/stored-format';
import type { Merchant } from './merchant';
import { CONFIG_CACHE_MS, MAX_CACHED_MERCHANTS } from './store';

export interface PayuCredentials {
  clientId: string;
  clientSecret: string;
  salt: string;
}

export interface WebhookSecret {
  /** `whsec_` and base64, as Standard Webhooks writes it. */
  secret: string;
  /** Set on a rotated-out secret, which signs beside the new one until this time. */
  retiresAt?: number;
}

export interface PaymentSecrets {
  /** By environment, so that sandbox orders still settle after a merchant goes live. */
  payu: Partial<Record<Merchant['payu']['environment'], PayuCredentials>>;
  webhookSecrets: WebhookSecret[];
}

/** Named values, such as `password` or `accessToken`. Each kind of source says which it needs. */
export type CatalogSecrets = Partial<Record<string, string>>;

/** Each has its own prefix, so that the code that parses strangers' files can neither read a salt nor write an order. */
export interface SecretKinds {
  payments: PaymentSecrets;
  catalog: CatalogSecrets;
  /** For `handoff.store`: the catalog's fields, from an app or key that may write orders. */
  store: CatalogSecrets;
}

export type SecretKind = keyof SecretKinds;
export const SECRET_KINDS: SecretKind[] = ['payments', 'catalog', 'store'];

const upgradeSecret = upgradeOnRead<{ value: unknown }>('secret');

export interface SecretStore {
  client: SecretsManagerClient;
  prefix: string;
}

export function openSecretStore(runtime: Runtime): SecretStore {
  return {
    client: new SecretsManagerClient(quickCallOptions(runtime)),
    prefix: setting(runtime, 'SECRET_PREFIX'),
  };
}

export function secretName(secretStore: SecretStore, kind: SecretKind, merchantKey: string): string {
  return `${secretStore.prefix}/${kind}/${merchantKey}`;
}

/** Secrets Manager deletes in the background, and refuses calls on the name until it has finished. */
export function isBeingDeleted(error: unknown): boolean {
  return isErrorNamed(error, 'InvalidRequestException') && /for deletion/.test((error as Error).message);
}

type SecretOwner = Pick<Merchant, 'merchantKey' | 'secretVersions'>;

async function readText(
  secretStore: SecretStore,
  kind: SecretKind,
  owner: SecretOwner,
): Promise<string | undefined> {
  const get = new GetSecretValueCommand({
    SecretId: secretName(secretStore, kind, owner.merchantKey),
    VersionId: owner.secretVersions?.[kind]?.id,
  });
  try {
    return (await secretStore.client.send(get)).SecretString;
  } catch (error) {
    if (isErrorNamed(error, 'ResourceNotFoundException') || isBeingDeleted(error)) return undefined;
    throw error;
  }
}

export async function secretExists(
  secretStore: SecretStore,
  kind: SecretKind,
  merchantKey: string,
): Promise<boolean> {
  return (await readText(secretStore, kind, { merchantKey })) !== undefined;
}

/** The version that the stored merchant names. One stored by release 1.0.0 names none, and gets AWSCURRENT. */
export async function readSecret<Kind extends SecretKind>(
  secretStore: SecretStore,
  kind: Kind,
  merchant: SecretOwner,
): Promise<SecretKinds[Kind] | undefined> {
  const text = await readText(secretStore, kind, merchant);
  if (text === undefined) return undefined;
  return upgradeSecret(JSON.parse(text) as object).value as SecretKinds[Kind] | undefined;
}

export type SecretReader<Kind extends SecretKind> = (
  merchant: SecretOwner,
) => Promise<SecretKinds[Kind] | undefined>;

export function cachedSecrets<Kind extends SecretKind>(
  secretStore: SecretStore,
  kind: Kind,
  clock: Clock,
): SecretReader<Kind> {
  const cache = createCache<SecretKinds[Kind] | undefined>({
    clock,
    maxEntries: MAX_CACHED_MERCHANTS,
    lifeMs: () => CONFIG_CACHE_MS,
  });
  return (merchant) =>
    cache.get(`${merchant.merchantKey} ${merchant.secretVersions?.[kind]?.id}`, () =>
      readSecret(secretStore, kind, merchant),
    );
}
