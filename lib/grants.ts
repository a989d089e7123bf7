// Who may do what. The deployed policies are built from this table, and every test checks its calls against it.
import type { SecretKind } from '../functions/merchants/secrets';
import {
  DUE_INDEX,
  type FunctionName,
  type IndexSpec,
  ORDERS_BY_MERCHANT_INDEX,
  ORDERS_BY_PAYMENT_INDEX,
  type QueueName,
  type TableName,
} from '../functions/platform/topology';

type TableAction =
  'GetItem' | 'BatchGetItem' | 'Query' | 'Scan' | 'PutItem' | 'UpdateItem' | 'DeleteItem' | 'BatchWriteItem';
type QueueAction = 'SendMessage' | 'ReceiveMessage' | 'DeleteMessage' | 'GetQueueAttributes' | 'GetQueueUrl';
type ObjectAction = 'GetObject' | 'PutObject' | 'DeleteObject' | 'AbortMultipartUpload';
type SecretAction =
  'GetSecretValue' | 'CreateSecret' | 'PutSecretValue' | 'UpdateSecretVersionStage' | 'DeleteSecret';

export type Grant =
  /** `keys` narrows it to the partition keys that match a pattern. */
  | { table: TableName; actions: TableAction[]; keys?: string }
  | { table: TableName; index: IndexSpec; actions: ['Query'] }
  | { queue: QueueName; actions: QueueAction[] }
  | { deadLetters: QueueName; actions: QueueAction[] }
  /** A pattern of keys in the catalog bucket. */
  | { objects: string; actions: ObjectAction[] }
  | { bucket: 'catalog'; actions: ['ListBucket'] }
  | { secrets: SecretKind; actions: SecretAction[] }
  /** One KMS key serves both, under different encryption contexts. */
  | { key: 'buyers' | 'invoices'; actions: ('GenerateDataKey' | 'Decrypt')[] }
  /** From the stage's sender, if it has one. SES may authorize an email with an attachment as a raw one. */
  | { email: 'sender'; actions: ['SendEmail', 'SendRawEmail'] }
  | { function: FunctionName; actions: ['InvokeFunction'] }
  /** The stage's `catalogRoleArns`. */
  | { roles: 'catalog'; actions: ['AssumeRole'] };

const READ_MERCHANTS: Grant = { table: 'merchants', actions: ['GetItem'] };
const MANAGE_OBJECTS: ObjectAction[] = ['GetObject', 'PutObject', 'DeleteObject', 'AbortMultipartUpload'];

const ORDER_CHECKS: Grant[] = [
  READ_MERCHANTS,
  { table: 'orders', actions: ['GetItem', 'PutItem'] },
  { table: 'orders', actions: ['UpdateItem'], keys: '*#quota#*' },
  { queue: 'orders', actions: ['SendMessage'] },
  { secrets: 'payments', actions: ['GetSecretValue'] },
];

const UPDATE_STOCK: Grant = { table: 'products', actions: ['UpdateItem'], keys: '*#stock#*' };
const UPDATE_CODE_USES: Grant = { table: 'orders', actions: ['UpdateItem'], keys: '*#discount#*' };
const COUNT_FOR_INSIGHT: Grant = { table: 'admin', actions: ['UpdateItem'], keys: '*#insight#*' };

const FIND_MAILBOX: Grant = { table: 'admin', actions: ['GetItem'], keys: '*#mail' };
const MAIL_RECORDS: Grant = { table: 'admin', actions: ['GetItem', 'PutItem', 'UpdateItem'], keys: '*#mail' };
const SEND_MAIL: Grant[] = [
  { email: 'sender', actions: ['SendEmail', 'SendRawEmail'] },
  MAIL_RECORDS,
  { key: 'buyers', actions: ['GenerateDataKey', 'Decrypt'] },
];

/** Listing, exporting and reporting on orders. A reader also mends the lists that it reads. */
const READ_ORDER_LISTS: Grant[] = [
  { table: 'orders', actions: ['BatchGetItem', 'PutItem'] },
  { table: 'orders', index: DUE_INDEX, actions: ['Query'] },
  { table: 'orders', index: ORDERS_BY_MERCHANT_INDEX, actions: ['Query'] },
  { table: 'orders', index: ORDERS_BY_PAYMENT_INDEX, actions: ['Query'] },
  { table: 'admin', actions: ['Query'] },
  { table: 'admin', actions: ['GetItem', 'PutItem', 'BatchWriteItem'], keys: '*#list#*' },
];

/** From a cart to a payment link. */
const CHECK_OUT: Grant[] = [
  ...ORDER_CHECKS,
  { table: 'buyers', actions: ['GetItem', 'PutItem'] },
  { key: 'buyers', actions: ['GenerateDataKey', 'Decrypt'] },
  { table: 'products', actions: ['GetItem', 'BatchGetItem'] },
  UPDATE_STOCK,
  UPDATE_CODE_USES,
  COUNT_FOR_INSIGHT,
  { function: 'catalog-lookup', actions: ['InvokeFunction'] },
];

const RECEIVE_CHANGES: Grant[] = [
  READ_MERCHANTS,
  { table: 'products', actions: ['BatchGetItem', 'PutItem', 'UpdateItem'], keys: '*#rows#*' },
  { queue: 'catalog', actions: ['SendMessage'] },
];

/** Writing its own log, and consuming the queue that the topology gives it, need no row. */
export const GRANTS: Record<FunctionName, Grant[]> = {
  mcp: [...CHECK_OUT, FIND_MAILBOX, { objects: 'search/*', actions: ['GetObject'] }],
  checkout: [...CHECK_OUT, FIND_MAILBOX],
  ucp: [
    ...CHECK_OUT.filter((grant) => !('function' in grant)),
    { table: 'buyers', actions: ['DeleteItem'], keys: '*#ref#*' },
    { objects: 'search/*', actions: ['GetObject'] },
  ],
  notify: ORDER_CHECKS,
  pages: [
    READ_MERCHANTS,
    { table: 'orders', actions: ['GetItem'] },
    { queue: 'orders', actions: ['SendMessage'] },
  ],
  console: [
    ...ORDER_CHECKS,
    ...SEND_MAIL,
    ...READ_ORDER_LISTS,
    UPDATE_CODE_USES,
    { table: 'buyers', actions: ['GetItem', 'BatchGetItem'] },
    { table: 'invoices', actions: ['GetItem', 'Query'] },
    { key: 'invoices', actions: ['Decrypt'] },
    { table: 'products', actions: ['GetItem', 'BatchGetItem', 'Query'] },
    { table: 'products', actions: ['UpdateItem'] },
    { table: 'products', actions: ['PutItem'], keys: '*#state' },
    { objects: 'search/*', actions: ['GetObject'] },
    { objects: 'incoming/*', actions: ['PutObject'] },
    { queue: 'catalog', actions: ['SendMessage'] },
    { table: 'merchants', actions: ['PutItem'], keys: '*#config' },
    {
      table: 'admin',
      actions: ['GetItem', 'BatchGetItem', 'Query', 'PutItem', 'UpdateItem', 'DeleteItem', 'BatchWriteItem'],
    },
  ],
  api: [
    ...ORDER_CHECKS,
    ...READ_ORDER_LISTS,
    UPDATE_CODE_USES,
    { table: 'buyers', actions: ['GetItem'] },
    { key: 'buyers', actions: ['GenerateDataKey', 'Decrypt'] },
    { table: 'products', actions: ['BatchGetItem'] },
    { table: 'admin', actions: ['GetItem'], keys: '*#api-keys' },
    { table: 'admin', actions: ['GetItem', 'PutItem'], keys: '*#api-requests' },
    { table: 'admin', actions: ['PutItem'], keys: '*#audit' },
  ],
  tick: [
    { table: 'merchants', actions: ['Scan'] },
    { table: 'orders', index: DUE_INDEX, actions: ['Query'] },
    { table: 'buyers', index: DUE_INDEX, actions: ['Query'] },
    { table: 'products', actions: ['BatchGetItem', 'UpdateItem'], keys: '*#state' },
    { queue: 'orders', actions: ['SendMessage'] },
    { queue: 'catalog', actions: ['SendMessage'] },
  ],
  'order-worker': [
    ...ORDER_CHECKS,
    { secrets: 'store', actions: ['GetSecretValue'] },
    { queue: 'catalog', actions: ['SendMessage'] },
    { table: 'buyers', actions: ['GetItem', 'PutItem', 'DeleteItem'] },
    ...SEND_MAIL,
    { table: 'admin', actions: ['BatchWriteItem'], keys: '*#list#*' },
    { table: 'invoices', actions: ['GetItem', 'Query', 'PutItem', 'UpdateItem'] },
    { key: 'invoices', actions: ['GenerateDataKey', 'Decrypt'] },
    { table: 'products', actions: ['BatchGetItem'] },
    UPDATE_STOCK,
    UPDATE_CODE_USES,
    COUNT_FOR_INSIGHT,
  ],
  'store-webhook': [
    READ_MERCHANTS,
    { secrets: 'store', actions: ['GetSecretValue'] },
    { queue: 'orders', actions: ['SendMessage'] },
  ],
  'mail-feedback': [MAIL_RECORDS],
  ingest: [
    READ_MERCHANTS,
    {
      table: 'products',
      actions: ['GetItem', 'BatchGetItem', 'Query', 'PutItem', 'UpdateItem', 'DeleteItem', 'BatchWriteItem'],
    },
    { objects: 'incoming/*', actions: ['GetObject'] },
    { objects: 'uploads/*', actions: ['GetObject', 'PutObject', 'AbortMultipartUpload'] },
    { objects: 'spools/*', actions: MANAGE_OBJECTS },
    { objects: 'crawls/*', actions: ['GetObject', 'PutObject'] },
    { objects: 'search/*', actions: MANAGE_OBJECTS },
    // Without this, S3 answers 403 instead of 404 for a missing object.
    { bucket: 'catalog', actions: ['ListBucket'] },
    { queue: 'catalog', actions: ['SendMessage'] },
    { secrets: 'catalog', actions: ['GetSecretValue'] },
    { roles: 'catalog', actions: ['AssumeRole'] },
  ],
  'catalog-stream': RECEIVE_CHANGES,
  'catalog-webhook': [...RECEIVE_CHANGES, { secrets: 'catalog', actions: ['GetSecretValue'] }],
  'catalog-lookup': [
    READ_MERCHANTS,
    { table: 'products', actions: ['BatchGetItem', 'PutItem'] },
    { table: 'products', actions: ['UpdateItem'], keys: '*#state' },
    { table: 'products', actions: ['Query'], keys: '*#rows#*' },
    { roles: 'catalog', actions: ['AssumeRole'] },
    { secrets: 'catalog', actions: ['GetSecretValue'] },
  ],
};

const MANAGE_ITEMS: TableAction[] = ['GetItem', 'PutItem', 'UpdateItem', 'DeleteItem', 'BatchWriteItem'];
const MANAGE_SECRETS: SecretAction[] = [
  'GetSecretValue',
  'CreateSecret',
  'PutSecretValue',
  'UpdateSecretVersionStage',
  'DeleteSecret',
];
const REDRIVE: QueueAction[] = ['GetQueueUrl', 'GetQueueAttributes', 'ReceiveMessage', 'DeleteMessage'];

/** For whoever runs the `chatshop` command against a stage. */
export const OPERATOR_GRANTS: Grant[] = [
  { table: 'merchants', actions: [...MANAGE_ITEMS, 'Scan'] },
  { table: 'products', actions: [...MANAGE_ITEMS, 'BatchGetItem', 'Query'] },
  { table: 'orders', actions: MANAGE_ITEMS },
  ...READ_ORDER_LISTS,
  { table: 'buyers', actions: [...MANAGE_ITEMS, 'BatchGetItem'] },
  { table: 'buyers', index: DUE_INDEX, actions: ['Query'] },
  { key: 'buyers', actions: ['GenerateDataKey', 'Decrypt'] },
  { table: 'invoices', actions: ['GetItem', 'Query', 'BatchWriteItem'] },
  { key: 'invoices', actions: ['Decrypt'] },
  { table: 'admin', actions: [...MANAGE_ITEMS, 'BatchGetItem', 'Query'] },
  { objects: 'uploads/*', actions: ['PutObject', 'AbortMultipartUpload'] },
  { objects: '*', actions: ['DeleteObject'] },
  { bucket: 'catalog', actions: ['ListBucket'] },
  { secrets: 'payments', actions: MANAGE_SECRETS },
  { secrets: 'catalog', actions: MANAGE_SECRETS },
  { secrets: 'store', actions: MANAGE_SECRETS },
  { queue: 'orders', actions: ['SendMessage', 'GetQueueAttributes'] },
  { queue: 'catalog', actions: ['SendMessage', 'GetQueueAttributes'] },
  { deadLetters: 'orders', actions: REDRIVE },
  { deadLetters: 'catalog', actions: REDRIVE },
];
