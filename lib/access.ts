import { ArnFormat, type Stack, Validations } from 'aws-cdk-lib';
import { ManagedPolicy, PolicyDocument, Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import type { ILogGroup } from 'aws-cdk-lib/aws-logs';
import type { Construct } from 'constructs';
import { type FunctionName, FUNCTIONS } from '../functions/platform/topology';
import { type Grant, GRANTS, OPERATOR_GRANTS } from './grants';
import { secretPrefix, stageName } from './names';
import type { Queues } from './queues';
import type { Stage } from './stage-config';
import { type Arns, type Statement, toStatements } from './statements';
import type { Storage } from './storage';

const NETWORK_ACTIONS = [
  'ec2:CreateNetworkInterface',
  'ec2:DescribeNetworkInterfaces',
  'ec2:DescribeSubnets',
  'ec2:DeleteNetworkInterface',
  'ec2:AssignPrivateIpAddresses',
  'ec2:UnassignPrivateIpAddresses',
];

const WILDCARD_REASONS: Partial<Record<string, string>> = {
  secretsmanager: 'Merchants are added without a deployment, so their secrets are granted by prefix.',
  s3: 'Object keys are made at run time, so they are granted by prefix.',
  ses: "In SES's sandbox the recipient's identity is checked too, so the From address is limited instead.",
  sts: "The stage's config names merchants' roles by pattern, and each of those must trust this one.",
  ec2: "Lambda requires every resource in order to join a VPC, and the function's code is denied those actions.",
};

export function arnsOf(stack: Stack, stage: Stage, storage: Storage, queues: Queues): Arns {
  const named = (service: string, resource: string, resourceName: string): string =>
    stack.formatArn({ service, resource, resourceName, arnFormat: ArnFormat.COLON_RESOURCE_NAME });
  return {
    table: (name) => storage.tables[name].tableArn,
    queue: (name) => queues[name].jobs.queueArn,
    deadLetters: (name) => queues[name].deadLetters.queueArn,
    // By name: a role that referred to its own function would be a cycle.
    function: (name) => named('lambda', 'function', stageName(stage, name)),
    bucket: storage.bucket.bucketArn,
    buyerKey: storage.buyerKey.keyArn,
    secretPrefix: named('secretsmanager', 'secret', secretPrefix(stage)),
    catalogRoles: stage.catalogRoleArns,
    email: {
      from: stage.email?.from ?? '',
      resources: (stage.email ? ['identity/*', `configuration-set/${stageName(stage)}`] : []).map(
        (resource) => stack.formatArn({ service: 'ses', resource }),
      ),
    },
  };
}

/** Lambda needs these to join a VPC. The function's own code, which shares the role, is denied them. */
function networkStatements(functionArn: string): Statement[] {
  const network = { Action: NETWORK_ACTIONS, Resource: ['*'] };
  return [
    { Effect: 'Allow', ...network },
    { Effect: 'Deny', ...network, Condition: { ArnEquals: { 'lambda:SourceFunctionArn': functionArn } } },
  ];
}

/** Acknowledges cdk-nag's wildcard finding only if every wildcard has a stated reason. */
function explainWildcards(holder: Construct, statements: Statement[]): void {
  const reasons = statements
    .filter(({ Resource }) => Resource.some((arn) => arn.includes('*')))
    .map(({ Action }) => WILDCARD_REASONS[Action[0]?.split(':')[0] ?? '']);
  if (reasons.length === 0 || reasons.includes(undefined)) return;
  Validations.of(holder).acknowledge({ id: 'AwsSolutions-IAM5', reason: [...new Set(reasons)].join(' ') });
}

export function createFunctionRole(
  scope: Construct,
  stage: Stage,
  name: FunctionName,
  { arns, logGroup }: { arns: Arns; logGroup: ILogGroup },
): Role {
  const { queue, inVpc } = FUNCTIONS[name];
  const consuming: Grant[] = queue
    ? [{ queue, actions: ['ReceiveMessage', 'DeleteMessage', 'GetQueueAttributes'] }]
    : [];
  const statements: Statement[] = [
    {
      Effect: 'Allow',
      Action: ['logs:CreateLogStream', 'logs:PutLogEvents'],
      Resource: [logGroup.logGroupArn],
    },
    ...toStatements([...GRANTS[name], ...consuming], arns),
    ...(inVpc && stage.vpc ? networkStatements(arns.function(name)) : []),
  ];
  // Inline, because Lambda checks some of these permissions as soon as it creates the function.
  const role = new Role(scope, 'Role', {
    assumedBy: new ServicePrincipal('lambda.amazonaws.com'),
    inlinePolicies: { grants: PolicyDocument.fromJson({ Statement: statements }) },
  });
  explainWildcards(role, statements);
  return role;
}

export function createOperatorPolicy(stack: Stack, stage: Stage, arns: Arns): ManagedPolicy {
  const statements: Statement[] = [
    { Effect: 'Allow', Action: ['cloudformation:DescribeStacks'], Resource: [stack.stackId] },
    ...toStatements(OPERATOR_GRANTS, arns),
  ];
  const policy = new ManagedPolicy(stack, 'OperatorPolicy', {
    description: `Runs the chatshop command against the stage ${stage.name}.`,
    document: PolicyDocument.fromJson({ Statement: statements }),
  });
  explainWildcards(policy, statements);
  return policy;
}
