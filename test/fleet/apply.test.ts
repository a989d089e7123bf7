import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { withMerchant } from '../../functions/admin/merchants/registration';
import { changeSettings, readSettings } from '../../functions/admin/merchants/settings';
import { createDeploymentContext } from '../../functions/handlers/admin-context';
import { DAY } from '../../functions/platform/clock';
import { createTestClock } from '../support/clock';
import { merchantFile, PAYU, scratchFolder, serveFeed } from '../merchants/support';
import { FEED, newShopper } from '../support/shopper';
import { startTestStack } from '../support/stack';
import { report, runCounted, sized, writesIn } from './support';

const folder = scratchFolder();
let stack, site;
beforeAll(async () => {
  // A day behind the commands' real clock, so that what is paid now is a day old to `health`.
  stack = await startTestStack({ demo: false, clock: createTestClock(Date.now() - DAY - 3_600_000) });
  site = await serveFeed(FEED, 'token');
});
afterAll(async () => {
  await stack.stop();
  await site.stop();
  rmSync(folder.path, { recursive: true });
});

const run = (command, secrets) =>
  runCounted(stack, [...command.split(' '), ...(secrets ? ['--secrets-stdin'] : [])], {
    cwd: folder.path,
    stdin: JSON.stringify(secrets),
  });
const fileAt = (name) => JSON.parse(readFileSync(join(folder.path, name), 'utf8'));
const problemsOf = async (key) =>
  JSON.parse((await run(`health --merchant ${key} --json`)).stdout).merchants[0]?.problems ?? [];

test(
  'a folder of merchants applies in one command, and again with no write; health finds the bad feed',
  async () => {
    mkdirSync(join(folder.path, 'all'));
    const keys = Array.from({ length: sized(6, 500) }, (_, index) => `m${index}`);
    const secrets = {};
    for (const [index, key] of keys.entries()) {
      const payu = { environment: 'sandbox', merchantId: String(9000 + index) };
      folder.write(`all/${key}.json`, merchantFile(key, { payu, catalog: { source: site.source } }));
      secrets[key] = {
        ...PAYU,
        PAYU_CLIENT_ID: `id-${key}`,
        CATALOG_TOKEN: key === 'm3' ? 'lapsed' : 'token',
      };
    }
    const dry = await run('merchant apply all --dry-run');
    expect([dry.code, writesIn(dry.calls)]).toEqual([0, []]);
    expect(dry.stdout).toContain(`${keys.length} to add, 0 to update, 0 unchanged, 0 failed.`);
    const lacking = await run('merchant apply all/m0.json --dry-run', { m0: PAYU });
    expect([lacking.code, lacking.stderr]).toEqual([1, expect.stringMatching(/missing.*CATALOG_TOKEN/)]);

    const first = await run('merchant apply all', secrets);
    report('first apply', first.calls);
    expect(first.stderr).not.toContain('error');
    expect(first.stdout).toContain(`\n${keys.length} added`);
    expect(first.calls.filter(({ action }) => action === 'Scan')).toEqual([]);
    await stack.idle();

    const again = await run('merchant apply all', secrets);
    report('second apply', again.calls);
    expect(again.stdout).toBe(`0 added, 0 updated, ${keys.length} unchanged, 0 failed.\n`);
    expect(writesIn(again.calls)).toEqual([]);

    site.heard.clear();
    const payuCalls = stack.payu.calls.length;
    const health = await run('health');
    report('health', health.calls);
    expect(health.code).toBe(1);
    expect(health.stdout.split('\n')).toEqual([
      expect.stringMatching(/^m3 +The catalog could not be updated\..*401.*catalog status --merchant m3/),
      `1 of ${keys.length} merchants needs a person.`,
      '',
    ]);
    expect([site.heard.size, stack.payu.calls.length]).toEqual([0, payuCalls]);
    expect(writesIn(health.calls)).toEqual([]);

    await run('merchant suspend m1');
    const synced = await run('catalog sync --all');
    expect(synced.stdout).toBe(`${keys.length - 2} synced, 1 failed, 1 skipped as suspended or pushed.\n`);
    expect([synced.code, synced.stderr.match(/^error: \w+/gm)]).toEqual([1, ['error: m3']]);
    const checked = await run('merchant check --all');
    expect([checked.code, checked.stdout.match(/^FAILED \w+ \w+/gm)]).toEqual([1, ['FAILED m3 catalog']]);

    const mended = await run('merchant apply all/m3.json all/m1.json', { m3: { CATALOG_TOKEN: 'token' } });
    expect(mended.stdout).toMatch(/rotate m3 --catalog[^]*2 unchanged/);
    await run('merchant rotate m3 --catalog', { CATALOG_TOKEN: 'token' });
    stack.clock.advance(21_000);
    await run('catalog sync --merchant m3');
    expect(await run('health')).toMatchObject({ code: 0 });
  },
  sized(60_000, 900_000),
);

test('each bad file gets one line, and stops no other', async () => {
  mkdirSync(join(folder.path, 'mixed'));
  const files = {
    'broken.json': '{"merchantKey": ',
    'invalid.json': merchantFile('invalid', { name: '', colour: 'red' }),
    'twin-1.json': merchantFile('twin'),
    'twin-2.json': merchantFile('twin'),
    'bare.json': merchantFile('constructor'),
    'refused.json': merchantFile('refused'),
    'Good.JSON': `\uFEFF${JSON.stringify(merchantFile('good', { handoff: { webhookUrl: `${stack.url}/local/webhook` } }))}`,
    'notes.txt': 'Not a merchant.',
  };
  for (const [name, content] of Object.entries(files)) folder.write(`mixed/${name}`, content);
  const secrets = { good: PAYU, twin: PAYU, refused: { ...PAYU, PAYU_CLIENT_SECRET: 'wrong' } };
  const { code, stdout, stderr } = await run('merchant apply mixed mixed/Good.JSON gone.json', secrets);
  expect(code).toBe(1);
  expect(stdout).toMatch(/^good: added\n[^]*whsec_[^]*1 added, 0 updated, 0 unchanged, 7 failed/);
  expect(stderr.match(/^error.*/gm).sort()).toEqual(
    [
      /gone.json is not a file/,
      /bare.json: .*missing.*PAYU_SALT/,
      /broken.json is not valid JSON/,
      /invalid.json: .*colour.*name/,
      /refused.json: PayU refused/,
      /twin-2.json also has the key/,
      /twin-1.json also has the key/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(stderr).not.toMatch(/^(?!error|\d+ of|$)|salt-1/m);
  expect((await run('merchant apply mixed/Good.JSON', PAYU)).stderr).toMatch(/keyed by merchantKey/);

  folder.write('good.json', merchantFile('good', { payu: { environment: 'production', merchantId: '1' } }));
  expect((await run('merchant apply good.json', secrets)).stderr).toMatch(/needs --yes.*real money/);
  expect((await run('merchant apply good.json --yes', secrets)).stdout).toMatch(
    /payu.environment: "sandbox" → "production"/,
  );
});

test('a change made in the console outlasts an older file, until it is pulled or overwritten', async () => {
  const write = (rest) => folder.write('own.json', merchantFile('own', rest));
  write();
  await run('merchant apply own.json', { own: PAYU });
  const actor = { kind: 'console', name: 'owner@acme.example' };
  const context = await withMerchant(createDeploymentContext(stack.runtime, actor), 'own');
  const setPolicy = (refundPolicy, options) =>
    changeSettings(context, (config) => ({ ...config, orderRules: { refundPolicy } }), options);
  const stored = async () => (await readSettings(context)).config;

  const { revision } = await readSettings(context);
  await setPolicy('7 days', { revision });
  await expect(setPolicy('None', { revision })).rejects.toThrow(/Somebody else/);
  await expect(changeSettings(context, (config) => ({ ...config, currency: 'usd' }))).rejects.toThrow(
    /Only whoever/,
  );

  write({ name: 'Renamed' });
  expect((await run('merchant update own.json')).stderr).toMatch(
    /undoes the console's orderRules.refundPolicy[^]*--yes/,
  );
  expect((await run('merchant apply own.json')).stdout).toMatch(/Kept the console's orderRules.refundPolicy/);
  expect(await stored()).toMatchObject({ name: 'Renamed', orderRules: { refundPolicy: '7 days' } });
  expect(writesIn((await run('merchant apply own.json')).calls)).toEqual([]);

  write({ name: 'Not applied yet' });
  expect((await run('merchant pull own.json')).stdout).toMatch(
    /^own.json: orderRules.refundPolicy\n1 file changed/,
  );
  await setPolicy('14 days');
  await run('merchant pull own.json');
  expect(fileAt('own.json')).toEqual(
    merchantFile('own', { name: 'Not applied yet', orderRules: { refundPolicy: '14 days' } }),
  );

  // Once a file that agrees has been applied, the setting is the file's again.
  write({ name: 'Renamed', orderRules: { refundPolicy: '14 days' } });
  await run('merchant apply own.json');
  write({ orderRules: { refundPolicy: '30 days' } });
  expect(await run('merchant apply own.json')).toMatchObject({ code: 0 });

  await setPolicy('3 days');
  write({ orderRules: { refundPolicy: '60 days' } });
  for (const command of ['apply', 'pull'])
    expect(await run(`merchant ${command} own.json`)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/Both the file and the console/),
    });
  expect([fileAt('own.json'), await stored()].map(({ orderRules }) => orderRules.refundPolicy)).toEqual([
    '60 days',
    '3 days',
  ]);
  await run('merchant apply own.json --overwrite');
  expect((await stored()).orderRules.refundPolicy).toBe('60 days');
});

test('health names refused credentials, a failing webhook and uncollected orders, until each is put right', async () => {
  const refused = await newShopper(stack, {}, { secrets: { clientSecret: 'wrong' } });
  expect(await problemsOf(refused.merchantKey)).toEqual([]);
  expect(await refused.ask('createPaymentLink', await refused.linkArgs())).toMatchObject({
    errorCode: 'PAYU_AUTH_FAILED',
  });
  expect(await problemsOf(refused.merchantKey)).toMatchObject([{ kind: 'payu_refused' }]);
  await run(`merchant rotate ${refused.merchantKey} --payu`, { PAYU_CLIENT_SECRET: 'right' });
  expect(await problemsOf(refused.merchantKey)).toEqual([]);

  const { merchantKey, paidOrder } = await newShopper(stack);
  stack.endpoint.behave(merchantKey, 500);
  await paidOrder();
  expect(await problemsOf(merchantKey)).toMatchObject([
    { kind: 'delivery_failing', problem: expect.stringMatching(/^1 order could not be sent.*HTTP 500/) },
    { kind: 'orders_uncollected', since: expect.stringMatching(/^\d{4}-.*Z$/) },
  ]);
  stack.endpoint.behave(merchantKey, 'ok');
  stack.clock.advance(60_000);
  await stack.tick();
  expect(await problemsOf(merchantKey)).toEqual([]);
});
