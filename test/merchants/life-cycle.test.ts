import { readFileSync, rmSync } from 'node:fs';
import { ListObjectsV2Command } from '@aws-sdk/client-s3';
import { ListSecretsCommand } from '@aws-sdk/client-secrets-manager';
import { Webhook } from 'standardwebhooks';
import { writeRegistration } from '../../functions/merchants/registry';
import { openSecretStore } from '../../functions/merchants/secrets';
import { readRegistration } from '../../functions/merchants/store';
import { openCatalogBucket } from '../../functions/platform/bucket';
import { openTable } from '../../functions/platform/table';
import { createTestClock } from '../support/clock';
import { FEED, shopperAt } from '../support/shopper';
import { startTestStack } from '../support/stack';
import { merchantFile, PAYU, refusal, runMerchant, scratchFolder, send } from './support';

const folder = scratchFolder();
let stack;
beforeAll(async () => void (stack = await startTestStack({ demo: false })));
afterAll(async () => {
  await stack.stop();
  rmSync(folder.path, { recursive: true });
});

const merchant = (args, options) => runMerchant(stack, args, { cwd: folder.path, ...options });
async function json(args, options) {
  const run = await merchant([...args, '--json'], options);
  expect(run).toMatchObject({ code: 0 });
  return JSON.parse(run.stdout);
}

const cachesLapse = () => stack.clock.advance(21_000);

/** Rewrites a registration as if that had happened long ago. */
async function amend(merchantKey, fields) {
  const seen = await readRegistration(openTable(stack.runtime, 'merchants'), merchantKey);
  const longAgo = { ...stack.runtime, clock: createTestClock(1) };
  await writeRegistration(longAgo, merchantKey, seen, { ...seen, ...fields });
}

async function everythingStored() {
  const bucket = openCatalogBucket(stack.runtime);
  const { Contents = [] } = await bucket.client.send(new ListObjectsV2Command({ Bucket: bucket.name }));
  const { SecretList } = await openSecretStore(stack.runtime).client.send(new ListSecretsCommand());
  const items = await Promise.all(['merchants', 'products', 'orders', 'buyers'].map(stack.scan));
  return [
    ...items.flat().map(({ pk }) => pk),
    ...Contents.map(({ Key }) => Key),
    ...SecretList.map(({ Name }) => Name),
  ].sort();
}

test('a merchant is onboarded, sells, rotates, is suspended, and is removed without a trace', async () => {
  await stack.addMerchant({ merchantKey: 'acme2' }, { feed: FEED });
  const neighbour = await everythingStored();
  const answers = [
    'acme',
    'Acme',
    'help@acme.example',
    'https://acme.example/p',
    '',
    '',
    '7001',
    '',
    'Feed',
    '',
  ];
  const stdin = [...answers, `${stack.url}/local/webhook?merchantKey=acme`].join('\n');
  expect(await json(['init'], { stdin })).toEqual({ file: 'acme.json', merchantKey: 'acme' });

  const added = await json(['add', 'acme.json', '--feed', folder.write('feed.csv', FEED)], { env: PAYU });
  expect(added).toMatchObject({
    connectorUrl: stack.connectorUrl('acme'),
    payuWebhookUrl: `${stack.url}/payu/notify?merchantKey=acme`,
    catalog: { productCount: 3 },
  });
  expect(await merchant(['add', 'acme.json'], { env: PAYU })).toMatchObject(refusal(/already exists/));
  expect((await json(['check', 'acme'])).checks.map(({ outcome }) => outcome)).toEqual(Array(5).fill('ok'));
  const shopper = await shopperAt(stack, 'acme');
  expect(shopper.heard(await shopper.paidOrder())).toEqual(['order.paid']);

  const rotated = await json(['rotate', 'acme', '--payu', '--webhook', '--secrets-stdin'], {
    stdin: '{"PAYU_SALT":"salt-2"}',
  });
  cachesLapse();
  expect(await shopper.verify(await shopper.paidOrder())).toMatchObject({ status: 'success' });
  const { body, headers } = stack.endpoint.deliveries('acme').at(-1);
  expect(rotated.webhookSecret).not.toBe(added.webhookSecret);
  for (const secret of [added.webhookSecret, rotated.webhookSecret])
    expect(new Webhook(secret).verify(body, headers).type).toBe('order.paid');

  const open = await shopper.order();
  expect(await merchant(['remove', 'acme', '--yes'])).toMatchObject(refusal(/suspend acme/));
  await json(['suspend', 'acme']);
  cachesLapse();
  expect(await shopper.ask('listProducts')).toMatchObject({ errorCode: 'MERCHANT_INACTIVE' });
  expect(await merchant(['remove', 'acme', '--yes'])).toMatchObject(refusal(`${open.invoiceNumber} is open`));

  stack.endpoint.behave('acme', 500);
  await stack.payu.pay(open.invoiceNumber);
  await stack.idle();
  expect(await merchant(['remove', 'acme', '--yes'])).toMatchObject(refusal(/paid but undelivered/));
  stack.endpoint.behave('acme', 'ok');
  stack.clock.advance(40_000);
  await stack.tick();
  expect(shopper.heard(open)).toEqual(['order.paid']);

  expect(await merchant(['remove', 'acme'])).toMatchObject(refusal(/stage local.* 3 orders\? .*--yes/));
  // The command waits in real time for a suspension to take hold, so this one is made old.
  await amend('acme');
  await json(['remove', 'acme', '--yes']);
  expect(await everythingStored()).toEqual(neighbour);
  cachesLapse();
  expect(await shopper.ask('listProducts')).toMatchObject({ errorCode: 'MERCHANT_NOT_FOUND' });
});

test('a hostname binds one merchant, serves its challenge, and is released; cut-short commands resume', async () => {
  const host = { host: 'shop.acme.example' };
  const listed = { hostname: host.host, openaiChallenge: 'token-1' };
  const first = folder.write('first.json', merchantFile('first', listed));
  const second = folder.write('second.json', merchantFile('second', listed));
  expect(await json(['add', first], { env: PAYU })).toMatchObject({
    connectorUrl: 'https://shop.acme.example/mcp',
  });
  expect(await merchant(['add', second], { env: PAYU })).toMatchObject(refusal(/belongs to first/));
  const rpc = { method: 'tools/call', params: { name: 'getStoreInfo' } };
  expect((await send(stack, '/mcp', { headers: host, rpc })).body).toContain('Acme');
  expect((await send(stack, '/mcp?merchantKey=acme2', { headers: host, rpc })).body).toContain(
    'MERCHANT_NOT_FOUND',
  );
  expect((await send(stack, '/.well-known/openai-apps-challenge', { headers: host })).body).toBe('token-1');

  await amend('first', { unfinished: 'add' });
  await json(['add', first], { env: PAYU });
  await json(['update', folder.write('first.json', merchantFile('first')), '--yes']);
  cachesLapse();
  expect((await send(stack, '/mcp', { headers: host, rpc })).status).toBe(403);
  await json(['add', second], { env: PAYU });

  await amend('second', { merchant: undefined, unfinished: 'remove' });
  await json(['remove', 'second']);
  expect((await everythingStored()).filter((name) => /second|@/.test(name))).toEqual([]);
});

test('update keeps a suspension, asks for newly needed secrets, and guards open orders', async () => {
  await stack.addMerchant(merchantFile('shop'), { feed: FEED });
  await (await shopperAt(stack, 'shop')).order();
  await json(['suspend', 'shop']);
  await amend('shop');
  const update = (rest) => ['update', folder.write('shop.json', merchantFile('shop', rest)), '--yes'];

  const otherAccount = update({ payu: { environment: 'sandbox', merchantId: '9' } });
  expect(await merchant(otherAccount, { env: PAYU })).toMatchObject(refusal(/cannot change while/));
  const live = update({ payu: { environment: 'production', merchantId: '9' } });
  expect(await merchant(live)).toMatchObject(refusal(/missing.*PAYU_SALT/));
  expect((await json(live, { env: PAYU })).changes).toContainEqual({
    path: 'payu.merchantId',
    from: '7001',
    to: '9',
  });
  const shown = await json(['show', 'shop']);
  expect(shown).toMatchObject({
    merchant: { status: 'inactive' },
    secrets: { payu: ['sandbox', 'production'] },
  });
  expect(JSON.stringify(shown)).not.toMatch(/salt-1|secret-1|whsec_/);
  expect(await merchant(['check', 'shop', '--sandbox-order'])).toMatchObject(refusal(/only for its sandbox/));
  await json(['resume', 'shop']);
  expect((await merchant(['list'])).stdout).toMatch(/^shop +Acme +active +production +feed\/push/m);
});

test('check names each fix with one bad hash', async () => {
  await stack.addMerchant({ merchantKey: 'bad' }, { secrets: { clientSecret: 'wrong', salt: 'wrong' } });
  stack.endpoint.behave('bad', 401);
  const { code, stdout } = await merchant(['check', 'bad']);
  expect(code).toBe(1);
  expect(stdout.match(/^FAILED +\S+(?=.*\n +Fix: )/gm).map((line) => line.split(/ +/)[1])).toEqual([
    'payu.token',
    'payu.salt',
    'catalog',
    'webhook',
  ]);
  expect(
    stack.payu.calls.filter((call) => call.merchantKey === 'bad' && call.operation === 'verify_payment'),
  ).toHaveLength(1);
});

test('init takes flags, names a bad answer, and never overwrites', async () => {
  const flags =
    '--key s --name S --support-email a@s.example --privacy-url https://s.example --catalog api --source platform=shopify --source url=https://s.example --no-input'.split(
      ' ',
    );
  expect(await merchant(['init', ...flags, '--payu-merchant-id', 'abc'])).toMatchObject(
    refusal(/--payu-merchant-id.*numeric MID/),
  );
  await json(['init', ...flags, '--payu-merchant-id', '1']);
  expect(JSON.parse(readFileSync(`${folder.path}/s.json`, 'utf8')).catalog.source).toEqual({
    kind: 'api',
    platform: 'shopify',
    url: 'https://s.example',
    auth: 'clientCredentials',
  });
  expect(await merchant(['init', 's.json'])).toMatchObject(refusal(/already exists/));
  expect(await merchant(['add', 's.json'], { env: PAYU })).toMatchObject(
    refusal(/CATALOG_CLIENT_ID, CATALOG_CLIENT_SECRET/),
  );
});
