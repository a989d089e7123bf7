import { once } from 'node:events';
import { mkdir, mkdtemp, rm, utimes, writeFile } from 'node:fs/promises';
import { createServer as createTlsServer } from 'node:https';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { CreateBucketCommand, PutObjectCommand } from '@aws-sdk/client-s3';
import { Agent } from 'undici';
import { openCatalogBucket } from '../../functions/platform/bucket';
import { close } from '../../local/http';
import { startTestStack, type TestStack } from '../support/stack';
import { startAzure, startGcs } from './cloud-servers';
import { LOGIN, startFtp, startScriptedFtp, startSftp } from './file-servers';
import { addFeedShop, csv, selfSignedCertificate, startWebServer } from './support';

const { username, password } = LOGIN;
const tls = selfSignedCertificate();
let stack: TestStack;
let root: string;
let site, otherSite, gcs, azure, sftp, ftp, implicitFtps;
let trustsCertificate = false;

/** Stands in for a certificate authority. */
const testFetch: typeof fetch = (url, init) =>
  fetch(url, trustsCertificate ? { ...init, dispatcher: new Agent({ connect: { ca: tls.cert } }) } : init);

beforeAll(async () => {
  root = await mkdtemp(join(tmpdir(), 'chatshop-files-'));
  [site, otherSite, gcs, azure, sftp, ftp, implicitFtps] = await Promise.all([
    startWebServer(),
    startWebServer(),
    startGcs(),
    startAzure(),
    startSftp(root),
    startFtp(root, tls),
    startFtp(root, tls, 'ftps'),
  ]);
  stack = await startTestStack({ demo: false, fetch: testFetch });
  await openCatalogBucket(stack.runtime).client.send(new CreateBucketCommand({ Bucket: 'feeds' }));
});

afterAll(async () => {
  await Promise.all([stack, site, otherSite, gcs, azure, sftp, ftp, implicitFtps].map((each) => each.stop()));
  await rm(root, { recursive: true });
});

let fileTime = Date.UTC(2026, 0, 1) / 1000;
async function putFile(path: string, body: string) {
  await mkdir(dirname(join(root, path)), { recursive: true });
  await writeFile(join(root, path), body);
  await utimes(join(root, path), ++fileTime, fileTime);
}
const putObject = (Key: string, Body: string) =>
  openCatalogBucket(stack.runtime).client.send(new PutObjectCommand({ Bucket: 'feeds', Key, Body }));

const s3 = { channel: 's3', bucket: 'feeds', region: 'ap-south-1' };
const onServer = (channel: string, { port }, more = {}) => ({
  channel,
  host: '127.0.0.1',
  port,
  username,
  ...more,
});
const onTlsServer = (server, more = {}) =>
  onServer('ftps', server, { host: 'localhost', certificate: tls.cert, ...more });
const onSftp = (more = {}) => onServer('sftp', sftp, { hostKey: sftp.hostKey, ...more });

const CHANNELS = {
  s3: () => [s3, { accessKeyId: 'merchant', secretAccessKey: 'secret' }, putObject],
  gcs: () => [
    { channel: 'gcs', bucket: 'feeds', endpoint: gcs.url },
    { serviceAccountKey: gcs.serviceAccountKey },
    gcs.put,
  ],
  azure: () => [
    { channel: 'azure', containerUrl: azure.containerUrl },
    { sasToken: azure.sasToken },
    azure.put,
  ],
  sftp: () => [onSftp(), { password }, putFile],
  ftp: () => [onServer('ftp', ftp), { password }, putFile],
  ftps: () => [onTlsServer(ftp), { password }, putFile],
  'implicit ftps': () => [onTlsServer(implicitFtps, { tls: 'implicit' }), { password }, putFile],
};

describe.each(Object.entries(CHANNELS))('%s', (name, setUp) => {
  test('reads a named file, and again only once it has changed', async () => {
    const [source, secrets, put] = setUp();
    const path = `${name}/one/tea & spice.csv`;
    const shop = await addFeedShop(stack, { ...source, path }, secrets);
    expect((await shop.sync()).error).toBe(`No file matches ${path}.`);
    await put(path, csv({ a: 1 }));
    expect(await shop.sync()).toMatchObject({ outcome: 'succeeded', counts: { added: 1 } });
    expect(await shop.sync()).toMatchObject({ outcome: 'succeeded', scope: 'unchanged' });
    await put(path, csv({ a: 2 }));
    await shop.sync();
    expect(await shop.prices()).toEqual({ a: 2 });
  });

  test('takes the newest match of a snapshot, and every new match of a delta in order', async () => {
    const [source, secrets, put] = setUp();
    await put(`${name}/many/day-1.csv`, csv({ a: 1, b: 1 }));
    await put(`${name}/many/day-2.csv`, csv({ a: 2, c: 2 }));
    await put(`${name}/many/day-10.csv`, csv({ a: 3 }));
    await put(`${name}/many/day-11.csv.part`, csv({ a: 99 }));
    await put(`${name}/many/day-old/day-12.csv`, csv({ a: 99 }));
    const path = `${name}/many/day-*.csv`;
    const snapshot = await addFeedShop(stack, { ...source, path }, secrets);
    const delta = await addFeedShop(stack, { ...source, path, mode: 'delta' }, secrets);
    await Promise.all([snapshot.sync(), delta.sync()]);
    expect(await snapshot.prices()).toEqual({ a: 3 });
    expect(await delta.prices()).toEqual({ a: 3, b: 1, c: 2 });

    await put(`${name}/many/day-13.csv`, csv({ b: 4 }));
    expect((await delta.sync()).counts).toMatchObject({ read: 1, updated: 1 });
  });
});

test.each(['sftp', 'ftp'])('an upload that stalls on %s sells nothing wrongly', async (name) => {
  const [source, secrets] = CHANNELS[name]();
  const path = `${name}/stalled.csv`;
  const shop = await addFeedShop(stack, { ...source, path }, secrets);
  const whole = csv({ a: 100, b: 1299, c: 50 });
  const syncWith = (body) => putFile(path, body).then(() => shop.sync());
  const cut = whole.slice(0, whole.indexOf('1299') + 3);
  expect((await syncWith(cut)).skipped).toMatchObject([
    { id: 'b', reason: expect.stringMatching(/stopped/) },
  ]);
  // This exporter writes no final line break.
  await syncWith(whole.trimEnd());
  expect(await shop.prices()).toEqual({ a: 100, b: 1299, c: 50 });
  await syncWith(whole);
  expect((await syncWith(cut)).error).toMatch(/upload seems to have stopped/);
  expect(await shop.prices()).toEqual({ a: 100, b: 1299, c: 50 });
});

test('a new product is not sold at a stub when an export dies inside its price', async () => {
  const [source, secrets, put] = CHANNELS.s3();
  const shop = await addFeedShop(stack, { ...source, path: 'died.csv' }, secrets);
  await put('died.csv', csv({ a: 100 }));
  await shop.sync();
  await put('died.csv', csv({ a: 100, b: 1299 }).slice(0, -2));
  expect((await shop.sync()).skipped).toMatchObject([{ id: 'b', reason: expect.stringMatching(/stopped/) }]);
  expect(await shop.prices()).toEqual({ a: 100 });
});

test('a snapshot goes back to an older file only when an operator asks', async () => {
  await putFile('gap/monday.csv', csv({ a: 1 }));
  await putFile('gap/tuesday.csv', csv({ a: 2, b: 2 }));
  const shop = await addFeedShop(stack, onSftp({ path: 'gap/*.csv' }), { password });
  await shop.sync();
  await rm(join(root, 'gap/tuesday.csv'));
  expect((await shop.sync()).error).toMatch(/monday.csv is older than tuesday.csv.*--full/);
  expect(await shop.prices()).toEqual({ a: 2, b: 2 });
  await shop.sync({ full: true });
  expect(await shop.prices()).toEqual({ a: 1 });
});

describe('a refusal names its cause and no secret', () => {
  const wrong = 'not-the-secret';
  test.each([
    ['an SFTP password', () => [onSftp(), { password: wrong }], /Signing in/],
    ['an FTP password', () => [onServer('ftp', ftp), { password: wrong }], /Signing in/],
    ['a missing secret', () => [onServer('ftp', ftp), {}], /has no "password"/],
    ['a SAS token', () => [CHANNELS.azure()[0], { sasToken: `sig=${wrong}` }], /HTTP 40[03]/],
    ['a service account key', () => [CHANNELS.gcs()[0], { serviceAccountKey: wrong }], /JSON key file/],
    [
      'an untrusted certificate',
      () => [onTlsServer(ftp, { certificate: undefined }), { password }],
      /SELF_SIGNED/,
    ],
    ["another host's certificate", () => [onTlsServer(ftp, { host: '127.0.0.1' }), { password }], /ALTNAME/],
    ['our own bucket', () => [{ ...s3, bucket: stack.runtime.env.CATALOG_BUCKET }, {}], /own bucket/],
    ['S3 with no credentials', () => [s3, {}], /has no "accessKeyId"/],
  ])('%s', async (_name, setUp, message) => {
    const [source, secrets] = setUp();
    const { error } = await (await addFeedShop(stack, { ...source, path: 'feed.csv' }, secrets)).sync();
    expect(error).toMatch(message);
    expect(error + stack.logs.join()).not.toContain(wrong);
  });
});

test("S3 assumes the merchant's role under that merchant's external id", async () => {
  await putObject('role.csv', csv({ a: 1 }));
  const roleArn = 'arn:aws:iam::111122223333:role/feed-reader';
  const shop = await addFeedShop(stack, { ...s3, path: 'role.csv', roleArn });
  stack.awsCalls.length = 0;
  expect((await shop.sync()).outcome).toBe('succeeded');
  const { parameters } = stack.awsCalls.find(({ action }) => action === 'AssumeRole');
  expect(parameters).toMatchObject({ RoleArn: roleArn, ExternalId: `chatshop-${shop.merchant.merchantKey}` });
  const callers = stack.awsCalls.filter(({ path }) => path.startsWith('/feeds')).map(({ caller }) => caller);
  expect(callers).toEqual(['feed-reader', 'feed-reader']);
});

test('SFTP signs in with a private key', async () => {
  await putFile('key.csv', csv({ a: 1 }));
  const shop = await addFeedShop(stack, onSftp({ auth: 'privateKey', path: 'key.csv' }), {
    privateKey: sftp.privateKey,
  });
  expect((await shop.sync()).outcome).toBe('succeeded');
});

test('SFTP sends no password to a server with another host key', async () => {
  const source = onSftp({ hostKey: `SHA256:${'A'.repeat(43)}`, path: 'key.csv' });
  const shop = await addFeedShop(stack, source, { password: 'for-the-real-server' });
  expect((await shop.sync()).error).toContain(`showed the host key ${sftp.hostKey}`);
  expect(sftp.passwordsSeen).not.toContain('for-the-real-server');
});

test.each([
  ['a transfer that the server aborts', { RETR: '150 Sending\r\n426 Aborted' }, /426/],
  ['fewer bytes than listed', { SIZE: '213 5000', RETR: '150 Sending\r\n226 Done' }, /cut off/],
])('FTP refuses %s', async (_name, replies, message) => {
  const data = createServer((socket) => socket.on('error', () => undefined).end(csv({ a: 1 })));
  await once(data.listen(0, '127.0.0.1'), 'listening');
  const EPSV = `229 Passive (|||${data.address().port}|)`;
  const server = await startScriptedFtp({ USER: '230 In', TYPE: '200 OK', EPSV, ...replies });
  const shop = await addFeedShop(stack, onServer('ftp', server, { path: 'feed.csv' }), { password });
  expect((await shop.sync()).error).toMatch(message);
  expect(await shop.prices()).toEqual({});
  server.stop();
  data.close();
});

describe('https', () => {
  const at = (url: string, more = {}, secrets?) =>
    addFeedShop(stack, { channel: 'https', url, ...more }, secrets);

  test.each([
    [{ auth: 'basic' }, { authorization: `Basic ${btoa(`${username}:${password}`)}` }],
    [{ auth: 'bearer' }, { authorization: 'Bearer t0ken' }],
    [{ auth: 'header', authHeader: 'X-Feed-Key' }, { 'x-feed-key': 't0ken' }],
  ])('with %j sends credentials to its own origin only', async (auth, headers) => {
    site.answer = ({ url }, response) =>
      response.writeHead(302, { location: url === '/feed' ? '/moved' : `${otherSite.url}/feed` }).end();
    otherSite.serve(gzipSync(csv({ a: 1 })));
    const shop = await at(`${site.url}/feed`, auth, { ...LOGIN, token: 't0ken' });
    expect((await shop.sync()).outcome).toBe('succeeded');
    expect(site.requests.at(-1)).toMatchObject({ url: '/moved', headers });
    expect(otherSite.requests.at(-1).headers).not.toHaveProperty(Object.keys(headers));
  });

  test.each([
    ['etag', 'if-none-match', '"v1"'],
    ['last-modified', 'if-modified-since', 'Thu, 01 Jan 2026 00:00:00 GMT'],
  ])('asks with the %s of the last good read', async (header, condition, value) => {
    let body = 'not a feed';
    site.answer = ({ headers }, response) =>
      headers[condition] === value
        ? response.writeHead(304).end()
        : response.setHeader(header, value).end(body);
    const shop = await at(`${site.url}/feed`);
    expect((await shop.sync()).outcome).toBe('failed');
    body = csv({ a: 1 });
    expect((await shop.sync()).scope).toBe('full');
    expect(await shop.sync()).toMatchObject({ outcome: 'succeeded', scope: 'unchanged', productCount: 1 });
    expect((await shop.sync({ full: true })).scope).toBe('full');
  });

  test('checks the certificate', async () => {
    const server = createTlsServer(tls, (_request, response) => response.end(csv({ a: 1 })));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const shop = await at(`https://localhost:${server.address().port}/feed?token=hidden`);
    expect((await shop.sync()).error).toBe(
      'The feed could not be fetched over https (DEPTH_ZERO_SELF_SIGNED_CERT).',
    );
    trustsCertificate = true;
    expect((await shop.sync()).outcome).toBe('succeeded');
    trustsCertificate = false;
    await close(server);
  });

  test.each([
    ['endless redirects', (response) => response.writeHead(302, { location: '/feed' }).end(), /redirected/],
    [
      'a stated size over the limit',
      (response) => response.writeHead(200, { 'content-length': 2 ** 31 }).write('id'),
      /limit/,
    ],
  ])('refuses %s', async (_name, answer, message) => {
    site.answer = (_request, response) => answer(response);
    expect((await (await at(`${site.url}/feed`)).sync()).error).toMatch(message);
  });
});

test('no channel reaches a private host that the operator has not allowed', async () => {
  const strict = await startTestStack({ demo: false, settings: { ALLOWED_PRIVATE_HOSTS: 'localhost' } });
  const secureUrl = otherSite.url.replace('http:', 'https:');
  site.answer = (_request, response) => response.writeHead(302, { location: secureUrl }).end();
  const sources = [
    { channel: 'https', url: secureUrl },
    { channel: 'https', url: site.url.replace('127.0.0.1', 'localhost') },
    { channel: 'azure', containerUrl: secureUrl, path: 'feed.csv' },
    onSftp({ path: 'feed.csv' }),
    onServer('ftp', ftp, { path: 'feed.csv' }),
  ];
  const reports = [];
  for (const source of sources)
    reports.push(await (await addFeedShop(strict, source, { password, sasToken: 's' })).sync());
  await strict.stop();
  for (const { error } of reports) expect(error).toMatch(/127.0.0.1 is a private address/);
});
