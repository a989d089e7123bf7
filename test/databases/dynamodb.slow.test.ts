import { CreateTableCommand, DynamoDBClient, PutItemCommand } from '@aws-sdk/client-dynamodb';
import { MINUTE } from '../../functions/platform/clock';
import { shopperAt } from '../support/shopper';
import { startTestStack, type TestStack } from '../support/stack';
import { addDatabaseShop } from './support';

const KEYS = { accessKeyId: 'merchant-key', secretAccessKey: 'merchant-secret' };

let stack: TestStack;
let client: DynamoDBClient;
let tableCount = 0;

beforeAll(async () => {
  stack = await startTestStack({ demo: false });
  client = new DynamoDBClient(stack.aws.clientOptions('merchant-key'));
});
afterAll(() => stack.stop());

const item = (id, price, rest = {}) => ({ id: { S: id }, name: { S: 'Tea' }, price: { N: price }, ...rest });

async function shopWith(items, source = {}, { keys = ['id'], secrets = KEYS } = {}) {
  const TableName = `merchant-products-${++tableCount}`;
  await client.send(
    new CreateTableCommand({
      TableName,
      BillingMode: 'PAY_PER_REQUEST',
      KeySchema: keys.map((AttributeName, at) => ({ AttributeName, KeyType: at === 0 ? 'HASH' : 'RANGE' })),
      AttributeDefinitions: keys.map((name) => ({
        AttributeName: name,
        AttributeType: Object.keys(items[0][name])[0],
      })),
    }),
  );
  const put = (Item) => client.send(new PutItemCommand({ TableName, Item }));
  for (const each of items) await put(each);
  const config = { engine: 'dynamodb', table: TableName, region: 'ap-south-1', ...source };
  const reads = () =>
    stack.awsCalls.filter(
      ({ action, parameters }) => parameters.TableName === TableName && /Scan|Query|Describe/.test(action),
    );
  return { ...(await addDatabaseShop(stack, config, secrets)), put, reads };
}

test("scans in pages with the merchant's keys, and keeps every digit", async () => {
  const variants = { L: ['1.15', '0.29'].map((price, at) => ({ M: item(`v${at}`, price) })) };
  const numbered = (id, price, rest) => item('', price, { id: { N: id }, kind: { S: 'product' }, ...rest });
  const items = [
    numbered('9007199254740993', '19.99'),
    numbered('2', '1', { variants }),
    numbered('3', '1.000000000000000000001'),
    numbered('4', '1', { kind: { S: 'order' } }),
  ];
  const shop = await shopWith(items, { pageSize: 1, where: { kind: 'product' } });

  expect((await shop.sync()).skipped).toMatchObject([{ id: '3' }]);
  expect(await shop.prices()).toEqual({ '9007199254740993': 1999, 2: [115, 29] });
  expect(new Set(shop.reads().map(({ caller }) => caller))).toEqual(new Set(['merchant-key']));
});

test("with neither keys nor a role, it does not fall back on the function's own", async () => {
  const shop = await shopWith([item('a', '1')], {}, { secrets: {} });
  expect((await shop.sync()).error).toMatch(/secret has no "accessKeyId"/);
  expect(shop.reads()).toEqual([]);
});

test("the price recheck queries a product's partition, under the merchant's role", async () => {
  const variant = (size, price) => item(size, price, { product: { S: 'tee' }, size: { S: size } });
  const source = {
    roleArn: 'arn:aws:iam::444455556666:role/chatshop-catalog-tee',
    mapping: { groupBy: 'product' },
  };
  const shop = await shopWith([variant('L', '600'), variant('S', '500')], source, {
    keys: ['product', 'id'],
    secrets: {},
  });
  await shop.sync();
  const shopper = await shopperAt(stack, shop.merchantKey, [
    { productId: 'tee', variantId: 'S', quantity: 1 },
  ]);
  await shop.put(variant('S', '550'));

  const refusal = await shopper.ask('createPaymentLink', await shopper.linkArgs());
  expect(refusal).toMatchObject({ errorCode: 'AMOUNT_MISMATCH', expectedAmount: 55_000 });
  expect(new Set(shop.reads().map(({ caller }) => caller))).toEqual(new Set(['chatshop-catalog-tee']));
  expect(stack.awsCalls.findLast(({ service }) => service === 'sts').parameters.ExternalId).toBe(
    `chatshop-${shop.merchantKey}`,
  );
});

test('a table that is not keyed by product sells from the stored record', async () => {
  const shop = await shopWith([item('a', '500', { pk: { S: 'PRODUCT#a' } })], {}, { keys: ['pk'] });
  await shop.sync();
  const shopper = await shopperAt(stack, shop.merchantKey, [{ productId: 'a', quantity: 1 }]);
  expect(await shopper.order()).toMatchObject({ amount: 50_000 });
  expect(stack.logs.join()).toContain('partition key is not the product id');
});

test('queries keep to their cap, and a long read goes on in the next invocation', async () => {
  const ids = ['a', 'b', 'c', 'd', 'e'];
  const shop = await shopWith(
    ids.map((id) => item(id, '1')),
    { pageSize: 1, queriesPerSecond: 1 },
  );
  const { sleep } = stack.clock;
  const waits = [];
  stack.clock.sleep = async (ms) => void (waits.push(ms), stack.clock.advance(4 * MINUTE));
  const report = await shop.sync().finally(() => (stack.clock.sleep = sleep));

  expect(report).toMatchObject({ outcome: 'succeeded', counts: { read: 5, skipped: 0 } });
  expect(report.invocations).toBeGreaterThan(1);
  expect(waits.length).toBeGreaterThan(2);
  expect(Math.max(...waits)).toBeLessThanOrEqual(1000);
});
