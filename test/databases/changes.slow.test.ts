import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { createHandler } from '../../functions/handlers/catalog-stream';
import { positionIn } from '../../functions/ingestion/changes/event';
import { afterChange } from '../../functions/ingestion/changes/row-state';
import { allRows } from '../../functions/ingestion/changes/stored-rows';
import { deleteCatalog } from '../../functions/ingestion/sync/delete-catalog';
import { MINUTE } from '../../functions/platform/clock';
import { collect } from '../../functions/platform/collections';
import { openTable } from '../../functions/platform/table';
import { startTestStack, type TestStack } from '../support/stack';
import { addDatabaseShop, change, item, SENT_AT } from './support';

const SAMPLES = join(import.meta.dirname, '../../../shared/samples');
const UNAVAILABLE = '__debezium_unavailable_value';

let stack: TestStack;
beforeAll(async () => void (stack = await startTestStack({ demo: false })));
afterAll(() => stack.stop());

const settings = (more = {}) => ({ changes: { table: 'public.products', webhook: true, ...more } });
const streamShop = (more?, file?) =>
  addDatabaseShop(stack, { engine: 'stream', ...settings(more) }, {}, file);
const tee = (id, size, price, group = 'tee') => item(id, price, { name: 'Tee', size, item_group_id: group });

test.each(['kinesis', 'kafka', 'post'])('events by %s make, change and delete products', async (way) => {
  const shop = await streamShop();
  const send = {
    kinesis: (events) => shop.kinesis(...events),
    kafka: (events) => shop.kafka(events.map((value) => ({ value }))),
    post: (events) => shop.post(`\ufeff${events.map((event) => JSON.stringify(event)).join('\r\n')}`),
  }[way];
  await send([change('r', 1, item(1, 10, { name: 'Brass lamp' })), change('c', 2, item(2, 20))]);
  await send([change('u', 3, item(1, 11, { name: 'Brass lamp' })), change('d', 4, { id: 2 })]);
  await stack.tick();

  const client = await stack.connect(shop.merchantKey);
  const { structuredContent } = await client.call('listProducts', { searchQuery: 'lamp' });
  expect(structuredContent.products).toMatchObject([{ id: '1', price: 1100 }]);
  expect(await shop.prices()).toEqual({ 1: 1100 });
});

test('a sale time with no schema is rejected, since its zone is unknown', async () => {
  const shop = await streamShop();
  const onSale = (id, sale_ends) => change('c', id, item(id, 10, { sale_price: '8', sale_ends }));
  await shop.kinesis(onSale(1, Date.UTC(2099, 0, 1)), onSale(2, '2099-01-01T00:00:00Z'));
  expect(Object.keys(await shop.prices())).toEqual(['2']);
  expect((await shop.status()).changes.rejections[0].reason).toMatch(/"sale_ends".*Send schemas/);
});

describe('order', () => {
  const mysql = (file, pos, row) => ({ lsn: undefined, server_id: 1, file: `bin.${file}`, pos, row });
  const sqlserver = (commit_lsn, change_lsn) => ({
    lsn: undefined,
    commit_lsn,
    change_lsn,
    event_serial_no: 1,
  });

  test.each([
    ['a PostgreSQL position', { lsn: 999 }, { lsn: 1000 }],
    ['a MySQL file', mysql('999999', 900, 0), mysql('1000000', 4, 0)],
    ['a MySQL row', mysql('000001', 90, 9), mysql('000001', 90, 10)],
    [
      'a SQL Server commit',
      sqlserver('0000002a:000003a8:0009', 'ff'),
      sqlserver('0000002a:000003a8:000A', '01'),
    ],
    ['a MongoDB ordinal', { lsn: undefined, ts_ms: 5000, ord: 9 }, { lsn: undefined, ts_ms: 5000, ord: 10 }],
  ])('%s outranks the time of sending, in another invocation too', async (_name, older, newer) => {
    const shop = await streamShop();
    await shop.kinesis(
      change('u', 1, item(1, 2), { source: newer }),
      change('d', 1, { id: 2 }, { source: newer }),
    );
    stack.functions.coldStart();
    await shop.kinesis(...[1, 2].map((id) => change('u', 9, item(id, 1), { source: older })));

    expect(await shop.prices()).toEqual({ 1: 200 });
    expect((await shop.status()).changes).toMatchObject({ received: 4, outdated: 2 });
  });

  test('a transaction that began before a snapshot and committed after it counts', async () => {
    const shop = await streamShop();
    const snapshot = change('r', 500, item(1, 1), { source: { snapshot: 'true' } });
    await shop.kinesis(snapshot, change('u', 400, item(1, 2), { ts_ms: SENT_AT + 600 }), snapshot);
    expect(await shop.prices()).toEqual({ 1: 200 });
  });

  test('batches that race for one product lose nothing', async () => {
    const shop = await streamShop();
    const events = [1, 2, 3, 4, 5, 6].map((lsn) => change('u', lsn, tee(lsn % 2, lsn % 2 ? 'S' : 'L', lsn)));
    await Promise.all(events.reverse().map((event) => shop.kinesis(event)));
    expect(await shop.prices()).toEqual({ tee: [600, 500] });
  });

  test('a row ends the same in any order and with any repeats, its large column too', () => {
    const kinds = fc.array(fc.constantFrom('whole', 'partial', 'delete'), { minLength: 1, maxLength: 7 });
    const property = fc.property(
      kinds,
      fc.array(fc.nat()),
      fc.array(fc.nat(), { minLength: 7 }),
      (history, repeats, ranks) => {
        let expected;
        const changes = history.map((kind, at) => {
          const isPartial = kind === 'partial' && expected !== undefined;
          const values = kind === 'delete' ? undefined : { price: at, ...(!isPartial && { text: at }) };
          expected = values && { ...expected, ...values };
          const stamp = { generation: 1, position: positionIn('log', [at]), time: 0 };
          const unavailable = isPartial ? ['text'] : [];
          return {
            kind: values ? 'upsert' : 'delete',
            key: 'k',
            productId: 'k',
            stamp,
            values,
            unavailable,
            rank: ranks[at],
          };
        });
        const shuffled = [
          ...changes.toSorted((a, b) => a.rank - b.rank),
          ...repeats.map((at) => changes[at % changes.length]),
        ];
        expect(shuffled.reduce(afterChange, undefined).values).toEqual(expected);
      },
    );
    fc.assert(property, { seed: 6, numRuns: 1000 });
  });

  test('a new generation forgets the old positions and rows', async () => {
    const shop = await streamShop();
    await shop.kinesis(change('c', 900, item(1, 1)), change('c', 901, item(2, 1)));
    await shop.reconfigure(settings({ generation: 2 }));
    await shop.kinesis(change('c', 1, item(1, 2)));
    await shop.sync();
    expect(await shop.prices()).toEqual({ 1: 200 });
  });
});

describe('rows', () => {
  test('variants join, move and leave their products', async () => {
    const shop = await streamShop();
    await shop.kinesis(change('c', 1, tee(10, 'L', 11)), change('c', 2, tee(9, 'S', 9)));
    await shop.kinesis(change('c', 3, tee(11, 'XL', 12)), change('c', 4, { id: 'tee', name: 'Cotton tee' }));
    expect(await shop.prices()).toEqual({ tee: [900, 1100, 1200] });
    expect((await shop.sync()).counts).toMatchObject({ unchanged: 1, updated: 0 });

    await shop.kinesis(change('u', 5, tee(11, 'XL', 12, 'polo')), change('d', 6, { id: 9 }));
    expect(await shop.prices()).toEqual({ tee: 1100, polo: 1200 });
    await shop.kinesis(change('d', 7, { id: 10 }));
    expect(await shop.prices()).toEqual({ polo: 1200 });
  });

  test('a change of key leaves nothing under the old one', async () => {
    const shop = await streamShop();
    await shop.kinesis(change('c', 1, item('a', 1)), change('c', 2, item('b', 2)));
    await shop.kinesis(
      change('d', 3, { id: 'a' }),
      change('c', 3, item('A', 1)),
      change('u', 4, item('B', 2), { before: item('b', 2) }),
    );
    expect(await shop.prices()).toEqual({ A: 100, B: 200 });
  });

  test('a tombstone deletes a row whose delete was compacted away, but not a later row', async () => {
    const shop = await streamShop();
    const record = (at, id, value) => ({ at, key: { schema: {}, payload: { id } }, value });
    await shop.kafka([1, 2, 3].map((id) => record(id, id, change('c', id, item(id, 1)))));
    await shop.kafka([record(4, 1, null), record(5, 2, change('d', 5, { id: 2 })), record(6, 2, null)]);
    await shop.kafka([
      record(7, 2, change('c', 7, item(2, 2))),
      record(6, 2, null),
      record(1, 1, change('c', 1, item(1, 1))),
    ]);
    await shop.kafka([record(9, 3, null)], 'shop.public.customers');
    expect(await shop.prices()).toEqual({ 2: 200, 3: 100 });
  });

  test('a truncate removes what came before it, whenever that arrives', async () => {
    const shop = await streamShop();
    const old = Array.from({ length: 12 }, (_, id) => change('c', id + 1, item(id, 1)));
    await shop.kinesis(...old.slice(1));
    await shop.kinesis(change('c', 30, item('new', 2)), change('t', 20));
    await shop.kinesis(old[0], old[1], change('t', 40, undefined, { source: { table: 'orders' } }));
    expect(await shop.prices()).toEqual({ new: 200 });
  });

  test('a large column that was not sent keeps its value, and unknown variants stop the sale', async () => {
    const shop = await streamShop();
    await shop.kinesis(change('c', 1, item(1, 1, { description: 'Long text', tags: ['red'] })));
    await shop.kinesis(
      change('u', 2, item(1, 2, { description: UNAVAILABLE, tags: [UNAVAILABLE] })),
      change('u', 3, item(2, 2, { description: UNAVAILABLE })),
      change('u', 4, item(3, 2, { variants: UNAVAILABLE })),
    );
    expect(await shop.products()).toEqual({
      1: expect.objectContaining({ price: 200, description: 'Long text', metadata: { tags: 'red' } }),
      2: expect.objectContaining({ description: '' }),
    });
  });

  test("MongoDB's documents come as text, and a delete names its row in the key", async () => {
    const shop = await streamShop({ table: 'shop.products', keyColumn: '_id' });
    const _id = { $oid: '5d505646cf6d4fe581014ab2' };
    const source = (ord) => ({ db: 'shop', collection: 'products', ts_ms: 1000, ord });
    const after = JSON.stringify({ _id, name: 'Tea', price: { $numberDecimal: '4.50' } });
    await shop.kafka([{ value: { op: 'c', after, source: source(1) } }]);
    expect(await shop.prices()).toEqual({ [_id.$oid]: 450 });
    await shop.kafka([{ key: { id: JSON.stringify(_id) }, value: { op: 'd', source: source(2) } }]);
    expect(await shop.prices()).toEqual({});
  });

  test('DMS records load, update, change key and delete, in the order of their log', async () => {
    const shop = await streamShop();
    const record = (operation, microsecond, data, position?, rest = {}) => ({
      data,
      metadata: {
        timestamp: `2027-01-01T00:00:00.00000${microsecond}Z`,
        'record-type': data ? 'data' : 'control',
        operation,
        'schema-name': 'public',
        'table-name': 'products',
        'stream-position': position && `00000002/${position}.3.00000002/${position}`,
      },
      ...rest,
    });
    const row = (id, price) => ({ id, name: 'Tea', price });
    await shop.kinesis(
      record('create-table', 0),
      record('update', 2, row(1, 1.15)),
      record('load', 1, row(1, 9)),
    );
    await shop.kinesis(
      record('update', 3, row(2, 3), '7C00A000'),
      record('update', 4, row(2, 9), '7C009FFF'),
    );
    await shop.kinesis(
      record('insert', 5, row(3, 4)),
      record('insert', 5, row(4, 4)),
      record('delete', 6, row(3, 4)),
    );
    await shop.kinesis(record('update', 7, row(5, 4), undefined, { 'before-image': { id: 4 } }));

    expect(await shop.prices()).toEqual({ 1: 115, 2: 300, 5: 400 });
    expect((await shop.status()).changes.rejected).toBe(0);
  });

  (existsSync(SAMPLES) ? test : test.skip)(
    'a recorded MySQL stream leaves the right rows, also replayed backwards',
    async () => {
      const file = 'debezium-mysql-products.jsonl';
      const all = JSON.parse(readFileSync(join(SAMPLES, 'expected.json'), 'utf8'));
      const expected = (all.files ?? all)[file];
      const lines = readFileSync(join(SAMPLES, file), 'utf8').trim().split('\n');
      for (const events of [lines, lines.toReversed()]) {
        const shop = await streamShop({ table: 'inventory.products' });
        await shop.kinesis(...events);
        const scope = { products: openTable(stack.runtime, 'products'), clock: stack.clock, merchant: shop };
        const rows = (await collect(allRows(scope, 1))).map(({ values }) => values);

        expect((await shop.status()).changes).toMatchObject({ received: expected.events, rejected: 0 });
        expect(rows).toHaveLength(expected.rowsAfterReplay);
        expect(rows.filter(({ id }) => expected.deletedIds.includes(id))).toEqual([]);
        expect(rows).toEqual(
          expect.arrayContaining(expected.spotChecks.map((row) => expect.objectContaining(row))),
        );
      }
    },
  );
});

describe('decimals', () => {
  const lamp = (id, price) => ({ op: 'c', after: { id, name: 'Lamp', price } });

  test('a schema gives the scale and the dates, and long ids keep their digits', async () => {
    const shop = await streamShop(
      { decimalScales: { price: 5 } },
      { currency: 'KWD', timeZone: 'Asia/Kuwait' },
    );
    const fields = [
      {
        field: 'price',
        type: 'bytes',
        name: 'org.apache.kafka.connect.data.Decimal',
        parameters: { scale: '3' },
      },
      { field: 'sale_starts', type: 'int64', name: 'io.debezium.time.MicroTimestamp' },
      { field: 'sale_ends', type: 'int32', name: 'io.debezium.time.Date' },
    ];
    const sale = {
      sale_price: { scale: 1, value: 'AMg=' },
      sale_starts: Date.UTC(2027, 2, 1) * 1000,
      sale_ends: 20_887,
    };
    const payload = { op: 'c', after: { id: 'ID', name: 'Lamp', price: 'AMLs', ...sale } };
    const event = JSON.stringify({ schema: { fields: [{ field: 'after', fields }] }, payload });
    await shop.kinesis(event.replace('"ID"', '9007199254740993'));

    expect((await shop.products())['9007199254740993']).toMatchObject({
      price: 49_900,
      sale: {
        price: 20_000,
        startsAt: Date.parse('2027-03-01T00:00+03:00'),
        endsAt: Date.parse('2027-03-11T00:00+03:00'),
      },
    });
  });

  test('a configured scale decodes base64 and leaves text alone', async () => {
    const shop = await streamShop({ decimalScales: { price: 2 } });
    await shop.kinesis(lamp(1, 'AMLs'), lamp(2, '1234'), lamp(3, '/w=='), lamp(4, 19.989999771118164));
    expect(await shop.prices()).toEqual({ 1: 49_900, 2: 123_400, 4: 1999 });
  });

  test('one that moves a price a hundredfold is held', async () => {
    const shop = await streamShop();
    await shop.kinesis(lamp(1, '499.00'), lamp(2, '499.00'));
    await shop.kinesis(lamp(1, '4.99'), lamp(2, '450.00'));
    expect(await shop.prices()).toEqual({ 2: 45_000 });
    expect((await shop.status()).held).toMatchObject([
      { id: '1', jumps: [{ oldPrice: 49_900, newPrice: 499 }] },
    ]);
  });

  test('with no scale the row is rejected and off sale, until one is given', async () => {
    const shop = await streamShop();
    await shop.kinesis(lamp(1, '450.00'));
    await shop.kinesis(lamp(1, 'AMLs'), lamp(2, 'Rs12'));
    expect(await shop.prices()).toEqual({});
    expect((await shop.status()).changes.rejections[0].reason).toMatch(
      /"price".*unknown scale.*decimalScales/,
    );

    await shop.reconfigure(settings({ decimalScales: { price: 2 } }));
    await shop.sync();
    expect(await shop.prices()).toEqual({ 1: 49_900, 2: 4_640_118 });
  });
});

describe('failures', () => {
  test("bad events are reported and block nothing, and other tables' are not kept", async () => {
    const shop = await streamShop();
    await shop.kinesis(
      '\u0000\u0000avro',
      item(1, 1),
      change('\u001b[2J', 1, item(1, 1)),
      change('c', 2, { name: 'No key' }),
      change('c', 3, item('x'.repeat(2000), 1)),
      change('c', 4, item(4, 1, { description: 'x'.repeat(400_000) })),
      change('c', 4, item(8, 1, { notes: JSON.parse('['.repeat(101) + ']'.repeat(101)) })),
      change('c', 5, item(5, 1, { email: 'private@shop.example' }), { source: { table: 'customers' } }),
      change('c', 6, item(6, 1), { source: { schema: 'archive' } }),
      { ts_ms: SENT_AT },
      { status: 'BEGIN', id: '7', event_count: null },
      { source: {}, ddl: 'ALTER TABLE products' },
      change('c', 7, item(7, 1)),
    );
    const { stdout } = await stack.cli(['catalog', 'status', '--merchant', shop.merchantKey]);

    expect(await shop.prices()).toEqual({ 7: 100 });
    expect(stdout).toContain('13 (2 of other tables, 0 out of date, 7 rejected)');
    expect(stdout).toMatch(/Rejected: +shardId-0+:1 at .*not a JSON object/);
    expect(stdout).not.toContain('\u001b');
    expect(
      stack.logs.filter((line) => line.includes('event rejected') && line.includes(`"${shop.merchantKey}"`)),
    ).toHaveLength(7);
    expect(JSON.stringify([await stack.scan('products'), stack.logs])).not.toContain('private@');
  });

  test('a batch that meets an AWS failure throws, and its retry completes it', async () => {
    const shop = await streamShop();
    await shop.kinesis(change('c', 1, tee(1, 'S', 9)));
    const moved = change('u', 2, tee(1, 'S', 9, 'polo'));
    const { env } = stack.runtime;
    const withoutQueue = createHandler({
      ...stack.runtime,
      env: { ...env, CATALOG_QUEUE_URL: `${env.CATALOG_QUEUE_URL}-gone` },
    });
    const event = {
      Records: [{ eventID: '1', kinesis: { partitionKey: '1', data: btoa(JSON.stringify(moved)) } }],
    };
    const invokedFunctionArn = `arn:aws:lambda:ap-south-1:111122223333:function:f:merchant-${shop.merchantKey}`;
    const context = { awsRequestId: '1', getRemainingTimeInMillis: () => MINUTE, invokedFunctionArn };

    await expect(withoutQueue(event, context)).rejects.toThrow('will be sent again');
    await expect(withoutQueue(event, { ...context, invokedFunctionArn: undefined })).rejects.toThrow();
    expect(await shop.prices()).toEqual({ tee: 900 });
    await shop.kinesis(moved);
    expect(await shop.prices()).toEqual({ polo: 900 });
  });

  test('HTTP takes only fresh, signed requests, for a merchant who has turned it on', async () => {
    const [shop, closed] = [await streamShop(), await streamShop({ webhook: false })];
    const event = change('c', 1, item(1, 1));
    const statuses = [
      await shop.post(event, { secret: `whsec_${btoa('another key')}` }),
      await shop.post(event, { sentAt: stack.clock.now() - 6 * MINUTE }),
      await shop.post(Array(1001).fill(event)),
      await closed.post(event),
      await shop.post('not JSON'),
    ];
    expect(statuses).toEqual([401, 401, 400, 404, 200]);
    expect([await shop.prices(), await closed.prices()]).toEqual([{}, {}]);
  });

  test("deleting a catalog deletes its events' rows", async () => {
    const shop = await streamShop();
    await shop.kinesis(change('t', 1), change('c', 2, tee(1, 'S', 9)));
    await deleteCatalog(stack.runtime, shop.merchantKey);
    expect((await stack.scan('products')).filter(({ pk }) => pk.startsWith(`${shop.merchantKey}#`))).toEqual(
      [],
    );
  });
});
