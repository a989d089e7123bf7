import { type CheerioAPI, loadBuffer } from 'cheerio';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import type { Problem } from '../../../mapping/draft';

export const MAX_PAGE_BYTES = 5 * 1024 * 1024;
/** As in browsers. Parsing takes time by the square of the depth. */
const MAX_DEPTH = 512;

export type Selection = ReturnType<ReturnType<CheerioAPI['root']>['children']>;

export interface Page {
  $: CheerioAPI;
  /** The address that the page gives as its own, then the one that it came from. A saved page may have neither. */
  addresses: URL[];
  /** What its links are relative to. */
  base?: URL;
}

/** An http(s) address, or undefined. */
export function resolve(address: string | undefined, base?: URL): URL | undefined {
  const url = address?.trim() ? URL.parse(address, base) : undefined;
  return url && /^https?:$/.test(url.protocol) ? url : undefined;
}

export function oneLine(text = ''): string {
  return text.replace(/\s+/g, ' ').trim();
}

export function parsePage({
  bytes,
  charset,
  url,
}: {
  bytes: Buffer;
  charset?: string;
  url?: URL;
}): Page | Problem {
  let depth = 0;
  const treeAdapter = {
    ...adapter,
    onItemPop: () => void depth--,
    onItemPush() {
      if (++depth > MAX_DEPTH) throw new RangeError('Too deep');
    },
  };
  let $: CheerioAPI;
  try {
    $ = loadBuffer(bytes, {
      treeAdapter,
      encoding: { transportLayerEncodingLabel: charset, defaultEncoding: 'utf-8' },
    });
  } catch {
    return {
      problem: depth > MAX_DEPTH ? `nests tags more than ${MAX_DEPTH} deep` : 'is in an unknown encoding',
    };
  }
  const stated = $('link[rel=canonical]').attr('href') ?? $('meta[property="og:url"]').attr('content');
  const canonical = resolve(stated, url);
  // Some themes name the home page on every page.
  const isUsable = canonical && (canonical.pathname !== '/' || canonical.search !== '');
  return {
    $,
    addresses: [...(isUsable ? [canonical] : []), ...(url ? [url] : [])],
    base: resolve($('base').attr('href'), url) ?? url ?? canonical,
  };
}
