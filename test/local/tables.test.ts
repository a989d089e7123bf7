import {
  CreateTableCommand,
  DeleteTableCommand,
  DescribeTableCommand,
  DynamoDBClient,
  ListTablesCommand,
} from '@aws-sdk/client-dynamodb';
import { PutCommand } from '@aws-sdk/lib-dynamodb';
import { merchantOrders } from '../../functions/orders/store';
import { openTable } from '../../functions/platform/table';
import { createMissingTables } from '../../local/aws/tables';
import { startTestStack } from '../support/stack';

test('a saved table from before an index existed gets the index and keeps its items', async () => {
  const stack = await startTestStack({ demo: false });
  const aws = stack.aws.clientOptions('local');
  const client = new DynamoDBClient(aws);
  const orders = openTable({ ...stack.runtime, aws }, 'orders');
  const TableName = orders.name;
  const tableNames = async () => (await client.send(new ListTablesCommand())).TableNames;
  try {
    const before = await tableNames();
    await client.send(new DeleteTableCommand({ TableName }));
    while ((await tableNames()).includes(TableName));
    const KeySchema = [{ AttributeName: 'pk', KeyType: 'HASH' }];
    const AttributeDefinitions = [{ AttributeName: 'pk', AttributeType: 'S' }];
    await client.send(
      new CreateTableCommand({ TableName, KeySchema, AttributeDefinitions, BillingMode: 'PAY_PER_REQUEST' }),
    );
    while ((await client.send(new DescribeTableCommand({ TableName }))).Table.TableStatus !== 'ACTIVE');
    const Item = { pk: 'shop#order#1', formatVersion: 2, merchantKey: 'shop', createdAt: 1, paidAt: 2 };
    await orders.client.send(new PutCommand({ TableName, Item }));

    await createMissingTables(aws);
    expect((await merchantOrders(orders, 'shop', { by: 'paidAt' }).next()).value).toEqual(Item);
    expect(await tableNames()).toEqual(before);
  } finally {
    client.destroy();
    await stack.stop();
  }
});
