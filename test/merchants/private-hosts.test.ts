import { once } from 'node:events';
import { createServer } from 'node:net';
import { syncNow } from '../../functions/ingestion/sync/operator';
import { parseStage } from '../../lib/stage-config';
import { FEED, shopperAt } from '../support/shopper';
import { startTestStack } from '../support/stack';
import { send } from './support';

let stack, port;
let connections = 0;
const server = createServer((socket) => {
  connections++;
  socket.destroy();
});

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  ({ port } = server.address());
  stack = await startTestStack({
    demo: false,
    settings: { ALLOWED_PRIVATE_HOSTS: '127.0.0.1=other+insider' },
  });
});
afterAll(() => Promise.all([stack.stop(), once(server.close(), 'close')]));

const url = () => `https://127.0.0.1:${port}/`;
const login = () => ({ host: '127.0.0.1', port, username: 'shop' });

async function sync(merchantKey, source) {
  const catalog = { source, schedule: 'manual' };
  await syncNow(
    stack.runtime,
    await stack.addMerchant({ merchantKey, catalog }, { catalogSecrets: { password: 'p' } }),
  );
}

const REACH = {
  'a feed URL': (key) => sync(key, { kind: 'feed', channel: 'https', url: url() }),
  SFTP: (key) =>
    sync(key, {
      kind: 'feed',
      channel: 'sftp',
      ...login(),
      path: 'feed.csv',
      hostKey: `SHA256:${'A'.repeat(43)}`,
    }),
  'a database': (key) =>
    sync(key, { kind: 'database', engine: 'postgresql', ...login(), database: 'shop', table: 'products' }),
  async 'the order webhook'(merchantKey) {
    await stack.addMerchant({ merchantKey, handoff: { webhookUrl: url() } }, { feed: FEED });
    await (await shopperAt(stack, merchantKey)).paidOrder();
  },
  async 'merchant check'(merchantKey) {
    await stack.addMerchant({ merchantKey, handoff: { webhookUrl: url() } });
    await stack.cli(['merchant', 'check', merchantKey]);
  },
  async 'signing keys'(merchantKey) {
    await stack.addMerchant({ merchantKey, oauth: { issuer: url(), jwksUrl: url() } });
    const request = { rpc: { method: 'ping' }, headers: { authorization: 'Bearer token' } };
    await send(stack, `/mcp?merchantKey=${merchantKey}`, request);
  },
};

test.each(Object.entries(REACH))('only a named merchant reaches a private host by %s', async (_, reach) => {
  const reached = {};
  // The second key is a part of the first, which must not count.
  for (const merchantKey of ['insider', 'inside']) {
    stack.clock.advance(21_000);
    const before = connections;
    await reach(merchantKey);
    reached[merchantKey] = connections > before;
  }
  expect(reached).toEqual({ insider: true, inside: false });
});

test.each([
  ['db.internal', /Say who may reach the host.*"merchants": "\*"/],
  [{ host: 'db.internal' }, /list of merchant keys, or "\*"/],
  [{ host: 'db.internal', merchants: [] }, /merchants/],
  [{ host: 'db.internal', merchants: ['a,other.internal'] }, /merchantKey/],
])('a stage must say outright who may reach a host: %j', (entry, said) => {
  expect(() => parseStage('dev', { allowedPrivateHosts: [entry] })).toThrow(said);
});
