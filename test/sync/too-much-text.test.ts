import { InputError } from '../../functions/platform/errors';

const { jest } = import.meta;

// The real limit takes minutes and gigabytes to reach.
const publishSearchFile = jest.fn(() => Promise.reject(new InputError('Too much text.')));
jest.unstable_mockModule('../../functions/ingestion/search-file/publish', () => ({ publishSearchFile }));

const { markSearchBehind } = await import('../../functions/ingestion/sync/state');
const { openTable } = await import('../../functions/platform/table');
const { startTestStack } = await import('../support/stack');

let stack;
beforeAll(async () => (stack = await startTestStack({ demo: false })));
afterAll(() => stack.stop());

test('a catalog that does not fit in a search file is built again only when its products change', async () => {
  const merchant = await stack.addMerchant();
  const failed = { outcome: 'failed', error: 'Too much text.' };
  expect(await stack.loadFeed(merchant, 'id,name,price\na,Tea,1\n')).toMatchObject(failed);
  async function buildsInThreeTicks() {
    publishSearchFile.mockClear();
    for (let tick = 0; tick < 3; tick++) await stack.tick();
    return publishSearchFile.mock.calls.length;
  }
  expect(await buildsInThreeTicks()).toBe(0);
  await markSearchBehind(openTable(stack.runtime, 'products'), merchant.merchantKey);
  expect(await buildsInThreeTicks()).toBe(1);
});
