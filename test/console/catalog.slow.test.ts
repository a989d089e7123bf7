import { confirmAllPrices } from '../../functions/admin/held-changes';
import { withMerchant } from '../../functions/admin/merchants/registration';
import { createDeploymentContext } from '../../functions/handlers/admin-context';
import { breakLock } from '../../functions/ingestion/sync/lock';
import { markSearchBehind, updateState } from '../../functions/ingestion/sync/state';
import { openTable } from '../../functions/platform/table';
import { workbook } from '../formats/feeds';
import { startTestStack } from '../support/stack';
import { startWebServer } from '../sync/support';
import { postToBucket, sendFile, settled } from './catalog-support';
import { signIn, WITH_CONSOLE } from './support';

let stack, site;
beforeAll(async () => {
  [stack, site] = await Promise.all([startTestStack({ demo: false }), startWebServer()]);
});
afterAll(() => Promise.all([stack.stop(), site.stop()]));

const TEAS = 'id,name,price,stock\nt1,Assam tea,100,5\nt2,Green tea,200,5\nt3,Mint tea,300,5\n';
const numbered = (count, price = 10) =>
  `id,name,price\n${Array.from({ length: count }, (_, at) => `p${at},Item ${String(at).padStart(4, '0')},${price}\n`).join('')}`;

async function openShop(feed, file = {}) {
  const merchant = await stack.addMerchant({ ...WITH_CONSOLE, ...file }, { feed });
  const user = await signIn(stack, merchant.merchantKey);
  const done = (page) => settled(stack, user, page);
  return {
    merchant,
    user,
    done,
    preview: (content, name) => done(sendFile(user, content, name)),
    /** What a shopper finds, past the caches. */
    async onSale() {
      stack.clock.advance(5000);
      const client = await stack.connect(merchant.merchantKey);
      const { products } = (await client.call('listProducts', { sort: 'name' })).structuredContent;
      return products.map(({ name, price }) => `${name} ${price}`);
    },
  };
}

describe('an upload', () => {
  test('shows what would change, and changes nothing until it is published, once', async () => {
    const { user, preview, done, onSale } = await openShop(TEAS);
    const before = await onSale();
    const page = await preview(
      'id,name,price,stock\nt1,Assam tea,120,4\nt2,Green tea,200,5\nt4,<b>Chai</b>,50,1\nt5,Oolong,ask,1\n',
    );
    expect(page.text).toContain('New 1 Changed 1 Unchanged 1 Removed 1 Skipped 1');
    expect(page.text).toContain('Was ₹100, now ₹120 Was 5 in stock, now 4 in stock');
    expect(page.text).toMatch(/"ask".* Row 5 \(t5\)/);
    expect(await onSale()).toEqual(before);
    expect((await user.get('/console/catalog')).text).toContain('products.csv is not published yet');

    const [first] = await Promise.all([page.submit('Publish'), page.submit('Publish')]);
    expect((await done(first)).text).toContain('3 products on sale: 1 new, 1 changed and 1 removed');
    expect((await page.submit('Publish')).text).toContain('Published');
    expect(await onSale()).toEqual(['Assam tea 12000', 'Chai 5000', 'Green tea 20000']);
    const published = (await stack.scan('admin')).filter(({ action }) => action === 'catalog.publish');
    expect(published).toHaveLength(1);
    const readers = stack.awsCalls.filter(
      ({ action, path }) => action === 'GetObject' && /incoming|uploads/.test(path),
    );
    expect([...new Set(readers.map(({ caller }) => caller))]).toEqual(['ingest']);
  });

  test('publishes the bytes that were previewed, and its form opens no other key', async () => {
    const { user, done, onSale } = await openShop();
    const csrf = await user.csrf();
    const { uploadId, url, fields } = JSON.parse(
      (await user.post('/console/catalog/upload/form', { csrf })).html,
    );
    const tell = () => done(user.post('/console/catalog/upload', { csrf, uploadId }));
    expect((await tell()).text).toContain('The file did not arrive');
    expect((await postToBucket(url, { ...fields, key: 'incoming/other/x' }, TEAS)).status).toBe(403);
    await postToBucket(url, fields, 'name,price\nTea,10\n');
    const page = await tell();
    await postToBucket(url, fields, 'name,price\nTea,1\n');
    await done(page.submit('Publish'));
    expect(await onSale()).toEqual(['Tea 1000']);
    expect((await user.post('/console/catalog/upload', { csrf, uploadId: '../other/x' })).status).toBe(400);
  });

  test('of two at once, only the later can be published', async () => {
    const { user, done, onSale } = await openShop();
    const pages = await Promise.all(
      ['A', 'B'].map((name) => sendFile(user, `name,price\n${name} tea,10\n`, name)),
    );
    const both = [await done(pages[0]), await done(pages[1])];
    const [replaced, latest] = both[0].text.includes('newer preview') ? both : both.toReversed();
    const refused = await user.post(`${replaced.path}/publish`, { csrf: await user.csrf() });
    expect([refused.status, await onSale()]).toEqual([409, []]);
    await done(latest.submit('Publish'));
    expect(await onSale()).toEqual([`${/What (\w) would/.exec(latest.text)[1]} tea 1000`]);
  });

  test('is previewed again if the catalog has changed since', async () => {
    const { merchant, preview, done, onSale } = await openShop(TEAS);
    const page = await preview(TEAS.replace('100', '110'));
    await stack.loadFeed(merchant, `${TEAS}t4,Chai,50,1\n`);
    const refused = await page.submit('Publish');
    expect(refused.status).toBe(409);
    expect(await onSale()).toContain('Assam tea 10000');
    expect((await done(refused.submit('Preview it again'))).text).toContain(
      'Changed 1 Unchanged 2 Removed 1',
    );
  });

  test('is not published if the catalog changes while it waits for its turn', async () => {
    const {
      merchant: { merchantKey },
      user,
      preview,
      done,
      onSale,
    } = await openShop(TEAS);
    const page = await preview(TEAS.replace('100', '110'));
    const products = openTable(stack.runtime, 'products');
    await updateState(products, merchantKey, {
      runId: 'other',
      worker: 'other',
      lockedUntil: stack.clock.now() + 60_000,
    });
    await page.submit('Publish');
    await sendFile(user, TEAS);
    expect((await user.get(page.path)).text).toContain('Publishing');
    await markSearchBehind(products, merchantKey);
    await breakLock(products, merchantKey);
    stack.clock.advance(5000);
    expect((await done(page)).text).toContain('changed after this file was previewed. Nothing was changed.');
    expect(await onSale()).toContain('Assam tea 10000');
  });

  test('of changes alone leaves the other products as they are', async () => {
    const source = { kind: 'feed', channel: 'push', mode: 'delta' };
    const { preview, done, onSale } = await openShop(TEAS, { catalog: { source } });
    const page = await preview('id,name,price\nt2,Green tea,250\n');
    expect(page.text).toContain('New 0 Changed 1 Unchanged 0 Removed 0');
    await done(page.submit('Publish'));
    expect(await onSale()).toEqual(['Assam tea 10000', 'Green tea 25000', 'Mint tea 30000']);
  });

  test('asks about columns in doubt, and remembers the answer once it is published', async () => {
    const { preview, done, onSale } = await openShop();
    const file = 'Our list\n\nCheez;Daam;Lagat\nTea;100;60\nRice;80;50\n';
    const asked = await preview(file);
    expect(asked.text).toContain('No name or price column was found. Your catalog has not changed.');
    expect(asked.text).toContain('Daam 100 · 80');
    const choose = (page, columns) => page.submit('Preview with these choices', columns);
    expect((await choose(asked, { column1: 'price', column2: 'price' })).text).toContain(
      'cannot both be “Price”',
    );
    await done(choose(asked, { column0: 'name', column1: 'price' }));

    const again = await preview(file);
    expect(again.text).toContain('No name or price column');
    await done((await done(choose(again, { column0: 'name', column1: 'price' }))).submit('Publish'));
    expect(await onSale()).toEqual(['Rice 8000', 'Tea 10000']);
    expect((await preview(file.replace('100', '110'))).text).toContain('Was ₹100, now ₹110');

    const other = await preview('name,price\nTea,100\nRice,80\n');
    expect(other.text).toContain('The saved choice of columns names "Cheez", "Daam"');
    expect((await done((await done(choose(other))).submit('Publish'))).text).toContain('2 products on sale');
    expect((await preview('name,price\nTea,100\nRice,80\n')).text).toContain('Unchanged 2');
  });

  test.each([
    ['name,price\nCafé,10\n', 'latin1', 'is not UTF-8 text.', { encoding: 'windows-1252' }],
    ['name,price,list price,profit\nTea,40,65,25\n', 'utf8', '40 Column price Choose…', { column2: 'price' }],
    ['name;price\nTea;1.299\n', 'utf8', 'is ambiguous.', { decimalSeparator: ',' }],
    ['name,price,availability\nTea,10,bharpur\n', 'utf8', 'What “bharpur” means', { 'word bharpur': 'yes' }],
    ['name,price,tax class\nTea,10,special\n', 'utf8', 'Tax rate of “special”', { 'rate special': '5%' }],
    ['[{"cheez":"Tea","daam":10}]', 'utf8', 'daam 10', { column0: 'name', column1: 'price' }],
  ])('of %j is mended in the form', async (text, encoding, question, answer) => {
    const { preview, done } = await openShop(undefined, {
      tax: { pricesIncludeTax: true, defaultRatePercent: 18 },
    });
    const page = await preview(Buffer.from(text, encoding));
    expect(page.text.toLowerCase()).toContain(question.toLowerCase());
    expect(page.text).not.toMatch(/\(--|mapping/);
    expect((await done(page.submit('Preview with these choices', answer))).text).toContain('New 1 ');
  });

  test('of a workbook asks which sheet to read', async () => {
    const { preview, done } = await openShop();
    const sheet = (price) => [
      ['name', 'price'],
      ['Tea', price],
    ];
    const page = await preview(workbook({ Old: sheet(90), New: sheet(100) }));
    expect(page.text).toContain('The sheets "Old", "New" each hold products. Your catalog');
    expect((await done(page.submit('Preview with these choices', { sheet: 'New' }))).text).toContain(
      'Tea In stock ₹100',
    );
  });

  test('that shrinks the catalog needs a tick, and its price jumps a confirmation', async () => {
    const { user, preview, done, onSale } = await openShop(numbered(20));
    const page = await preview(numbered(2, 1000));
    expect(page.text).toContain('Yes, take 18 of my 20 products off sale');
    expect(page.text).toContain('Price was ₹10, now ₹1,000');
    expect((await page.submit('Publish')).text).toContain('Tick the box');
    expect((await done(page.submit('Publish', { acceptShrink: 'yes' }))).text).toContain(
      '2 products went off sale',
    );

    const held = await user.get('/console/catalog/held');
    const product = /name="product" value="([^"]*)"/.exec(held.html)[1].replace('&amp;', '&');
    expect((await held.submit('Sell at the new prices', { product })).text).toContain(
      '1 product back on sale',
    );
    await stack.idle();
    expect(await onSale()).toEqual(['Item 0000 100000']);
  });
});

describe('the catalog screen', () => {
  test('confirms every held price, unless they have changed', async () => {
    const { merchant, user } = await openShop(numbered(30));
    await stack.loadFeed(merchant, numbered(30, 100));
    const seen = await user.get('/console/catalog/held');
    await stack.loadFeed(merchant, numbered(30, 900));
    const refused = await seen.submit('Confirm every new price');
    expect(refused.status).toBe(409);
    expect((await refused.submit('Confirm every new price')).text).toContain('30 products back on sale');
  });

  test('a page reads only a few of many held prices, and confirming goes on where time ran out', async () => {
    const { merchant, user } = await openShop(numbered(560));
    await stack.loadFeed(merchant, numbered(560, 100));
    const from = stack.awsCalls.length;
    expect((await user.get('/console')).text).toContain('has taken 20 or more products off sale');
    const batches = stack.awsCalls
      .slice(from)
      .flatMap(({ caller, parameters }) =>
        caller === 'console' ? Object.values(parameters.RequestItems ?? {}) : [],
      );
    expect(batches.flatMap(({ Keys }) => Keys).length).toBeLessThan(100);

    const { version } = (await user.get('/console/catalog/held')).forms.at(-1).fields;
    const admin = await withMerchant(
      createDeploymentContext(stack.runtime, { kind: 'cli', name: 'test' }),
      merchant.merchantKey,
    );
    const { confirmed, next } = await confirmAllPrices({ ...admin, deadline: 0 }, Number(version));
    expect(confirmed).toBe(500);
    expect((await user.get('/console/catalog')).text).toContain('may have left some products off sale');
    const rest = await user.get(`/console/catalog/held?after=${next}`);
    expect((await rest.submit('Confirm every new price')).text).toContain('60 products back on sale');
  });

  test('Today gives the cause of a failed update, with no flag', async () => {
    site.serve('Cheez,Daam\nTea,10\n');
    const source = { kind: 'feed', channel: 'https', url: site.url };
    const { merchant, user } = await openShop(undefined, { catalog: { source } });
    await stack.cli(['catalog', 'sync', '--merchant', merchant.merchantKey]);
    const { text } = await user.get('/console');
    expect(text).toMatch(/could not be updated.*column was found/);
    expect(text).not.toMatch(/--|mapping/);
  });

  test('confirms the shrink that it showed, and no larger one', async () => {
    site.serve(numbered(20));
    const source = { kind: 'feed', channel: 'https', url: site.url };
    const { merchant, user } = await openShop(undefined, { catalog: { source } });
    const sync = () => stack.cli(['catalog', 'sync', '--merchant', merchant.merchantKey]);
    const confirm = async () => {
      await (await user.get('/console/catalog')).submit('That is right: take them off sale');
      await stack.idle();
      return (await user.get('/console/catalog')).text;
    };
    await sync();
    site.serve(numbered(8));
    await sync();
    site.serve(numbered(3));
    expect(await confirm()).toContain('from 20 products to 3, so nothing was changed. That is right');
    expect(await confirm()).toContain('3 products, last fetched');
    expect((await user.get('/console/catalog/upload')).text).toContain('fetched from your own system');
  });

  test('reads as much for a page of a large shop as of a small one', async () => {
    const costs = [];
    for (const size of [60, 600]) {
      const { user } = await openShop(numbered(size));
      await user.get('/console/catalog');
      const from = stack.awsCalls.length;
      const page = await user.get('/console/catalog?page=2');
      expect(page.text.match(/Item \d+/g)).toEqual(
        Array.from({ length: 25 }, (_, at) => `Item 00${25 + at}`),
      );
      const calls = stack.awsCalls.slice(from).filter(({ caller }) => caller === 'console');
      const keysOf = ({ RequestItems = {}, Limit = 1 }) =>
        Object.values(RequestItems)[0]?.Keys.length ?? Limit;
      costs.push(calls.map(({ action, parameters }) => `${action} ${keysOf(parameters)}`).sort());
      expect((await user.get('/console/catalog?q=p41')).text.match(/Item \d+/g)).toEqual(['Item 0041']);
    }
    expect(costs[1]).toEqual(costs[0]);
  });
});
