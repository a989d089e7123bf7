import { planTaking, poolsIn, updatePool } from '../../functions/platform/pool';
import { getItem, openTable } from '../../functions/platform/table';
import { startTestStack } from '../support/stack';

let stack;
beforeAll(async () => (stack = await startTestStack({ demo: false })));
afterAll(() => stack.stop());

// The local stack runs only a few calls at once, so this is the worst case: all have read before any writes.
test('takers that all saw a full pool write once each, and only the losers read again', async () => {
  const table = openTable(stack.runtime, 'products');
  const key = { pk: 'shop#stock#0', sk: 'jam' };
  const read = async () => poolsIn(await getItem(table, key))({ ...key, name: '' }, 10);
  const seen = await read();
  const outcomes = await Promise.all(
    Array.from({ length: 40 }, async (_, taker) => {
      let rereads = 0;
      const reread = () => read().finally(() => rereads++);
      const fits = await updatePool(table, seen, reread, (pool) => {
        const { fits, change } = planTaking(
          pool,
          { id: `hold:${taker}`, entry: { units: 1 }, replaces: [] },
          0,
        );
        return { result: fits, change: fits ? change : undefined };
      });
      return `${fits ? 'won' : 'lost'} after ${rereads}`;
    }),
  );
  expect(outcomes.sort()).toEqual([...Array(30).fill('lost after 1'), ...Array(10).fill('won after 0')]);
});
