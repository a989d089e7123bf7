// Runs what `cdk synth` really produced: its bundles, environments and policies.
import { readdirSync, readFileSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { isBuiltin } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DAY, HOUR, MINUTE } from '../../functions/platform/clock';
import { FUNCTIONS } from '../../functions/platform/topology';
import { GRANTS, OPERATOR_GRANTS } from '../../lib/grants';
import { toStatements } from '../../lib/statements';
import { arn, REGION } from '../../local/aws/protocol';
import { deniedCalls, isAllowed, localArns } from '../support/iam';
import { FEED, later, newShopper, shopperAt } from '../support/shopper';
import { startTestStack, type TestStack } from '../support/stack';
import { asDeployed, readJson, ROOT, startLambdaProcess, synthesize } from './deployment';

const NAMES = Object.keys(FUNCTIONS);
const CATALOG_FUNCTIONS = NAMES.filter((name) => name === 'ingest' || name.startsWith('catalog-'));

let folder: string;
let template;

beforeAll(async () => {
  // Outside the project, so that a bundle cannot reach its packages.
  folder = await mkdtemp(join(tmpdir(), 'chatshop-synth-'));
  template = await synthesize('prod', folder);
}, 300_000);
afterAll(() => rm(folder, { recursive: true, force: true }));

describe('what is in the bundles', () => {
  const metafileOf = (name) => readJson(folder, 'bundles', `${name}.meta.json`);
  const packagesIn = (name) =>
    Object.values(metafileOf(name).outputs)
      .flatMap(({ inputs }) => Object.keys(inputs))
      .flatMap((path) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []);
  const holdersOf = (pattern) => NAMES.filter((name) => packagesIn(name).some((each) => pattern.test(each)));

  test('only mcp and ucp hold the MCP SDK', () => {
    expect(holdersOf(/^@modelcontextprotocol\//)).toEqual(['mcp', 'ucp']);
  });

  test("only catalog functions hold a database driver or a file parser, but for the console's shipments CSV", () => {
    expect(holdersOf(/^csv-parse$/).sort()).toEqual(['console', 'ingest']);
    const holders = holdersOf(
      /^(pg|mysql2|mssql|tedious|mongodb|ssh2|basic-ftp|read-excel-file|sax|stream-json|cheerio|htmlparser2)$/,
    );
    expect(holders).toContain('ingest');
    expect(CATALOG_FUNCTIONS).toEqual(expect.arrayContaining(holders));
  });

  test.each(NAMES)('%s imports nothing from outside but Node itself', (name) => {
    const missing = Object.values(metafileOf(name).outputs)
      .flatMap(({ imports }) => imports)
      .filter(({ external, kind }) => external && kind === 'import-statement')
      .filter(({ path }) => !isBuiltin(path));
    expect(missing).toEqual([]);
  });

  test('a lazily imported CommonJS package is used through its default export, the only one that survives', () => {
    const misused = NAMES.flatMap((name) => {
      const { inputs } = metafileOf(name);
      return Object.entries(inputs)
        .filter(([path]) => path.startsWith('functions/'))
        .flatMap(([path, { imports }]) =>
          imports
            .filter(({ kind, path }) => kind === 'dynamic-import' && inputs[path]?.format === 'cjs')
            .map(({ original }) => [path, original]),
        );
    }).filter(([path, original]) => {
      const lines = readFileSync(join(ROOT, path), 'utf8').split('\n');
      return lines.some((line) => line.includes(`import('${original}')`) && !line.includes('default'));
    });
    expect(misused).toEqual([]);
  });
});

describe('the bundles, each in its own process with its own environment', () => {
  const processes = new Map();
  let stack: TestStack;
  let deployed;

  function start(name) {
    const { asset, handler, variables } = deployed.functions.get(name);
    const { env } = stack.runtime;
    const task = join(folder, asset);
    const local = {
      WIDGET_FILE: variables.WIDGET_FILE?.replace('/var/task', task),
      PAYU_ENDPOINTS: env.PAYU_ENDPOINTS,
      ALLOWED_PRIVATE_HOSTS: env.ALLOWED_PRIVATE_HOSTS,
    };
    return startLambdaProcess({
      folder: task,
      handler,
      env: {
        ...Object.fromEntries(Object.entries(variables).map(([key, value]) => [key, local[key] ?? value])),
        AWS_REGION: REGION,
        AWS_ACCESS_KEY_ID: name,
        AWS_SECRET_ACCESS_KEY: 'local',
        AWS_ENDPOINT_URL: stack.aws.endpoint,
        AWS_EC2_METADATA_DISABLED: 'true',
        AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
        HOME: task,
      },
      writeLine: (line) => stack.logs.push(line),
    });
  }
  const processOf = (name) => processes.get(name) ?? processes.set(name, start(name)).get(name);

  beforeAll(async () => {
    stack = await startTestStack({
      demo: false,
      loadHandler: async (name) => ({
        createHandler: () => (event, context) =>
          processOf(name).ask('invoke', {
            event,
            awsRequestId: context.awsRequestId,
            remainingMs: context.getRemainingTimeInMillis(),
          }),
      }),
    });
    deployed = asDeployed(template, stack.runtime.env);
  });
  afterAll(async () => {
    await stack.stop().finally(() => processes.forEach((child) => child.stop()));
  });

  test('sync a catalog, sell from it, and hand the order over', async () => {
    const shopper = await newShopper(stack);
    const { products } = await shopper.ask('listProducts', { searchQuery: 'plum' });
    expect(products).toMatchObject([{ id: 'jam', price: 7495 }]);
    const { contents } = await shopper.client.readResource({ uri: 'app://app' });
    expect(contents[0].text).toMatch(/^<!doctype html>.*<script>.{1000}/s);

    const order = await shopper.order({ items: [{ productId: 'jam', quantity: 2 }] });
    expect(await (await fetch(order.payUrl)).text()).toContain('Plum jam');
    await stack.payu.pay(order.invoiceNumber);
    await stack.tick();

    expect(await shopper.verify(order)).toMatchObject({ status: 'success', amount: 14990 });
    expect(stack.events(shopper.merchantKey)).toMatchObject([
      { type: 'order.paid', data: { amount: 14990, buyer: { address: { postalCode: '560001' } } } },
    ]);
    expect([...processes.keys()]).toEqual(
      expect.arrayContaining(['ingest', 'mcp', 'pages', 'notify', 'order-worker', 'tick']),
    );
    expect(stack.logs.filter((line) => line.includes('"ERROR"'))).toEqual([]);
    expect(
      deniedCalls(
        stack.awsCalls.filter(({ caller }) => caller !== 'operator'),
        deployed.policies,
      ),
    ).toEqual([]);
  });

  test('count under the namespace and dimension that the alarms watch', () => {
    const line = stack.logs.map((text) => JSON.parse(text)).find(({ OrdersPaid }) => OrdersPaid);
    const [{ Namespace, Dimensions }] = line._aws.CloudWatchMetrics;
    const { Properties: alarm } = Object.values(template.Resources).find(
      ({ Properties }) => Properties.MetricName === 'OrdersNeedingAttention',
    );
    expect(alarm).toMatchObject({
      Namespace,
      Dimensions: Dimensions[0].map((Name) => ({ Name, Value: line[Name] })),
    });
  });

  test.each(NAMES)(
    '%s can load every lazy part, and reads no setting that it was not given',
    async (name) => {
      expect(await processOf(name).ask('loadEveryChunk')).toBeGreaterThan(1);
      const unset = await processOf(name).ask('unsetReads');
      expect(unset.filter((variable) => variable in deployed.settings)).toEqual([]);
      expect(Object.keys(deployed.functions.get(name).variables).sort()).toEqual(
        [...new Set(FUNCTIONS[name].settings)].sort(),
      );
    },
  );

  test('have no other way to read the environment than the settings', () => {
    const readers = readdirSync(join(ROOT, 'functions'), { recursive: true }).filter(
      (path) =>
        path.endsWith('.ts') && /process\.env/.test(readFileSync(join(ROOT, 'functions', path), 'utf8')),
    );
    expect(readers).toEqual([join('handlers', 'lambda.ts')]);
  });

  test('the Settings output gives the command line all that the local stack does', () => {
    const {
      STAGE,
      WIDGET_FILE,
      PAYU_ENDPOINTS,
      QUOTAS,
      ALLOWED_ORIGINS,
      ALLOWED_PRIVATE_HOSTS,
      MAIL_FROM,
      MAIL_TEST_RECIPIENTS,
      PRIVATE_PROFILE_HOSTS,
      ...resources
    } = stack.runtime.env;
    expect(Object.keys(deployed.settings).sort()).toEqual(Object.keys(stack.runtime.env).sort());
    expect(deployed.settings).toMatchObject({
      ...resources,
      STAGE: 'prod',
      PRIVATE_PROFILE_HOSTS: '',
      MAIL_TEST_RECIPIENTS: 'merchant',
    });
  });
});

describe('the policies', () => {
  let stack: TestStack;
  let policies;

  beforeAll(async () => {
    stack = await startTestStack({ demo: false });
    ({ policies } = asDeployed(template, stack.runtime.env));
  });
  afterAll(() => stack.stop());

  test("allow every call in an order's and a catalog's life, the operator's included", async () => {
    const merchant = await stack.addMerchant({}, { feed: FEED });
    const shopper = await shopperAt(stack, merchant.merchantKey);
    const cli = async (...args) =>
      expect(await stack.cli([...args, '--merchant', merchant.merchantKey])).toMatchObject({ code: 0 });

    await shopper.ask('listProducts', { searchQuery: 'tea' });
    await shopper.ask('requestBuyerDetails');
    const paid = await shopper.paidOrder();
    const dropped = await shopper.order();
    await fetch(dropped.payUrl.replace('/pay/', '/payu/return/success/'));
    await shopper.ask('cancelPaymentLink', { invoiceNumber: dropped.invoiceNumber });
    await stack.payu.pay((await shopper.order()).invoiceNumber, { notify: false });
    await later(stack, 2 * MINUTE);

    const feed = join(folder, 'feed.csv');
    await writeFile(feed, FEED.replace(/gone.*\n/, 'rice,Red rice,Pantry,90.00,\n'));
    await cli('catalog', 'push', feed);
    await cli('orders', 'export');
    await cli('orders', 'refund', paid.invoiceNumber, '--yes');
    await later(stack, HOUR);
    await stack.loadFeed(merchant, FEED);
    await later(stack, 3 * DAY);
    expect((await stack.cli(['redrive'])).code).toBe(0);

    expect(deniedCalls(stack.awsCalls, policies)).toEqual([]);
    const seen = stack.awsCalls.map(({ caller, service, action }) => `${caller} ${service}:${action}`);
    expect(seen).toEqual(
      expect.arrayContaining([
        'mcp kms:GenerateDataKey',
        'mcp s3:GetObject',
        'notify secretsmanager:GetSecretValue',
        'pages sqs:SendMessageBatch',
        'tick dynamodb:Query',
        'order-worker dynamodb:DeleteItem',
        'ingest s3:DeleteObject',
        'operator kms:Decrypt',
        'operator sqs:ReceiveMessage',
      ]),
    );

    // The same recorded calls, had the function that parses strangers' files made them.
    const stolen = stack.awsCalls
      .filter(({ caller }) => caller === 'order-worker')
      .map((call) => ({ ...call, caller: 'ingest' }));
    expect(deniedCalls(stolen, policies).join('\n')).toMatch(
      /^(?=.*kms:Decrypt)(?=.*GetItem on \S+-buyers)(?=.*GetItem on \S+-orders)(?=.*\/payments\/)/s,
    );
  });

  test('hold the grants that every other test checks its calls against', () => {
    const catalogRoles = ['arn:aws:iam::*:role/chatshop-catalog-*'];
    const arns = { ...localArns(stack.runtime.env), catalogRoles, email: { from: '', resources: [] } };
    const permissions = (statements) =>
      statements.flatMap(({ Effect, Action, Resource, Condition }) =>
        [Action]
          .flat()
          .flatMap((action) =>
            [Resource].flat().map((arn) => JSON.stringify([Effect, action, arn, Condition])),
          ),
      );
    for (const [name, grants] of Object.entries({ ...GRANTS, operator: OPERATOR_GRANTS })) {
      expect(permissions(policies.get(name))).toEqual(
        expect.arrayContaining(permissions(toStatements(grants, arns))),
      );
    }
  });

  const BUYER_CONTEXT = {
    'kms:EncryptionContextKeys': ['merchantKey', 'buyerRef'],
    'kms:EncryptionContext:merchantKey': 'shop',
    'kms:EncryptionContext:buyerRef': 'br_1',
  };
  const secret = (path) => () => arn('secretsmanager', `secret:chatshop/${path}/shop-Ab12Cd`);
  const table = (name) => (arns) => arns.table(name);
  const key = (arns) => arns.buyerKey;
  const BUYER_READERS = ['mcp', 'checkout', 'ucp', 'console', 'api', 'order-worker'];
  const CONFIG_KEY = { 'dynamodb:LeadingKeys': ['shop#config'] };
  const ORDER_KEY = { 'dynamodb:LeadingKeys': ['shop#order#1'] };

  test.each([
    ['kms:GenerateDataKey', 'the key', BUYER_READERS, key, BUYER_CONTEXT],
    ['kms:Decrypt', 'the key', BUYER_READERS, key, BUYER_CONTEXT],
    ['kms:Decrypt', 'the key with no context', [], key, {}],
    ['dynamodb:GetItem', 'buyers', BUYER_READERS, table('buyers'), {}],
    ['dynamodb:Query', 'buyers', [], table('buyers'), {}],
    ['dynamodb:Scan', 'buyers', [], table('buyers'), {}],
    ['dynamodb:GetItem', 'an order', [...BUYER_READERS, 'notify', 'pages'], table('orders'), ORDER_KEY],
    ['dynamodb:UpdateItem', 'an order', [], table('orders'), ORDER_KEY],
    ['dynamodb:DeleteItem', 'an order', [], table('orders'), ORDER_KEY],
    ['dynamodb:Scan', 'orders', [], table('orders'), {}],
    ...['PutItem', 'UpdateItem', 'DeleteItem', 'BatchWriteItem'].map((action) => [
      `dynamodb:${action}`,
      'merchants',
      action === 'PutItem' ? ['console'] : [],
      table('merchants'),
      CONFIG_KEY,
    ]),
    ['secretsmanager:GetSecretValue', 'a salt', [...BUYER_READERS, 'notify'], secret('local/payments'), {}],
    [
      'secretsmanager:GetSecretValue',
      "a store's order key",
      ['order-worker', 'store-webhook'],
      secret('local/store'),
      {},
    ],
    ['secretsmanager:GetSecretValue', "another stage's salt", [], secret('local2/payments'), {}],
    ['secretsmanager:PutSecretValue', 'a salt', [], secret('local/payments'), {}],
  ])('give %s on %s to exactly %j', (action, _what, allowed, resourceOf, context) => {
    const request = { action, resource: resourceOf(localArns(stack.runtime.env)), context };
    expect(NAMES.filter((name) => isAllowed(policies.get(name), request)).sort()).toEqual(
      [...allowed].sort(),
    );
  });

  test("fit IAM's size limits with room for longer names, and name every action", () => {
    for (const [name, statements] of policies) {
      // A role has 10,240 characters, of which a stage's catalog roles or streams may take 5,000.
      const limit = name === 'operator' ? 6144 : CATALOG_FUNCTIONS.includes(name) ? 5240 : 10_240;
      expect(JSON.stringify(statements).length * 1.3).toBeLessThan(limit);
      expect(statements.flatMap(({ Action }) => Action).join()).not.toContain('*');
    }
  });
});
