import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { App, Validations } from 'aws-cdk-lib';
import { Annotations, Match, Template } from 'aws-cdk-lib/assertions';
import { Queue } from 'aws-cdk-lib/aws-sqs';
import { AwsSolutionsChecks } from 'cdk-nag';
import { FUNCTIONS, QUEUES } from '../../functions/platform/topology';
import { ChatshopStack } from '../../lib';
import { parseStage } from '../../lib/stage-config';
import { readJson, ROOT } from './deployment';

const certificate = (id, region = 'ap-south-1') => `arn:aws:acm:${region}:111122223333:certificate/${id}`;
const site = (hostname) => ({ hostname, certificateArn: certificate(hostname.split('.')[0]) });

const EVERY_OPTION = {
  account: '111122223333',
  alarmEmails: ['oncall@shop.example'],
  email: { from: 'orders@mail.shop.example' },
  logRetentionDays: 365,
  throttle: { requestsPerSecond: 70, burst: 90 },
  maxWorkers: { catalog: 7 },
  quotas: { callerWrites: 5 },
  allowedOrigins: ['https://chat.example'],
  allowedPrivateHosts: [
    { host: 'db.internal', merchants: ['acme', 'zeta'] },
    { host: '10.0.0.5', merchants: '*' },
  ],
  payuEndpoints: { sandbox: { links: 'https://links.payu.example' } },
  domain: site('chat.shop.example'),
  shopDomain: site('shops.example'),
  merchantDomains: [site('a-b.example'), site('ab.example')],
  vpc: { subnetIds: ['subnet-0123456789abcdef0'], securityGroupIds: ['sg-0123456789abcdef0'] },
  catalogRoleArns: [],
};

let folder: string;
let bundles;
let dev, prod, full;

/** Throws on a cdk-nag finding that has no reason, and on a dependency cycle. */
function templateOf(stage, config = readJson(ROOT, 'stages', `${stage}.json`), addTo?) {
  const app = new App({ outdir: join(folder, stage) });
  Validations.of(app).addPlugins(new AwsSolutionsChecks(app));
  const stack = new ChatshopStack(app, { stage, config, bundles });
  addTo?.(stack);
  return Object.assign(Template.fromStack(stack), { stack });
}

const all = (template, type) => Object.values(template.findResources(`AWS::${type}`));
const propertiesOf = (template, type) => all(template, type).map(({ Properties }) => Properties);
const functionIn = (template, name) =>
  propertiesOf(template, 'Lambda::Function').find(
    ({ FunctionName }) => FunctionName === `${template.stack.stackName}-${name}`,
  );

beforeAll(() => {
  folder = mkdtempSync(join(tmpdir(), 'chatshop-template-'));
  // What a function's folder holds changes nothing here but a hash.
  const code = join(folder, 'code');
  mkdirSync(code);
  writeFileSync(join(code, 'index.mjs'), '');
  bundles = Object.fromEntries(Object.keys(FUNCTIONS).map((name) => [name, code]));
  [dev, prod, full] = [templateOf('dev'), templateOf('prod'), templateOf('full', EVERY_OPTION)];
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));

test('a cdk-nag finding with no stated reason stops the synthesis', () => {
  expect(() => templateOf('lax', {}, (stack) => new Queue(stack, 'NoDeadLetters'))).toThrow(/validation/i);
});

test('every fixed name carries its stage, so stages can share an account', () => {
  const FIXED_NAME =
    /^(Function|Queue|Table|Bucket|Topic|Alarm|Dashboard|LogGroup|Role|ManagedPolicy|Alias|)Name$/;
  for (const [stage, template] of Object.entries({ dev, prod })) {
    const names = Object.values(template.toJSON().Resources)
      .flatMap(({ Properties = {} }) => Object.entries(Properties))
      .flatMap(([key, value]) => (FIXED_NAME.test(key) && typeof value === 'string' ? value : []));
    expect(names.length).toBeGreaterThan(30);
    expect(names.filter((name) => !new RegExp(`chatshop[-/]${stage}\\b`).test(name))).toEqual([]);
    expect(template.stack.stackName).toBe(`chatshop-${stage}`);
  }
});

test("prod retains its data and key, and backs up every table but the buyers'", () => {
  const stores = (template) =>
    ['DynamoDB::Table', 'S3::Bucket', 'KMS::Key'].flatMap((type) => all(template, type));
  const notBackedUp = Object.entries(prod.findResources('AWS::DynamoDB::Table'))
    .filter(([, { Properties }]) => !Properties.PointInTimeRecoverySpecification.PointInTimeRecoveryEnabled)
    .map(([id]) => id);

  expect(notBackedUp).toEqual([expect.stringContaining('buyers')]);
  for (const store of stores(prod)) {
    expect(store).toMatchObject({ DeletionPolicy: 'RetainExceptOnCreate', UpdateReplacePolicy: 'Retain' });
  }
  for (const store of stores(dev)) expect(store.DeletionPolicy).toBe('Delete');
  expect([prod.stack.terminationProtection, dev.stack.terminationProtection]).toEqual([true, false]);
});

test('the stores keep their logical ids, since a new id would replace one with an empty one', () => {
  const ids = ['DynamoDB::Table', 'S3::Bucket', 'KMS::Key', 'ApiGatewayV2::Api'].flatMap((type) =>
    Object.keys(prod.findResources(`AWS::${type}`)),
  );
  expect(ids).toEqual([
    'Storagemerchants1FA8D78F',
    'StorageproductsD3FCC617',
    'StorageordersA9BECE14',
    'StoragebuyersF4C96207',
    'Storageinvoices82F5F7C2',
    'Storageadmin8CA1E7F5',
    'Storagecatalog6831EC4E',
    'StoragebuyerKey82B5923C',
    'GatewayApi4EDF2151',
  ]);
});

test("indexes hold keys only, and no table is encrypted under the buyers' key", () => {
  const tables = propertiesOf(prod, 'DynamoDB::Table');
  const indexes = tables.flatMap(({ GlobalSecondaryIndexes = [] }) => GlobalSecondaryIndexes);
  expect(indexes.map(({ Projection }) => Projection.ProjectionType)).toEqual(Array(4).fill('KEYS_ONLY'));
  expect(JSON.stringify(tables)).not.toContain('buyerKey');
});

test.each(Object.entries(FUNCTIONS))('%s is deployed as the topology describes it', (name, spec) => {
  expect(functionIn(prod, name)).toMatchObject({
    Runtime: 'nodejs24.x',
    Architectures: ['arm64'],
    MemorySize: spec.memoryMb,
    Timeout: spec.timeoutSeconds,
    ...(spec.queue && { RecursiveLoop: 'Allow' }),
  });
  expect(functionIn(prod, name).VpcConfig).toBeUndefined();
  expect(functionIn(full, name).VpcConfig?.SubnetIds).toEqual(spec.inVpc && EVERY_OPTION.vpc.subnetIds);

  const { Resources } = prod.toJSON();
  const targetOf = ({ Target }) =>
    Resources[Target['Fn::Join'][1][1].Ref].Properties.IntegrationUri['Fn::GetAtt'][0];
  const routes = propertiesOf(prod, 'ApiGatewayV2::Route').filter(
    (route) => Resources[targetOf(route)].Properties.FunctionName === `chatshop-prod-${name}`,
  );
  expect(routes.map(({ RouteKey }) => RouteKey).sort()).toEqual(
    (spec.routes ?? []).map(({ method, path }) => `${method} ${path}`).sort(),
  );
  if (spec.routes) expect(spec.timeoutSeconds).toBeLessThan(30);
  if (spec.queue) {
    prod.hasResourceProperties('AWS::SQS::Queue', {
      QueueName: `chatshop-prod-${spec.queue}`,
      VisibilityTimeout: 6 * spec.timeoutSeconds,
      RedrivePolicy: { maxReceiveCount: QUEUES[spec.queue].maxReceiveCount },
    });
    prod.hasResourceProperties('AWS::Lambda::EventSourceMapping', {
      BatchSize: QUEUES[spec.queue].batchSize,
      FunctionResponseTypes: ['ReportBatchItemFailures'],
    });
  }
});

test("a stage's options reach the resources that they are for", () => {
  const { Variables } = functionIn(full, 'mcp').Environment;
  expect(Variables).toMatchObject({
    PUBLIC_URL: 'https://chat.shop.example',
    ALLOWED_ORIGINS: 'https://chat.example',
    ALLOWED_PRIVATE_HOSTS: 'db.internal=acme+zeta,10.0.0.5',
    SECRET_PREFIX: 'chatshop/full',
  });
  expect(JSON.parse(Variables.QUOTAS)).toMatchObject({ callerWrites: 5, merchantWrites: 600 });
  expect(JSON.parse(Variables.PAYU_ENDPOINTS).sandbox).toMatchObject({
    links: 'https://links.payu.example',
    commands: 'https://test.payu.in',
  });
  expect(propertiesOf(full, 'ApiGatewayV2::DomainName').map(({ DomainName }) => DomainName)).toEqual([
    'chat.shop.example',
    'a-b.example',
    'ab.example',
    '*.shops.example',
  ]);
  expect(functionIn(full, 'ucp').Environment.Variables).toMatchObject({
    SHOP_DOMAIN: 'shops.example',
    PRIVATE_PROFILE_HOSTS: '',
  });
  full.resourceCountIs('AWS::ApiGatewayV2::ApiMapping', 4);
  full.hasResourceProperties('AWS::ApiGatewayV2::Stage', {
    DefaultRouteSettings: { ThrottlingRateLimit: 70, ThrottlingBurstLimit: 90 },
  });
  full.hasResourceProperties('AWS::Lambda::EventSourceMapping', { ScalingConfig: { MaximumConcurrency: 7 } });
  full.hasResourceProperties('AWS::SNS::Subscription', { Endpoint: 'oncall@shop.example' });
  full.allResourcesProperties('AWS::Logs::LogGroup', { RetentionInDays: 365 });
  const policies = JSON.stringify(propertiesOf(full, 'IAM::Role').map(({ Policies }) => Policies));
  expect(policies).toContain('ec2:CreateNetworkInterface');
  expect(policies).not.toContain('sts:AssumeRole');
});

test('only a stage with a sender gets an identity, may send, and hears of bounces and complaints', () => {
  full.hasResourceProperties('AWS::SES::EmailIdentity', { EmailIdentity: 'mail.shop.example' });
  full.hasResourceProperties('AWS::SES::ConfigurationSet', {
    Name: functionIn(full, 'order-worker').Environment.Variables.MAIL_CONFIGURATION_SET,
  });
  full.hasResourceProperties('AWS::SES::ConfigurationSetEventDestination', {
    EventDestination: { MatchingEventTypes: ['bounce', 'complaint'] },
  });
  full.hasResourceProperties('AWS::SNS::Subscription', {
    Endpoint: { 'Fn::GetAtt': [Match.stringLikeRegexp('mailfeedback'), 'Arn'] },
  });
  expect(JSON.stringify(propertiesOf(full, 'SNS::TopicPolicy'))).toContain('ses.amazonaws.com');
  full.hasResourceProperties('AWS::CloudWatch::Alarm', { MetricName: 'Reputation.BounceRate' });
  expect(JSON.stringify(prod.toJSON())).not.toMatch(/AWS::SES|ses:Send/);
});

test('access logs hold no path, query, body or address', () => {
  const [{ AccessLogSettings }] = propertiesOf(prod, 'ApiGatewayV2::Stage');
  expect(AccessLogSettings.Format).toContain('$context.routeKey');
  expect(AccessLogSettings.Format).not.toMatch(/path|query|body|identity|\$input/i);
});

test('every alarm notifies the topic and names its runbook entry, and the runbook has no other', () => {
  const runbook = readFileSync(join(ROOT, 'docs/runbook.md'), 'utf8');
  const alarms = propertiesOf(full, 'CloudWatch::Alarm');
  const named = alarms.map(({ AlarmDescription }) => /docs\/runbook\.md#(\S+)$/.exec(AlarmDescription)?.[1]);
  expect(new Set(named)).toEqual(new Set(runbook.match(/(?<=^### )[a-z-]+$/gm)));

  const topic = full.toJSON().Outputs.AlarmTopicArn.Value.Ref;
  for (const { AlarmActions } of alarms) expect(AlarmActions).toEqual([{ Ref: topic }]);
  expect(
    propertiesOf(full, 'SNS::TopicPolicy').find(({ Topics }) => Topics[0].Ref === topic).PolicyDocument
      .Statement,
  ).toContainEqual(
    expect.objectContaining({ Effect: 'Allow', Principal: { Service: 'cloudwatch.amazonaws.com' } }),
  );
  full.resourceCountIs('AWS::CloudWatch::Dashboard', 1);
});

test('a stage with nobody to tell says so when it is built and when it is deployed', () => {
  const unwatched = templateOf('unwatched', {});
  const warningsOf = ({ stack }) =>
    Annotations.fromStack(stack).findWarning('*', Match.stringLikeRegexp('NOBODY'));
  expect([warningsOf(unwatched).length, warningsOf(full).length]).toEqual([1, 0]);
  unwatched.hasOutput('AlarmEmails', { Value: Match.stringLikeRegexp('^NOBODY') });
  full.hasOutput('AlarmEmails', { Value: 'oncall@shop.example' });
});

test('the deployment guide lists every key of a stage', () => {
  const guide = readFileSync(join(ROOT, 'docs/deploy.md'), 'utf8');
  const { name, ...config } = parseStage('full', EVERY_OPTION);
  expect(Object.keys(config).filter((key) => !guide.includes(`| \`${key}\``))).toEqual([]);
});

test.each([
  ['dev', { alarmEmail: 'a@b.example' }, 'Unrecognized key: "alarmEmail"'],
  ['dev', { quotas: { callerWrites: 0 } }, 'quotas.callerWrites'],
  ['dev', { logRetentionDays: 45 }, 'logRetentionDays'],
  ['dev', { allowedOrigins: ['https://chatgpt.com/'] }, 'no path'],
  ['dev', { allowedPrivateHosts: [{ host: 'a,b', merchants: '*' }] }, 'allowedPrivateHosts[0]'],
  ['dev', { payuEndpoints: { production: { links: 'http://oneapi.payu.in' } } }, 'HTTPS'],
  ['dev', { domain: { hostname: 'a.example', certificateArn: certificate('a', 'us-east-1') } }, 'ap-south-1'],
  ['dev', { shopDomain: site('a.example'), allowedOrigins: ['https://b.a.example'] }, 'is under shopDomain'],
  ['dev', { domain: site('a.example'), merchantDomains: [site('A.example')] }, 'a.example is listed twice'],
  ['dev', { vpc: { subnetIds: [], securityGroupIds: ['default'] } }, 'sg-0123'],
  ['dev', { catalogRoleArns: ['*'] }, "a role's ARN"],
  [
    'dev',
    { allowedPrivateHosts: Array(300).fill({ host: 'a-long-name.internal', merchants: '*' }) },
    "Lambda's limit of 4 KB",
  ],
  ['dev-2', {}, 'cannot name a stage'],
  ['local', {}, 'cannot name a stage'],
])('bad config %# is refused before anything deploys', (stage, config, message) => {
  expect(() => new ChatshopStack(new App({ outdir: folder }), { stage, config, bundles })).toThrow(message);
});

test('an unknown stage ends the app with one line that lists the known ones', () => {
  const { status, stderr } = spawnSync(process.execPath, ['--import', 'tsx', 'bin/app.ts'], {
    cwd: ROOT,
    env: { ...process.env, CDK_OUTDIR: folder, CDK_CONTEXT_JSON: '{"stage":"prd"}' },
    encoding: 'utf8',
  });
  expect(status).toBe(1);
  expect(stderr).toMatch(/^error: There is no stage "prd"\. Choose from dev, prod.*\n$/);
});
