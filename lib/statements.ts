import type { FunctionName, QueueName, TableName } from '../functions/platform/topology';
import type { Grant } from './grants';

/** An IAM policy statement, as JSON. */
export interface Statement {
  Effect: 'Allow' | 'Deny';
  Action: string[];
  Resource: string[];
  Condition?: Record<string, Record<string, string | string[]>>;
}

/** Where one stage's resources are. */
export interface Arns {
  table(name: TableName): string;
  queue(name: QueueName): string;
  deadLetters(name: QueueName): string;
  function(name: FunctionName): string;
  bucket: string;
  buyerKey: string;
  /** What every secret's ARN starts with. */
  secretPrefix: string;
  catalogRoles: string[];
  /** With no sender, there are no resources. */
  email: { from: string; resources: string[] };
}

const CONTEXT_KEYS = { buyers: ['merchantKey', 'buyerRef'], invoices: ['merchantKey', 'invoiceNumber'] };

/** These keys and no others. `ForAllValues` alone would pass a call that has no context at all. */
const hasContext = (keys: string[]): Statement['Condition'] => ({
  'ForAllValues:StringEquals': { 'kms:EncryptionContextKeys': keys },
  Null: Object.fromEntries(keys.map((key) => [`kms:EncryptionContext:${key}`, 'false'])),
});

function toStatement(grant: Grant, arns: Arns): Statement {
  const allow = (
    service: string,
    resource: string | string[],
    Condition?: Statement['Condition'],
  ): Statement => ({
    Effect: 'Allow',
    Action: grant.actions.map((action) => `${service}:${action}`),
    Resource: [resource].flat(),
    Condition,
  });

  if ('index' in grant) return allow('dynamodb', `${arns.table(grant.table)}/index/${grant.index.name}`);
  if ('table' in grant) {
    const { table, keys } = grant;
    const condition = keys ? { 'ForAllValues:StringLike': { 'dynamodb:LeadingKeys': [keys] } } : undefined;
    return allow('dynamodb', arns.table(table), condition);
  }
  if ('queue' in grant) return allow('sqs', arns.queue(grant.queue));
  if ('deadLetters' in grant) return allow('sqs', arns.deadLetters(grant.deadLetters));
  if ('objects' in grant) return allow('s3', `${arns.bucket}/${grant.objects}`);
  if ('bucket' in grant) return allow('s3', arns.bucket);
  // The wildcard stands for the merchant's key and for the random suffix that ends a secret's ARN.
  if ('secrets' in grant) return allow('secretsmanager', `${arns.secretPrefix}/${grant.secrets}/*`);
  if ('key' in grant) return allow('kms', arns.buyerKey, hasContext(CONTEXT_KEYS[grant.key]));
  if ('email' in grant)
    return allow('ses', arns.email.resources, { StringLike: { 'ses:FromAddress': arns.email.from } });
  if ('function' in grant) return allow('lambda', arns.function(grant.function));
  return allow('sts', arns.catalogRoles, { StringLike: { 'sts:ExternalId': 'chatshop-*' } });
}

/** Joins the statements that differ only in `field`. */
function joinBy(statements: Statement[], field: 'Action' | 'Resource'): Statement[] {
  const joined = new Map<string, Statement>();
  for (const statement of statements) {
    const rest = JSON.stringify({ ...statement, [field]: undefined });
    const values = new Set([...(joined.get(rest)?.[field] ?? []), ...statement[field]]);
    joined.set(rest, { ...statement, [field]: [...values] });
  }
  return [...joined.values()];
}

/** As few as will do, since IAM allows a managed policy only 6,144 characters. */
export function toStatements(grants: Grant[], arns: Arns): Statement[] {
  const all = grants.map((grant) => toStatement(grant, arns)).filter(({ Resource }) => Resource.length > 0);
  return joinBy(joinBy(all, 'Action'), 'Resource');
}
