import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Binary, ObjectId, UUID } from 'mongodb';
import { MINUTE } from '../../functions/platform/clock';
import { bundleFunction } from '../../lib/bundle';
import { HANDLER } from '../../lib/bundle-layout';
import { startLambdaProcess } from '../infra/deployment';
import { shopperAt } from '../support/shopper';
import { startTestStack, type TestStack } from '../support/stack';
import { selfSignedCertificate } from '../sync/support';
import { hasServers, NO_SERVERS, SERVERS } from './servers';
import { addDatabaseShop, change, item } from './support';

let stack: TestStack;
const servers = {};

const shopOn = (name, source, secrets = {}) =>
  addDatabaseShop(
    stack,
    { ...servers[name].source, queriesPerSecond: 100, ...source },
    { password: servers[name].password, ...secrets },
  );

async function shopWith(name, rows, source = {}) {
  const table = await servers[name].createTable(rows.some((row) => row.parent_id));
  await table.put(...rows);
  return { ...(await shopOn(name, { ...table.place, ...source })), ...table };
}

const at = (minute) => ({ updated_at: `2026-01-01 10:${minute}:00.123456` });
const tee = (id, size, price, rest = {}) => item(id, price, { name: 'Tee', parent_id: '70', size, ...rest });

if (!hasServers) process.stderr.write(`The PostgreSQL, MariaDB and MongoDB tests are ${NO_SERVERS}\n`);

(hasServers ? describe : describe.skip)('real servers', () => {
  beforeAll(async () => {
    stack = await startTestStack({ demo: false });
    for (const [name, open] of Object.entries(SERVERS)) servers[name] = await open();
  });
  afterAll(async () => {
    await Promise.all(Object.values(servers).map((server) => server.close()));
    await stack.stop();
  });

  describe.each(Object.keys(SERVERS))('%s', (name) => {
    test('pages over TLS, with exact decimals and 64-bit ids', async () => {
      const rows = [
        item('1', '1.15'),
        item('9007199254740992', '0.29'),
        item('9007199254740993', '90071992547.4100'),
        item('9007199254740994', '19.9950'),
        item('9223372036854775807', '5', { name: 'चाय 🍵', stock: 0 }),
      ];
      const shop = await shopWith(name, rows, { pageSize: 2 });
      const report = await shop.sync();

      expect(report.error).toBeUndefined();
      expect(await shop.prices()).toEqual({
        1: 115,
        '9007199254740992': 29,
        '9007199254740993': 9007199254741,
        '9223372036854775807': 500,
      });
      expect(report.skipped).toEqual([
        { row: 4, id: '9007199254740994', reason: expect.stringContaining('more decimals') },
      ]);
      expect((await shop.products())['9223372036854775807']).toMatchObject({
        name: 'चाय 🍵',
        inStock: false,
      });
    });

    test('polls by the watermark, catches a late commit, and finds deletions in a full read', async () => {
      const rows = [item('1', 10, at(10)), item('2', 20, at(11)), item('3', 30, at(20))];
      const shop = await shopWith(name, rows, { updatedAtColumn: 'updated_at' });
      await shop.sync();

      await shop.put(item('3', 31, at(30)));
      await shop.remove('1');
      expect(await shop.sync()).toMatchObject({ scope: 'changes', counts: { read: 1, updated: 1 } });
      await shop.put(item('4', 40, at(25)));
      await shop.sync();
      expect(await shop.prices()).toEqual({ 1: 1000, 2: 2000, 3: 3100, 4: 4000 });

      await shop.sync({ full: true });
      expect(await shop.prices()).toEqual({ 2: 2000, 3: 3100, 4: 4000 });
    });

    test('a row dated in the future hides no change', async () => {
      const rows = [item('1', 10, at(10)), item('2', 20, { updated_at: '2037-01-01 00:00:00' })];
      const shop = await shopWith(name, rows, { updatedAtColumn: 'updated_at' });
      await shop.sync();
      await shop.put(item('1', 11, at(11)));
      await shop.sync();
      expect(await shop.prices()).toEqual({ 1: 1100, 2: 2000 });
    });

    test('a changed variant brings its whole product, wherever its rows lie', async () => {
      const rows = [
        tee('1', 'S', 9, at(10)),
        item('2', 5, at(10)),
        item('3', 6, at(20)),
        tee('4', 'L', 11, at(10)),
      ];
      const parent = { id: '70', name: 'Cotton tee', ...at(10) };
      const shop = await shopWith(name, [...rows, parent], { pageSize: 2, updatedAtColumn: 'updated_at' });
      await shop.sync();
      await shop.put(tee('4', 'L', 12, at(30)));

      expect(await shop.sync()).toMatchObject({ scope: 'changes', counts: { read: 2, updated: 1 } });
      expect(await shop.prices()).toEqual({ 2: 500, 3: 600, 70: [900, 1200] });
      expect((await shop.products())[70].name).toBe('Cotton tee');
    });

    test('a price that changed since the sync is caught before payment', async () => {
      const shop = await shopWith(name, [item('9007199254740992', 500), item('9007199254740993', 600)]);
      await shop.sync();
      const shopper = await shopperAt(stack, shop.merchantKey, [
        { productId: '9007199254740993', quantity: 1 },
      ]);
      await shopper.order();
      const args = await shopper.linkArgs();
      await shop.put(item('9007199254740993', 650));

      expect(await shopper.ask('createPaymentLink', args)).toMatchObject({
        errorCode: 'AMOUNT_MISMATCH',
        expectedAmount: 65_000,
      });
    });

    test('"where" is bound as a value', async () => {
      const awkward = `x' OR '1'='1 \\ ? $1`;
      const shop = await shopWith(name, [item('1', 1, { name: awkward }), item('2', 2)], {
        where: { name: awkward },
      });
      await shop.sync();
      expect(await shop.prices()).toEqual({ 1: 100 });
    });

    test('a refused connection names its cause, and removes nothing', async () => {
      const shop = await shopWith(name, [item('1', 1)]);
      await shop.sync();
      const errorWith = async (source) => (await shop.reconfigure(source), (await shop.sync()).error);
      const wrongPassword = await shopOn(name, shop.place, { password: 'not-the-password' });

      const errors = await Promise.all([
        errorWith({ certificate: undefined }),
        ...[{ certificate: selfSignedCertificate().cert }, { host: '127.0.0.1' }].map(
          async (source) => (await (await shopOn(name, { ...shop.place, ...source })).sync()).error,
        ),
      ]);
      expect(errors).toEqual(Array(3).fill(expect.stringContaining('certificate is not trusted')));
      expect((await wrongPassword.sync()).error).toMatch(/Signing in failed/);
      expect(stack.logs.join()).not.toContain('not-the-password');
      expect(await shop.prices()).toEqual({ 1: 100 });
      expect(await errorWith({ tls: false, certificate: undefined })).toBeUndefined();
    });
  });

  describe.each([
    ['postgresql', (name) => `"${name.replaceAll('"', '""')}"`],
    ['mariadb', (name) => `\`${name.replaceAll('`', '``')}\``],
  ])('%s as SQL', (name, quote) => {
    test('names are quoted, and a wrong one is named', async () => {
      const [table, key] = ['a"b`c; drop ?', 'the "key" `1`'];
      await servers[name].run(
        `CREATE TABLE ${quote(table)} AS SELECT 'k1' AS ${quote(key)}, 'Tea' AS name, 5 AS price`,
      );
      const shop = await shopOn(name, { table, keyColumn: key, mapping: { id: key } });
      await shop.sync();
      expect(await shop.prices()).toEqual({ k1: 500 });

      await shop.reconfigure({ keyColumn: 'nope' });
      expect((await shop.sync()).error).toMatch(/no column "nope". It has .*"price"/);
      await shop.reconfigure({ table: 'nope' });
      expect((await shop.sync()).error).toMatch(/table does not exist/);
    });

    test('a key that repeats fails the read rather than lose rows between pages', async () => {
      const shop = await shopWith(name, [item('1', 1), item('2', 2), item('3', 2)], {
        keyColumn: 'price',
        pageSize: 2,
      });
      expect((await shop.sync()).error).toMatch(/"price" is null or repeats/);
    });

    test('an id that the price recheck would miss is skipped, but the padding of a char column is not', async () => {
      const { run } = servers[name];
      await run(`CREATE TABLE padded (id int, sku varchar(9), code char(9), name text, price int, listed bit(1));
        INSERT INTO padded VALUES (1, 'a', 'a', 'Tea', 5, b'1'), (2, ' b', 'b', 'Jam', 6, b'1'), (3, 'c', 'c', 'Old', 7, b'0')`);
      const shop = await shopOn(name, { table: 'padded', mapping: { id: 'sku' }, where: { listed: true } });
      expect((await shop.sync()).skipped).toMatchObject([
        { reason: expect.stringMatching(/" b" has white space/) },
      ]);

      await shop.reconfigure({ mapping: { id: 'code' } });
      await shop.sync();
      expect(await shop.prices()).toEqual({ a: 500, b: 600 });
    });

    test('a view cannot write, although the user could', async () => {
      const { run } = servers[name];
      await run('CREATE TABLE visits (n int)');
      await run(
        name === 'postgresql'
          ? "CREATE FUNCTION visit() RETURNS int LANGUAGE sql AS 'INSERT INTO visits VALUES (1) RETURNING 1'"
          : 'CREATE FUNCTION visit() RETURNS int BEGIN INSERT INTO visits VALUES (1); RETURN 1; END',
      );
      await run("CREATE VIEW writing AS SELECT 1 AS id, 'Tea' AS name, visit() AS price");

      expect((await (await shopOn(name, { table: 'writing' })).sync()).error).toMatch(/tries to write/);
      expect(await run('SELECT * FROM visits')).toEqual([]);
    });

    test('reads floats, JSON, binary keys and both kinds of time', async () => {
      const [binary, float, wall, instant, key] =
        name === 'postgresql'
          ? ['bytea', 'real', 'timestamp', 'timestamptz', (hex) => `'\\x${hex}'`]
          : ['binary(2)', 'float', 'datetime', 'timestamp NULL', (hex) => `x'${hex}'`];
      await servers[name].run(`SET ${name === 'postgresql' ? 'TimeZone' : 'time_zone'} = '+00:00';
        CREATE TABLE kinds (id ${binary}, name text, price ${float}, sale_price int, sale_starts ${wall},
          sale_ends ${instant}, variants json, active boolean);
        INSERT INTO kinds VALUES
          (${key('00ff')}, 'Sofa', 12345.67, 9, '2027-03-01 00:00', '2027-03-02 00:00', NULL, true),
          (${key('0a01')}, 'Tee', NULL, NULL, NULL, NULL, '[{"id":9007199254740993,"price":1.15},{"id":2,"price":3}]', true),
          (${key('ff00')}, 'Draft', 1, NULL, NULL, NULL, NULL, false)`);
      const shop = await shopOn(name, { table: 'kinds', pageSize: 1, where: { active: true } });

      expect((await shop.sync()).counts).toMatchObject({ read: 2, skipped: 0 });
      expect(await shop.products()).toMatchObject({
        '00ff': {
          price: 1_234_567,
          sale: { startsAt: Date.parse('2027-03-01T00:00+05:30'), endsAt: Date.parse('2027-03-02T00:00Z') },
        },
        '0a01': { variants: [{ id: '9007199254740993', price: 115 }, { price: 300 }] },
      });
    });
  });

  test('MongoDB pages across ids of different types, and finds each again', async () => {
    const [objectId, uuid] = [new ObjectId(), new UUID()];
    const oldUuid = new Binary(new UUID().buffer, Binary.SUBTYPE_UUID_OLD);
    const facts = { name: 'Tea', offer: { price: 2.5 }, store: objectId };
    const documents = [7, 'tea', objectId, uuid, oldUuid].map((_id) => ({ _id, ...facts }));
    const collection = servers.mongodb.db.collection('mixed');
    await collection.insertMany(documents);
    const source = {
      collection: 'mixed',
      pageSize: 1,
      mapping: { price: 'offer.price' },
      where: { store: objectId.toHexString() },
      changes: { table: 'mixed' },
    };
    const shop = await shopOn('mongodb', source);
    const ids = ['7', 'tea', objectId.toHexString(), uuid.toHexString(false), oldUuid.toString('hex')];
    await shop.sync();
    expect(await shop.prices()).toEqual(Object.fromEntries(ids.map((id) => [id, 250])));

    await collection.updateMany({}, { $set: { 'offer.price': 3 } });
    await shop.kinesis(
      ...ids.map((_id) => ({ op: 'u', after: JSON.stringify({ _id }), source: { collection: 'mixed' } })),
    );
    expect(await shop.prices()).toEqual(Object.fromEntries(ids.map((id) => [id, 300])));

    await shop.reconfigure({ where: { $where: 'true' } });
    expect((await shop.sync()).outcome).toBe('failed');
  });

  test('the drivers work from the minified bundle', async () => {
    const folder = await mkdtemp(join(tmpdir(), 'chatshop-drivers-'));
    await bundleFunction('catalog-lookup', folder);
    const aws = { AWS_ACCESS_KEY_ID: 'catalog-lookup', AWS_ENDPOINT_URL: stack.aws.endpoint };
    const env = { ...process.env, ...stack.runtime.env, ...aws };
    const lambda = startLambdaProcess({
      folder,
      handler: HANDLER,
      env,
      writeLine: (line) => stack.logs.push(line),
    });
    const lookUp = ({ merchantKey }) =>
      lambda.ask('invoke', {
        event: { merchantKey, productIds: ['1'] },
        awsRequestId: '1',
        remainingMs: MINUTE,
      });
    try {
      for (const name of Object.keys(SERVERS))
        expect(await lookUp(await shopWith(name, [item('1', '1.15')]))).toMatchObject({
          products: [{ price: 115 }],
        });
      // PostgreSQL hangs up on SQL Server's greeting, which shows that the driver got as far as sending it.
      const { problem } = await lookUp(
        await shopOn('postgresql', { engine: 'sqlserver', table: 'products' }),
      );
      expect(problem).toMatch(/ESOCKET/);
    } finally {
      lambda.stop();
      await rm(folder, { recursive: true });
    }
  });

  describe('with change events', () => {
    async function liveShop(rows) {
      const shop = await shopWith('postgresql', rows, {
        changes: { table: 'public.products', webhook: true },
      });
      await shop.sync();
      return shop;
    }

    test('the database has the last word, however old or unreadable the values in an event', async () => {
      const shop = await liveShop([tee('1', 'S', 9), tee('2', 'L', 11), item('3', 5)]);
      await shop.put(tee('2', 'L', 12));
      await shop.post([
        change('u', 20, tee('2', 'L', 'BLA=')),
        change('u', 10, item('3', 1, { parent_id: null })),
      ]);
      expect(await shop.prices()).toEqual({ 3: 500, 70: [900, 1200] });

      await shop.put(tee('2', 'L', 12, { parent_id: '80' }));
      await shop.post(change('u', 30, tee('2', 'L', 12, { parent_id: '80' })));
      expect(await shop.prices()).toEqual({ 3: 500, 70: 900, 80: 1200 });

      await shop.remove('2');
      await shop.post([
        change('d', 40, { id: 2, parent_id: null }),
        change('u', 50, item("'; no number", 1)),
        change('u', 51, item('9'.repeat(19), 1)),
      ]);
      expect(await shop.prices()).toEqual({ 3: 500, 70: 900 });
    });

    test('deleted variants that no event has described lead to one full read', async () => {
      const shop = await liveShop([tee('1', 'S', 9), tee('2', 'M', 10), tee('3', 'L', 11)]);
      stack.clock.advance(MINUTE - (stack.clock.now() % MINUTE));
      for (const id of ['1', '2']) {
        await shop.remove(id);
        await shop.post(change('d', Number(id), { id, parent_id: null }));
      }
      stack.clock.advance(MINUTE);
      await stack.idle();

      expect(await shop.prices()).toEqual({ 70: 1100 });
      expect((await shop.status()).runs.filter(({ trigger }) => trigger === 'changes')).toHaveLength(1);
    });

    test("so does one whose group column has a name from Google's feeds", async () => {
      const { run } = servers.postgresql;
      await run(`CREATE TABLE items (id int, name text, price int, size text, item_group_id text);
        INSERT INTO items VALUES (1, 'Tee', 9, 'S', 'tee'), (2, 'Tee', 11, 'L', 'tee')`);
      const shop = await shopOn('postgresql', { table: 'items', changes: { table: 'products' } });
      await shop.sync();
      await run('DELETE FROM items WHERE id = 1');
      await shop.kinesis(change('d', 1, { id: 1, item_group_id: null }));
      stack.clock.advance(MINUTE);
      await stack.idle();
      expect(await shop.prices()).toEqual({ tee: 1100 });
    });

    test('that read is left out if another has begun since', async () => {
      const shop = await liveShop([tee('1', 'S', 9), tee('2', 'M', 10)]);
      stack.clock.advance(MINUTE - (stack.clock.now() % MINUTE));
      await shop.post(change('d', 1, { id: 1, parent_id: null }));
      await shop.sync();
      stack.clock.advance(MINUTE);
      await stack.idle();
      expect((await shop.status()).runs.map(({ trigger }) => trigger)).toEqual(['operator', 'operator']);
    });

    test('a slow full read does not undo an event that overtook it', async () => {
      const rows = ['1', '2', '3', '4', '5'].map((id) => item(id, 1));
      const shop = await shopWith('postgresql', rows, {
        pageSize: 2,
        queriesPerSecond: 2,
        changes: { table: 'products' },
      });
      await shop.sync();
      await shop.put(item('1', 2), item('2', 2));

      const { sleep } = stack.clock;
      const held = deferred();
      const release = deferred();
      stack.clock.sleep = () => ((stack.clock.sleep = sleep), held.resolve(), release.promise);
      const slowRead = shop.sync();
      await held.promise;
      await shop.put(item('1', 3));
      await shop.remove('2');
      const events = shop.kinesis(change('u', 1, item('1', 3)), change('d', 2, item('2', 2)));
      while ((await shop.prices())[2]) await sleep(20);
      release.resolve();

      expect(await slowRead).toMatchObject({ outcome: 'succeeded', counts: { read: 5 } });
      await events;
      expect(await shop.prices()).toEqual({ 1: 300, 3: 100, 4: 100, 5: 100 });
    });
  });
});

function deferred() {
  let resolve;
  return { promise: new Promise((done) => (resolve = done)), resolve };
}
