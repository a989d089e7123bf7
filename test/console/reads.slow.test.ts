// CHATSHOP_FULL_SIZE=1 makes the larger shop 50,000 orders and 100,000 products, and prints the counts.
import { QueryCommand } from '@aws-sdk/client-dynamodb';
import { createConsole } from '../../functions/console/app';
import { listEntries } from '../../functions/orders/lists';
import { orderKey, readOrder } from '../../functions/orders/store';
import { listPartition } from '../../functions/orders/update-lists';
import { writeInBatches } from '../../functions/platform/batch-write';
import { DAY, MINUTE } from '../../functions/platform/clock';
import { chunks, sum } from '../../functions/platform/collections';
import { openTable } from '../../functions/platform/table';
import { newShopper } from '../support/shopper';
import { startTestStack } from '../support/stack';
import { signIn, WITH_CONSOLE } from './support';

const IS_FULL_SIZE = Boolean(process.env.CHATSHOP_FULL_SIZE);
const SMALL = { orders: 60, products: 100 };
const LARGE = IS_FULL_SIZE ? { orders: 50_000, products: 100_000 } : { orders: 240, products: 400 };

let stack;
beforeAll(async () => (stack = await startTestStack({ demo: false })));
afterAll(() => stack.stop());

/** Copies one real order into the past, each copy waiting to be packed. */
async function addCopies(order, count) {
  const { merchantKey } = order;
  const put = (table, items) =>
    writeInBatches(
      openTable(stack.runtime, table),
      stack.clock,
      items.map((Item) => ({ PutRequest: { Item } })),
    );
  for (const some of chunks([...Array(count).keys()], 500)) {
    const copies = some.map((at) => {
      const invoiceNumber = `C${String(at).padStart(15, '0')}`;
      const time = order.createdAt - 3 * DAY - at * MINUTE;
      const copy = {
        ...order,
        pk: orderKey(merchantKey, invoiceNumber),
        invoiceNumber,
        createdAt: time,
        paidAt: time,
      };
      const lists = listEntries({ ...copy, lists: [] }).map(({ list, sk }) => ({ list, sk }));
      return { ...copy, lists, dueAt: undefined, dueShard: undefined };
    });
    await put('orders', copies);
    await put(
      'admin',
      copies.flatMap(({ lists }) =>
        lists.map(({ list, sk }) => ({ pk: listPartition(merchantKey, list), sk })),
      ),
    );
  }
}

/** A query is run again, to learn how many items it read. */
async function itemsRead({ action, parameters }) {
  if (action === 'BatchGetItem')
    return sum(Object.values(parameters.RequestItems).map(({ Keys }) => Keys.length));
  if (action === 'Scan') return Infinity;
  if (action !== 'Query') return Number(action === 'GetItem');
  return (await openTable(stack.runtime, 'orders').client.send(new QueryCommand(parameters))).ScannedCount;
}

async function readsByPage({ orders, products }) {
  const rows = Array.from({ length: products - 1 }, (_, at) => `p${at},Product ${at},10\n`);
  const feed = `id,name,price\ntea,Assam tea,200\n${rows.join('')}`;
  const shop = await newShopper(stack, { ...WITH_CONSOLE, handoff: { webhookUrl: undefined } }, { feed });
  const { invoiceNumber } = await shop.paidOrder();
  await addCopies(
    await readOrder(openTable(stack.runtime, 'orders'), shop.merchantKey, invoiceNumber),
    orders - 1,
  );
  const owner = await signIn(stack, shop.merchantKey);
  const reports = await owner.get('/console/orders/reports');
  const pages = createConsole()
    .routes.filter(({ method, path }) => method === 'GET' && !path.endsWith('/sheet'))
    .map(({ path }) => path)
    .concat(['to-pack', 'attention', 'all'].map((show) => `/console/orders?show=${show}`));
  const pathOf = (page) =>
    page
      .replace('orders/:id', `orders/${invoiceNumber}`)
      .replace(':option', 'standard')
      .replace(':id', 'tea');
  const visits = [
    ...pages.map((page) => [page, () => owner.get(pathOf(page))]),
    ...['Download sales report', 'Download orders'].map((button) => [button, () => reports.submit(button)]),
  ];
  const reads = {};
  for (const [name, visit] of visits) {
    // The first visit fills the function's caches.
    await visit();
    await stack.idle();
    stack.awsCalls.length = 0;
    expect([name, (await visit()).status]).not.toEqual([name, 500]);
    // These are read again only when a cache runs out, which is a matter of time and not of size.
    const calls = stack.awsCalls.filter(
      ({ caller, service, parameters }) =>
        caller === 'console' && service !== 'secretsmanager' && !/merchants/i.test(parameters.TableName),
    );
    reads[name] = { calls: calls.length, items: sum(await Promise.all(calls.map(itemsRead))) };
  }
  return reads;
}

test(
  'no page reads more in a larger shop',
  async () => {
    const [small, large] = [await readsByPage(SMALL), await readsByPage(LARGE)];
    if (IS_FULL_SIZE) console.table(large);
    expect(small['/console/orders'].items).toBeGreaterThan(25);
    expect(large).toEqual(small);
  },
  IS_FULL_SIZE ? 60 * MINUTE : undefined,
);
