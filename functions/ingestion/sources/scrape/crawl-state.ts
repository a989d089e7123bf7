import { GetObjectCommand, PutObjectCommand } from '@aws-sdk/client-s3';
import { MOST_PAGES } from '../../../merchants/config/scrape-source';
import { isErrorNamed } from '../../../platform/errors';
import { upgradeOnRead } from '../../../platform/stored-format';
import type { SourceContext } from '../source';

/** Room for a site that moves every page, and moves back. */
const MAX_KNOWN_PAGES = 2 * MOST_PAGES;

export interface QueuedUrl {
  kind: 'sitemap' | 'listing' | 'nextListing' | 'product';
  path: string;
  /** What became of a product page in this crawl, if it is still there and gave no product. */
  trouble?: 'unreadable' | 'unsellable';
}

interface KnownPage {
  id: string;
  unreadableSince?: number;
}

/** What is too big for a cursor, and what one crawl must tell the next. */
export interface CrawlState {
  /** The URLs of the crawl under way. It only grows, so a cursor (an index into it) stays valid. */
  route: QueuedUrl[];
  /** The product that each path last gave. The most recently read come last. */
  known: Map<string, KnownPage>;
}

const upgradeCrawlState = upgradeOnRead<{ route: QueuedUrl[]; known: [string, KnownPage][] }>('crawl state');

function stateObject({ bucket, merchant }: SourceContext): { Bucket: string; Key: string } {
  return { Bucket: bucket.name, Key: `crawls/${merchant.merchantKey}/notes.json` };
}

export async function readCrawlState(context: SourceContext): Promise<CrawlState> {
  try {
    const { Body } = await context.bucket.client.send(new GetObjectCommand(stateObject(context)));
    const stored = upgradeCrawlState(JSON.parse((await Body?.transformToString()) ?? '') as object);
    return { route: stored.route, known: new Map(stored.known) };
  } catch (error) {
    if (isErrorNamed(error, 'NoSuchKey')) return { route: [], known: new Map() };
    throw error;
  }
}

export async function writeCrawlState(context: SourceContext, { route, known }: CrawlState): Promise<void> {
  const Body = JSON.stringify({ formatVersion: 1, route, known: [...known].slice(-MAX_KNOWN_PAGES) });
  await context.bucket.client.send(new PutObjectCommand({ ...stateObject(context), Body }));
}
