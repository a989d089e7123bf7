import { Client as Client2, StreamableHTTPClientTransport as Transport2 } from '@modelcontextprotocol/client';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { MINUTE } from '../../functions/platform/clock';
import { stageSettings } from '../../local/settings';
import { startTestStack } from '../support/stack';
import { expectSchema, expectValidReply, hasSchemas } from './schemas';
import { checkoutOf, codesOf, platformAt, profileOf, serveProfiles, VERSION } from './support';

let stack, site, profile, demo;
const COFFEE = { query: 'coffee' };
const idsOf = (things) => things.map(({ id }) => id);

beforeAll(async () => {
  [stack, site] = await Promise.all([startTestStack(), serveProfiles()]);
  profile = site.publish();
  demo = platformAt(stack, 'demo', profile);
}, 60_000);
afterAll(() => Promise.all([stack.stop(), site.stop()]));

(hasSchemas ? test : test.skip)("UCP's schemas are in force", async () => {
  const checkout = await demo.create(checkoutOf({ sku_1: 1 }));
  expect(() =>
    expectValidReply('get_checkout', { ...checkout, links: [{ type: 'faq', url: 'no url' }] }),
  ).toThrow();
  expect(() => expectValidReply('get_checkout', { ...checkout, fulfillment: { methods: [{}] } })).toThrow();
});

test("the stack's own address is demo's, and declares only what is built", async () => {
  const reply = await fetch(`${stack.url}/.well-known/ucp`);
  const document = await reply.json();
  expectSchema('profile.json#/$defs/business_schema', document);
  expect(reply.headers.get('cache-control')).toBe('public, max-age=300');
  expect(document.ucp).toMatchObject({ version: VERSION, payment_handlers: {} });
  expect(document.ucp.services['dev.ucp.shopping']).toMatchObject([
    { transport: 'rest', endpoint: `${stack.url}/ucp/demo` },
    { transport: 'mcp', endpoint: `${stack.url}/ucp/demo/mcp` },
  ]);
  expect(Object.keys(document.ucp.capabilities).join(' ').replaceAll('dev.ucp.shopping.', '')).toBe(
    'catalog.search catalog.lookup checkout fulfillment discount',
  );
});

test('a merchant that requires sign-in is not opened', async () => {
  await stack.addMerchant({
    merchantKey: 'club',
    oauth: { issuer: site.origin, jwksUrl: `${site.origin}/keys` },
  });
  expect((await fetch(`${stack.url}/.well-known/ucp?merchantKey=club`)).status).toBe(404);
  for (const transport of ['rest', 'mcp'])
    expect(await platformAt(stack, 'club', profile, transport).search(COFFEE)).toMatchObject({
      http: 404,
      code: 'not_found',
    });
});

describe('negotiation', () => {
  const redirect = (response) => response.writeHead(302, { location: profile }).end();
  test.each([
    ['no profile', () => undefined, 400, 'invalid_profile_url'],
    ['a URL with a password', () => profile.replace('//', '//me:secret@'), 400, 'invalid_profile_url'],
    ['another scheme', () => profile.replace('http', 'ftp'), 400, 'invalid_profile_url'],
    [
      'a missing profile',
      () => site.publish((response) => response.writeHead(404).end('marker')),
      424,
      'profile_unreachable',
    ],
    ['a redirect', () => site.publish(redirect), 424, 'profile_unreachable'],
    [
      'a huge profile',
      () => site.publish({ ...profileOf(), marker: 'x'.repeat(300_000) }),
      424,
      'profile_unreachable',
    ],
    [
      'a server that never answers',
      () => site.publish(() => stack.clock.advance(6000)),
      424,
      'profile_unreachable',
    ],
    ['a web page', () => site.publish((response) => response.end('<p>marker')), 422, 'profile_malformed'],
    ['another version', () => site.publish(profileOf(undefined, 'marker')), 422, 'version_unsupported'],
  ])('%s is refused, and nothing fetched is echoed', async (_, urlOf, http, code) => {
    const url = urlOf();
    const replies = [
      await platformAt(stack, 'demo', url).search(COFFEE),
      await platformAt(stack, 'demo', url, 'mcp').search(COFFEE),
    ];
    expect(replies).toMatchObject([
      { http, code },
      { http, code, rpc: -32001 },
    ]);
    expect(JSON.stringify(replies)).not.toContain('marker');
  });

  test.each([
    ['a profile', undefined, 5],
    ['a failure', (response) => response.writeHead(500).end(), 1],
  ])('%s is fetched once, and again when it is stale', async (_, answer, minutes) => {
    const platform = platformAt(stack, 'demo', site.publish(answer));
    const before = site.requests.length;
    await Promise.all([platform.search(COFFEE), platform.search(COFFEE)]);
    await platform.search(COFFEE);
    expect(site.requests.length - before).toBe(1);
    stack.clock.advance(minutes * MINUTE + 1000);
    await platform.search(COFFEE);
    expect(site.requests.length - before).toBe(2);
  });

  test('as deployed, a private address is never dialled, even one that is open to merchants', async () => {
    const [strict, own] = await Promise.all([
      startTestStack({ demo: false, settings: { PRIVATE_PROFILE_HOSTS: '' } }),
      serveProfiles(),
    ]);
    try {
      await strict.addMerchant({ merchantKey: 'shop' });
      const url = own.publish();
      expect(await platformAt(strict, 'shop', url).search(COFFEE)).toMatchObject({
        code: 'invalid_profile_url',
      });
      for (const secure of ['https://127.0.0.1', 'https://localhost'])
        expect(
          await platformAt(strict, 'shop', url.replace('http://127.0.0.1', secure)).search(COFFEE),
        ).toMatchObject({ http: 424 });
      expect(own.connections).toBe(0);
      expect(
        stageSettings({ url: strict.url, publicUrl: 'https://tunnel.example' }).PRIVATE_PROFILE_HOSTS,
      ).toBe('');
    } finally {
      await Promise.all([strict.stop(), own.stop()]);
    }
  }, 30_000);

  test('only what both sides list is active', async () => {
    const plain = platformAt(stack, 'demo', site.publish(profileOf(['checkout'])));
    expect(codesOf(await plain.search(COFFEE))).toEqual(['capabilities_incompatible']);
    const checkout = await plain.create(
      checkoutOf({ sku_1: 1 }, { discountCode: 'WELCOME10', fulfillmentOptionId: 'express' }),
    );
    expect(Object.keys(checkout.ucp.capabilities)).toEqual(['dev.ucp.shopping.checkout']);
    expect([checkout.discounts, checkout.fulfillment, checkout.totals.at(-1).amount]).toEqual([
      undefined,
      undefined,
      29800,
    ]);
    const orphan = platformAt(stack, 'demo', site.publish(profileOf(['discount'])));
    expect(codesOf(await orphan.create(checkoutOf({ sku_1: 1 })))).toEqual(['capabilities_incompatible']);
  });
});

test.each([
  ['POST', '/catalog/search', '{', {}, 400, 'invalid_json'],
  ['POST', '/catalog/search', '[]', {}, 400, 'invalid_request'],
  ['POST', '/catalog/search', '{}', {}, 400, 'invalid_request'],
  ['POST', '/catalog/search', ' '.repeat(70_000), {}, 400, 'request_too_large'],
  ['POST', '/catalog/search', '{}', { origin: 'https://other.example' }, 403, 'forbidden'],
  ['GET', '/catalog/search', undefined, {}, 405, 'method_not_allowed'],
  ['POST', '/carts', '{}', {}, 404, 'not_found'],
  ['GET', '/mcp', undefined, {}, 405, 'method_not_allowed'],
  ['POST', '/mcp', '[]', {}, 400, 'invalid_message'],
  ['POST', '/mcp', '{"jsonrpc":"2.0","id":1,"method":"resources/list"}', {}, 200, 'unknown_method'],
  ['POST', '/mcp', '{"jsonrpc":"2.0","id":1,"method":"tools/call"}', {}, 200, 'invalid_request'],
])('a wrong request is told why: %s %s (%#)', async (method, path, body, headers, status, code) => {
  const reply = await fetch(`${stack.url}/ucp/demo${path}`, {
    method,
    body,
    headers: { 'ucp-agent': `profile="${profile}"`, ...headers },
  });
  const json = await reply.json();
  if (path === '/mcp') expectSchema('transports/jsonrpc.json', json);
  expectValidReply('search_catalog', json.error?.data ?? json);
  expect([reply.status, (json.error?.data ?? json).code]).toEqual([status, code]);
});

test.each([
  ['1.x', Client, StreamableHTTPClientTransport],
  ['2.x', Client2, Transport2],
])('MCP client %s lists and calls the tools', async (_, McpClient, Transport) => {
  const client = new McpClient({ name: 'platform', version: '1.0.0' });
  await client.connect(new Transport(new URL(`${stack.url}/ucp/demo/mcp`)));
  expect((await client.listTools()).tools).toHaveLength(8);
  const meta = { 'ucp-agent': { profile } };
  const { structuredContent } = await client.callTool({
    name: 'search_catalog',
    arguments: { meta, catalog: { query: 'honey' } },
  });
  expectValidReply('search_catalog', structuredContent);
  expect(idsOf(structuredContent.products)).toEqual(['sku_3']);
  await expect(client.callTool({ name: 'get_checkout', arguments: { meta } })).rejects.toThrow(
    '"id" is required',
  );
  await client.close();
});

describe('the catalog', () => {
  test('a search finds what the connector finds, and pages without a gap when the limit changes', async () => {
    const client = await stack.connect('demo');
    const { products } = (await client.call('listProducts', { searchQuery: 'tea', limit: 50 }))
      .structuredContent;
    const found = [];
    for (let cursor, limit = 3; ; limit = 2) {
      const page = await demo.search({ query: 'tea', pagination: { cursor, limit } });
      found.push(...idsOf(page.products));
      if (!(cursor = page.pagination.cursor)) break;
    }
    expect(found.length).toBeGreaterThan(5);
    expect(found).toEqual(idsOf(products));
  });

  test('categories are alternatives, and a price narrows the variants', async () => {
    const filters = { categories: ['whole beans', 'Pickles'], price: { max: 55000 } };
    const { products } = await demo.search({ filters });
    expect(products.flatMap(({ variants }) => idsOf(variants)).sort()).toEqual([
      'araku~araku_250',
      'malabar',
      'pickle',
    ]);
    const inDollars = await demo.search({ filters, context: { currency: 'USD' } });
    expect([inDollars.products.length, ...codesOf(inDollars)]).toEqual([4, 'price_filter_ignored']);
  });

  test('a lookup says which id led to which variant', async () => {
    const { products, messages } = await demo.lookup({
      ids: ['araku', 'araku~araku_500', 'sku_oos', 'sku_oos', 'araku~none', '~'],
    });
    expect(products.flatMap(({ variants }) => variants)).toMatchObject([
      {
        id: 'araku~araku_250',
        price: { amount: 48000, currency: 'INR' },
        inputs: [{ id: 'araku', match: 'featured' }],
      },
      { id: 'araku~araku_500', inputs: [{ match: 'exact' }] },
      { id: 'sku_oos', availability: { available: false }, inputs: [{ match: 'exact' }] },
    ]);
    expect(messages.map(({ content }) => content)).toEqual(['araku~none', '~']);
    expect(await demo.lookup({ ids: Array.from({ length: 26 }, (_, at) => `p${at}`) })).toMatchObject({
      http: 400,
      code: 'request_too_large',
    });
  });

  test('options narrow a product, and any id or picture survives the trip', async () => {
    const feed = `id,variant_of,name,price,in_stock,size,colour,image
s~red,t%7E,Shirt,500,true,S,Red,https://shop.example/a b|100%.png
m~red,t%7E,Shirt,600,false,M,Red,
m~blue,t%7E,Shirt,700,true,M,Blue,
`;
    const shop = platformAt(stack, (await stack.addMerchant({}, { feed })).merchantKey, profile, 'mcp');
    const [{ id, variants }] = (await shop.search({ query: 'shirt' })).products;
    const selected = [
      { name: 'Size', label: 'S' },
      { name: 'Color', label: 'Blue' },
    ];
    const { product } = await shop.product({ id, selected, preferences: ['Color', 'Size'] });
    expect(product).toMatchObject({ selected: [selected[1]], variants: [{ price: { amount: 70000 } }] });
    expect(product.options.find(({ name }) => name === 'Size').values).toEqual([
      { label: 'S', exists: false, available: false },
      { label: 'M', exists: true, available: true },
    ]);
    expect((await shop.product({ id })).product.variants).toHaveLength(3);
    expect((await shop.product({ id: variants[2].id, selected })).product.variants).toEqual([variants[2]]);
    expect((await shop.create(checkoutOf({ [product.variants[0].id]: 1 }))).line_items[0].item.price).toBe(
      70000,
    );
    expect(await shop.product({ id: 'none' })).toMatchObject({
      http: 200,
      messages: [{ code: 'not_found' }],
    });
  });
});
