import { rmSync } from 'node:fs';
import { GetSecretValueCommand } from '@aws-sdk/client-secrets-manager';
import { withMerchant } from '../../functions/admin/merchants/registration';
import { applyRotation, planRotation } from '../../functions/admin/merchants/rotate';
import { applyUpdate, planUpdate } from '../../functions/admin/merchants/update';
import { createDeploymentContext } from '../../functions/handlers/admin-context';
import { parseMerchant } from '../../functions/merchants/merchant';
import { openSecretStore, readSecret, secretName } from '../../functions/merchants/secrets';
import { readMerchant } from '../../functions/merchants/store';
import { openTable } from '../../functions/platform/table';
import { FEED, shopperAt } from '../support/shopper';
import { startTestStack } from '../support/stack';
import { merchantFile, PAYU, refusal, runMerchant, scratchFolder, serveFeed } from './support';

const folder = scratchFolder();
let stack;
beforeAll(async () => void (stack = await startTestStack({ demo: false })));
afterAll(async () => {
  await stack.stop();
  rmSync(folder.path, { recursive: true });
});

const OK = { code: 0 };
const WRONG_SALT = { ...PAYU, PAYU_SALT: 'wrong-salt' };
const LIVE = { payu: { environment: 'production', merchantId: '9' } };

const merchant = (args, env) => runMerchant(stack, args, { env });
const fileOf = (key, rest) => folder.write(`${key}.json`, merchantFile(key, rest));
const stored = (key) => readMerchant(openTable(stack.runtime, 'merchants'), key);

/** All that a function would find if it looked now. */
async function inUse(key) {
  const config = await stored(key);
  const read = (kind) => readSecret(openSecretStore(stack.runtime), kind, config);
  return { config, payments: await read('payments'), catalog: await read('catalog') };
}

test.each([
  ['salt', WRONG_SALT, /refused the key \w+ with its salt. Nothing was changed.*--no-check/],
  ['client secret', { ...PAYU, PAYU_CLIENT_SECRET: 'wrong' }, /refused the client id and secret/],
])('add with a wrong %s opens no shop, and works once that is put right', async (name, env, said) => {
  const key = name.replace(' ', '');
  const payu = { environment: 'sandbox', merchantId: String(key.length) };
  const add = ['add', fileOf(key, { payu }), '--feed', folder.write('feed.csv', FEED)];
  expect(await merchant(add, env)).toMatchObject(refusal(said));
  expect(await stored(key)).toBeUndefined();

  expect(await merchant(add, PAYU)).toMatchObject(OK);
  const shopper = await shopperAt(stack, key);
  expect(await shopper.verify(await shopper.paidOrder())).toMatchObject({ status: 'success' });
});

test('remove deletes what a refused add left, and the key can be added again at once', async () => {
  expect(await merchant(['add', fileOf('again')], WRONG_SALT)).toMatchObject({ code: 1 });
  expect(await merchant(['remove', 'again', '--yes'])).toMatchObject(OK);
  expect(await merchant(['remove', 'again', '--yes'])).toMatchObject(refusal(/no merchant "again"/));
  expect(await merchant(['add', fileOf('again')], PAYU)).toMatchObject(OK);
});

test('credentials are not tried, by any command, with --no-check', async () => {
  const calls = stack.payu.calls.length;
  for (const args of [
    ['add', fileOf('untried')],
    ['rotate', 'untried', '--payu'],
    ['update', folder.write('live.json', merchantFile('untried', LIVE)), '--yes'],
  ])
    expect(await merchant([...args, '--no-check'], WRONG_SALT)).toMatchObject(OK);
  expect(stack.payu.calls).toHaveLength(calls);
  expect((await inUse('untried')).payments.payu.production.salt).toBe('wrong-salt');
});

test('what PayU refuses is never in use, even while it is being tried', async () => {
  await stack.addMerchant(merchantFile('steady'), { feed: FEED });
  const before = await inUse('steady');
  const meanwhile = [];
  let watching = true;
  stack.aws.observe(
    ({ action }) => watching && action === 'PutSecretValue' && meanwhile.push(inUse('steady')),
  );

  for (const args of [
    ['rotate', 'steady', '--payu', '--webhook'],
    ['update', fileOf('steady', LIVE), '--yes'],
  ])
    expect(await merchant(args, WRONG_SALT)).toMatchObject(refusal(/refused.*Nothing was changed/));
  watching = false;
  expect([...(await Promise.all(meanwhile)), await inUse('steady')]).toEqual([before, before, before]);
  const shopper = await shopperAt(stack, 'steady');
  expect(await shopper.verify(await shopper.paidOrder())).toMatchObject({ status: 'success' });
});

test('an update that loses a race changes no secret', async () => {
  const site = await serveFeed(FEED, 'one');
  await site.stop();
  await stack.addMerchant(merchantFile('raced', { catalog: { source: site.source } }), {
    catalogSecrets: { token: 'one' },
  });
  const deployment = createDeploymentContext(stack.runtime, { kind: 'cli', name: 'test' });
  const context = await withMerchant(deployment, 'raced');
  const next = merchantFile('raced', {
    payu: { environment: 'sandbox', merchantId: '8' },
    catalog: { source: { ...site.source, url: 'https://acme.example/feed.csv' } },
  });
  const plan = await planUpdate(context, parseMerchant(next), { keepStatus: true });
  expect(await merchant(['suspend', 'raced'])).toMatchObject(OK);
  const before = await inUse('raced');

  const given = { payu: { clientId: 'a', clientSecret: 'b', salt: 'c' }, catalog: { token: 'two' } };
  await expect(applyUpdate(context, plan, given)).rejects.toThrow('Another command changed raced');
  expect(await inUse('raced')).toEqual(before);
  expect(before).toMatchObject({
    catalog: { token: 'one' },
    payments: { payu: { sandbox: { salt: 'raced-salt' } } },
  });
});

test('a rotation that loses a race leaves a label on the version in use', async () => {
  await stack.addMerchant(merchantFile('twice'));
  const deployment = createDeploymentContext(stack.runtime, { kind: 'cli', name: 'test' });
  const context = await withMerchant(deployment, 'twice');
  const store = openSecretStore(stack.runtime);
  const label = { SecretId: secretName(store, 'payments', 'twice'), VersionStage: 'chatshop-live' };
  for (let round = 0; round < 2; round++) {
    const plan = await planRotation(context, { webhook: true, overlapHours: 1 });
    const rotate = () => applyRotation(context, plan, { payu: {}, catalog: {}, skipCheck: true });
    await rotate();
    await expect(rotate()).rejects.toThrow('Another command changed twice');
    const { VersionId } = await store.client.send(new GetSecretValueCommand(label));
    expect(VersionId).toBe((await stored('twice')).secretVersions.payments.id);
  }
});

test('what show prints can be given back to update', async () => {
  await stack.addMerchant(merchantFile('echo'));
  const shown = JSON.parse((await merchant(['show', 'echo', '--json'])).stdout).merchant;
  expect((await merchant(['update', folder.write('echo.json', shown)])).stdout).toBe('Nothing changes.\n');
});
