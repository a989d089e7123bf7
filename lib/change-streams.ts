import { Validations } from 'aws-cdk-lib';
import { Policy, PolicyDocument } from 'aws-cdk-lib/aws-iam';
import {
  CfnAlias,
  CfnEventSourceMapping,
  type CfnEventSourceMappingProps,
  type Function as LambdaFunction,
} from 'aws-cdk-lib/aws-lambda';
import { Construct } from 'constructs';
import { aliasFor } from '../functions/ingestion/changes/streams';
import { InputError } from '../functions/platform/errors';
import type { ChangeStream } from './change-stream-config';
import { stageName } from './names';
import type { Stage } from './stage-config';
import type { Statement } from './statements';

const BATCH_SIZE = 200;
/** IAM allows 10,240 characters in all of a role's inline policies, and the function's own take some. */
const MAX_POLICY_CHARACTERS = 8000;

const KINESIS_ACTIONS = [
  'DescribeStream',
  'DescribeStreamSummary',
  'GetRecords',
  'GetShardIterator',
  'ListShards',
  'ListStreams',
];
const NETWORK_ACTIONS = [
  'ec2:CreateNetworkInterface',
  'ec2:DeleteNetworkInterface',
  'ec2:DescribeNetworkInterfaces',
  'ec2:DescribeSecurityGroups',
  'ec2:DescribeSubnets',
  'ec2:DescribeVpcs',
];

const AUTH_TYPES = {
  plain: 'BASIC_AUTH',
  'scram-sha-256': 'SASL_SCRAM_256_AUTH',
  'scram-sha-512': 'SASL_SCRAM_512_AUTH',
  'client-certificate': 'CLIENT_CERTIFICATE_TLS_AUTH',
};

interface EventSource {
  mapping: Partial<CfnEventSourceMappingProps>;
  /** Actions, and what they are needed on. */
  needs: [string[], (string | undefined)[]][];
}

function eventSourceOf(stream: ChangeStream, consumerGroupId: string): EventSource {
  const decrypt: EventSource['needs'][number] = [['kms:Decrypt'], [stream.kmsKeyArn]];
  if (stream.kind === 'kinesis') {
    const actions = KINESIS_ACTIONS.map((action) => `kinesis:${action}`);
    return { mapping: { eventSourceArn: stream.streamArn }, needs: [[actions, [stream.streamArn]], decrypt] };
  }

  const { topic, auth } = stream;
  const access = auth ? [{ type: AUTH_TYPES[auth.type], uri: auth.secretArn }] : [];
  const readSecrets = ['secretsmanager:GetSecretValue'];
  if (stream.kind === 'kafka') {
    const { bootstrapServers, rootCaSecretArn, vpc } = stream;
    const sourceAccessConfigurations = [
      ...access,
      ...(rootCaSecretArn ? [{ type: 'SERVER_ROOT_CA_CERTIFICATE', uri: rootCaSecretArn }] : []),
      ...(vpc?.subnetIds.map((id) => ({ type: 'VPC_SUBNET', uri: `subnet:${id}` })) ?? []),
      ...(vpc?.securityGroupIds.map((id) => ({ type: 'VPC_SECURITY_GROUP', uri: `security_group:${id}` })) ??
        []),
    ];
    return {
      mapping: {
        topics: [topic],
        selfManagedEventSource: { endpoints: { kafkaBootstrapServers: bootstrapServers } },
        selfManagedKafkaEventSourceConfig: { consumerGroupId },
        sourceAccessConfigurations,
      },
      needs: [[readSecrets, [auth?.secretArn, rootCaSecretArn]], decrypt, [NETWORK_ACTIONS, [vpc && '*']]],
    };
  }

  const { clusterArn } = stream;
  const inCluster = (kind: string, name: string): string =>
    `${clusterArn.replace(':cluster/', `:${kind}/`)}/${name}`;
  const iamSignIn: EventSource['needs'] = [
    [['kafka-cluster:Connect', 'kafka-cluster:DescribeClusterDynamicConfiguration'], [clusterArn]],
    [['kafka-cluster:DescribeTopic', 'kafka-cluster:ReadData'], [inCluster('topic', topic)]],
    [['kafka-cluster:DescribeGroup', 'kafka-cluster:AlterGroup'], [inCluster('group', consumerGroupId)]],
  ];
  const secretSignIn: EventSource['needs'] = [
    [readSecrets, [auth?.secretArn]],
    [['kafka:ListScramSecrets'], [clusterArn]],
  ];
  return {
    mapping: {
      eventSourceArn: clusterArn,
      topics: [topic],
      amazonManagedKafkaEventSourceConfig: { consumerGroupId },
      sourceAccessConfigurations: auth && access,
    },
    needs: [
      [['kafka:DescribeCluster', 'kafka:DescribeClusterV2', 'kafka:GetBootstrapBrokers'], [clusterArn]],
      ...(auth ? secretSignIn : iamSignIn),
      decrypt,
      [NETWORK_ACTIONS, ['*']],
    ],
  };
}

/** Lambda's poller needs these. The function's own code, which shares the role, is denied them all. */
function statementsFor(eventSources: EventSource[], functionArn: string): Statement[] {
  const byActions = new Map<string, Statement>();
  for (const [Action, resources] of eventSources.flatMap(({ needs }) => needs)) {
    const earlier = byActions.get(Action.join())?.Resource ?? [];
    const Resource = [...new Set([...earlier, ...resources.filter((arn) => arn !== undefined)])];
    if (Resource.length > 0) byActions.set(Action.join(), { Effect: 'Allow', Action, Resource });
  }
  const allowed = [...byActions.values()];
  const Action = allowed
    .flatMap((statement) => statement.Action)
    .filter((action) => !action.startsWith('kms:'));
  const Condition = { ArnLike: { 'lambda:SourceFunctionArn': functionArn } };
  return [...allowed, { Effect: 'Deny', Action, Resource: ['*'], Condition }];
}

/** Connects each stream to the function through an alias that identifies its merchant. */
export function createChangeStreams(
  parent: Construct,
  stage: Stage,
  target: LambdaFunction,
  functionArn: string,
): void {
  if (stage.changeStreams.length === 0) return;
  const scope = new Construct(parent, 'ChangeStreams');
  const streams = stage.changeStreams.map((stream) => ({
    stream,
    ...eventSourceOf(stream, stageName(stage, stream.merchantKey)),
  }));
  const statements = statementsFor(streams, functionArn);
  if (JSON.stringify(statements).length > MAX_POLICY_CHARACTERS) {
    throw new InputError(
      "The stage has too many changeStreams for one IAM role. Send some merchants' events by HTTP.",
    );
  }
  const policy = new Policy(scope, 'Policy', {
    document: PolicyDocument.fromJson({ Statement: statements }),
  });
  target.role?.attachInlinePolicy(policy);
  Validations.of(policy).acknowledge({
    id: 'AwsSolutions-IAM5',
    reason:
      "Lambda requires every resource in order to reach brokers in a VPC, and the function's code is denied those actions.",
  });

  for (const { stream, mapping } of streams) {
    const { merchantKey, startingPosition } = stream;
    const own = new Construct(scope, aliasFor(merchantKey));
    const alias = new CfnAlias(own, 'Alias', {
      name: aliasFor(merchantKey),
      functionName: target.functionName,
      functionVersion: '$LATEST',
    });
    // With no limit on retries or on a record's age, a failed batch is never dropped.
    const source = new CfnEventSourceMapping(own, 'Source', {
      ...mapping,
      functionName: alias.ref,
      batchSize: BATCH_SIZE,
      startingPosition,
    });
    source.node.addDependency(policy);
  }
}
