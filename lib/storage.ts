import { Duration, RemovalPolicy, Validations } from 'aws-cdk-lib';
import { type Attribute, AttributeType, BillingMode, ProjectionType, Table } from 'aws-cdk-lib/aws-dynamodb';
import { Key } from 'aws-cdk-lib/aws-kms';
import { BlockPublicAccess, Bucket, BucketEncryption, HttpMethods } from 'aws-cdk-lib/aws-s3';
import { Construct } from 'constructs';
import { mapValues } from '../functions/platform/collections';
import { type KeyAttribute, type TableName, TABLES, type TableSpec } from '../functions/platform/topology';
import { stageName } from './names';
import type { Stage } from './stage-config';

export interface Storage {
  tables: Record<TableName, Table>;
  bucket: Bucket;
  /** Encrypts only the data keys of buyer records and invoices. No table uses it, so access to a table gives no access to it. */
  buyerKey: Key;
}

/** Rolling back a first deployment deletes what it made, but for tables with deletion protection: see docs/deploy.md. */
const removalPolicyOf = ({ retainData }: Stage): RemovalPolicy =>
  retainData ? RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE : RemovalPolicy.DESTROY;

const attribute = ({ name, type }: KeyAttribute): Attribute => ({
  name,
  type: type === 'S' ? AttributeType.STRING : AttributeType.NUMBER,
});

function createTable(scope: Construct, stage: Stage, name: TableName, spec: TableSpec): Table {
  const isBackedUp = stage.retainData && spec.backedUp;
  const table = new Table(scope, name, {
    partitionKey: attribute(spec.partitionKey),
    sortKey: spec.sortKey && attribute(spec.sortKey),
    billingMode: BillingMode.PAY_PER_REQUEST,
    timeToLiveAttribute: spec.ttlAttribute,
    pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: isBackedUp },
    deletionProtection: stage.retainData,
    removalPolicy: removalPolicyOf(stage),
  });
  for (const index of spec.indexes) {
    table.addGlobalSecondaryIndex({
      indexName: index.name,
      partitionKey: attribute(index.partitionKey),
      sortKey: attribute(index.sortKey),
      projectionType: ProjectionType.KEYS_ONLY,
    });
  }
  if (!isBackedUp) {
    Validations.of(table).acknowledge({
      id: 'AwsSolutions-DDB3',
      reason: spec.backedUp
        ? 'The config of this stage says that its data is disposable.'
        : 'A backup would keep erased personal data alive for 35 days.',
    });
  }
  return table;
}

function createBucket(scope: Construct, stage: Stage): Bucket {
  const bucket = new Bucket(scope, 'catalog', {
    encryption: BucketEncryption.S3_MANAGED,
    blockPublicAccess: BlockPublicAccess.BLOCK_ALL,
    enforceSSL: true,
    // The console is also served on merchants' own hosts. What admits an upload is its signed form.
    cors: [{ allowedMethods: [HttpMethods.POST], allowedOrigins: ['*'] }],
    lifecycleRules: [
      { abortIncompleteMultipartUploadAfter: Duration.days(1) },
      { prefix: 'incoming/', expiration: Duration.days(1) },
      { prefix: 'uploads/', expiration: Duration.days(30) },
      { prefix: 'spools/', expiration: Duration.days(7) },
    ],
    removalPolicy: removalPolicyOf(stage),
    autoDeleteObjects: !stage.retainData,
  });
  Validations.of(bucket).acknowledge({
    id: 'AwsSolutions-S1',
    reason: 'It holds product data only, and a log of every search file download would outgrow it.',
  });
  return bucket;
}

/** Tables and the bucket get generated names, so that a retained one never blocks a later deployment. */
export function createStorage(parent: Construct, stage: Stage): Storage {
  const scope = new Construct(parent, 'Storage');
  return {
    tables: mapValues(TABLES, (spec, name) => createTable(scope, stage, name, spec)),
    bucket: createBucket(scope, stage),
    buyerKey: new Key(scope, 'buyerKey', {
      description: `${stageName(stage)}: buyers' details`,
      enableKeyRotation: true,
      pendingWindow: Duration.days(stage.retainData ? 30 : 7),
      removalPolicy: removalPolicyOf(stage),
    }),
  };
}
