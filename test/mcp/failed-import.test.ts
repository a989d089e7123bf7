import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { createServer } from '../../functions/mcp/server';
import { createLog } from '../../functions/platform/log';

const { jest } = import.meta;

for (const part of ['call-tool', 'resources']) {
  jest.unstable_mockModule(`../../functions/mcp/${part}`, () => {
    throw new Error(`Cannot find module '/var/task/${part}.mjs'`);
  });
}

test.each([
  ['callTool', { name: 'listProducts' }],
  ['listResources', undefined],
  ['readResource', { uri: 'ui://widget' }],
])('%s masks a part of the server that fails to load', async (method, params) => {
  const logs = [];
  const log = createLog({ env: { STAGE: 'test' }, clock: Date, writeLine: (line) => logs.push(line) });
  const [clientSide, serverSide] = InMemoryTransport.createLinkedPair();
  await createServer({ merchant: { name: 'Shop' }, log }, method).connect(serverSide);
  const client = new Client({ name: 'chatshop-tests', version: '1.0.0' });
  await client.connect(clientSide);

  const { code, message } = await client[method](params).catch((error) => error);
  await client.close();
  expect({ code, message }).toEqual({ code: -32603, message: expect.stringContaining('INTERNAL_ERROR') });
  expect(message).not.toMatch(/module|var\/task/);
  const [, reference] = /reference (\w+)/.exec(message);
  expect(logs.map((line) => JSON.parse(line))).toMatchObject([{ level: 'ERROR', reference }]);
});
