// Installs the package as users do, from a tarball and from git, into projects outside the checkout.
// npm takes what it can from its cache, and the rest from the registry.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { readJson, ROOT } from '../infra/deployment';
import { BUYER } from '../support/shopper';

const INSTALL_TIMEOUT_MS = 15 * 60_000;
const CDK = join(ROOT, 'node_modules/aws-cdk/bin/cdk');
const { devDependencies } = readJson(ROOT, 'package.json');

const folder = mkdtempSync(join(tmpdir(), 'chatshop-package-'));
afterAll(() => rmSync(folder, { recursive: true }));

const env = { ...process.env, npm_config_prefer_offline: 'true', npm_config_audit: 'false' };
const run = (cwd, program, ...args) => promisify(execFile)(program, args, { cwd, env });
const cdk = (project, ...args) => run(project, process.execPath, CDK, ...args, '--no-notices');
const write = (project, name, content) =>
  writeFileSync(join(project, name), typeof content === 'string' ? content : JSON.stringify(content));
const install = (project, ...packages) =>
  run(project, 'npm', 'install', ...packages, `aws-cdk-lib@${devDependencies['aws-cdk-lib']}`);

/** The deployment guide's example, inside what `cdk init` writes: CommonJS, here type-checked and run by ts-node. */
async function installTarball(project) {
  const { stdout: tarball } = await run(ROOT, 'npm', 'pack', '--silent', '--pack-destination', folder);
  await cdk(project, 'init', 'app', '--language', 'typescript', '--generate-only');
  const { name } = readJson(project, 'package.json');
  const { compilerOptions } = readJson(project, 'tsconfig.json');
  // Without the template's tsx and Jest.
  write(project, 'package.json', { name });
  write(project, 'tsconfig.json', { compilerOptions: { ...compilerOptions, types: ['node'] } });
  write(project, 'cdk.json', { ...readJson(project, 'cdk.json'), app: `npx ts-node bin/${name}.ts` });
  const types = `@types/node@${devDependencies['@types/node']}`;
  await install(project, join(folder, tarball.trim()), 'ts-node@10.9.2', 'typescript@5.9.3', types);

  const guide = readFileSync(join(project, 'node_modules/chatshop/docs/deploy.md'), 'utf8');
  const wrongConfig = `
    // @ts-expect-error The declarations know the config's types.
    export const wrong: import('chatshop').StageFile = { alarmEmails: 1 };`;
  write(project, `bin/${name}.ts`, /```ts\n(.+?)```/s.exec(guide)[1] + wrongConfig);
}

/** The app that 1.0.0's guide showed, as an ES module under plain Node. */
async function installFromGit(project) {
  // A repository of the files as they are now, committed or not.
  const repository = join(folder, 'chatshop.git');
  const git = (...args) => run(ROOT, 'git', '--git-dir', repository, '--work-tree', ROOT, ...args);
  await run(folder, 'git', 'init', '--bare', repository);
  await git('add', '--all');
  await git('-c', 'user.name=test', '-c', 'user.email=test@shop.example', 'commit', '--no-gpg-sign', '-m.');

  write(project, 'package.json', { type: 'module' });
  write(project, 'cdk.json', { app: 'node app.js' });
  await install(project, `git+${pathToFileURL(repository)}`);
  write(
    project,
    'app.js',
    `import { App } from 'aws-cdk-lib';
    import { bundleFunctions, ChatshopStack } from 'chatshop';
    const app = new App();
    new ChatshopStack(app, {
      stage: 'prod',
      config: { alarmEmails: ['oncall@shop.example'] },
      bundles: await bundleFunctions(app.outdir + '/bundles'),
    });`,
  );
}

describe.each([
  ['tarball', installTarball],
  ['git', installFromGit],
])('installed from %s', (source, installInto) => {
  const project = join(folder, source);
  const installed = join(project, 'node_modules/chatshop');
  const command = join(project, 'node_modules/.bin/chatshop');

  beforeAll(() => {
    mkdirSync(project);
    return installInto(project);
  }, INSTALL_TIMEOUT_MS);

  test('it brings no compiler and few dependencies, and credits what it bundles', () => {
    expect(['tsx', 'esbuild'].filter((name) => existsSync(join(project, 'node_modules', name)))).toEqual([]);
    expect(Object.keys(readJson(installed, 'package.json').dependencies).length).toBeLessThanOrEqual(12);
    const notices = readFileSync(join(installed, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8');
    // One each from the CLI, a function, the widget and the demo page.
    for (const name of ['commander', 'csv-parse', 'preact', '@modelcontextprotocol/ext-apps']) {
      expect(notices).toContain(`\n${name} ${devDependencies[name]} (`);
    }
  });

  test('its command runs the local stack, which completes a purchase', async () => {
    const dev = spawn(command, ['dev', '--port', '0'], {
      cwd: project,
      env,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const exited = once(dev, 'exit');
    let banner = '';
    dev.stdout.on('data', (text) => (banner += text));
    try {
      while (!banner.includes('Ctrl+C') && dev.exitCode === null) await sleep(100);
      const [, url] = /Demo page: (.+)\//.exec(banner);
      async function ask(method, params) {
        const reply = await fetch(`${url}/mcp?merchantKey=demo`, {
          method: 'POST',
          headers: { 'content-type': 'application/json' },
          body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }),
        });
        return (await reply.json()).result;
      }
      const call = async (name, args) =>
        (await ask('tools/call', { name, arguments: args })).structuredContent;

      const { products } = await call('listProducts', { searchQuery: 'cold-pressed coffee' });
      const { buyerRef } = await call('submitBuyerDetails', BUYER);
      const items = [{ productId: products[0].id, quantity: 2 }];
      const link = await call('createPaymentLink', {
        items,
        buyerRef,
        amount: 49800,
        idempotencyKey: 'purchase-1',
      });
      await fetch(link.paymentLink, { method: 'POST', body: new URLSearchParams({ outcome: 'success' }) });
      expect(await call('verifyPayment', { invoiceNumber: link.invoiceNumber })).toMatchObject({
        status: 'success',
      });

      const widget = await ask('resources/read', { uri: 'app://app' });
      expect(widget.contents[0].text).toMatch(/<script>.{1000}/s);
      const [, script] = /src="(.+?)"/.exec(await (await fetch(url)).text());
      expect((await fetch(url + script)).status).toBe(200);

      const port = new URL(url).port;
      const { stdout } = await promisify(execFile)(command, ['orders', 'list', '--merchant', 'demo'], {
        env: { ...env, CHATSHOP_STAGE: undefined, CHATSHOP_LOCAL_PORT: port },
      });
      expect(stdout).toContain(link.invoiceNumber);
    } finally {
      dev.kill();
      await exited;
    }
  });

  test('a CDK app synthesizes a stack from its prebuilt bundles', async () => {
    await cdk(project, 'synth', '--quiet');
    const { Outputs, Resources } = readJson(project, 'cdk.out/chatshop-prod.template.json');
    expect(Outputs.AlarmEmails.Value).toBe('oncall@shop.example');
    const mcp = Object.values(Resources).find(
      ({ Properties }) => Properties?.FunctionName === 'chatshop-prod-mcp',
    );
    const asset = join(project, 'cdk.out', mcp.Metadata['aws:asset:path']);
    expect(readFileSync(join(asset, 'widget.html'), 'utf8')).toContain('<script>');
    expect(existsSync(join(asset, 'node-sqlite3-wasm.wasm'))).toBe(true);
  }, 300_000);
});
