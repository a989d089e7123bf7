import { keyOfShopHost, shopHostOf } from '../../functions/merchants/shop-host';
import { FEED, shopperAt, TEA } from '../support/shopper';
import { startTestStack } from '../support/stack';
import { expectSchema } from '../ucp/schemas';
import { merchantFile, PAYU, refusal, runMerchant, scratchFolder, send } from './support';

const DOMAIN = 'shops.example';
const STORE_INFO = { method: 'tools/call', params: { name: 'getStoreInfo' } };
const folder = scratchFolder();
let stack;

const on = (label, path, rpc) => send(stack, path, { headers: { host: `${label}.${DOMAIN}` }, rpc });
const add = (merchantKey, rest) =>
  runMerchant(stack, ['add', folder.write('file.json', merchantFile(merchantKey, rest)), '--json'], {
    env: PAYU,
  });
const added = async (...args) => JSON.parse((await add(...args)).stdout);

beforeAll(async () => {
  stack = await startTestStack({ demo: false, settings: { SHOP_DOMAIN: DOMAIN } });
  await stack.addMerchant(
    { merchantKey: 'acme', name: 'Acme Teas', openaiChallenge: 'token-1' },
    { feed: FEED },
  );
  await stack.addMerchant({ merchantKey: 'zeta' });
}, 60_000);
afterAll(() => stack.stop());

test('every short key has a DNS label of its own, which leads back to it', () => {
  const longer = (keys) => keys.flatMap((key) => [...'aA1_-'].map((character) => key + character));
  const keys = [0, 1, 2, 3, 4].flatMap((length) => Array.from({ length }).reduce(longer, [...'aA1']));
  const hosts = keys.map((key) => shopHostOf(key, DOMAIN));
  expect(hosts.filter((host) => !/^[a-z0-9]([a-z0-9-]*[a-z0-9])?\.shops\.example$/.test(host))).toEqual([]);
  expect(hosts.map((host) => keyOfShopHost(host, DOMAIN))).toEqual(keys);
});

test('a merchant has its host the moment that it is added', async () => {
  expect((await on('my-shop--13', '/mcp', STORE_INFO)).status).toBe(403);
  expect((await added('My_Shop', { name: 'Capitals' })).connectorUrl).toBe(
    `https://my-shop--13.${DOMAIN}/mcp`,
  );
  expect((await added('my-shop', { name: 'Plain' })).connectorUrl).toBe(`https://my-shop.${DOMAIN}/mcp`);
  expect((await on('my-shop--13', '/mcp', STORE_INFO)).body).toContain('Capitals');
  expect((await on('MY-SHOP', '/mcp', STORE_INFO)).body).toContain('Plain');
});

test('a key that DNS cannot hold is told so, and can choose a free name there', async () => {
  const { connectorUrl, notes } = await added('k'.repeat(64));
  expect(connectorUrl).toBe(stack.connectorUrl('k'.repeat(64)));
  expect(notes.join()).toContain(`This key has no host under ${DOMAIN}`);
  expect(await add('first', { hostname: `acme.${DOMAIN}` })).toMatchObject(refusal(/shop host of acme/));
  await added('second', { name: 'Chosen', hostname: `free.${DOMAIN}` });
  expect((await added('free')).notes.join()).toContain('the name is taken');
  expect((await on('free', '/mcp', STORE_INFO)).body).toContain('Chosen');
});

test("a host serves its merchant's connector, pages, challenge and discovery, and no other's", async () => {
  const shopper = await shopperAt(stack, 'acme');
  const { checkoutUrl } = await shopper.ask('requestBuyerDetails', { items: TEA });
  const { payUrl } = await shopper.order();
  const discovery = JSON.parse((await on('acme', '/.well-known/ucp')).body);
  expectSchema('profile.json#/$defs/business_schema', discovery);
  const ucpMcp = discovery.ucp.services['dev.ucp.shopping'][1].endpoint;
  for (const [url, rpc] of [[checkoutUrl], [payUrl], [ucpMcp, { method: 'ping' }]]) {
    const { origin, pathname } = new URL(url);
    const replies = [
      on('acme', pathname, rpc),
      send(stack, pathname, { rpc }),
      on('zeta', pathname, rpc),
      on('nobody', pathname, rpc),
    ];
    const statuses = (await Promise.all(replies)).map(({ status }) => status);
    expect([origin, ...statuses]).toEqual([`https://acme.${DOMAIN}`, 200, 200, 404, 404]);
  }
  expect((await on('acme', '/.well-known/openai-apps-challenge')).body).toBe('token-1');
  expect((await on('zeta', '/.well-known/openai-apps-challenge')).status).toBe(404);
  expect((await on('zeta', '/.well-known/ucp?merchantKey=acme')).status).toBe(404);
  expect((await on('zeta', '/mcp?merchantKey=acme', STORE_INFO)).body).toContain('MERCHANT_NOT_FOUND');
});

test('OAuth discovery is at the bare path there', async () => {
  const issuer = 'https://id.club.example';
  await stack.addMerchant({ merchantKey: 'club', oauth: { issuer, jwksUrl: `${stack.url}/keys` } });
  const path = '/.well-known/oauth-protected-resource';
  expect((await on('club', '/mcp', STORE_INFO)).headers['www-authenticate']).toContain(
    `https://club.${DOMAIN}${path}`,
  );
  expect(JSON.parse((await on('club', path)).body)).toMatchObject({
    resource: `https://club.${DOMAIN}/mcp`,
    authorization_servers: [issuer],
  });
});
