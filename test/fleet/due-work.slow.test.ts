import { withMerchant } from '../../functions/admin/merchants/registration';
import { addDiscount } from '../../functions/admin/discounts';
import { newBuyerRecord, withReviewDueAt } from '../../functions/buyers/store';
import { createDeploymentContext } from '../../functions/handlers/admin-context';
import { merchantItemKey, toItem } from '../../functions/merchants/store';
import { orderKey, readOrder } from '../../functions/orders/store';
import { writeInBatches } from '../../functions/platform/batch-write';
import { DAY } from '../../functions/platform/clock';
import { openTable } from '../../functions/platform/table';
import { TABLES } from '../../functions/platform/topology';
import { BUYER, newShopper, TEA } from '../support/shopper';
import { startTestStack } from '../support/stack';
import { report, runCounted, sized, suspendLongAgo } from './support';

let stack;
beforeAll(async () => void (stack = await startTestStack({ demo: false })));
afterAll(() => stack.stop());

const run = (command) => runCounted(stack, command.split(' '));
const adminFor = (merchantKey) =>
  withMerchant(createDeploymentContext(stack.runtime, { kind: 'cli', name: 'test' }), merchantKey);
const putAll = (table, items) =>
  writeInBatches(
    openTable(stack.runtime, table),
    stack.clock,
    items.map((Item) => ({ PutRequest: { Item } })),
  );
const everyKey = async () =>
  (await Promise.all(Object.keys(TABLES).map(stack.scan))).flat().map(({ pk }) => pk);

test('removal scans nothing, and leaves only its own audit entry', async () => {
  const neighbour = await newShopper(stack, { merchantKey: 'leaver2' });
  await neighbour.paidOrder();
  await neighbour.fillForm();
  const before = await everyKey();

  const shopper = await newShopper(stack, { merchantKey: 'leaver', hostname: 'shop.leaver.example' });
  await addDiscount(await adminFor('leaver'), { code: 'ONCE', amount: 5000, oncePerBuyer: true, maxUses: 5 });
  await run('merchant keys add leaver');
  await shopper.ask('listProducts', { searchQuery: 'zeppelin' });
  await shopper.paidOrder({ discountCode: 'ONCE', amount: 15000 });
  await shopper.ask('requestBuyerDetails', { items: TEA }, { 'openai/session': 'left-the-form-empty' });
  await shopper.fillForm();
  await stack.idle();
  const kinds = new Set((await everyKey()).flatMap((pk) => /^leaver#([a-z-]+)/.exec(pk)?.[1] ?? []));
  expect([...kinds]).toEqual(
    expect.arrayContaining([
      'api-keys',
      'audit',
      'checkout',
      'conversation',
      'discount',
      'insight',
      'key',
      'list',
      'payment',
      'quota',
      'ref',
    ]),
  );

  await suspendLongAgo(stack, 'leaver');
  const { code, calls } = await run('merchant remove leaver --yes');
  report('remove', calls);
  expect([code, calls.filter(({ action }) => action === 'Scan')]).toEqual([0, []]);
  expect((await everyKey()).sort()).toEqual([...before, '@deployment#audit'].sort());
  expect((await run('audit')).stdout).toMatch(/cli +\S+ +merchant\.remove +leaver$/m);
});

test(
  'an export costs two calls an order, and reads no order when nothing is new',
  async () => {
    const count = sized(30, 5000);
    const { merchantKey, paidOrder } = await newShopper(stack, { handoff: { webhookUrl: undefined } });
    const admin = await adminFor(merchantKey);
    const order = await readOrder(admin.orders, merchantKey, (await paidOrder()).invoiceNumber);
    const [orders, refs, pointers] = [[], [], []];
    for (let index = 1; index < count; index++) {
      const invoiceNumber = String(index).padStart(16, 'A');
      const ref = newBuyerRecord(merchantKey, stack.clock.now(), { checkoutId: order.checkoutId });
      refs.push(
        withReviewDueAt({ ...ref, details: await admin.cipher.seal(ref, BUYER) }, stack.clock.now() + DAY),
      );
      const lists = order.lists.map(({ list, sk }) => ({
        list,
        sk: sk.replace(order.invoiceNumber, invoiceNumber),
      }));
      pointers.push(...lists.map(({ list, sk }) => ({ pk: `${merchantKey}#list#${list}`, sk })));
      orders.push({
        ...order,
        pk: orderKey(merchantKey, invoiceNumber),
        invoiceNumber,
        buyerRef: ref.buyerRef,
        lists,
      });
    }
    await Promise.all([putAll('orders', orders), putAll('buyers', refs), putAll('admin', pointers)]);

    const command = `orders export --merchant ${merchantKey} --undelivered --mark-collected --json`;
    const first = await run(command);
    report(`export of ${count}`, first.calls);
    expect(JSON.parse(first.stdout).map(({ buyer }) => buyer.email)).toEqual(Array(count).fill(BUYER.email));
    expect(first.calls.length).toBeLessThan(2.2 * count + 20);
    expect(first.stderr).toMatch(sized(/^Exported 30 orders/m, /^Marked [\d,]+ of 5,000 orders/m));
    expect(JSON.parse((await run(command)).stdout)).toEqual([]);

    await stack.idle();
    const { calls } = await run(command);
    report('export of nothing', calls);
    expect(JSON.stringify(calls)).not.toContain('#order#');
    expect(calls.length).toBeLessThan(10);

    await suspendLongAgo(stack, merchantKey);
    report(`removal of ${count} orders`, (await run(`merchant remove ${merchantKey} --yes`)).calls);
    expect((await everyKey()).filter((pk) => pk.startsWith(`${merchantKey}#`))).toEqual([]);
  },
  sized(60_000, 900_000),
);

test(
  'a tick makes one call for each catalog that is due, and none for a merchant with nothing due',
  async () => {
    const count = sized(120, 5000);
    const source = { kind: 'feed', channel: 'https', url: `${stack.url}/no-feed.csv` };
    const model = await stack.addMerchant({ catalog: { source, schedule: '0 0 1 1 *' } });
    const keys = Array.from({ length: count - 1 }, (_, index) => `many${index}`);
    await putAll(
      'merchants',
      keys.map((merchantKey) => ({
        ...merchantItemKey(merchantKey),
        ...toItem({ merchant: { ...model, merchantKey } }),
      })),
    );
    async function tick(what) {
      const [earlier, start] = [stack.awsCalls.length, performance.now()];
      await stack.functions.invoke('tick', {});
      const calls = stack.awsCalls.slice(earlier).filter(({ caller }) => caller === 'tick');
      report(`tick with ${what}, ${Math.round(performance.now() - start)} ms`, calls);
      return calls.length;
    }
    // The syncs themselves are not this test's business.
    stack.queues.pause();
    expect(await tick('all due')).toBeLessThan(1.12 * count + 15);
    expect(await tick('none due')).toBeLessThan(count / 70 + 12);
  },
  sized(60_000, 900_000),
);
