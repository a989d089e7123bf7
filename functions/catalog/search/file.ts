import type { Attributes, Contents, List } from './format';
import { NO_OCCURRENCES, type Occurrences, unpack } from './occurrences';
import { signedTermOf } from './text';

/** One merchant's catalog as it was when the file was built. Products are known by their numbers. */
export interface SearchFile {
  productCount: number;
  /** Of whole paths, so no fewer than the pairs of category and subcategory. */
  categoryCount: number;
  attributes: Attributes;
  meanNameLength: number;
  occurrences(term: string): Occurrences;
  /** Those of `terms` that some product holds. */
  known(terms: string[]): Set<string>;
  /** Space-separated words, each followed by its count. */
  spellings(leastLength: number, mostLength: number, initial?: string): string;
  ids(products: number[]): string[];
  /** Few enough to hold in memory, which spares each query three look-ups a word. */
  signedTerms: Set<string>;
  hasDevanagari: boolean;
  /** Each with its IAST spelling. */
  devanagariWords(soundKeys: string[]): [string, string][];
  categoryNumbers(categoryKey?: string, subcategoryKey?: string): Set<number>;
  categories(categoryNumbers: number[]): string[];
  pricesAt(now: number): Float64Array;
}

const textAt = ({ starts, bytes }: List, at: number): string =>
  bytes.toString('utf8', starts[at], starts[at + 1]);

/** The place of the first entry that does not come before `text`. */
function placeOf(list: List, text: string): number {
  let low = 0;
  for (let high = list.starts.length - 1; low < high;) {
    const middle = (low + high) >>> 1;
    if (textAt(list, middle) < text) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function searchFileOf({ attributes, lists, tables }: Contents): SearchFile {
  const productCount = attributes.price.length;
  let [lastPath, nameLengths] = [0, 0];
  for (let product = 0; product < productCount; product++) {
    lastPath = Math.max(lastPath, attributes.categoryPath[product] ?? 0);
    nameLengths += attributes.nameLength[product] ?? 0;
  }
  const signedTerms = new Set<string>();
  const signedEnd = placeOf(lists.terms, signedTermOf('~'));
  for (let at = placeOf(lists.terms, signedTermOf('')); at < signedEnd; at++)
    signedTerms.add(textAt(lists.terms, at));
  let prices = { from: Infinity, until: Infinity, values: attributes.price };

  function numberOf(term: string): number | undefined {
    const at = placeOf(lists.terms, term);
    return at < lists.terms.starts.length - 1 && textAt(lists.terms, at) === term ? at : undefined;
  }

  return {
    productCount,
    categoryCount: lastPath + 1,
    attributes,
    meanNameLength: nameLengths / productCount || 1,
    occurrences(term) {
      const [at, { starts, bytes }] = [numberOf(term), lists.occurrences];
      return at === undefined ? NO_OCCURRENCES : unpack(bytes.subarray(starts[at], starts[at + 1]));
    },
    known: (terms) => new Set(terms.filter((term) => numberOf(term) !== undefined)),
    spellings: (least, most, wanted) =>
      tables
        .spellings()
        .filter(([length, initial]) => length >= least && length <= most && initial === (wanted ?? initial))
        .map(([, , words]) => words)
        .join(''),
    ids: (products) => products.map((product) => JSON.parse(textAt(lists.ids, product)) as string),
    signedTerms,
    hasDevanagari: tables.devanagari().length > 0,
    devanagariWords: (keys) =>
      tables
        .devanagari()
        .filter(([key]) => keys.includes(key))
        .map(([, word, iast]) => [word, iast]),
    categoryNumbers(category, subcategory) {
      const numbers = new Set<number>();
      tables.shelves().forEach(([key, subkey], number) => {
        if (key === (category ?? key) && subkey === (subcategory ?? subkey)) numbers.add(number);
      });
      return numbers;
    },
    categories: (numbers) => numbers.map((number) => tables.shelves()[number]?.[2] ?? ''),
    pricesAt(now) {
      if (now < prices.from || now >= prices.until) {
        const changes = tables.priceChanges();
        const past = changes.filter(([at]) => at <= now);
        prices = {
          from: past.at(-1)?.[0] ?? -Infinity,
          until: changes[past.length]?.[0] ?? Infinity,
          values: attributes.price.slice(),
        };
        for (const [, product, price] of past) prices.values[product] = price;
      }
      return prices.values;
    },
  };
}
