import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { connect } from '../../bin/commands/connect';
import { requireRegistered } from '../../functions/admin/merchants/registration';
import { close, listen } from '../../local/http';
import { visitor } from '../console/support';
import { spawnCli } from '../support/cli';

const folder = mkdtempSync(join(tmpdir(), 'chatshop-dev-'));
const started: ReturnType<typeof spawnCli>[] = [];
// `connect` clears the AWS variables that keep this file's other tests on loopback.
const environment = { ...process.env };

afterEach(() => {
  for (const { child } of started.splice(0)) child.kill('SIGKILL');
  Object.assign(process.env, environment);
});
afterAll(() => rmSync(folder, { recursive: true }));

function file(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

async function startDev(args, env?) {
  const dev = spawnCli(['dev', '--port', '0', ...args], { env });
  started.push(dev);
  const exited = dev.done.then(({ stderr }) => Promise.reject(new Error(`dev exited: ${stderr}`)));
  while (!dev.output.stdout.includes('Ctrl+C')) await Promise.race([once(dev.child.stdout, 'data'), exited]);
  const [, url, port] = /Demo page: (.+:(\d+))\//.exec(dev.output.stdout);
  const stop = (signal) => dev.child.kill(signal) && dev.done;
  return { url, port, stdout: dev.output.stdout, output: dev.output, stop };
}

test("it sells a feed whatever the user's AWS settings, and keeps it across a crash", async () => {
  const data = join(folder, 'data');
  const feed = file('shop.csv', 'id,name,price\na,Mug,12.50\nb,Cup,3\nc,Unpriced,\n');
  const env = { AWS_PROFILE: 'missing', AWS_USE_FIPS_ENDPOINT: 'true', TMPDIR: folder };
  const first = await startDev(['--data', data, '--feed', feed, '--currency', 'usd'], env);
  expect(first.stdout).toContain('myshop: 2 products, 1 skipped');
  expect(first.stdout.match(/^Connector URL: .*/gm)).toEqual(
    ['demo', 'demo2', 'myshop'].map((key) => `Connector URL: ${first.url}/mcp?merchantKey=${key}`),
  );
  const [, path, email] = /Console: http:\/\/[^/]+(\S+myshop) \(sign in as (\S+);/.exec(first.stdout);
  const asked = await (await visitor(first).get(path)).submit('Email me a code', { email });
  const [, code] = /Sign-in code for \S+ (\d+)/.exec(first.output.stdout);
  expect((await asked.submit('Sign in', { code })).text).toContain('Nothing to pack');
  const rival = await spawnCli(['dev', '--port', '0', '--data', data]).done;
  expect(rival).toMatchObject({ code: 1, stderr: expect.stringContaining('Another stack') });
  await first.stop('SIGKILL');

  const second = await startDev(['--data', data]);
  expect(second.stdout).toContain('myshop: 2 products');
  const runtime = await connect({ local: second.port });
  expect((await requireRegistered(runtime, 'myshop')).merchant).toMatchObject({
    currency: 'usd',
    handoff: { webhookUrl: expect.stringContaining(second.url) },
  });
  await expect(requireRegistered(runtime, 'nobody')).rejects.toThrow('no merchant "nobody"');
  expect(await second.stop('SIGINT')).toMatchObject({ code: 0, stderr: '' });
  await expect(connect({ local: second.port })).rejects.toThrow('No local stack answers');
});

test('it takes a sandbox account and a tunnel, prints no secret and leaves nothing on disk', async () => {
  const TMPDIR = join(folder, 'tmp');
  mkdirSync(TMPDIR);
  const account = {
    PAYU_MERCHANT_ID: '77',
    PAYU_KEY: 'K',
    PAYU_CLIENT_ID: 'i',
    PAYU_CLIENT_SECRET: 'hush',
    PAYU_SALT: 'hush',
  };
  // With no order, nothing calls PayU.
  const dev = await startDev(['--sandbox', '--public-url', 'https://tunnel.example/', '--verbose'], {
    ...account,
    TMPDIR,
  });
  expect(dev.stdout).toContain('Connector URL: https://tunnel.example/mcp?merchantKey=demo\n');
  expect(dev.stdout).toContain('https://tunnel.example/payu/notify?merchantKey=demo\n');
  const runtime = await connect({ local: dev.port });
  expect(JSON.parse(runtime.env.PAYU_ENDPOINTS).sandbox.links).toBe('https://uatoneapi.payu.in');
  expect((await requireRegistered(runtime, 'demo')).merchant.payu).toMatchObject({
    merchantId: '77',
    key: 'K',
  });
  const { code, stdout, stderr } = await dev.stop('SIGTERM');
  expect(code).toBe(0);
  expect(stdout + stderr).not.toContain('hush');
  expect(readdirSync(TMPDIR).filter((name) => name.startsWith('chatshop'))).toEqual([]);
});

test.each([
  [['--port', 'http'], 'is not a port'],
  [['--feed', 'missing.csv'], 'missing.csv is not a file'],
  [['--feed', file('notes.csv', 'colour,shape\nred,round\n')], 'notes.csv could not be loaded'],
  [['--feed', 'any.csv', '--currency', 'rupees'], 'ISO 4217'],
  [['--public-url', 'http://tunnel.example'], 'HTTPS'],
  [['--sandbox'], 'PAYU_SALT'],
])('%j stops it with the cause', async (args, cause) => {
  const { code, stdout, stderr } = await spawnCli(['dev', '--port', '0', ...args], { env: { PAYU_SALT: '' } })
    .done;
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining(cause) });
  expect(stdout).not.toContain('Connector URL');
});

test('a busy port stops it', async () => {
  const server = createServer();
  const { port } = new URL(await listen(server, 0));
  const result = await spawnCli(['dev', '--port', port]).done;
  await close(server);
  expect(result).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`Port ${port} is already in use`),
  });
});

test("a stage's settings come from its stack's output", async () => {
  const server = createServer(async (request, response) => {
    const isKnown = (await request.toArray()).join('').includes('StackName=chatshop-prod');
    const output =
      '<member><OutputKey>Settings</OutputKey><OutputValue>{"STAGE":"prod"}</OutputValue></member>';
    const found = `<DescribeStacksResponse><DescribeStacksResult><Stacks><member><Outputs>${output}</Outputs></member></Stacks></DescribeStacksResult></DescribeStacksResponse>`;
    const missing =
      '<ErrorResponse><Error><Code>ValidationError</Code><Message>No such stack</Message></Error></ErrorResponse>';
    response.writeHead(isKnown ? 200 : 400).end(isKnown ? found : missing);
  });
  process.env.AWS_ENDPOINT_URL = await listen(server, 0);
  try {
    expect((await connect({ stage: 'prod' })).env).toEqual({ STAGE: 'prod' });
    await expect(connect({ stage: 'typo' })).rejects.toThrow(
      'chatshop-typo could not be read (No such stack)',
    );
    await expect(connect({ stage: 'prod', local: true })).rejects.toThrow('not both');
  } finally {
    await close(server);
  }
});
