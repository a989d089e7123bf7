import { UpdateCommand } from '@aws-sdk/lib-dynamodb';
import { summaryKey } from '../../functions/catalog/store';
import { MAX_PRODUCTS } from '../../functions/ingestion/formats/limits';
import { openTable } from '../../functions/platform/table';
import { startTestStack } from '../support/stack';
import { csv, storedPrices } from './support';

const REFUSED = { outcome: 'failed', error: 'The catalog is over the limit of 250,000 products.' };

let stack;
beforeAll(async () => (stack = await startTestStack({ demo: false })));
afterAll(() => stack.stop());

test('a feed is refused at its first product past the limit, and nothing is written', async () => {
  const merchant = await stack.addMerchant({}, { feed: csv({ a: 1 }) });
  const rows = Array.from({ length: MAX_PRODUCTS + 1000 }, (_, at) => `${at},Tea,1\n`);
  expect(await stack.loadFeed(merchant, `id,name,price\n${rows.join('')}`)).toMatchObject({
    ...REFUSED,
    counts: { read: MAX_PRODUCTS + 1, written: 0 },
  });
  expect(await storedPrices(stack, merchant)).toEqual({ a: 1 });
}, 120_000);

test('a delta may fill a catalog and change a full one, but not add to it', async () => {
  const source = { kind: 'feed', channel: 'push', mode: 'delta' };
  const merchant = await stack.addMerchant({ catalog: { source } }, { feed: csv({ a: 1 }) });
  const { client, name } = openTable(stack.runtime, 'products');
  async function loadOnto(size, prices) {
    await client.send(
      new UpdateCommand({
        TableName: name,
        Key: summaryKey(merchant.merchantKey),
        UpdateExpression: 'SET summary.productCount = :size',
        ExpressionAttributeValues: { ':size': size },
      }),
    );
    return stack.loadFeed(merchant, csv(prices));
  }
  expect(await loadOnto(MAX_PRODUCTS - 1, { b: 2 })).toMatchObject({ outcome: 'succeeded' });
  expect(await loadOnto(MAX_PRODUCTS + 1, { b: 3 })).toMatchObject({ outcome: 'succeeded' });
  expect(await loadOnto(MAX_PRODUCTS, { a: 9, c: 4 })).toMatchObject(REFUSED);
  expect(await storedPrices(stack, merchant)).toEqual({ a: 1, b: 3 });
});
