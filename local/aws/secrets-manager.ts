import { openSaved } from '../saved';
import { arn, AwsError, type JsonService } from './protocol';

/** A deletion finishes in the background. Here it lasts until the name has been asked for this many times. */
const CREATES_REFUSED_AFTER_DELETE = 2;
const CURRENT = 'AWSCURRENT';

interface Secret {
  /** Each version's text, by its id. */
  versions: Partial<Record<string, string>>;
  /** The version id that each staging label is on. */
  labels: Partial<Record<string, string>>;
}

interface NewVersion {
  SecretString: string;
  ClientRequestToken: string;
  VersionStages?: string[];
}

interface LabelMove {
  SecretId: string;
  VersionStage: string;
  MoveToVersionId: string;
  RemoveFromVersionId?: string;
}

const identify = (name: string): object => ({
  Name: name,
  ARN: arn('secretsmanager', `secret:${name}-local0`),
});

const notFound = (): AwsError =>
  new AwsError('ResourceNotFoundException', "Secrets Manager can't find the specified secret.");

export function createSecretsManager(dataDir?: string): JsonService {
  // A data folder from release 1.0.0 holds only each secret's text.
  const saved = openSaved<Partial<Record<string, Secret | string>>>(dataDir, 'secrets', {});
  const deleting = new Map<string, number>();

  function find(name: string): Secret {
    if (deleting.get(name)) {
      const message = "You can't perform this operation on the secret because it was marked for deletion.";
      throw new AwsError('InvalidRequestException', message);
    }
    const secret = saved.value[name];
    if (!secret) throw notFound();
    return typeof secret === 'string'
      ? { versions: { first: secret }, labels: { [CURRENT]: 'first' } }
      : secret;
  }

  function addVersion(name: string, secret: Secret, version: NewVersion): object {
    const { SecretString, ClientRequestToken: VersionId, VersionStages = [CURRENT] } = version;
    if ((secret.versions[VersionId] ?? SecretString) !== SecretString)
      throw new AwsError('ResourceExistsException', 'A version cannot be changed.');
    secret.versions[VersionId] = SecretString;
    for (const label of VersionStages) secret.labels[label] = VersionId;
    saved.value[name] = secret;
    saved.save();
    return { ...identify(name), VersionId };
  }

  return {
    CreateSecret({ Name, ...version }: NewVersion & { Name: string }) {
      const refusalsLeft = deleting.get(Name);
      if (refusalsLeft) {
        deleting.set(Name, refusalsLeft - 1);
        const message =
          "You can't create this secret because a secret with this name is already scheduled for deletion.";
        throw new AwsError('InvalidRequestException', message);
      }
      if (saved.value[Name]) throw new AwsError('ResourceExistsException', `${Name} already exists.`);
      return addVersion(Name, { versions: {}, labels: {} }, version);
    },
    GetSecretValue({ SecretId, ...asked }: { SecretId: string; VersionId?: string; VersionStage?: string }) {
      const { versions, labels } = find(SecretId);
      const VersionId = asked.VersionId ?? labels[asked.VersionStage ?? CURRENT] ?? '';
      if (versions[VersionId] === undefined) throw notFound();
      return { ...identify(SecretId), VersionId, SecretString: versions[VersionId] };
    },
    PutSecretValue: ({ SecretId, ...version }: NewVersion & { SecretId: string }) =>
      addVersion(SecretId, find(SecretId), version),
    UpdateSecretVersionStage({ SecretId, VersionStage, MoveToVersionId, RemoveFromVersionId }: LabelMove) {
      const { labels } = find(SecretId);
      if (labels[VersionStage] !== RemoveFromVersionId)
        throw new AwsError('InvalidParameterException', `${VersionStage} is attached to another version.`);
      labels[VersionStage] = MoveToVersionId;
      saved.save();
      return identify(SecretId);
    },
    DeleteSecret({ SecretId }: { SecretId: string }) {
      if (saved.value[SecretId]) deleting.set(SecretId, CREATES_REFUSED_AFTER_DELETE);
      saved.value[SecretId] = undefined;
      saved.save();
      return identify(SecretId);
    },
    ListSecrets: () => ({
      SecretList: Object.entries(saved.value).flatMap(([name, secret]) => (secret ? identify(name) : [])),
    }),
  };
}
