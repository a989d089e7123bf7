import { once } from 'node:events';
import { createServer } from 'node:net';
import mssql from 'mssql';
import { startTestStack, type TestStack } from '../support/stack';
import { addDatabaseShop } from './support';

const SOURCE = {
  engine: 'sqlserver',
  host: 'localhost',
  database: 'shop',
  username: 'reader',
  table: 'Pro]ducts',
};
const COLUMNS = {
  ID: 'bigint',
  Name: 'nvarchar',
  Price: 'money',
  SalePrice: 'decimal',
  Version: 'timestamp',
  Added: 'datetime2',
};

let stack: TestStack;
const { ConnectionPool } = mssql;
const firstBytes = [];
const server = createServer((socket) =>
  socket.once('data', (bytes) => (firstBytes.push(bytes[0]), socket.destroy())),
);

beforeAll(async () => {
  stack = await startTestStack({ demo: false, settings: { ALLOWED_PRIVATE_HOSTS: 'localhost' } });
  await once(server.listen(0, '127.0.0.1'), 'listening');
});
afterEach(() => void (mssql.ConnectionPool = ConnectionPool));
afterAll(() => (server.close(), stack.stop()));

const addShop = (source) =>
  addDatabaseShop(stack, { ...SOURCE, port: server.address().port, ...source }, { password: 'p' });

/** Stands in for the driver's pool, and answers each query with the next of `replies`. */
function fakeDriver(replies) {
  const seen = { queries: [], closed: 0, config: undefined };
  mssql.ConnectionPool = function (config) {
    seen.config = config;
    const request = (values = []) => ({
      input: (_name, _type, value) => values.push(value),
      query: async (text) => (seen.queries.push({ text, values }), { recordset: replies.shift() }),
    });
    return { on() {}, connect() {}, close: () => seen.closed++, request };
  };
  return seen;
}

test('asks for decimals as text, pages by key and polls by rowversion', async () => {
  const columns = Object.entries(COLUMNS).map(([name, type]) => ({ name, type }));
  const [first, second] = ['9007199254740993', '9007199254740994'].map((ID) => ({
    ID,
    Name: 'Tea',
    Price: '1.1500',
  }));
  const latest = [{ Version: '00000000000007D1' }];
  const seen = fakeDriver([
    columns,
    latest,
    [first, second],
    [second],
    columns,
    latest,
    [{ ...first, Price: '0.2900' }],
  ]);
  const shop = await addShop({ pageSize: 1, updatedAtColumn: 'Version' });
  await shop.sync();
  await shop.sync();

  const select = (where) =>
    'SELECT t.[ID] AS [ID], RTRIM(t.[Name]) AS [Name], CONVERT(varchar(130), t.[Price], 2) AS [Price], ' +
    'CONVERT(varchar(130), t.[SalePrice], 0) AS [SalePrice], LOWER(CONVERT(varchar(130), t.[Version], 2)) AS [Version], ' +
    'CONVERT(varchar(130), t.[Added], 126) AS [Added] FROM [dbo].[Pro]]ducts] t ' +
    `WHERE ${where} ORDER BY t.[ID] OFFSET 0 ROWS FETCH NEXT 2 ROWS ONLY`;
  expect(seen.queries[3]).toEqual({ text: select('t.[ID] > CONVERT(bigint, @p1)'), values: [first.ID] });
  expect(seen.queries[6]).toEqual({
    text: select('t.[Version] >= CONVERT(varbinary(64), @p1, 2)'),
    values: ['00000000000007D1'],
  });
  expect(await shop.prices()).toEqual({ [first.ID]: 29, [second.ID]: 115 });
  expect(seen.config.options).toMatchObject({
    encrypt: true,
    trustServerCertificate: false,
    readOnlyIntent: true,
  });
  expect(seen.closed).toBe(2);
});

test('a redirect to a private host is refused', async () => {
  const seen = fakeDriver([[]]);
  expect((await (await addShop({})).sync()).error).toMatch(/does not exist/);
  const redirected = seen.config.options.connector({ host: '127.0.0.1', port: server.address().port });
  await expect(redirected).rejects.toThrow('private address');
});

test('the real driver dials through the guard, and opens with a pre-login packet', async () => {
  expect((await (await addShop({})).sync()).error).toMatch(/could not be reached/);
  expect(firstBytes.splice(0)).toEqual([0x12]);
});

test.each(['postgresql', 'mysql', 'sqlserver', 'mongodb'])(
  '%s dials no host that the stage has not allowed',
  async (engine) => {
    const place = engine === 'mongodb' ? { table: undefined, collection: 'products' } : {};
    const source = JSON.parse(
      JSON.stringify({ ...SOURCE, engine, ...place, host: '127.0.0.1', port: server.address().port }),
    );
    let connections = 0;
    server.on('connection', () => connections++);
    const errorWith = async (tls) =>
      (await (await addDatabaseShop(stack, { ...source, tls }, { password: 'p' })).sync()).error;

    expect(await errorWith(true)).toMatch(/private address/);
    expect(await errorWith(false)).toMatch(/"tls" can be false only if/);
    expect(connections).toBe(0);
  },
);
