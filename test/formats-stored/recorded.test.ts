import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { payuSessionOf } from '../../functions/admin/merchants/payu-account';
import { withMerchant } from '../../functions/admin/merchants/registration';
import { createDeploymentContext } from '../../functions/handlers/admin-context';
import { readMerchant } from '../../functions/merchants/store';
import { detailsNeededUntil } from '../../functions/orders/retention';
import { readOrder } from '../../functions/orders/store';
import { createLink } from '../../functions/payu/links';
import { DAY, MINUTE } from '../../functions/platform/clock';
import { openTable } from '../../functions/platform/table';
import { TABLES } from '../../functions/platform/topology';
import { runCounted, suspendLongAgo, writesIn } from '../fleet/support';
import { scratchFolder, send } from '../merchants/support';
import { BUYER, later, shopperAt } from '../support/shopper';
import { record, RECORDINGS, restore } from './recording';

test('what is stored today carries a format version', async () => {
  const { tables, secrets, secretVersions } = JSON.parse(await record());
  const isPointerOrCounter = ({ pk = '', sk = '' }) =>
    sk.startsWith('week#') || /^@|#(insight|key|list|payment|quota)#|#(audit|counter)$/.test(pk);
  const texts = [...Object.values(secrets), ...secretVersions.map(({ SecretString }) => SecretString)];
  const stored = [...Object.values(tables).flat(), ...texts.map((text) => JSON.parse(text))];
  expect(stored.length).toBeGreaterThan(12);
  expect(stored.filter((item) => !item.formatVersion && !isPointerOrCounter(item))).toEqual([]);
});

describe.each(readdirSync(RECORDINGS))('the data in %s', (file) => {
  let world, stack, shopper;

  beforeAll(async () => {
    world = await restore(readFileSync(join(RECORDINGS, file), 'utf8'));
    stack = world.stack;
    shopper = await shopperAt(stack, 'shop');
  });
  afterAll(() => world.stop());

  const eventOf = ({ invoiceNumber }) =>
    stack.events('shop').find(({ data }) => data.invoiceNumber === invoiceNumber);

  test('is found by hostname, searched and priced', async () => {
    const rpc = {
      method: 'tools/call',
      params: { name: 'listProducts', arguments: { searchQuery: 'plums' } },
    };
    const { body } = await send(stack, '/mcp', { headers: { host: 'shop.example' }, rpc });
    expect(JSON.parse(body).result.structuredContent.products).toMatchObject([{ id: 'jam', price: 7495 }]);
    expect((await shopper.ask('getProduct', { productId: 'jam' })).product.variants).toMatchObject([
      { name: 'Small', price: 7495, stockQuantity: 3 },
      { name: 'Large', price: 12000, inStock: false },
    ]);
  });

  if (file !== '1.0.0.json')
    test('keeps its invoices, shipment, code, sales, API key and audit trail', async () => {
      const { invoiceNumber, apiKey } = world.invoiced;
      const json = async (command) =>
        JSON.parse((await stack.cli([...command.split(' '), '--merchant', 'gst', '--json'])).stdout);
      const headers = { authorization: `Bearer ${apiKey}` };
      const reply = await fetch(`${stack.url}/merchant/v1/orders/${invoiceNumber}`, { headers });
      expect(await reply.json()).toMatchObject({
        buyer: BUYER,
        discount: 990,
        shipments: [{ trackingNumber: '123' }],
        // Half of 14,000, with each tax rounded by itself.
        credits: [{ amount: 7001, creditNoteNumber: expect.stringMatching(/0001$/) }],
      });
      expect(await json('discounts list')).toMatchObject([{ code: 'ONCE', used: 1 }]);
      expect(JSON.stringify(await json('audit'))).toContain('order.refund');
      expect(JSON.stringify(await json('reports gst --since 2020-01-01 --until 2099-01-01'))).toContain(
        'Karnataka',
      );

      const buyer = await shopperAt(stack, 'gst');
      expect((await buyer.ask('getProduct', { productId: 'jam' })).product.variants[0].stockQuantity).toBe(1);
      const again = await buyer.linkArgs({ discountCode: 'ONCE', amount: 19010 });
      expect(await buyer.ask('createPaymentLink', again)).toMatchObject({ errorCode: 'DISCOUNT_INVALID' });
      const next = await buyer.paidOrder();
      expect((await buyer.ask('getOrder', { invoiceNumber: next.invoiceNumber })).taxInvoiceNumber).toMatch(
        /0002$/,
      );
    });

  test('has the default retention, not 30 days of its own', async () => {
    const merchant = await readMerchant(openTable(stack.runtime, 'merchants'), 'shop');
    const order = await readOrder(
      openTable(stack.runtime, 'orders'),
      'shop',
      world.undelivered.invoiceNumber,
    );
    expect([merchant.handoff.retentionDays, detailsNeededUntil(order) - order.paidAt]).toEqual([
      undefined,
      365 * DAY,
    ]);
  });

  test('has its undelivered order in an export, and its failing webhook in its health', async () => {
    for (const flags of [['--undelivered'], []]) {
      const { stdout } = await stack.cli(['orders', 'export', '--merchant', 'shop', '--json', ...flags]);
      expect(JSON.parse(stdout)).toMatchObject([
        { invoiceNumber: world.undelivered.invoiceNumber, buyer: BUYER },
      ]);
    }
    expect((await stack.cli(['health'])).stdout).toMatch(/^shop +1 order could not be sent.*503/m);
  });

  test('is unchanged by applying or pulling its own file', async () => {
    const folder = scratchFolder();
    const { merchant } = JSON.parse((await stack.cli(['merchant', 'show', 'shop', '--json'])).stdout);
    folder.write('shop.json', merchant);
    const applied = await runCounted(stack, ['merchant', 'apply', folder.path]);
    const pulled = await stack.cli(['merchant', 'pull', folder.path]);
    rmSync(folder.path, { recursive: true });
    expect([applied.stdout, writesIn(applied.calls), pulled.stdout]).toEqual([
      '0 added, 0 updated, 1 unchanged, 0 failed.\n',
      [],
      '0 files changed, 1 unchanged, 0 failed.\n',
    ]);
  });

  test('makes a link from a filled ref, in a checkout that outlasts the ref', async () => {
    const first = await shopper.order({ buyerRef: world.filledRef });
    const buyerRef = await shopper.fillForm({ firstName: 'Other', buyerRef: world.filledRef });
    const { invoiceNumber } = await shopper.paidOrder({ buyerRef });
    const { checkoutId } = first;
    expect(await shopper.ask('getCheckout', { checkoutId })).toMatchObject({
      status: 'paid',
      total: 20000,
      invoiceNumber,
    });
  });

  test('delivers the paid order that was waiting', async () => {
    const { payuId, amount } = world.undelivered;
    await later(stack, 5 * MINUTE);
    expect(eventOf(world.undelivered)).toMatchObject({
      type: 'order.paid',
      data: { payuId, amount, buyer: BUYER },
    });
  });

  test('answers a retry with the open order, which can then be paid', async () => {
    const { args, invoiceNumber, amount, paymentLink } = world.open;
    // PayU's side is no format of ours, so it is made again rather than recorded.
    const deployment = createDeploymentContext(stack.runtime, { kind: 'cli', name: 'test' });
    const context = await withMerchant(deployment, 'shop');
    await createLink(payuSessionOf(context), {
      invoiceNumber,
      total: amount,
      currency: 'INR',
      description: 'Recorded',
      expiresAt: Date.parse(world.open.expiresAt),
      successUrl: stack.url,
      failureUrl: stack.url,
    });
    expect(await shopper.ask('createPaymentLink', args)).toMatchObject({ invoiceNumber, paymentLink });
    await stack.payu.pay(invoiceNumber);
    await stack.idle();
    expect(eventOf(world.open)).toMatchObject({ type: 'order.paid', data: { amount, buyer: BUYER } });
    expect(await shopper.ask('createPaymentLink', { ...args, idempotencyKey: 'again' })).toMatchObject({
      reason: 'already_paid',
    });
  });

  test('syncs again with the stored token, and remembers the earlier sync', async () => {
    const catalog = async (command) =>
      JSON.parse((await stack.cli(['catalog', command, '--merchant', 'shop', '--json'])).stdout);
    const { runs } = await catalog('status');
    expect(runs.at(-1)).toMatchObject({ outcome: 'succeeded', counts: { added: 2 } });
    expect(await catalog('sync')).toMatchObject({ outcome: 'succeeded', counts: { added: 0, removed: 0 } });
  });

  test('keeps its other secrets when one is rotated, and goes on selling', async () => {
    const rotated = await stack.cli(['merchant', 'rotate', 'shop', '--payu'], {
      env: { PAYU_SALT: 'salt-2' },
    });
    expect(rotated).toMatchObject({ code: 0 });
    stack.clock.advance(MINUTE);
    expect(shopper.heard(await shopper.paidOrder())).toEqual(['order.paid']);
    expect(await stack.cli(['catalog', 'sync', '--merchant', 'shop'])).toMatchObject({ code: 0 });
  });

  test('is removed, but for the retry keys and rate counters, which expire within a week', async () => {
    await suspendLongAgo(stack, 'shop');
    expect(await stack.cli(['merchant', 'remove', 'shop', '--yes'])).toMatchObject({ code: 0 });
    const left = (await Promise.all(Object.keys(TABLES).map(stack.scan))).flat();
    const expiresSoon = ({ pk, ttl }) => /#(key|quota)#/.test(pk) && ttl * 1000 < stack.clock.now() + 7 * DAY;
    expect(left.filter((item) => !expiresSoon(item) && !item.pk.startsWith('gst#'))).toMatchObject([
      { action: 'merchant.remove' },
    ]);
  });
});
