import type { ScrapeConfig } from '../../../merchants/config/scrape-source';
import { InputError } from '../../../platform/errors';
import { isProblem } from '../../mapping/draft';
import type { QueuedUrl } from './crawl-state';
import { MAX_PAGE_BYTES, parsePage, resolve } from './page/html';
import type { Site } from './site';
import { MAX_SITEMAP_BYTES, readSitemap } from './sitemap';

const MAX_ADDRESS_LENGTH = 2000;
const TRACKING = /^(?:utm_|gclid$|fbclid$|srsltid$)/;

/** The links of a sitemap or a listing page. */
export interface FoundUrls {
  urls: QueuedUrl[];
  /** Sentences about the addresses that may not be followed. */
  refusals: string[];
}

function pathOf({ pathname, search }: URL): string {
  const query = search
    .slice(1)
    .split('&')
    .filter((parameter) => !TRACKING.test(parameter.split('=', 1).join()))
    .join('&');
  return query ? `${pathname}?${query}` : pathname;
}

function toQueuedUrls(site: Site, base: URL, links: [QueuedUrl['kind'], string][]): FoundUrls {
  const found: FoundUrls = { urls: [], refusals: [] };
  for (const [kind, address] of links) {
    const url = address.length <= MAX_ADDRESS_LENGTH ? resolve(address, base) : undefined;
    if (!url) continue;
    // Sitemaps often lag behind a site's move to HTTPS.
    if (url.host === base.host) url.protocol = base.protocol;
    if (kind === 'product' && url.origin === site.origin && !site.isProductPath(url)) continue;
    const refusal = site.whyRefused(url);
    // Stopping halfway through a listing would take the rest of its products off sale.
    if (refusal && kind === 'nextListing')
      throw new InputError(`The listing's next page, ${pathOf(url)}, ${refusal}.`);
    if (refusal) found.refusals.push(`${pathOf(url)} ${refusal}.`);
    else found.urls.push({ kind, path: pathOf(url) });
  }
  return found;
}

export function startUrls({ sitemaps, listings }: ScrapeConfig, site: Site): QueuedUrl[] {
  const given = [
    ...(sitemaps ?? []).map((path): QueuedUrl => ({ kind: 'sitemap', path })),
    ...(listings?.paths ?? []).map((path): QueuedUrl => ({ kind: 'listing', path })),
  ];
  if (given.length > 0) return given;
  const named = site.sitemaps.map((address): ['sitemap', string] => ['sitemap', address]);
  const { urls } = toQueuedUrls(site, new URL(site.origin), named);
  return urls.length > 0 ? urls : [{ kind: 'sitemap', path: '/sitemap.xml' }];
}

export async function followSitemap(site: Site, path: string): Promise<FoundUrls> {
  const url = new URL(site.origin + path);
  const reply = await site.get(url, MAX_SITEMAP_BYTES);
  const sitemap = isProblem(reply) ? reply : readSitemap(reply.bytes);
  if (isProblem(sitemap)) {
    throw new InputError(
      `The sitemap ${path} ${sitemap.problem}. If it is not needed, set "sitemaps" or "listings" to what is.`,
    );
  }
  const kind = sitemap.isIndex ? 'sitemap' : 'product';
  return toQueuedUrls(
    site,
    url,
    sitemap.addresses.map((address) => [kind, address]),
  );
}

export async function followListing(
  site: Site,
  { kind, path }: QueuedUrl,
  { productLinks, nextLink }: NonNullable<ScrapeConfig['listings']>,
): Promise<FoundUrls> {
  const reply = await site.get(new URL(site.origin + path), MAX_PAGE_BYTES);
  // Some sites link to a page after the last.
  if (kind === 'nextListing' && 'status' in reply && reply.status === 404) return { urls: [], refusals: [] };
  const page = 'problem' in reply ? reply : parsePage(reply);
  if (isProblem(page)) throw new InputError(`The listing page ${path} ${page.problem}.`);

  const { $, base = new URL(site.origin) } = page;
  const hrefs = (selector: string): string[] =>
    $(selector)
      .toArray()
      .flatMap((element) => $(element).attr('href') ?? $(element).find('a[href]').attr('href') ?? []);
  const products = hrefs(productLinks);
  if (products.length === 0)
    return { urls: [], refusals: [`${path} has no link that "productLinks" matches.`] };
  return toQueuedUrls(site, base, [
    ...products.map((href): ['product', string] => ['product', href]),
    ...hrefs(nextLink)
      .slice(0, 1)
      .map((href): ['nextListing', string] => ['nextListing', href]),
  ]);
}
