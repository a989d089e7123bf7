// The one description of what runs where. The CDK stack and the local stack are both built from it.

export type Setting =
  | 'STAGE'
  /** The API's origin, with no trailing slash. */
  | 'PUBLIC_URL'
  /** The domain under which each merchant has a host. Empty if there is none. */
  | 'SHOP_DOMAIN'
  /** Comma-separated browser origins that may call /mcp. Their hosts are also accepted in the Host header. */
  | 'ALLOWED_ORIGINS'
  /** Comma-separated hosts that a merchant's URL may name although they are private, or not HTTPS. */
  | 'ALLOWED_PRIVATE_HOSTS'
  /** The same for a UCP platform's profile. Any stranger can name one, so it is empty when deployed. */
  | 'PRIVATE_PROFILE_HOSTS'
  /** JSON: `PayuEndpoints`. */
  | 'PAYU_ENDPOINTS'
  /** JSON: `Quotas`. */
  | 'QUOTAS'
  /** Secret names are `<prefix>/<kind>/<merchantKey>`, for the kinds `payments`, `catalog` and `store`. */
  | 'SECRET_PREFIX'
  /** The address that emails come from. Empty in a stage that sends none. */
  | 'MAIL_FROM'
  | 'MAIL_CONFIGURATION_SET'
  /** Whom a sandbox order may email: `merchant` for its own addresses, or `anyone` where no email leaves the machine. */
  | 'MAIL_TEST_RECIPIENTS'
  | 'WIDGET_FILE'
  | 'CATALOG_LOOKUP_FUNCTION'
  | 'BUYER_KEY_ID'
  | 'CATALOG_BUCKET'
  | 'MERCHANTS_TABLE'
  | 'PRODUCTS_TABLE'
  | 'ORDERS_TABLE'
  | 'BUYERS_TABLE'
  | 'INVOICES_TABLE'
  | 'ADMIN_TABLE'
  | 'ORDER_QUEUE_URL'
  | 'CATALOG_QUEUE_URL';

export interface KeyAttribute {
  name: string;
  type: 'S' | 'N';
}

/** Indexes hold keys only: a reader re-reads the item, so a stale index never yields stale data. */
export interface IndexSpec {
  name: string;
  partitionKey: KeyAttribute;
  sortKey: KeyAttribute;
}

export interface TableSpec {
  setting: Setting;
  partitionKey: KeyAttribute;
  sortKey?: KeyAttribute;
  indexes: IndexSpec[];
  ttlAttribute?: string;
  /** False where a backup would keep erased personal data alive. */
  backedUp: boolean;
}

const pk: KeyAttribute = { name: 'pk', type: 'S' };

/** Sparse: only items with work ahead of them carry these attributes. */
export const DUE_INDEX: IndexSpec = {
  name: 'due',
  partitionKey: { name: 'dueShard', type: 'N' },
  sortKey: { name: 'dueAt', type: 'N' },
};

export const ORDERS_BY_MERCHANT_INDEX: IndexSpec = {
  name: 'byMerchant',
  partitionKey: { name: 'merchantKey', type: 'S' },
  sortKey: { name: 'createdAt', type: 'N' },
};

/** Sparse: only paid orders have `paidAt`. */
export const ORDERS_BY_PAYMENT_INDEX: IndexSpec = {
  name: 'byPaidAt',
  partitionKey: { name: 'merchantKey', type: 'S' },
  sortKey: { name: 'paidAt', type: 'N' },
};

export type TableName = 'merchants' | 'products' | 'orders' | 'buyers' | 'invoices' | 'admin';

/** A merchant's items have a `pk` that starts with `<merchantKey>#`. */
export const TABLES: Record<TableName, TableSpec> = {
  merchants: { setting: 'MERCHANTS_TABLE', partitionKey: pk, indexes: [], backedUp: true },
  products: {
    setting: 'PRODUCTS_TABLE',
    partitionKey: pk,
    sortKey: { name: 'sk', type: 'S' },
    indexes: [],
    ttlAttribute: 'ttl',
    backedUp: true,
  },
  orders: {
    setting: 'ORDERS_TABLE',
    partitionKey: pk,
    indexes: [DUE_INDEX, ORDERS_BY_MERCHANT_INDEX, ORDERS_BY_PAYMENT_INDEX],
    ttlAttribute: 'ttl',
    backedUp: true,
  },
  buyers: {
    setting: 'BUYERS_TABLE',
    partitionKey: pk,
    indexes: [DUE_INDEX],
    ttlAttribute: 'ttl',
    backedUp: false,
  },
  invoices: {
    setting: 'INVOICES_TABLE',
    partitionKey: pk,
    sortKey: { name: 'sk', type: 'S' },
    indexes: [],
    ttlAttribute: 'ttl',
    backedUp: true,
  },
  admin: {
    setting: 'ADMIN_TABLE',
    partitionKey: pk,
    sortKey: { name: 'sk', type: 'S' },
    indexes: [],
    ttlAttribute: 'ttl',
    backedUp: true,
  },
};

export interface QueueSpec {
  setting: Setting;
  batchSize: number;
  /** Deliveries before a message moves to the dead-letter queue. */
  maxReceiveCount: number;
}

export type QueueName = 'orders' | 'catalog';

export const QUEUES: Record<QueueName, QueueSpec> = {
  orders: { setting: 'ORDER_QUEUE_URL', batchSize: 10, maxReceiveCount: 5 },
  catalog: { setting: 'CATALOG_QUEUE_URL', batchSize: 1, maxReceiveCount: 3 },
};

/** AWS's advice: a message stays hidden for six times its function's timeout. */
export const VISIBILITY_FACTOR = 6;

export interface Route {
  method: 'GET' | 'POST' | 'ANY';
  /** In API Gateway's syntax, where `{rest+}` matches the remainder of the path. */
  path: string;
}

export interface FunctionSpec {
  memoryMb: number;
  timeoutSeconds: number;
  /** Temporary storage, where Lambda's 512 MB is too little. */
  diskMb?: number;
  /** It reaches merchants' own systems, so it joins the stage's VPC if there is one. */
  inVpc?: true;
  settings: Setting[];
  routes?: Route[];
  /** The queue that it consumes, reporting failures per message. */
  queue?: QueueName;
  everyMinute?: true;
}

/** Each is the file `functions/handlers/<name>.ts`. */
export type FunctionName =
  | 'mcp'
  | 'notify'
  | 'pages'
  | 'checkout'
  | 'ucp'
  | 'console'
  | 'api'
  | 'tick'
  | 'order-worker'
  | 'store-webhook'
  | 'mail-feedback'
  | 'ingest'
  | 'catalog-webhook'
  | 'catalog-lookup'
  | 'catalog-stream';

const COMMON: Setting[] = ['STAGE', 'PUBLIC_URL', 'SHOP_DOMAIN', 'MAIL_FROM', 'MERCHANTS_TABLE'];
const ORDER_CHECKS: Setting[] = [
  'ORDERS_TABLE',
  'ORDER_QUEUE_URL',
  'SECRET_PREFIX',
  'PAYU_ENDPOINTS',
  'QUOTAS',
];
const BUYER_DETAILS: Setting[] = ['BUYERS_TABLE', 'BUYER_KEY_ID'];
const MAIL: Setting[] = ['MAIL_CONFIGURATION_SET', 'MAIL_TEST_RECIPIENTS', 'ADMIN_TABLE', 'BUYER_KEY_ID'];
const CATALOG: Setting[] = ['PRODUCTS_TABLE', 'CATALOG_BUCKET'];

export const FUNCTIONS: Record<FunctionName, FunctionSpec> = {
  mcp: {
    memoryMb: 1769,
    timeoutSeconds: 29,
    settings: [
      ...COMMON,
      ...ORDER_CHECKS,
      ...BUYER_DETAILS,
      ...CATALOG,
      'ADMIN_TABLE',
      'ALLOWED_ORIGINS',
      'ALLOWED_PRIVATE_HOSTS',
      'WIDGET_FILE',
      'CATALOG_LOOKUP_FUNCTION',
    ],
    routes: [
      { method: 'ANY', path: '/mcp' },
      { method: 'GET', path: '/.well-known/oauth-protected-resource' },
      { method: 'GET', path: '/.well-known/oauth-protected-resource/mcp' },
    ],
  },
  notify: {
    memoryMb: 512,
    timeoutSeconds: 29,
    settings: [...COMMON, ...ORDER_CHECKS],
    routes: [{ method: 'POST', path: '/payu/notify' }],
  },
  pages: {
    memoryMb: 512,
    timeoutSeconds: 15,
    settings: [...COMMON, 'ORDERS_TABLE', 'ORDER_QUEUE_URL'],
    routes: [
      { method: 'GET', path: '/pay/{rest+}' },
      { method: 'GET', path: '/payu/return/{rest+}' },
      { method: 'POST', path: '/payu/return/{rest+}' },
      { method: 'GET', path: '/health' },
      { method: 'GET', path: '/.well-known/openai-apps-challenge' },
    ],
  },
  checkout: {
    memoryMb: 1024,
    timeoutSeconds: 29,
    settings: [
      ...COMMON,
      ...ORDER_CHECKS,
      ...BUYER_DETAILS,
      'PRODUCTS_TABLE',
      'ADMIN_TABLE',
      'CATALOG_LOOKUP_FUNCTION',
    ],
    routes: [
      { method: 'GET', path: '/checkout/{rest+}' },
      { method: 'POST', path: '/checkout/{rest+}' },
      { method: 'GET', path: '/orders/{merchantKey}' },
      { method: 'POST', path: '/orders/{merchantKey}' },
    ],
  },
  ucp: {
    memoryMb: 1769,
    timeoutSeconds: 29,
    settings: [
      ...COMMON,
      ...ORDER_CHECKS,
      ...BUYER_DETAILS,
      ...CATALOG,
      'ADMIN_TABLE',
      'ALLOWED_ORIGINS',
      'PRIVATE_PROFILE_HOSTS',
    ],
    routes: [
      { method: 'GET', path: '/.well-known/ucp' },
      { method: 'ANY', path: '/ucp/{rest+}' },
    ],
  },
  console: {
    memoryMb: 1769,
    timeoutSeconds: 29,
    settings: [
      ...COMMON,
      ...ORDER_CHECKS,
      ...MAIL,
      ...CATALOG,
      'BUYERS_TABLE',
      'INVOICES_TABLE',
      'CATALOG_QUEUE_URL',
    ],
    routes: [
      { method: 'ANY', path: '/console' },
      { method: 'ANY', path: '/console/{rest+}' },
    ],
  },
  api: {
    memoryMb: 1024,
    timeoutSeconds: 29,
    settings: [
      ...COMMON,
      ...ORDER_CHECKS,
      ...BUYER_DETAILS,
      'ADMIN_TABLE',
      'INVOICES_TABLE',
      'PRODUCTS_TABLE',
    ],
    routes: [{ method: 'ANY', path: '/merchant/v1/{rest+}' }],
  },
  tick: {
    memoryMb: 512,
    timeoutSeconds: 55,
    settings: [
      ...COMMON,
      'ORDERS_TABLE',
      'BUYERS_TABLE',
      'ORDER_QUEUE_URL',
      'PRODUCTS_TABLE',
      'CATALOG_QUEUE_URL',
    ],
    everyMinute: true,
  },
  'order-worker': {
    memoryMb: 512,
    timeoutSeconds: 60,
    settings: [
      ...COMMON,
      ...ORDER_CHECKS,
      ...BUYER_DETAILS,
      ...MAIL,
      'INVOICES_TABLE',
      'PRODUCTS_TABLE',
      'CATALOG_QUEUE_URL',
      'ALLOWED_PRIVATE_HOSTS',
    ],
    queue: 'orders',
  },
  'store-webhook': {
    memoryMb: 512,
    timeoutSeconds: 15,
    settings: [...COMMON, 'ORDER_QUEUE_URL', 'SECRET_PREFIX'],
    routes: [{ method: 'POST', path: '/store/webhook' }],
  },
  'mail-feedback': { memoryMb: 256, timeoutSeconds: 15, settings: ['STAGE', 'ADMIN_TABLE'] },
  ingest: {
    memoryMb: 2048,
    timeoutSeconds: 900,
    diskMb: 6144,
    inVpc: true,
    settings: [...COMMON, ...CATALOG, 'CATALOG_QUEUE_URL', 'SECRET_PREFIX', 'ALLOWED_PRIVATE_HOSTS'],
    queue: 'catalog',
  },
  'catalog-webhook': {
    memoryMb: 512,
    timeoutSeconds: 15,
    settings: [...COMMON, 'PRODUCTS_TABLE', 'CATALOG_QUEUE_URL', 'SECRET_PREFIX'],
    routes: [{ method: 'POST', path: '/catalog/webhook' }],
  },
  'catalog-stream': {
    memoryMb: 1024,
    timeoutSeconds: 60,
    settings: [...COMMON, 'PRODUCTS_TABLE', 'CATALOG_QUEUE_URL'],
  },
  'catalog-lookup': {
    memoryMb: 1769,
    timeoutSeconds: 15,
    inVpc: true,
    settings: [...COMMON, 'PRODUCTS_TABLE', 'SECRET_PREFIX', 'ALLOWED_PRIVATE_HOSTS'],
  },
};
