import { startTestStack } from '../support/stack';

let stack, client;
beforeAll(async () => {
  stack = await startTestStack({ demo: false });
  await stack.addMerchant(
    {
      merchantKey: 'shop',
      name: 'Corner Shop',
      logoUrl: 'https://logo.example/a.svg',
      orderRules: { minimumOrder: 500 },
    },
    { feed: 'id,name,category,price,image\ntea,Tea,Drinks,200,https://images.example/tea.jpg\n' },
  );
  client = await stack.connect('shop');
});
afterAll(() => stack.stop());

const ping = { jsonrpc: '2.0', id: 1, method: 'ping' };
const post = (body, headers = {}, merchantKey = 'shop') =>
  fetch(stack.connectorUrl(merchantKey), {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: typeof body === 'string' ? body : JSON.stringify(body),
  });

test('the instructions are written for the merchant, with the essentials first', () => {
  const instructions = client.getInstructions();
  expect(instructions.slice(0, 512)).toMatch(/Corner Shop.*requestBuyerDetails.*OTP.*success and captured/);
  expect(instructions).toMatch(/key shop.*INR.*feed.*updated regularly/);
  expect(instructions).toMatch(/same purchase, pass its checkoutId/);
});

test("every tool has a complete descriptor, and only the widget's own are hidden from the model", () => {
  expect(client.tools).toHaveLength(15);
  for (const { name, title, description, annotations, inputSchema, outputSchema, _meta } of client.tools) {
    const hidden = ['submitBuyerDetails', 'saveCart', 'emailOrderLinks'].includes(name);
    expect([title, description, outputSchema.type]).toEqual([
      expect.any(String),
      expect.stringMatching(/^Use this/),
      'object',
    ]);
    expect(Object.keys(annotations)).toEqual(
      expect.arrayContaining(['readOnlyHint', 'destructiveHint', 'openWorldHint']),
    );
    expect(inputSchema.properties).not.toHaveProperty('merchantKey');
    expect(_meta).toMatchObject({
      'openai/toolInvocation/invoking': expect.stringMatching(/^.{1,64}$/),
      'openai/toolInvocation/invoked': expect.stringMatching(/^.{1,64}$/),
      'openai/visibility': hidden ? 'private' : 'public',
      ui: { visibility: hidden ? ['app'] : ['model', 'app'] },
    });
    const isTextOnly =
      /^(getPaymentLinkStatus|verifyPayment|cancelPaymentLink|getCheckout|getStoreInfo)$/.test(name);
    const template = hidden || isTextOnly ? undefined : 'ui://widget/shop-v1.html';
    expect([_meta['openai/outputTemplate'], _meta.ui.resourceUri]).toEqual([template, template]);
  }
});

test('a tool that can cancel a link says that it is destructive', () => {
  const destructive = client.tools.filter(({ annotations }) => annotations.destructiveHint);
  expect(destructive.map(({ name }) => name)).toEqual([
    'submitBuyerDetails',
    'createPaymentLink',
    'cancelPaymentLink',
  ]);
});

test.each([
  ['ui://widget/shop-v1.html', 'text/html;profile=mcp-app'],
  ['app://app', 'text/html+skybridge'],
])("%s is the widget, allowed this merchant's image hosts", async (uri, mimeType) => {
  const [content] = (await client.readResource({ uri })).contents;
  const hosts = ['https://logo.example', 'https://images.example'];
  expect(content).toMatchObject({ uri, mimeType, text: expect.stringMatching(/^<!doctype html>/i) });
  expect(content._meta).toMatchObject({
    ui: { csp: { resourceDomains: hosts }, prefersBorder: true },
    'openai/widgetCSP': { resource_domains: hosts, redirect_domains: [stack.url] },
    'openai/widgetDomain': stack.url,
  });
  expect(content._meta.ui).not.toHaveProperty('domain');
});

test('getStoreInfo repeats the three merchant resources', async () => {
  const read = async (uri) => JSON.parse((await client.readResource({ uri })).contents[0].text);
  const { structuredContent } = await client.call('getStoreInfo');
  expect(structuredContent).toMatchObject({
    capabilities: await read('merchant://capabilities'),
    fulfillment: await read('merchant://fulfillment/options'),
    orderRules: await read('merchant://order/rules'),
    categories: ['Drinks'],
  });
  expect(structuredContent.capabilities).toMatchObject({
    paymentMethods: ['PAYMENT_LINK'],
    currency: 'INR',
    minimumOrder: 500,
  });
  await expect(read('merchant://secrets')).rejects.toThrow('no such resource');
});

test.each(['GET', 'DELETE'])('%s gets 405', async (method) => {
  const { status, headers } = await fetch(stack.connectorUrl('shop'), { method });
  expect([status, headers.get('allow')]).toEqual([405, 'POST']);
});

test.each([
  ['a JSON-only Accept', ping, { accept: 'application/json' }, 200],
  ['a known origin', ping, { origin: 'https://chatgpt.com' }, 200],
  ['a notification', { jsonrpc: '2.0', method: 'notifications/initialized' }, {}, 202],
  ['a response', { jsonrpc: '2.0', id: 1, result: {} }, {}, 202],
  ['a known protocol version', ping, { 'mcp-protocol-version': '2025-06-18' }, 200],
  ['a later protocol version', ping, { 'mcp-protocol-version': '2030-01-01' }, 400],
  ['a charset', ping, { 'content-type': 'Application/JSON; charset=utf-8' }, 200],
  ['a batch', [ping], {}, 400],
  ['broken JSON', '{"jsonrpc"', {}, 400],
  ['JSON that is not JSON-RPC', { hello: 1 }, {}, 400],
  ['a foreign origin', ping, { origin: 'https://evil.example' }, 403],
  ['an oversized body', { ...ping, params: { pad: 'x'.repeat(70_000) } }, {}, 413],
  ['another content type', ping, { 'content-type': 'text/plain' }, 415],
])('%s gets its status', async (_, body, headers, status) => {
  expect((await post(body, headers)).status).toBe(status);
});

test('a later client is offered a version that the server speaks', async () => {
  const params = {
    protocolVersion: '2026-07-28',
    capabilities: {},
    clientInfo: { name: 'new', version: '2' },
  };
  const reply = await post(
    { ...ping, method: 'initialize', params },
    { 'mcp-protocol-version': '2026-07-28' },
  );
  expect((await reply.json()).result.protocolVersion).toBe('2025-11-25');
});

test.each([
  ['an unknown method', { method: 'server/discover' }],
  ['a call with no name', { method: 'tools/call', params: {} }],
  ['a call as a task', { method: 'tools/call', params: { name: 'getStoreInfo', task: {} } }],
])('%s gets a JSON-RPC error under its id', async (_, request) => {
  const reply = await (await post({ ...ping, id: 0, ...request })).json();
  expect(reply).toMatchObject({
    id: 0,
    error: { code: expect.any(Number), message: expect.stringMatching(/^.{1,120}$/) },
  });
});

test.each([
  [null, '"productId" is required.'],
  [['tea'], expect.stringMatching(/^The request must be of type object \(it takes productId.*\)\.$/)],
])('the arguments %j get one sentence in the envelope', async (args, message) => {
  const reply = await post({
    ...ping,
    method: 'tools/call',
    params: { name: 'getProduct', arguments: args },
  });
  expect((await reply.json()).result.structuredContent).toMatchObject({
    errorCode: 'INVALID_INPUT',
    message,
  });
});

test('an unknown merchant is named in a JSON-RPC error', async () => {
  await expect(stack.connect('nobody')).rejects.toThrow('MERCHANT_NOT_FOUND');
  expect((await (await post(ping, {}, '')).json()).error.data).toEqual({ errorCode: 'MERCHANT_NOT_FOUND' });
});
