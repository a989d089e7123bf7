import { buffer } from 'node:stream/consumers';
import type { ScrapeConfig } from '../../../merchants/config/scrape-source';
import { SECOND } from '../../../platform/clock';
import { InputError } from '../../../platform/errors';
import { bodyOf, limited, MAX_REDIRECTS, REDIRECTS } from '../../../platform/http-client';
import type { SourceContext } from '../source';

const PERMANENT_REDIRECTS = [301, 308];
const TIMEOUT_MS = 20 * SECOND;
const RETRY_AFTER_MS = 2 * SECOND;

export interface Download {
  url: URL;
  bytes: Buffer;
  charset?: string;
  /** It has moved for good to a page of another name. */
  isReplaced: boolean;
}

/** `problem` completes a sentence about the address: "/tea answered HTTP 500". */
export interface FetchFailure {
  problem: string;
  status?: number;
  isTransient?: boolean;
}

interface Limits {
  maxBytes: number;
  /** Asked about each redirect's target. */
  whyRefused(url: URL): string | undefined;
}

export interface Client {
  /** Throws only when the whole crawl must stop. */
  get(url: URL, limits: Limits): Promise<Download | FetchFailure>;
  slowTo(gapMs: number): void;
}

/** A page that only gains a slash, a suffix or another folder is still the same page. */
const pageName = ({ pathname, search }: URL): string =>
  (
    pathname
      .replace(/\/$|\.html?$/, '')
      .split('/')
      .at(-1) + search
  ).toLowerCase();

/** Every request takes its turn, redirects and retries included. */
export function createClient(config: ScrapeConfig, { fetch, clock, signal }: SourceContext): Client {
  const headers = { 'user-agent': config.userAgent, accept: 'text/html, application/xml;q=0.9, */*;q=0.8' };
  let gapMs = SECOND / config.requestsPerSecond;
  let lastStart = -Infinity;
  let turn = Promise.resolve();
  let toldToStop: InputError | undefined;

  async function waitForTurn(): Promise<void> {
    await (turn = turn.then(async () => {
      const wait = lastStart + gapMs - clock.now();
      if (wait > 0 && !toldToStop) await clock.sleep(wait);
      lastStart = clock.now();
    }));
    if (toldToStop) throw toldToStop;
  }

  async function follow(start: URL, { maxBytes, whyRefused }: Limits): Promise<Download | FetchFailure> {
    let url = start;
    let isPermanent = true;
    for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
      await waitForTurn();
      signal.throwIfAborted();
      const reply = await fetch(url, { headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
      const { status } = reply;
      if (status === 200) {
        const bytes = await buffer(limited(bodyOf(reply), 'The reply', maxBytes));
        const charset = /charset="?([\w-]+)/i.exec(reply.headers.get('content-type') ?? '')?.[1];
        return { url, bytes, charset, isReplaced: isPermanent && pageName(url) !== pageName(start) };
      }
      if (status === 429 || (status === 503 && reply.headers.has('retry-after'))) {
        toldToStop = new InputError(
          `${url.host} asked the crawler to back off (HTTP ${status}), so the crawl stopped. Lower "requestsPerSecond" if this repeats.`,
        );
      }
      await reply.body?.cancel();
      const location = reply.headers.get('location');
      if (!location || !REDIRECTS.includes(status) || !URL.canParse(location, url))
        return { problem: `answered HTTP ${status}`, status, isTransient: status >= 500 };
      url = new URL(location, url);
      isPermanent &&= PERMANENT_REDIRECTS.includes(status);
      const refusal = whyRefused(url);
      if (refusal) return { problem: `redirects to an address that ${refusal}` };
    }
    return { problem: `redirects more than ${MAX_REDIRECTS} times` };
  }

  async function attempt(url: URL, limits: Limits): Promise<Download | FetchFailure> {
    const result = await follow(url, limits).catch(
      (error: Error & { cause?: { code?: string } }): FetchFailure =>
        error instanceof InputError
          ? { problem: `was not read (${error.message.replace(/\.$/, '')})` }
          : { problem: `could not be fetched (${error.cause?.code ?? error.name})`, isTransient: true },
    );
    signal.throwIfAborted();
    if (toldToStop) throw toldToStop;
    return result;
  }

  return {
    async get(url, limits) {
      const first = await attempt(url, limits);
      if (!('problem' in first && first.isTransient)) return first;
      await clock.sleep(RETRY_AFTER_MS);
      return attempt(url, limits);
    },
    slowTo: (ms) => void (gapMs = Math.max(gapMs, ms)),
  };
}
