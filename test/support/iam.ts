// Judges calls to the AWS stand-ins as IAM would, for the parts of its policy language that the stack uses.
import type { Runtime } from '../../functions/platform/runtime';
import { QUEUES, TABLES } from '../../functions/platform/topology';
import { GRANTS } from '../../lib/grants';
import { type Arns, type Statement, toStatements } from '../../lib/statements';
import { arn } from '../../local/aws/protocol';
import type { AwsCall } from '../../local/aws/server';

export interface IamRequest {
  action: string;
  resource: string;
  context?: Record<string, string | string[] | undefined>;
}

const tableArn = (name) => arn('dynamodb', `table/${name}`);
const queueArn = (url) => arn('sqs', url.split('/').at(-1));

function dynamodbRequests({ TableName, IndexName, Key, Item, RequestItems }) {
  const onTable = (table, keys) => ({
    resource: tableArn(table) + (IndexName ? `/index/${IndexName}` : ''),
    // A query's or scan's keys are not worked out, so a grant that is limited by key allows neither.
    context: { 'dynamodb:LeadingKeys': keys.map((key) => key?.pk?.S ?? '') },
  });
  if (!RequestItems) return [onTable(TableName, [Key ?? Item])];
  return Object.entries(RequestItems).map(([table, part]) =>
    onTable(table, part.Keys ?? part.map((write) => write.PutRequest?.Item ?? write.DeleteRequest.Key)),
  );
}

function kmsRequest({ KeyId, EncryptionContext = {} }) {
  const pairs = Object.entries(EncryptionContext).map(([key, value]) => [
    `kms:EncryptionContext:${key}`,
    value,
  ]);
  const context = {
    'kms:EncryptionContextKeys': Object.keys(EncryptionContext),
    ...Object.fromEntries(pairs),
  };
  return { resource: KeyId, context };
}

const TARGETS = {
  dynamodb: ({ parameters }) => dynamodbRequests(parameters),
  kms: ({ parameters }) => kmsRequest(parameters),
  sqs: ({ parameters }) => ({ resource: queueArn(parameters.QueueUrl ?? parameters.QueueName) }),
  s3: ({ path }) => ({ resource: `arn:aws:s3:::${path.replace(/^\/|\/$/g, '')}` }),
  secretsmanager: ({ parameters }) => ({
    resource: arn('secretsmanager', `secret:${parameters.SecretId ?? parameters.Name}-Ab12Cd`),
  }),
  lambda: ({ parameters: { FunctionName: name } }) => ({
    resource: name.startsWith('arn:') ? name : arn('lambda', `function:${name}`),
  }),
  ses: ({ parameters: { FromEmailAddress: from, ConfigurationSetName: set } }) =>
    [`identity/${/@([^@]+)>$/.exec(from)[1]}`, `configuration-set/${set}`].map((resource) => ({
      resource: arn('ses', resource),
      context: { 'ses:FromAddress': /<([^<]+)>$/.exec(from)[1] },
    })),
  sts: ({ parameters }) => ({
    resource: parameters.RoleArn,
    context: { 'sts:ExternalId': parameters.ExternalId },
  }),
};

function requestsOf(call: AwsCall): IamRequest[] {
  // SQS authorizes a batch as its single action.
  const action = call.service === 'sqs' ? call.action.replace(/Batch$/, '') : call.action;
  const targets = [TARGETS[call.service]?.(call) ?? { resource: 'unknown' }].flat();
  return targets.map((target) => ({ action: `${call.service}:${action}`, ...target }));
}

const patterns = new Map<string, RegExp>();

function isLike(value: string | undefined, allowed: string | string[]) {
  return [allowed].flat().some((pattern) => {
    const source = () => pattern.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*');
    if (!patterns.has(pattern)) patterns.set(pattern, new RegExp(`^${source()}$`, 's'));
    return value !== undefined && patterns.get(pattern).test(value);
  });
}

const OPERATORS = {
  StringLike: isLike,
  ArnEquals: isLike,
  Null: (value, isAbsent) => String(value === undefined) === isAbsent,
  'ForAllValues:StringLike': (values = [], allowed) => values.every((value) => isLike(value, allowed)),
  'ForAllValues:StringEquals': (values = [], allowed) => values.every((value) => allowed.includes(value)),
};

export function isAllowed(statements: Statement[], { action, resource, context = {} }: IamRequest) {
  const effects = statements
    .filter(({ Action, Resource }) => isLike(action, Action) && isLike(resource, Resource))
    .filter(({ Condition = {} }) =>
      Object.entries(Condition).every(([operator, tests]) =>
        Object.entries(tests).every(([key, expected]) => OPERATORS[operator](context[key], expected)),
      ),
    )
    .map(({ Effect }) => Effect);
  return effects.includes('Allow') && !effects.includes('Deny');
}

/** One line for each distinct call that its caller's policy refuses. Callers with no policy are passed over. */
export function deniedCalls(calls: AwsCall[], policies: Map<string, Statement[]>) {
  const denied = calls
    .filter(({ caller, action }) => policies.has(caller) && action)
    .flatMap((call) =>
      requestsOf(call)
        .filter((request) => !isAllowed(policies.get(call.caller), request))
        .map(({ action, resource }) => `${call.caller} may not ${action} on ${resource}`),
    );
  return [...new Set(denied)];
}

export function localArns(env: Runtime['env']): Arns {
  return {
    table: (name) => tableArn(env[TABLES[name].setting]),
    queue: (name) => queueArn(env[QUEUES[name].setting]),
    deadLetters: (name) => `${queueArn(env[QUEUES[name].setting])}-dead-letters`,
    function: (name) => arn('lambda', `function:chatshop-${env.STAGE}-${name}`),
    bucket: `arn:aws:s3:::${env.CATALOG_BUCKET}`,
    buyerKey: env.BUYER_KEY_ID,
    secretPrefix: arn('secretsmanager', `secret:${env.SECRET_PREFIX}`),
    catalogRoles: ['arn:aws:iam::*:role/*'],
    email: {
      from: env.MAIL_FROM,
      resources: [arn('ses', 'identity/*'), arn('ses', `configuration-set/${env.MAIL_CONFIGURATION_SET}`)],
    },
  };
}

/** Throws if a function made a call that its deployed role would not allow. */
export function assertGranted(calls: AwsCall[], env: Runtime['env']) {
  const policies = Object.entries(GRANTS).map(([name, grants]) => [
    name,
    toStatements(grants, localArns(env)),
  ]);
  // Tests stage an outage by pointing a setting at a table or queue whose name ends in "missing".
  const isStaged = ({ parameters: { TableName, QueueUrl } }) => /missing$/.test(QueueUrl ?? TableName);
  const denied = deniedCalls(
    calls.filter((call) => !isStaged(call)),
    new Map(policies),
  );
  if (denied.length > 0) throw new Error(`On AWS, by lib/grants.ts:\n${denied.slice(0, 20).join('\n')}`);
}
