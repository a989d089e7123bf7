import { plainLine } from '../../../mapping/text';
import { nameKey } from '../../../mapping/values';
import { type Page, resolve } from './html';
import type { Reading } from './schema-product';

/** Parameters that pick a variant or count a visit, and so leave the page the same. */
const SAME_PAGE_PARAMETER = /^(?:variant|variation|attribute_|size|colou?r|utm_|currency|lang)/i;

const CLEAR_FIT = 2;

function pageKey(url: URL): string {
  const query = [...url.searchParams].filter(([name]) => !SAME_PAGE_PARAMETER.test(name));
  // The same product is often served under each of its categories.
  const slug = url.pathname.replace(/^.*(?=\/products\/)/, '').replace(/\/$/, '');
  return `${slug}?${query.join('&')}`.toLowerCase();
}

const keyOfName = (name?: string): string => nameKey(plainLine(name));

/**
 * The readings that describe the page's own product, and not a related one. It is the one that the page's address
 * and headings point to most clearly. Empty if there is none, and undefined if several fit equally well.
 */
export function ownReadings(readings: Reading[], { $, addresses, base }: Page): Reading[] | undefined {
  const ownPages = addresses.map(pageKey);
  const headings = [
    ...$('h1')
      .toArray()
      .slice(0, 3)
      .map((heading) => $(heading).text()),
    $('meta[property="og:title"]').attr('content'),
    $('title').first().text(),
  ]
    .map(keyOfName)
    .filter(Boolean);

  const ranked = readings.flatMap((reading) => {
    const name = keyOfName(reading.name);
    const pages = (reading.addresses ?? [])
      .flatMap((address) => resolve(address, base) ?? [])
      .filter(({ pathname, search }) => pathname !== '/' || search);
    const isHere = pages.some((page) => ownPages.includes(pageKey(page)));
    const isElsewhere = !isHere && pages.length > 0 && ownPages.length > 0;
    const isHeading = headings.includes(name);
    if (isElsewhere && !isHeading) return [];
    const isInHeading = name !== '' && headings.some((heading) => heading.includes(name));
    const fit = (isHere ? CLEAR_FIT : 0) + (isHeading ? CLEAR_FIT : Number(isInHeading));
    return { reading, name, isElsewhere, fit };
  });

  const bestFit = Math.max(...ranked.map(({ fit }) => fit));
  const best = ranked.filter(({ fit }) => fit === bestFit);
  const first = best.find(({ isElsewhere }) => !isElsewhere) ?? best[0];
  if (!first) return [];
  const isSame = (other: typeof first): boolean =>
    other === first ||
    Boolean(first.reading.sku && other.reading.sku === first.reading.sku) ||
    (first.name !== '' && other.name === first.name && other.isElsewhere === first.isElsewhere);
  if (bestFit < CLEAR_FIT && !best.every(isSame)) return undefined;
  // A clear fit under another name is a second description of the product, and must agree with the first.
  return ranked
    .filter((other) => isSame(other) || (other.fit === bestFit && !other.isElsewhere))
    .map(({ reading }) => reading);
}
