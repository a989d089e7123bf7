import { existsSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { paginateScan } from '@aws-sdk/lib-dynamodb';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { pushFeed } from '../../functions/ingestion/sync/operator';
import type { Merchant } from '../../functions/merchants/merchant';
import {
  type CatalogSecrets,
  openSecretStore,
  type PaymentSecrets,
  type PayuCredentials,
  readSecret,
} from '../../functions/merchants/secrets';
import { openTable } from '../../functions/platform/table';
import type { TableName } from '../../functions/platform/topology';
import type { AwsCall } from '../../local/aws/server';
import { DEMO_SHOPS, shopFileOn } from '../../local/demo/merchants';
import {
  installDiscounts,
  installMerchant,
  type LocalMerchantFile,
  simulatorCredentials,
  storeMerchant,
} from '../../local/install-merchant';
import { type StackOptions, startStack } from '../../local/stack';
import { type CliOptions, runCli } from './cli';
import { createTestClock, type TestClock } from './clock';
import { assertGranted } from './iam';
import { assertRemovable } from './removable';

export interface TestStackOptions extends Partial<StackOptions> {
  /** Loads the merchants `demo` and `demo2`. On by default. */
  demo?: boolean;
  clock?: TestClock;
}

export interface MerchantExtras {
  /** A file's path, or CSV text. */
  feed?: string;
  /** PayU credentials, or parts of the whole payments secret. The simulator refuses any that start "wrong". */
  secrets?: Partial<PayuCredentials & PaymentSecrets>;
  catalogSecrets?: CatalogSecrets;
}

export type TestStack = Awaited<ReturnType<typeof startTestStack>>;
export type TestClient = Awaited<ReturnType<TestStack['connect']>>;

/** The local stack on a free port. Queues run by themselves; the schedule runs only on `tick()`. */
export async function startTestStack({
  demo = true,
  clock = createTestClock(),
  ...options
}: TestStackOptions = {}) {
  /** Every line that any function has written. Set CHATSHOP_TEST_LOGS=1 to see them as they come. */
  const logs: string[] = [];
  const awsCalls: AwsCall[] = [];
  const clients: Client[] = [];
  const stack = await startStack({
    clock,
    scheduled: false,
    writeLine(line, source) {
      logs.push(line);
      const isCrash = line.includes('"message":"Crashed"');
      if (isCrash || process.env.CHATSHOP_TEST_LOGS) process.stderr.write(`${source} ${line}\n`);
    },
    ...options,
  });
  const { runtime, url } = stack;
  stack.aws.observe((call) => awsCalls.push(call));
  let merchantCount = 0;

  /** Loads a file's path, or CSV text, through the real ingestion function. */
  async function loadFeed(merchant: Merchant, feed: string) {
    if (!feed.includes('\n') || existsSync(feed)) return pushFeed(runtime, merchant, feed);
    const folder = await mkdtemp(join(tmpdir(), 'chatshop-feed-'));
    try {
      await writeFile(join(folder, 'feed.csv'), feed);
      return await pushFeed(runtime, merchant, join(folder, 'feed.csv'));
    } finally {
      await rm(folder, { recursive: true });
    }
  }

  /** Whatever the file leaves out is filled in. Give `handoff: { webhookUrl: undefined }` for no webhook. */
  async function addMerchant(file: Partial<LocalMerchantFile> = {}, extras: MerchantExtras = {}) {
    const { merchantKey = `shop${++merchantCount}` } = file;
    const { payu, webhookSecrets, ...credentials } = extras.secrets ?? {};
    let merchant = await installMerchant(
      stack,
      { ...file, merchantKey },
      { ...simulatorCredentials(merchantKey), ...credentials },
    );
    const stored =
      (payu || webhookSecrets) && (await readSecret(openSecretStore(runtime), 'payments', merchant));
    const payments = stored && {
      payu: payu ?? stored.payu,
      webhookSecrets: webhookSecrets ?? stored.webhookSecrets,
    };
    if (payments || extras.catalogSecrets)
      merchant = await storeMerchant(runtime, merchant, { payments, catalog: extras.catalogSecrets });
    const report = extras.feed === undefined ? undefined : await loadFeed(merchant, extras.feed);
    if (report && report.outcome !== 'succeeded') throw new Error(`The feed was not loaded: ${report.error}`);
    return merchant;
  }

  const connectorUrl = (merchantKey: string) => `${url}/mcp?merchantKey=${merchantKey}`;

  /** The official client. It has listed the tools, so it checks every result against its output schema. */
  async function connect(merchantKey: string, headers?: Record<string, string>) {
    const client = new Client({ name: 'chatshop-tests', version: '1.0.0' });
    clients.push(client);
    const address = new URL(connectorUrl(merchantKey));
    await client.connect(new StreamableHTTPClientTransport(address, { requestInit: { headers } }));
    const { tools } = await client.listTools();
    const call = (name: string, args: object = {}, meta?: Record<string, unknown>) =>
      client.callTool({ name, arguments: { ...args }, _meta: meta }) as Promise<CallToolResult>;
    return Object.assign(client, { tools, call });
  }

  // The operator may scan only the merchants table.
  const ownRuntime = { ...runtime, aws: stack.aws.clientOptions('local') };
  async function scan(tableName: TableName) {
    const { client, name } = openTable(ownRuntime, tableName);
    const items = [];
    for await (const { Items = [] } of paginateScan({ client }, { TableName: name })) items.push(...Items);
    return items;
  }

  /** Fails the test if a function made an AWS call that its deployed role would refuse, or stored what would outlive its merchant. */
  async function stop() {
    await Promise.all(clients.map((client) => client.close()));
    await stack.stop();
    if (!options.loadHandler) assertGranted(awsCalls, runtime.env);
    if (!options.loadHandler) assertRemovable(awsCalls, runtime.env);
  }

  try {
    for (const shop of demo ? DEMO_SHOPS : []) {
      const merchant = await addMerchant(shopFileOn(url, shop), { feed: shop.feed });
      await installDiscounts(runtime, merchant, shop.discounts);
    }
  } catch (error) {
    await stop();
    throw error;
  }

  return {
    ...stack,
    clock,
    logs,
    awsCalls,
    addMerchant,
    loadFeed,
    connectorUrl,
    connect,
    scan,
    stop,
    idle: stack.queues.idle,
    events: stack.endpoint.events,
    emails: stack.aws.ses.emails,
    cli: (args: string[], cliOptions?: CliOptions) => runCli(args, { stack, ...cliOptions }),
  };
}
