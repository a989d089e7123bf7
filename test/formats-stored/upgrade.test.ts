import { PutCommand } from '@aws-sdk/lib-dynamodb';
import { upgradeOnRead } from '../../functions/platform/stored-format';
import { openTable } from '../../functions/platform/table';
import { newShopper } from '../support/shopper';
import { startTestStack } from '../support/stack';

const step = (name) => (older) => ({ ...older, steps: [...older.steps, name] });
const upgrade = upgradeOnRead('note', [step('1 to 2'), step('2 to 3')]);

test.each([
  [undefined, ['1 to 2', '2 to 3']],
  [1, ['1 to 2', '2 to 3']],
  [2, ['2 to 3']],
  [3, []],
])('format version %s takes the steps %j', (formatVersion, steps) => {
  expect(upgrade({ formatVersion, text: 'kept', steps: [] })).toEqual({
    formatVersion: 3,
    text: 'kept',
    steps,
  });
});

test('the next format version is refused', () => {
  expect(() => upgrade({ formatVersion: 4, steps: [] })).toThrow(/newer release.* note \(format 4\)/);
});

test('records that a newer release stored are refused, and left as they are', async () => {
  const stack = await startTestStack({ demo: false });
  async function makeNewer(tableName, isWanted) {
    const { client, name } = openTable(stack.runtime, tableName);
    const Item = { ...(await stack.scan(tableName)).find(isWanted), formatVersion: 99 };
    await client.send(new PutCommand({ TableName: name, Item }));
    return Item;
  }
  try {
    const shopper = await newShopper(stack);
    const link = await shopper.order();
    const order = await makeNewer(
      'orders',
      (item) => item.invoiceNumber === link.invoiceNumber && item.events,
    );
    expect(await shopper.ask('cancelPaymentLink', { invoiceNumber: link.invoiceNumber })).toMatchObject({
      errorCode: 'INTERNAL_ERROR',
    });
    expect(stack.logs.join()).toContain('stored this order (format 99)');
    expect(await stack.scan('orders')).toContainEqual(order);

    const merchant = await makeNewer('merchants', (item) => item.merchant);
    expect(await stack.cli(['merchant', 'suspend', shopper.merchantKey])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('stored this merchant (format 99)'),
    });
    expect(await stack.scan('merchants')).toContainEqual(merchant);
  } finally {
    await stack.stop();
  }
});
