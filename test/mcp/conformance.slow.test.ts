import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { startTestStack } from '../support/stack';

let stack;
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
});
afterAll(() => stack.stop());

test.each(['server-initialize', 'ping', 'tools-list', 'resources-list', 'dns-rebinding-protection'])(
  'the MCP conformance scenario %s passes',
  async (scenario) => {
    const cwd = await mkdtemp(join(tmpdir(), 'chatshop-conformance-'));
    const suite = join(
      import.meta.dirname,
      '../../node_modules/@modelcontextprotocol/conformance/dist/index.js',
    );
    const args = [suite, 'server', '--url', stack.connectorUrl('shop'), '--scenario', scenario];
    const { stdout } = await promisify(execFile)(process.execPath, args, { cwd }).finally(() =>
      rm(cwd, { recursive: true }),
    );
    expect(stdout).toMatch(/Passed: ([1-9])\/\1, 0 failed/);
  },
);
