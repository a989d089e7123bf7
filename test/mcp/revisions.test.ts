import { randomUUID } from 'node:crypto';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { send } from '../merchants/support';
import { BUYER, FEED, TEA } from '../support/shopper';
import { startTestStack } from '../support/stack';

const VERSION = '2026-07-28';
const VERSION_KEY = 'io.modelcontextprotocol/protocolVersion';
const clients = {};
const replyTypes = new Set();
let stack;

async function connect(mode) {
  const client = new Client({ name: 'chatshop-tests', version: '2.0.0' }, { versionNegotiation: { mode } });
  async function watchedFetch(url, init) {
    const reply = await fetch(url, init);
    if (reply.status === 200) replyTypes.add(reply.headers.get('content-type'));
    return reply;
  }
  const url = new URL(stack.connectorUrl('shop'));
  await client.connect(new StreamableHTTPClientTransport(url, { fetch: watchedFetch }));
  // From here on, it checks every result against its output schema.
  await client.listTools();
  return client;
}

async function post(method, params = {}, { headers, merchantKey = 'shop', version = VERSION } = {}) {
  const _meta = { [VERSION_KEY]: version, 'io.modelcontextprotocol/clientCapabilities': {}, ...params._meta };
  const name = params.name ?? params.uri;
  const reply = await send(stack, `/mcp?merchantKey=${merchantKey}`, {
    rpc: { method, params: { ...params, _meta } },
    headers: {
      accept: 'application/json',
      'mcp-protocol-version': version,
      'mcp-method': method,
      ...(name && { 'mcp-name': name }),
      ...headers,
    },
  });
  return { status: reply.status, ...JSON.parse(reply.body) };
}

beforeAll(async () => {
  stack = await startTestStack({ demo: false });
  await stack.addMerchant({ merchantKey: 'shop' }, { feed: FEED });
  await stack.addMerchant({ merchantKey: 'shut', status: 'inactive' });
  await stack.addMerchant({
    merchantKey: 'club',
    oauth: { issuer: stack.url, jwksUrl: `${stack.url}/keys` },
  });
  clients.first = await stack.connect('shop');
  clients.legacy = await connect('legacy');
  clients.auto = await connect('auto');
  clients.pinned = await connect({ pin: VERSION });
}, 60_000);
afterAll(async () => {
  await Promise.all(Object.values(clients).map((client) => client.close()));
  await stack.stop();
});

test('a 2.x client gets the new revision unless it asks for the old', () => {
  const { legacy, auto, pinned } = clients;
  expect([legacy, auto, pinned].map((client) => client.getNegotiatedProtocolVersion())).toEqual([
    '2025-11-25',
    VERSION,
    VERSION,
  ]);
});

test.each([
  ['1.x', 'first'],
  ['2.x, in the old revision,', 'legacy'],
  ['2.x, in the new revision,', 'pinned'],
])('the client %s buys', async (_, which) => {
  const ask = async (name, args) =>
    (await clients[which].callTool({ name, arguments: args })).structuredContent;
  const [{ price }] = (await ask('listProducts', { searchQuery: 'assam' })).products;
  const form = await ask('requestBuyerDetails', { items: TEA });
  const { buyerRef } = await ask('submitBuyerDetails', { ...BUYER, buyerRef: form.buyerRef });
  const order = { items: TEA, buyerRef, amount: price, idempotencyKey: randomUUID() };
  const { invoiceNumber } = await ask('createPaymentLink', order);
  await stack.payu.pay(invoiceNumber);
  expect(await ask('verifyPayment', { invoiceNumber })).toMatchObject({ status: 'success', amount: 20000 });
  expect([...replyTypes]).toEqual(['application/json']);
});

test('both revisions give the same instructions, tools and resources', async () => {
  const { first, pinned } = clients;
  expect(pinned.getInstructions()).toBe(first.getInstructions());
  expect(pinned.getServerCapabilities()).toEqual({ tools: {}, resources: {} });
  const old = await send(stack, '/mcp?merchantKey=shop', { rpc: { method: 'tools/list' } });
  expect((await post('tools/list')).result).toMatchObject({
    tools: JSON.parse(old.body).result.tools,
    resultType: 'complete',
    ttlMs: 0,
    cacheScope: 'private',
  });
  const { resources } = await first.listResources();
  expect((await pinned.listResources()).resources).toEqual(resources);
  for (const { uri } of resources)
    expect((await pinned.readResource({ uri })).contents).toEqual(
      (await first.readResource({ uri })).contents,
    );
});

test.each([
  ['an unknown product', 'shop', { productId: 'none' }, 'PRODUCT_NOT_FOUND'],
  ['arguments that are no object', 'shop', ['tea'], 'INVALID_INPUT'],
  ['an unknown shop', 'nobody', {}, 'MERCHANT_NOT_FOUND'],
  ['a suspended shop', 'shut', {}, 'MERCHANT_INACTIVE'],
])('%s gets the usual envelope', async (_, merchantKey, args, errorCode) => {
  const { result } = await post('tools/call', { name: 'getProduct', arguments: args }, { merchantKey });
  expect(result).toMatchObject({ resultType: 'complete', isError: true, structuredContent: { errorCode } });
});

test("a ref is refused in another conversation, so the host's _meta arrives", async () => {
  const call = async (name, args, session) =>
    (await post('tools/call', { name, arguments: args, _meta: { 'openai/session': session } })).result
      .structuredContent;
  const { buyerRef } = await call('requestBuyerDetails', {}, 'one');
  await call('submitBuyerDetails', { ...BUYER, buyerRef });
  expect(await call('quoteCart', { items: TEA, buyerRef }, 'one')).toMatchObject({ total: 20000 });
  expect((await call('quoteCart', { items: TEA, buyerRef }, 'two')).errorCode).toBe('BUYER_REF_INVALID');
});

test.each([
  ['a subscription', 'subscriptions/listen', { notifications: {} }, {}, 404, -32601],
  ['an event stream', 'events/stream', { name: 'orders' }, {}, 404, -32601],
  ['an unknown tool', 'tools/call', { name: 'none' }, {}, 200, -32602],
  ['a call with no name', 'tools/call', {}, {}, 200, -32602],
  ['an unknown resource', 'resources/read', { uri: 'merchant://secrets' }, {}, 200, -32602],
  ['a later revision', 'tools/list', {}, { version: '2030-01-01' }, 400, -32022],
  ['another method in the header', 'tools/list', {}, { headers: { 'mcp-method': 'ping' } }, 400, -32020],
  ['another name', 'tools/call', { name: 'getProduct' }, { headers: { 'mcp-name': 'x' } }, 400, -32020],
  ['another revision', 'tools/list', {}, { headers: { 'mcp-protocol-version': '2025-11-25' } }, 400, -32020],
  ['a foreign origin', 'tools/list', {}, { headers: { origin: 'https://other.example' } }, 403, -32000],
  ['a foreign host', 'tools/list', {}, { headers: { host: 'other.example' } }, 403, -32000],
])('%s is refused in one line', async (_, method, params, options, status, code) => {
  expect(await post(method, params, options)).toMatchObject({
    status,
    error: { code, message: expect.stringMatching(/^.+$/) },
  });
});

test('a shop that requires sign-in requires it here too', async () => {
  expect((await post('server/discover', {}, { merchantKey: 'club' })).status).toBe(401);
});
