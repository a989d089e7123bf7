import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { App, Validations } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { AwsSolutionsChecks } from 'cdk-nag';
import { catalogConfigSchema } from '../../functions/merchants/config/catalog';
import { secretFieldsOf } from '../../functions/merchants/config/secret-fields';
import { FUNCTIONS } from '../../functions/platform/topology';
import { ChatshopStack } from '../../lib';
import { parseStage } from '../../lib/stage-config';

const manual = readFileSync(join(import.meta.dirname, '../../docs/catalog-databases.md'), 'utf8');
const examples = (kind) =>
  [...manual.matchAll(new RegExp(`\`\`\`json ${kind}\n(.*?)\`\`\``, 'gs'))].map(([, json]) =>
    JSON.parse(json),
  );

const [kinesis, msk, kafka] = examples('stage')[0].changeStreams;
const folder = mkdtempSync(join(tmpdir(), 'chatshop-streams-'));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

/** Throws on a cdk-nag finding that has no reason, and on a dependency cycle. */
function templateWith(changeStreams) {
  const code = join(folder, 'code');
  mkdirSync(code, { recursive: true });
  writeFileSync(join(code, 'index.mjs'), '');
  const bundles = Object.fromEntries(Object.keys(FUNCTIONS).map((name) => [name, code]));
  const app = new App({ outdir: join(folder, 'out') });
  Validations.of(app).addPlugins(new AwsSolutionsChecks(app));
  return Template.fromStack(new ChatshopStack(app, { stage: 'dev', config: { changeStreams }, bundles }));
}

test('the manual has a valid example for every engine', () => {
  const sources = examples('source').map((source) => catalogConfigSchema.parse({ source }).source);
  expect(Object.fromEntries(sources.map((source) => [source.engine, secretFieldsOf(source)]))).toEqual({
    postgresql: ['password'],
    mysql: ['password'],
    sqlserver: ['password'],
    mongodb: ['password'],
    dynamodb: [],
    stream: ['webhookSecret'],
  });
});

test("each stream calls its merchant's alias, never drops a batch, and is granted by name", () => {
  const vpc = { subnetIds: ['subnet-0123456789abcdef0'], securityGroupIds: ['sg-0123456789abcdef0'] };
  const { Resources } = templateWith([kinesis, msk, { ...kafka, vpc }]).toJSON();
  const inStreams = Object.keys(Resources).filter((id) => id.startsWith('ChangeStreams'));
  const ofType = (type) => inStreams.filter((id) => Resources[id].Type === `AWS::${type}`);
  const [policy] = ofType('IAM::Policy');
  const sources = ofType('Lambda::EventSourceMapping').map((id) => Resources[id]);
  const byAlias = Object.fromEntries(
    sources.map(({ Properties }) => [Resources[Properties.FunctionName.Ref].Properties.Name, Properties]),
  );

  expect(byAlias).toMatchObject({
    'merchant-teahouse': { EventSourceArn: kinesis.streamArn, StartingPosition: 'TRIM_HORIZON' },
    'merchant-bookshop': { EventSourceArn: msk.clusterArn, Topics: [msk.topic] },
    'merchant-toyshop': {
      SelfManagedEventSource: { Endpoints: { KafkaBootstrapServers: kafka.bootstrapServers } },
      SelfManagedKafkaEventSourceConfig: { ConsumerGroupId: 'chatshop-dev-toyshop' },
      SourceAccessConfigurations: [
        { Type: 'SASL_SCRAM_512_AUTH', URI: kafka.auth.secretArn },
        { Type: 'VPC_SUBNET', URI: `subnet:${vpc.subnetIds[0]}` },
        { Type: 'VPC_SECURITY_GROUP', URI: `security_group:${vpc.securityGroupIds[0]}` },
      ],
    },
  });
  expect(JSON.stringify(sources)).not.toMatch(/MaximumRetryAttempts|MaximumRecordAge/);
  for (const { DependsOn } of sources) expect(DependsOn).toContain(policy);

  const statements = Resources[policy].Properties.PolicyDocument.Statement;
  const having = (effect, action) =>
    statements.find(({ Effect, Action }) => Effect === effect && [Action].flat().includes(action));
  const open = statements.filter(
    ({ Effect, Resource }) => Effect === 'Allow' && String(Resource).includes('*'),
  );
  expect(having('Allow', 'kinesis:GetRecords').Resource).toBe(kinesis.streamArn);
  expect(having('Allow', 'kafka-cluster:ReadData').Resource).toMatch(
    /:topic\/shops\/.+\/bookshop\.public\.products$/,
  );
  expect(having('Allow', 'secretsmanager:GetSecretValue').Resource).toBe(kafka.auth.secretArn);
  expect(open.flatMap(({ Action }) => Action).filter((action) => !action.startsWith('ec2:'))).toEqual([]);
  for (const action of ['ec2:CreateNetworkInterface', 'secretsmanager:GetSecretValue'])
    expect(having('Deny', action).Condition.ArnLike).toHaveProperty(['lambda:SourceFunctionArn']);
});

test('more streams than one role can hold stop the synthesis', () => {
  const many = Array.from({ length: 60 }, (_, at) => ({
    ...msk,
    merchantKey: `shop${at}`,
    topic: `topic${at}`,
  }));
  expect(() => templateWith(many)).toThrow('too many changeStreams');
});

test.each([
  ['one stream', [kinesis, { ...msk, merchantKey: kinesis.merchantKey }]],
  ['whole ARN', [{ ...kinesis, streamArn: kinesis.streamArn.replace(/teahouse.*/, '*') }]],
  ['auth, vpc or both', [{ ...kafka, auth: undefined }]],
])('a stage is refused with "%s"', (cause, changeStreams) => {
  expect(() => parseStage('dev', { changeStreams })).toThrow(cause);
});
