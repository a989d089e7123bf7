import robotsParser from 'robots-parser';
import type { ScrapeConfig } from '../../../merchants/config/scrape-source';
import { SECOND } from '../../../platform/clock';
import { InputError } from '../../../platform/errors';
import type { SourceContext } from '../source';
import { type Client, createClient, type Download, type FetchFailure } from './client';

const MAX_ROBOTS_BYTES = 1024 * 1024;
const MAX_CRAWL_DELAY_SECONDS = 30;

type Robots = ReturnType<typeof robotsParser>;

/** The shop's site, as far as robots.txt and the merchant let the crawler see it. */
export interface Site {
  origin: string;
  /** The sitemaps that robots.txt names. */
  sitemaps: string[];
  concurrency: number;
  /** Completes a sentence about the address: "/cart is closed by robots.txt". */
  whyRefused(url: URL): string | undefined;
  isProductPath(url: URL): boolean;
  get(url: URL, maxBytes: number, options?: { isProduct: boolean }): Promise<Download | FetchFailure>;
}

/** RFC 9309: a 4xx means no rules, any other failure means crawl nothing, and redirects may leave the host. */
async function readRobots(client: Client, url: URL): Promise<Robots> {
  const reply = await client.get(url, { maxBytes: MAX_ROBOTS_BYTES, whyRefused: () => undefined });
  if (!('problem' in reply)) return robotsParser(url.href, new TextDecoder().decode(reply.bytes));
  if (reply.status && reply.status >= 400 && reply.status < 500) return robotsParser(url.href, '');
  throw new InputError(`${url.href} ${reply.problem}, so nothing may be crawled.`);
}

function pathMatcher(robotsUrl: URL, patterns: string[]): (url: URL) => boolean {
  const rules = ['User-agent: *', ...patterns.map((pattern) => `Disallow: ${pattern}`)].join('\n');
  const robots = robotsParser(robotsUrl.href, rules);
  return (url) => robots.isAllowed(url.href) === false;
}

export async function openSite(config: ScrapeConfig, context: SourceContext): Promise<Site> {
  const robotsUrl = new URL('/robots.txt', config.url);
  const { origin } = robotsUrl;
  const client = createClient(config, context);
  const robots = await readRobots(client, robotsUrl);
  const [name] = config.userAgent.split(/[/ ]/, 1);
  const isForbidden = pathMatcher(robotsUrl, config.forbiddenPaths);
  const isAllowed = pathMatcher(robotsUrl, config.allowedPaths);
  const isProductPath = (url: URL): boolean => isAllowed(url) && !isForbidden(url);

  const delay = robots.getCrawlDelay(name) ?? 0;
  if (delay > MAX_CRAWL_DELAY_SECONDS) {
    throw new InputError(
      `robots.txt asks for ${delay} seconds between requests, over the limit of ${MAX_CRAWL_DELAY_SECONDS}. Give ${name} its own Crawl-delay there.`,
    );
  }
  client.slowTo(delay * SECOND);

  function whyRefused(url: URL, isProduct = false): string | undefined {
    if (url.origin !== origin) return `is on ${url.protocol}//${url.host}, not on ${origin}`;
    if (isForbidden(url)) return 'is among the "forbiddenPaths"';
    if (isProduct && !isAllowed(url)) return 'is not among the "allowedPaths"';
    return robots.isAllowed(url.href, name) ? undefined : 'is closed by robots.txt';
  }

  return {
    origin,
    sitemaps: robots.getSitemaps(),
    concurrency: delay > 0 ? 1 : config.concurrency,
    whyRefused,
    isProductPath,
    async get(url, maxBytes, options) {
      const check = (target: URL): string | undefined => whyRefused(target, options?.isProduct);
      const refusal = check(url);
      return refusal ? { problem: refusal } : client.get(url, { maxBytes, whyRefused: check });
    },
  };
}
