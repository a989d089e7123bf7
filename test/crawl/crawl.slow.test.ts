import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { scrapeSource } from '../../functions/ingestion/sources/scrape/scrape';
import { syncNow } from '../../functions/ingestion/sync/operator';
import { catalogConfigSchema } from '../../functions/merchants/config/catalog';
import { DAY, MINUTE } from '../../functions/platform/clock';
import { createTestClock } from '../support/clock';
import { startTestStack } from '../support/stack';
import { metricCount, storedPrices } from '../sync/support';
import { html, jsonLd, PERMISSION, product, productPage, sitemap, startSite, status } from './site';

const clock = createTestClock();
clock.sleep = async (ms) => clock.advance(ms);
const sites = [];
let stack;

beforeAll(async () => void (stack = await startTestStack({ demo: false, clock })));
afterEach(() => Promise.all(sites.splice(0).map((site) => site.stop())));
afterAll(() => stack.stop());

/** Pages /p/a, /p/b… for the letters given, each at 10 rupees. */
const productPages = (ids) => Object.fromEntries([...ids].map((id) => [`/p/${id}`, productPage(id, 10)]));

async function open(pages, source = {}) {
  const site = await startSite(pages);
  sites.push(site);
  const merchant = await stack.addMerchant({
    catalog: { schedule: 'manual', source: { ...site.source, ...source } },
  });
  const prices = () => storedPrices(stack, merchant);
  return {
    site,
    merchant,
    prices,
    sync: (options?) => syncNow(stack.runtime, merchant, options),
    ids: async () =>
      Object.keys(await prices())
        .sort()
        .join(''),
    alarms: () => metricCount(stack, 'CatalogSyncFailures', merchant),
  };
}

const reasons = ({ skipped }) => skipped.map(({ reason }) => reason).join('\n');

describe('permission', () => {
  test.each([
    [undefined, /written permission/],
    [{ ...PERMISSION, reference: ' ' }, /reference/],
  ])('a merchant file with %j is refused', async (permission, message) => {
    await expect(open({}, { permission })).rejects.toThrow(message);
  });

  test.each([
    [{ expiresOn: '2026-02-01' }, /ended on 2026-02-01/],
    [{ grantedOn: '2999-01-01' }, /does not start until/],
  ])('with %j, no request is made', async (dates, message) => {
    const { site, sync } = await open(productPages('a'), { permission: { ...PERMISSION, ...dates } });
    expect((await sync()).error).toMatch(message);
    expect(site.paths()).toEqual([]);
  });

  test('a record that was never validated is refused when it runs', async () => {
    const events = scrapeSource({ kind: 'scrape' }, { clock, merchant: {} }).read({});
    await expect(events.next()).rejects.toThrow(/written permission/);
  });

  test("the manual's examples are valid", () => {
    const manual = readFileSync(join(import.meta.dirname, '../../docs/catalog-crawling.md'), 'utf8');
    const examples = [...manual.matchAll(/```json\n([^`]*)```/g)].map(([, text]) => JSON.parse(text));
    expect(examples.map((example) => catalogConfigSchema.parse(example).source.kind)).toEqual([
      'scrape',
      'scrape',
    ]);
  });
});

describe('manners', () => {
  test("obeys its own group in robots.txt, and the merchant's paths, under its name", async () => {
    const robots = 'User-agent: *\nDisallow: /\n\nUser-agent: teabot\nDisallow: /p/b\nAllow: /p/bb';
    const { site, sync, prices } = await open(
      { ...productPages(['a', 'b', 'bb', 'c.old', 'd']), '/robots.txt': robots },
      {
        userAgent: 'TeaBot (+https://bot.example)',
        allowedPaths: ['/p/a', '/p/b', '/p/c'],
        forbiddenPaths: ['/*.old$'],
      },
    );
    expect(reasons(await sync())).toBe('/p/b is closed by robots.txt.');
    expect(await prices()).toEqual({ a: 10, bb: 10 });
    expect(site.paths().sort()).toEqual(['/p/a', '/p/bb', '/robots.txt', '/sitemap.xml']);
    for (const { headers } of site.requests)
      expect(headers['user-agent']).toBe('TeaBot (+https://bot.example)');
  });

  test.each([
    ['403', status(403), undefined],
    ['redirect', status(301, { location: '/rules' }), /sitemap.xml is closed by robots.txt/],
    ['500', status(500), /HTTP 500, so nothing may be crawled/],
    ['429', status(429), /back off/],
    ['dropped connection', (response) => response.destroy(), /nothing may be crawled/],
    ['very long delay', 'User-agent: *\nCrawl-delay: 3600', /3600 seconds between requests/],
  ])('robots.txt with a %s', async (_name, answer, message) => {
    const { site, sync } = await open({
      ...productPages('a'),
      '/robots.txt': answer,
      '/rules': 'User-agent: *\nDisallow: /',
    });
    expect((await sync()).error).toEqual(message && expect.stringMatching(message));
    expect(site.paths().includes('/p/a')).toBe(!message);
  });

  test.each([
    ['the rate and concurrency', '', 250, 3],
    ['Crawl-delay', 'User-agent: *\nCrawl-delay: 5', 5000, 1],
  ])('keeps to %s', async (_name, robots, gap, concurrency) => {
    let [underWay, most] = [0, 0];
    const slow = (body) => async (response) => {
      most = Math.max(most, ++underWay);
      await sleep(10);
      underWay--;
      response.end(body);
    };
    const pages = Object.entries(productPages('abcdefgh')).map(([path, body]) => [path, slow(body)]);
    const { site, sync } = await open(
      { ...Object.fromEntries(pages), '/robots.txt': robots },
      { requestsPerSecond: 4, concurrency: 3 },
    );
    const { startedAt, finishedAt, counts } = await sync();
    expect(counts.read).toBe(8);
    expect(finishedAt - startedAt).toBeGreaterThanOrEqual(gap * (site.requests.length - 1));
    expect(most).toBeLessThanOrEqual(concurrency);
  });

  test.each([
    ['a 429', status(429), /back off \(HTTP 429\)/, 1],
    ['a 503 with Retry-After', status(503, { 'retry-after': '60' }), /back off/, 1],
    ['a bot filter', status(403), /failed for 10 pages in a row/, 10],
    ['an outage', status(502), /failed for 10 pages in a row/, 20],
  ])('stops at %s, and changes nothing', async (_name, answer, message, requests) => {
    const { site, sync, ids } = await open(productPages('abcdefghijkl'), { concurrency: 1 });
    await sync();
    for (const path in site.pages) site.pages[path] = answer;
    site.requests.length = 0;
    expect(await sync()).toMatchObject({ outcome: 'failed', error: expect.stringMatching(message) });
    expect(site.paths().filter((path) => path.startsWith('/p/'))).toHaveLength(requests);
    expect(await ids()).toBe('abcdefghijkl');
  });

  test('stays on the site, and checks every redirect', async () => {
    const other = await startSite(productPages('x'));
    sites.push(other);
    const to = (location) => status(302, { location });
    const { site, sync, ids } = await open(
      {
        '/robots.txt': `Sitemap: ${other.url}/sitemap.xml\nUser-agent: *\nDisallow: /new/closed`,
        '/p/a': to('/new/a'),
        '/new/a': productPage('a', 10),
        '/p/b': to(`${other.url}/p/x`),
        '/p/c': to('/new/closed'),
        '/p/d': to('/new/admin'),
        '/p/e': to('/p/e'),
        '/p/f': to('/login'),
      },
      { allowedPaths: ['/p/', '/new/'], forbiddenPaths: ['/new/admin'] },
    );
    expect(reasons(await sync()).split('\n')).toEqual([
      `/p/b redirects to an address that is on ${other.url}, not on ${site.url}.`,
      '/p/c redirects to an address that is closed by robots.txt.',
      '/p/d redirects to an address that is among the "forbiddenPaths".',
      '/p/e redirects more than 5 times.',
      '/p/f redirects to an address that is not among the "allowedPaths".',
    ]);
    expect(await ids()).toBe('a');
    expect([...other.paths(), ...site.paths().filter((path) => /closed|admin|login/.test(path))]).toEqual([]);
  });
});

describe('finding pages', () => {
  test('through an index of gzipped, text and untidy sitemaps', async () => {
    const { site, sync, ids } = await open({ ...productPages('abc'), '/p/d?x=1&y=2': productPage('d', 10) });
    const at = (...paths) => paths.map((path) => site.url + path);
    Object.assign(site.pages, {
      '/robots.txt': `Sitemap: ${site.url}/index.xml`,
      '/index.xml': sitemap(
        at('/one.xml.gz', '/two.txt', '/three.xml', '/index.xml'),
        'sitemapindex',
        'sitemap',
      ),
      '/one.xml.gz': gzipSync(sitemap(at('/p/a', '/p/a#top', '/p/a?utm_source=x'))),
      '/two.txt': at('/p/b', '/p/a').join('\r\n'),
      '/three.xml': `<urlset><url><loc><![CDATA[${site.url}/p/c]]></loc><image:image><image:loc>${site.url}/c.jpg</image:loc>
        </image:image></url><url><loc> ${site.url}/p/d?x=1&y=2 </loc></url></urlset>`,
    });
    expect(await sync()).toMatchObject({ outcome: 'succeeded', skipped: [] });
    expect(await ids()).toBe('abcd');
    expect(new Set(site.paths()).size).toBe(site.paths().length);
  });

  test('through listing pages, to the last', async () => {
    const listing = (ids, next) =>
      html(
        `${[...ids].map((id) => `<li><a href="../p/${id}">x</a></li>`).join('')}<a href="/p/z">z</a><a rel="next" href="${next}">`,
      );
    const { site, sync, ids } = await open(
      {
        ...productPages('abcdz'),
        '/c/tea': listing('ab', '?page=2'),
        '/c/tea?page=2': listing('bc', '?page=3'),
        '/c/jam': listing('d', '/c/jam'),
      },
      { listings: { paths: ['/c/tea', '/c/jam'], productLinks: 'li' }, allowedPaths: ['/p/'] },
    );
    await sync();
    expect(await ids()).toBe('abcd');

    site.pages['/c/tea?page=2'] = status(500);
    expect((await sync()).error).toBe('The listing page /c/tea?page=2 answered HTTP 500.');
    expect(await ids()).toBe('abcd');
  });

  test.each([
    ['is missing', () => status(404), /sitemap.xml answered HTTP 404/],
    ['is a web page', () => html('Sorry'), /is not a sitemap/],
    ['is cut off', () => sitemap(['/p/a', '/p/b']).slice(0, -20), /is cut off/],
    ['unpacks without end', () => gzipSync(Buffer.alloc(51 * 2 ** 20), { level: 1 }), /more than 50 MB/],
    ['lists too much', () => sitemap([...'abcdef'].map((id) => `/p/${id}`)), /more than 5 pages/],
  ])('a sitemap that %s fails the run', async (_name, content, message) => {
    const { site, sync } = await open({ ...productPages('a'), '/sitemap.xml': content() }, { maxPages: 5 });
    expect((await sync()).error).toMatch(message);
    expect(site.paths()).not.toContain('/p/a');
  });
});

describe('later crawls', () => {
  test('a page that is gone removes its product', async () => {
    const { site, sync, ids } = await open({ ...productPages('abcde'), '/all': html('All teas') });
    await sync();
    Object.assign(site.pages, {
      '/p/a': status(404),
      '/p/b': status(410),
      '/p/c': status(301, { location: '/all' }),
    });
    delete site.pages['/p/d'];
    expect((await sync()).outcome).toBe('succeeded');
    expect(await ids()).toBe('e');
  });

  test.each([
    ['a server error', () => status(500)],
    ['a refusal', () => status(403)],
    ['a dropped connection', () => (response) => response.destroy()],
    ['a page with no product', () => html('Back soon')],
    ['a move to the same page, which has no product', () => status(301, { location: '/shop/a/' })],
    ['a page over the limit', () => productPage('a', 1) + ' '.repeat(6_000_000)],
  ])('%s keeps the product, for a week', async (_name, answer) => {
    const { site, sync, prices } = await open({ ...productPages('ab'), '/shop/a/': html('Back soon') });
    await sync();
    Object.assign(site.pages, { '/p/a': answer(), '/p/b': productPage('b', 12) });
    expect(await sync()).toMatchObject({ outcome: 'succeeded', counts: { skipped: 1, removed: 0 } });
    expect(await prices()).toEqual({ a: 10, b: 12 });

    clock.advance(8 * DAY);
    await sync();
    expect(await prices()).toEqual({ b: 12 });
  });

  test('a page that loses its price takes its product off sale', async () => {
    const { site, sync, ids } = await open(productPages('ab'));
    await sync();
    site.pages['/p/a'] = html(jsonLd(product('a')));
    expect(reasons(await sync())).toBe('/p/a: It has no price.');
    expect(await ids()).toBe('b');
  });

  test.each([
    ['every page', 'abcdefgh', () => html('<div id="app"></div>')],
    ['some pages', 'abc', () => html('<div id="app"></div>')],
    ['some prices', 'abc', (id) => html(jsonLd(product(id)))],
  ])(
    'a redesign that breaks %s keeps the catalog and raises the alarm',
    async (_name, broken, redesigned) => {
      const { site, sync, ids, alarms } = await open(productPages('abcdefgh'));
      await sync();
      for (const id of broken) site.pages[`/p/${id}`] = redesigned(id);
      for (const count of [1, 2]) {
        expect(await sync()).toMatchObject({
          outcome: 'held',
          error: expect.stringMatching(`^${broken.length} of 8 products`),
        });
        expect([await ids(), alarms()]).toEqual(['abcdefgh', count]);
      }

      await sync({ acceptShrink: true });
      expect(await ids()).toBe('abcdefgh'.replace(broken, ''));
      Object.assign(site.pages, productPages('a'));
      expect((await sync()).outcome).toBe('succeeded');
    },
  );

  test('a long crawl goes on in the next invocation, and asks for no page twice', async () => {
    const { site, sync, prices } = await open(productPages('abcdef'), { concurrency: 1 });
    await sync();
    const long = (id) => (response) => {
      clock.advance(12 * MINUTE);
      response.end(productPage(id, 12));
    };
    Object.assign(site.pages, {
      '/p/a': status(403),
      '/p/b': long('b'),
      '/p/d': long('d'),
      '/p/f': status(404),
    });
    site.requests.length = 0;
    expect(await sync()).toMatchObject({ outcome: 'succeeded', invocations: 3 });
    expect(await prices()).toEqual({ a: 10, b: 12, c: 10, d: 12, e: 10 });
    expect(site.paths().filter((path) => path !== '/robots.txt')).toEqual([
      '/sitemap.xml',
      ...Object.keys(site.pages),
    ]);
  });
});
