import { randomUUID } from 'node:crypto';
import {
  CreateSecretCommand,
  GetSecretValueCommand,
  PutSecretValueCommand,
  UpdateSecretVersionStageCommand,
} from '@aws-sdk/client-secrets-manager';
import { type Clock, SECOND } from '../platform/clock';
import { InputError, isErrorNamed } from '../platform/errors';
import type { Runtime } from '../platform/runtime';
import type { Merchant } from './merchant';
import {
  isBeingDeleted,
  openSecretStore,
  SECRET_KINDS,
  type SecretKinds,
  secretName,
  type SecretStore,
} from './secrets';

/** AWS may delete a version that has no label, so a new one takes the label that is not in use. */
const LABELS = ['chatshop-a', 'chatshop-b'] as const;
/** A command that loses a race takes the winner's label, so the winner adds this one, which staging never moves. */
const LIVE_LABEL = 'chatshop-live';
const DELETION_WAITS_SECONDS = [0.25, 0.5, 1, 2, 4, 8, 16];

const secretText = (value?: object): string => JSON.stringify({ formatVersion: 1, value });

/** The first version is empty, because it becomes AWSCURRENT, which a merchant that names no version reads. */
async function createIfMissing({ client }: SecretStore, clock: Clock, Name: string): Promise<void> {
  for (const seconds of DELETION_WAITS_SECONDS) {
    try {
      await client.send(new CreateSecretCommand({ Name, SecretString: secretText() }));
      return;
    } catch (error) {
      if (isErrorNamed(error, 'ResourceExistsException')) return;
      if (!isBeingDeleted(error)) throw error;
    }
    await clock.sleep(seconds * SECOND);
  }
  throw new InputError(`Secrets Manager is still deleting ${Name}. Run the command again in a few minutes.`);
}

/**
 * Stores new versions beside those in use, and returns the merchant with its `secretVersions` moved to them.
 * Nothing reads them until that merchant is written.
 */
export async function stageSecrets(
  runtime: Runtime,
  merchant: Merchant,
  secrets: Partial<SecretKinds>,
): Promise<Merchant> {
  const secretStore = openSecretStore(runtime);
  const secretVersions = { ...merchant.secretVersions };
  for (const kind of SECRET_KINDS) {
    if (!secrets[kind]) continue;
    const SecretId = secretName(secretStore, kind, merchant.merchantKey);
    const id = randomUUID();
    const label = secretVersions[kind]?.label === LABELS[0] ? LABELS[1] : LABELS[0];
    await createIfMissing(secretStore, runtime.clock, SecretId);
    await secretStore.client.send(
      new PutSecretValueCommand({
        SecretId,
        SecretString: secretText(secrets[kind]),
        ClientRequestToken: id,
        VersionStages: [label],
      }),
    );
    secretVersions[kind] = { id, label };
  }
  return { ...merchant, secretVersions };
}

/** Labels the versions that `after`, which has just been written, brought into use. */
export async function labelLiveSecrets(runtime: Runtime, after: Merchant, before?: Merchant): Promise<void> {
  const secretStore = openSecretStore(runtime);
  for (const kind of SECRET_KINDS) {
    const id = after.secretVersions?.[kind]?.id;
    if (!id || id === before?.secretVersions?.[kind]?.id) continue;
    const label = { SecretId: secretName(secretStore, kind, after.merchantKey), VersionStage: LIVE_LABEL };
    const labelled = await secretStore.client
      .send(new GetSecretValueCommand(label))
      .catch((error: unknown) => {
        if (!isErrorNamed(error, 'ResourceNotFoundException')) throw error;
      });
    await secretStore.client.send(
      new UpdateSecretVersionStageCommand({
        ...label,
        MoveToVersionId: id,
        RemoveFromVersionId: labelled?.VersionId,
      }),
    );
  }
}
