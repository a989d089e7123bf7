import { SECOND, systemClock } from '../../functions/platform/clock';
import { InputError } from '../../functions/platform/errors';
import { parseJson } from '../../functions/platform/json';
import type { Runtime } from '../../functions/platform/runtime';
import { ignoreAwsEnvironment } from '../../local/aws/environment';
import { parsePort } from '../../local/port';
import { DEFAULT_LOCAL_PORT, type TargetOptions } from './target';

type Deployment = Pick<Runtime, 'env' | 'aws'>;

async function findLocalStack(port: number): Promise<Deployment> {
  const found = (await fetch(`http://127.0.0.1:${port}/local/settings`, {
    signal: AbortSignal.timeout(20 * SECOND),
  })
    .then((reply) => reply.json())
    .catch(() => undefined)) as Partial<Deployment> | undefined;
  if (!found?.env || !found.aws) {
    throw new InputError(
      `No local stack answers on port ${port}. Start one with \`chatshop dev\`, or give --local <port> or --stage <name>.`,
    );
  }
  ignoreAwsEnvironment();
  return { env: found.env, aws: found.aws };
}

async function findStage(stage: string): Promise<Deployment> {
  const { CloudFormationClient, DescribeStacksCommand } = await import('@aws-sdk/client-cloudformation');
  const StackName = `chatshop-${stage}`;
  const { Stacks } = await new CloudFormationClient()
    .send(new DescribeStacksCommand({ StackName }))
    .catch(({ message, code }: NodeJS.ErrnoException) => {
      throw new InputError(
        `The stack ${StackName} could not be read (${message || code}). ` +
          'Check that the stage is deployed, and that AWS_PROFILE and AWS_REGION point at it.',
      );
    });
  const output = Stacks?.[0]?.Outputs?.find(({ OutputKey }) => OutputKey === 'Settings');
  const env = parseJson(output?.OutputValue ?? '') as Runtime['env'] | undefined;
  if (!env)
    throw new InputError(`The stack ${StackName} has no Settings output. Has its deployment finished?`);
  return { env, aws: {} };
}

/** A flag wins over the environment, and with neither the target is the local stack. */
function findDeployment({ stage, local }: TargetOptions): Promise<Deployment> {
  if (stage !== undefined && local !== undefined) throw new InputError('Give --stage or --local, not both.');
  const chosenStage = stage ?? (local === undefined ? process.env.CHATSHOP_STAGE || undefined : undefined);
  if (chosenStage !== undefined) return findStage(chosenStage);
  const port = typeof local === 'string' ? local : process.env.CHATSHOP_LOCAL_PORT;
  return findLocalStack(port ? parsePort(port) : DEFAULT_LOCAL_PORT);
}

/** An operator's runtime, with every setting. Log lines are dropped: commands report in their own words. */
export async function connect(options: TargetOptions): Promise<Runtime> {
  return { ...(await findDeployment(options)), clock: systemClock, fetch, writeLine: () => undefined };
}
