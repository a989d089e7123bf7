import { rmSync, writeFileSync } from 'node:fs';
import { FEED, shopperAt, TEA } from '../support/shopper';
import { startTestStack } from '../support/stack';
import { merchantFile, PAYU, refusal, runMerchant, scratchFolder, serveFeed } from './support';

const folder = scratchFolder();
let stack;
beforeAll(async () => void (stack = await startTestStack({ demo: false })));
afterAll(async () => {
  await stack.stop();
  rmSync(folder.path, { recursive: true });
});

const update = (file, flags = [], env = {}) =>
  runMerchant(stack, ['update', folder.write('shop.json', file), ...flags], { env });

async function quoteFor(merchantKey) {
  stack.clock.advance(21_000);
  return (await shopperAt(stack, merchantKey)).ask('quoteCart', { items: TEA });
}

test('a new currency needs new prices, and an open order keeps the old one', async () => {
  await stack.addMerchant(merchantFile('yen'), { feed: FEED });
  const shopper = await shopperAt(stack, 'yen');
  const open = await shopper.order();
  const inYen = merchantFile('yen', { currency: 'JPY' });
  const feed = ['--feed', folder.write('yen.csv', FEED.replace('200.00', '350').replace('74.95', '130'))];

  expect(await update(inYen, ['--yes'])).toMatchObject(refusal(/Add --feed FILE, with prices in JPY/));
  expect(await update(inYen, feed)).toMatchObject(refusal(/nothing is converted.*--yes/s));
  expect(await quoteFor('yen')).toMatchObject({ total: 20000, currency: 'INR' });

  expect(await update(inYen, [...feed, '--yes'])).toMatchObject({ code: 0 });
  expect(await quoteFor('yen')).toMatchObject({ total: 350, currency: 'JPY' });
  await stack.payu.pay(open.invoiceNumber);
  expect(await shopper.verify(open)).toMatchObject({ status: 'success', amount: 20000, currency: 'INR' });
});

test("a source is sent its own credentials and never another's, and they can be rotated", async () => {
  const [first, second] = [await serveFeed(FEED, 'one'), await serveFeed(FEED.replace('200', '210'), 'two')];
  const reading = (source) => merchantFile('mover', { catalog: { source } });
  const rotate = (stdin) =>
    runMerchant(stack, ['rotate', 'mover', '--catalog', '--secrets-stdin'], { stdin });
  try {
    await stack.addMerchant(reading(first.source), { catalogSecrets: { token: 'one' } });
    const renamed = await update(reading({ ...first.source, url: `${first.origin}/new.csv` }));
    expect(renamed).toMatchObject({ code: 0, stdout: expect.stringContaining('3 added') });

    expect(await update(reading(second.source))).toMatchObject(refusal(/missing.*CATALOG_TOKEN/));
    expect(await update(reading(second.source), [], { CATALOG_TOKEN: 'two' })).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('Taking CATALOG_TOKEN from the environment'),
    });
    expect(await quoteFor('mover')).toMatchObject({ total: 21000 });

    second.token = 'three';
    expect(await rotate('{"CATALOG_PASSWORD":"three"}')).toMatchObject(refusal(/nothing was changed/));
    expect(await rotate('{"CATALOG_TOKEN":"three"}')).toMatchObject({ code: 0 });
    expect(await runMerchant(stack, ['check', 'mover'])).toMatchObject({ code: 0 });
    expect([[...first.heard], [...second.heard]]).toEqual([['Bearer one'], ['Bearer two', 'Bearer three']]);
  } finally {
    await Promise.all([first.stop(), second.stop()]);
  }
});

test("variants are named in the order of the file's options, and a new order is a change", async () => {
  const feed = [
    '--feed',
    folder.write('shirts.csv', 'group,id,name,price,a,b\ns,1,Shirt,5,Red,M\ns,2,Shirt,5,Blue,L\n'),
  ];
  const mapped = (options) =>
    merchantFile('shirts', {
      catalog: {
        source: {
          kind: 'feed',
          channel: 'push',
          mapping: { groupBy: 'group', id: 'id', name: 'name', price: 'price', options },
        },
      },
    });
  async function firstVariant() {
    stack.clock.advance(21_000);
    return (await (await shopperAt(stack, 'shirts')).ask('getProduct', { productId: 's' })).product
      .variants[0].name;
  }
  const file = folder.write('shirts.json', mapped({ Colour: 'a', Size: 'b' }));
  expect(await runMerchant(stack, ['add', file, ...feed], { env: PAYU })).toMatchObject({ code: 0 });
  expect(await firstVariant()).toBe('Red / M');
  expect((await update(mapped({ Size: 'b', Colour: 'a' }), feed)).stdout).toContain(
    'mapping.options: ["Colour","Size"] → ["Size","Colour"]',
  );
  expect(await firstVariant()).toBe('M / Red');
});

test('the operator is told which host PayU must allow, and that sign-in wants its own', async () => {
  const oauth = { issuer: 'https://id.acme.example/', jwksUrl: 'https://id.acme.example/jwks.json' };
  const file = folder.write('told.json', merchantFile('told', { oauth }));
  const added = await runMerchant(stack, ['add', file], { env: PAYU });
  expect(added.stdout).toContain(`Ask PayU support to allow ${new URL(stack.url).host} `);
  expect(added.stdout).toContain('give the merchant its own hostname');

  const notesOf = async (rest) =>
    JSON.parse((await update(merchantFile('told', rest), ['--json'])).stdout).notes;
  expect(await notesOf({ oauth, name: 'Renamed' })).toEqual([]);
  expect(await notesOf({ oauth, hostname: 'shop.acme.example' })).toEqual([
    expect.stringContaining('allow shop.acme.example '),
  ]);
});

const API = {
  kind: 'api',
  platform: 'custom',
  url: 'http://127.0.0.1:9/all',
  auth: { kind: 'bearer' },
  paging: { kind: 'none' },
};
const FTP = { kind: 'feed', channel: 'ftp', host: '127.0.0.1', port: 9, username: 'shop', path: 'feed.csv' };

test.each([
  ['a further URL on another origin', API, { productUrl: 'http://localhost:9/{id}' }, /CATALOG_TOKEN/],
  ['another port', FTP, { port: 10 }, /CATALOG_PASSWORD/],
])('%s counts as another system', async (_, source, change, missing) => {
  const catalogSecrets = { token: 'kept', password: 'kept' };
  await stack.addMerchant(merchantFile('far', { catalog: { source } }), { catalogSecrets });
  const moved = merchantFile('far', { catalog: { source: { ...source, ...change } } });
  expect(await update(moved)).toMatchObject(refusal(missing));
});

const TEXT = JSON.stringify(merchantFile('cafe', { name: 'Café', tax: {} }), null, 2);

test.each([
  ['with a byte-order mark', Buffer.from(`\ufeff${TEXT}`), 0, '"Café"'],
  ['as Windows-1252', Buffer.from(TEXT, 'latin1'), 1, 'not UTF-8'],
  ['as UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le'), 1, 'not UTF-8'],
  ['with a part twice', TEXT.replace('{', '{\n"tax": {"pricesIncludeTax": false},'), 1, /'tax'.* on line \d/],
])('a merchant file saved %s', async (_, content, code, said) => {
  await stack.addMerchant(merchantFile('cafe'));
  writeFileSync(`${folder.path}/cafe.json`, content);
  const run = await runMerchant(stack, ['update', `${folder.path}/cafe.json`, '--dry-run']);
  expect([run.code, run.stdout + run.stderr]).toEqual([code, expect.stringMatching(said)]);
});
