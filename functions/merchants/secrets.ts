import {
  CreateSecretCommand,
  GetSecretValueCommand,
  PutSecretValueCommand,
  SecretsManagerClient,
} from '@aws-sdk/client-secrets-manager';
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

/** Two secrets under two prefixes, so that the code that parses strangers' files cannot read a salt. */
interface SecretKinds {
  payments: PaymentSecrets;
  catalog: CatalogSecrets;
}

export type SecretKind = keyof SecretKinds;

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

export async function readSecret<Kind extends SecretKind>(
  secretStore: SecretStore,
  kind: Kind,
  merchantKey: string,
): Promise<SecretKinds[Kind] | undefined> {
  try {
    const SecretId = secretName(secretStore, kind, merchantKey);
    const { SecretString = '' } = await secretStore.client.send(new GetSecretValueCommand({ SecretId }));
    return upgradeSecret(JSON.parse(SecretString) as object).value as SecretKinds[Kind];
  } catch (error) {
    if (isErrorNamed(error, 'ResourceNotFoundException')) return undefined;
    throw error;
  }
}

export async function writeSecret<Kind extends SecretKind>(
  secretStore: SecretStore,
  kind: Kind,
  merchantKey: string,
  value: SecretKinds[Kind],
): Promise<void> {
  const name = secretName(secretStore, kind, merchantKey);
  const SecretString = JSON.stringify({ formatVersion: 1, value });
  try {
    await secretStore.client.send(new CreateSecretCommand({ Name: name, SecretString }));
  } catch (error) {
    if (!isErrorNamed(error, 'ResourceExistsException')) throw error;
    await secretStore.client.send(new PutSecretValueCommand({ SecretId: name, SecretString }));
  }
}

export type SecretReader<Kind extends SecretKind> = (
  merchantKey: string,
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
  return (merchantKey) => cache.get(merchantKey, () => readSecret(secretStore, kind, merchantKey));
}
