import { randomUUID } from 'node:crypto';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { BUYER, later, newShopper } from '../support/shopper';
import { startTestStack } from '../support/stack';

const ITEMS = [
  { productId: 'tea', quantity: 3 },
  { productId: 'jam', quantity: 1 },
];
const ajv = new Ajv2020({ validateFormats: false });

let stack;
let openApi;
beforeAll(async () => {
  stack = await startTestStack({ demo: false });
  openApi = await (await fetch(`${stack.url}/merchant/v1/openapi.json`)).json();
});
afterAll(() => stack.stop());

/** Every request that succeeds, and every reply, must match the OpenAPI document. */
async function call(key, method, path, body, headers = {}) {
  const reply = await fetch(`${stack.url}/merchant/v1${path}`, {
    method,
    headers: { authorization: `Bearer ${key}`, 'idempotency-key': randomUUID(), ...headers },
    body: typeof body === 'object' ? JSON.stringify(body) : body,
  });
  const json = await reply.json();
  const [, methods] = Object.entries(openApi.paths).find(([template]) =>
    new RegExp(`^${template.replace(/\{\w+\}/, '[^/]+')}(\\?|$)`).test(path),
  );
  const { requestBody, responses } = methods[method.toLowerCase()];
  const errorsOf = ({ content }, value) =>
    ajv.validate(content['application/json'].schema, value) ? [] : ajv.errors;
  expect(errorsOf(reply.ok ? responses[200] : openApi.components.responses.error, json)).toEqual([]);
  if (reply.ok && requestBody) expect(errorsOf(requestBody, body)).toEqual([]);
  expect(reply.headers.get('cache-control')).toBe('no-store');
  return { http: reply.status, ...json };
}

async function newShop() {
  const shop = await newShopper(stack);
  const made = await stack.cli(['merchant', 'keys', 'add', shop.merchantKey, '--name', 'Warehouse']);
  const key = made.stdout.trim();
  return {
    ...shop,
    key,
    get: (path) => call(key, 'GET', path),
    post: (path, body = {}, once = randomUUID()) =>
      call(key, 'POST', path, body, { 'idempotency-key': once }),
  };
}

test('a warehouse pages through what to pack, reads an address and ships', async () => {
  const shop = await newShop();
  const first = await shop.paidOrder({ items: ITEMS });
  stack.clock.advance(1000);
  const second = await shop.paidOrder();
  const unpaid = await shop.order();

  const page = await shop.get('/orders?list=toPack&limit=1');
  const next = await shop.get(`/orders?list=toPack&limit=1&cursor=${page.nextCursor}`);
  expect([...page.orders, ...next.orders].map((order) => order.invoiceNumber)).toEqual([
    second.invoiceNumber,
    first.invoiceNumber,
  ]);
  expect(next.nextCursor).toBeUndefined();
  expect(JSON.stringify(page)).not.toContain(BUYER.email);
  expect((await shop.get('/orders')).orders).toHaveLength(2);
  expect((await shop.get('/orders?list=all')).orders).toHaveLength(3);

  const path = `/orders/${first.invoiceNumber}`;
  expect(await shop.get(path)).toMatchObject({ status: 'paid', buyer: { address: { city: 'Bengaluru' } } });
  expect(await shop.get(`/orders/${unpaid.invoiceNumber}`)).toMatchObject({ status: 'pending', buyer: null });

  const parcel = { carrier: 'Delhivery', trackingNumber: '123' };
  expect(await shop.post(`${path}/shipments`, parcel)).toMatchObject({ fulfillmentStatus: 'shipped' });
  expect(await shop.post(`${path}/shipments`, parcel)).toMatchObject({ shipment: 1, repeat: true });
  expect((await shop.post(`/orders/${unpaid.invoiceNumber}/shipments`, parcel)).message).toContain(
    'not paid',
  );
  await stack.idle();
  expect(shop.heard(first)).toEqual(['order.paid', 'order.shipped']);
  expect((await shop.get('/orders?list=toPack')).orders).toHaveLength(1);
});

test('a shipment named by its reference takes a new link, and keeps its tracking when it arrives', async () => {
  const shop = await newShop();
  const path = `/orders/${(await shop.paidOrder()).invoiceNumber}/shipments`;
  const parcel = { reference: 'box-1', carrier: 'Porter' };
  const tracking = { trackingNumber: '123', trackingUrl: 'https://porter.example/123' };
  await shop.post(path, { ...parcel, trackingNumber: '123' });
  await shop.post(path, { ...parcel, ...tracking });
  expect(await shop.post(path, { ...parcel, delivered: true })).toMatchObject({
    fulfillmentStatus: 'delivered',
    shipments: [tracking],
  });
});

test('one Idempotency-Key makes one refund, however it is repeated, and a new one makes another', async () => {
  const shop = await newShop();
  const { invoiceNumber } = await shop.paidOrder({ items: ITEMS });
  const path = `/orders/${invoiceNumber}/refunds`;
  const refunded = async () => {
    await later(stack, 2 * 3_600_000);
    const order = await shop.get(`/orders/${invoiceNumber}`);
    return order.refundedAmount + order.pendingRefundAmount;
  };
  const oneTea = { lines: [{ line: 1, quantity: 1 }], reason: 'Torn' };

  const racing = await Promise.all([1, 2, 3].map(() => shop.post(path, oneTea, 'return-1')));
  const { amount } = racing[0];
  expect(racing).toMatchObject(Array(3).fill({ http: 200, amount }));
  expect(await shop.post(path, oneTea, 'return-1')).toMatchObject({ http: 200, amount });
  expect(await shop.post(path, { amount: 100 }, 'return-1')).toMatchObject({ http: 409 });
  expect(await refunded()).toBe(amount);

  const another = await shop.post(path, oneTea, 'return-2');
  expect(await refunded()).toBe(amount + another.amount);
  expect(amount).toBeGreaterThanOrEqual(20000);
});

test('a late retry of adding a code does not bring it back once it is ended', async () => {
  const shop = await newShop();
  const terms = { code: 'diwali', percent: 10, oncePerBuyer: true, productIds: ['tea'] };
  const added = await shop.post('/discounts', terms, 'add');
  expect(added).toMatchObject({ code: 'DIWALI', status: 'active' });
  expect(await shop.ask('quoteCart', { items: ITEMS, discountCode: 'diwali' })).toMatchObject({
    discount: 6000,
  });
  expect(await shop.post('/discounts/diwali/end')).toMatchObject({ status: 'ended' });
  expect(await shop.post('/discounts', terms, 'add')).toEqual(added);
  expect((await shop.get('/discounts')).discounts).toMatchObject([{ status: 'ended' }]);
});

test('a bad request names its cause and moves no money', async () => {
  const shop = await newShop();
  const { invoiceNumber } = await shop.paidOrder();
  const refunds = `/orders/${invoiceNumber}/refunds`;
  for (const [reply, http, cause] of [
    [shop.post(refunds, ''), 400, 'must be JSON'],
    [shop.post(refunds, { amout: 100 }), 400, 'amout'],
    [shop.post(refunds, { amount: 1.5 }), 400, 'amount'],
    [shop.post(refunds, { amount: 0 }), 400, 'amount'],
    [shop.post(refunds, { amount: 99999999 }), 400, 'left to refund'],
    [shop.post(refunds, {}, ''), 400, 'Idempotency-Key'],
    [shop.post(refunds, { reason: 'x'.repeat(70000) }), 413, '64 KB'],
    [shop.get('/orders?limit=101'), 400, 'limit'],
    [shop.get('/orders?cursor=x'), 400, 'cursor'],
    [shop.get('/orders?since=31/01/2027'), 400, 'YYYY-MM-DD'],
    [shop.get('/orders/NOSUCHORDER'), 404, 'no order'],
    [shop.post('/discounts/NONE/end'), 404, 'no code'],
  ])
    expect(await reply).toMatchObject({ http, message: expect.stringContaining(cause) });
  expect(await shop.get(`/orders/${invoiceNumber}`)).toMatchObject({
    refundedAmount: 0,
    pendingRefundAmount: 0,
  });
});

test("a key reaches only its own merchant's data, is never stored, and stops when revoked", async () => {
  const [owner, other] = [await newShop(), await newShop()];
  const { invoiceNumber, payuId } = await owner.paidOrder();
  await owner.post('/discounts', { code: 'MINE', amount: 100 }, 'shared');
  expect(await other.get('/orders?list=all')).toEqual({ http: 200, orders: [] });
  expect(await other.get('/discounts')).toEqual({ http: 200, discounts: [] });
  expect(await other.post('/discounts', { code: 'OURS', amount: 5 }, 'shared')).toMatchObject({
    code: 'OURS',
  });

  const routes = Object.entries(openApi.paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => [method.toUpperCase(), path]),
  );
  const send = (key, [method, path], id = invoiceNumber) => {
    const body = path.endsWith('shipments') ? { carrier: 'DTDC' } : {};
    const filled = path.replace('{invoiceNumber}', id).replace('{code}', 'MINE');
    return call(key, method, filled, method === 'POST' ? body : undefined);
  };
  for (const route of routes.filter(([, path]) => path.includes('{')))
    for (const id of [invoiceNumber, payuId]) expect((await send(other.key, route, id)).http).toBe(404);

  const stored = JSON.stringify([await stack.scan('admin'), stack.logs]);
  for (const secret of [owner.key.slice(-64), BUYER.email, BUYER.address.line1])
    expect(stored).not.toContain(secret);

  await stack.cli(['merchant', 'keys', 'revoke', owner.merchantKey, 'Warehouse']);
  for (const key of ['', owner.key, other.key.replace(other.merchantKey, owner.merchantKey)])
    for (const route of routes) expect((await send(key, route)).errorCode).toBe('UNAUTHORIZED');
});
