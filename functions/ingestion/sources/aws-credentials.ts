import { AssumeRoleCommand, STSClient } from '@aws-sdk/client-sts';
import { requireSecret } from '../../merchants/config/secret-fields';
import { InputError, isErrorNamed } from '../../platform/errors';
import type { LookupContext } from './source';

export const requestHandler = { connectionTimeout: 5000, socketTimeout: 30_000 };

interface Credentials {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
}

/** Never the function's own: those can read every merchant's uploads and products. */
export async function merchantCredentials(
  { roleArn }: { roleArn?: string },
  { aws, merchant, secrets, signal }: LookupContext,
): Promise<Credentials> {
  if (!roleArn) {
    return {
      accessKeyId: requireSecret(secrets, 'accessKeyId'),
      secretAccessKey: requireSecret(secrets, 'secretAccessKey'),
    };
  }
  // The merchant cannot choose its external id, so it cannot use a role that was set up for another.
  const ExternalId = `chatshop-${merchant.merchantKey}`;
  const sts = new STSClient({ requestHandler, ...aws });
  try {
    const { Credentials: granted } = await sts.send(
      new AssumeRoleCommand({ RoleArn: roleArn, ExternalId, RoleSessionName: 'chatshop-catalog' }),
      { abortSignal: signal },
    );
    const { AccessKeyId = '', SecretAccessKey = '', SessionToken } = granted ?? {};
    return { accessKeyId: AccessKeyId, secretAccessKey: SecretAccessKey, sessionToken: SessionToken };
  } catch (error) {
    if (!isErrorNamed(error, 'AccessDenied')) throw error;
    throw new InputError(
      `${roleArn} must trust the stack's CatalogReaderRoleArns with the external id ${ExternalId}, ` +
        "and match the stage's catalogRoleArns.",
    );
  } finally {
    sts.destroy();
  }
}
