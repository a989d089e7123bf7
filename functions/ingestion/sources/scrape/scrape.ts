import {
  PERMISSION_NEEDED,
  permissionSchema,
  type ScrapeConfig,
} from '../../../merchants/config/scrape-source';
import { DAY } from '../../../platform/clock';
import { InputError } from '../../../platform/errors';
import type { CatalogEntry } from '../../entry';
import { isProblem } from '../../mapping/draft';
import type { Source, SourceContext, SourceEvent } from '../source';
import { type CrawlState, readCrawlState, type QueuedUrl, writeCrawlState } from './crawl-state';
import { startUrls, followListing, followSitemap, type FoundUrls } from './discover';
import { MAX_PAGE_BYTES, parsePage } from './page/html';
import { type PageRules, readPage } from './page/read-page';
import { checkSelectors } from './page/selectors';
import { openSite, type Site } from './site';

const GONE = [404, 410];
const MAX_FAILURES_IN_A_ROW = 10;
/** After this, the last price seen is too old to charge. */
const KEEP_UNREADABLE_MS = 7 * DAY;

interface PageFetch {
  entries: CatalogEntry[];
  trouble?: QueuedUrl['trouble'];
  /** The site is down or turns the crawler away, as opposed to a fault in this page. */
  isOutage?: boolean;
}

function checkPermission(config: ScrapeConfig, { merchant, clock }: SourceContext): void {
  const permission = permissionSchema.safeParse(config.permission).data;
  if (!permission) throw new InputError(`${PERMISSION_NEEDED}.`);
  const today = new Date(clock.now()).toLocaleDateString('sv', { timeZone: merchant.timeZone });
  const { grantedOn, expiresOn = today } = permission;
  if (today < grantedOn) throw new InputError(`The permission to crawl does not start until ${grantedOn}.`);
  if (today > expiresOn) throw new InputError(`The permission to crawl ended on ${expiresOn}.`);
}

async function fetchProduct(site: Site, path: string, row: number, rules: PageRules): Promise<PageFetch> {
  const skipped = (problem: string): CatalogEntry[] => [
    { kind: 'skipped', row, reason: `${path} ${problem}.` },
  ];
  const reply = await site.get(new URL(site.origin + path), MAX_PAGE_BYTES, { isProduct: true });
  if ('problem' in reply) {
    const trouble = GONE.includes(reply.status ?? 0) ? undefined : 'unreadable';
    return { entries: skipped(reply.problem), trouble, isOutage: reply.isTransient || reply.status === 403 };
  }
  const page = parsePage(reply);
  const found = isProblem(page) ? page : readPage(page, rules);
  // Shops send a withdrawn product's address on to its category.
  if (isProblem(found))
    return { entries: skipped(found.problem), trouble: reply.isReplaced ? undefined : 'unreadable' };
  return {
    entries: found.map((entry) =>
      entry.kind === 'skipped' ? { ...entry, row, reason: `${path}: ${entry.reason}` } : { ...entry, row },
    ),
    trouble: found[0]?.kind === 'product' ? undefined : 'unsellable',
  };
}

function recordPageResult(
  { known }: CrawlState,
  queued: QueuedUrl,
  { entries: [first], trouble }: PageFetch,
  now: number,
): void {
  const earlier = known.get(queued.path);
  queued.trouble = trouble;
  if (first?.kind === 'product') {
    known.delete(queued.path);
    known.set(queued.path, { id: first.product.id });
  } else if (earlier && trouble === 'unreadable') earlier.unreadableSince ??= now;
}

function* unreadProducts({ route, known }: CrawlState, now: number): Generator<SourceEvent> {
  for (const { path, trouble } of route) {
    const page = trouble && known.get(path);
    if (!page) continue;
    const keep = trouble === 'unreadable' && now - (page.unreadableSince ?? now) < KEEP_UNREADABLE_MS;
    yield { kind: 'unread', id: page.id, keep };
  }
}

/** Gives the function that queues URLs, each path once. */
function urlQueuer(route: QueuedUrl[], maxPages: number): (urls: QueuedUrl[]) => void {
  const paths = new Set(route.map(({ path }) => path));
  return (urls) => {
    for (const queued of urls) {
      if (paths.has(queued.path)) continue;
      paths.add(queued.path);
      if (route.push(queued) <= maxPages) continue;
      throw new InputError(
        `The site lists more than ${maxPages.toLocaleString('en')} pages. Raise "maxPages" or narrow "allowedPaths".`,
      );
    }
  };
}

async function* crawl(
  config: ScrapeConfig,
  context: SourceContext,
  cursor?: string,
): AsyncGenerator<SourceEvent> {
  const { clock, merchant } = context;
  const { listings, selectors } = config;
  const { currency, timeZone } = merchant;
  const rules: PageRules = { ...config, currency, timeZone, now: clock.now() };
  checkPermission(config, context);
  checkSelectors([selectors, listings?.productLinks, listings?.nextLink]);
  const site = await openSite(config, context);
  const state = await readCrawlState(context);
  if (cursor === undefined) state.route = [];
  const { route } = state;
  const queueUrls = urlQueuer(route, config.maxPages);
  if (cursor === undefined) queueUrls(startUrls(config, site));

  function fetchUrl(queued: QueuedUrl, row: number): Promise<PageFetch | FoundUrls> {
    if (queued.kind === 'product') return fetchProduct(site, queued.path, row, rules);
    return listings && queued.kind !== 'sitemap'
      ? followListing(site, queued, listings)
      : followSitemap(site, queued.path);
  }

  let failuresInARow = 0;
  for (let done = Number(cursor ?? 0); done < route.length;) {
    const urls = route.slice(done, done + site.concurrency);
    // Settled, so that no request outlives a crawl that fails.
    const fetches = urls.map((queued, at) => ({ queued, outcome: fetchUrl(queued, done + at + 1) }));
    await Promise.allSettled(fetches.map(({ outcome }) => outcome));
    for (const { queued, outcome } of fetches) {
      const result = await outcome;
      const row = ++done;
      if ('urls' in result) {
        queueUrls(result.urls);
        for (const reason of result.refusals) yield { kind: 'skipped', row, reason };
        continue;
      }
      recordPageResult(state, queued, result, clock.now());
      yield* result.entries;
      failuresInARow = result.isOutage ? failuresInARow + 1 : 0;
      if (failuresInARow >= MAX_FAILURES_IN_A_ROW)
        throw new InputError(
          `${site.origin} failed for ${failuresInARow} pages in a row, so the crawl stopped.`,
        );
    }
    yield { kind: 'checkpoint', cursor: String(done), beforePause: () => writeCrawlState(context, state) };
  }
  await writeCrawlState(context, state);
  yield* unreadProducts(state, clock.now());
}

export function scrapeSource(config: ScrapeConfig, context: SourceContext): Source {
  return { reads: 'snapshot', read: ({ cursor }) => crawl(config, context, cursor) };
}
