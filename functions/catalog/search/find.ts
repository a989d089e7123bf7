import type { SearchFile } from './file';
import { type Dictionaries, interpret } from './interpret';
import { byScore, firstInOrder, orderOf } from './order';
import type { Filter, ProductQuery } from './query';
import { type Matches, score } from './score';
import { labelKey } from './text';

/** A strong match has at least this share of the best one's coverage. */
const STRONG_COVERAGE = 0.85;
const MATCHES_BEHIND_SUGGESTIONS = 50;

export interface Hits {
  ids: string[];
  weakIds: string[];
  hasMore: boolean;
  emptiedBy?: Filter;
  /** Set when nothing matched: the categories in which the words do match, if any. */
  categoriesInstead?: string[];
  correctedQuery?: string;
}

export function findPage(
  file: SearchFile,
  dictionaries: Dictionaries,
  query: ProductQuery,
  now: number,
): Hits {
  const { searchQuery = '', sort = 'relevance', page, limit } = query;
  // "*" and the like ask for everything.
  const parsed = /[^\s\p{P}]/u.test(searchQuery) ? interpret(file, dictionaries, searchQuery) : undefined;
  const matches = parsed && score(file, parsed);
  const isStrong = strongTestOf(matches);
  const prices = file.pricesAt(now);

  let products = matches?.products ?? everyProduct(file);
  // Someone with a SKU wants no others. An id with no digit may be an ordinary word, as Shopify's handles are.
  if (parsed?.codes.length && /\d/.test(searchQuery)) products = products.filter(isStrong);
  let emptiedBy: Filter | undefined = matches && products.length === 0 ? 'searchQuery' : undefined;
  for (const [filter, passes] of filtersOf(file, query, prices)) {
    if (products.length === 0) break;
    products = products.filter(passes);
    if (products.length === 0) emptiedBy = filter;
  }

  const end = (page + 1) * limit;
  const order = orderOf(file, sort, prices, matches?.scores);
  const strong = firstInOrder(products.filter(isStrong), end, order);
  const others = strong.length < end ? products.filter((at) => !isStrong(at)) : [];
  const shown = [...strong, ...firstInOrder(others, end - strong.length, order)].slice(end - limit);
  const ids = file.ids(shown);
  return {
    ids,
    weakIds: ids.slice(shown.filter(isStrong).length),
    hasMore: products.length > end,
    emptiedBy,
    categoriesInstead: products.length === 0 ? categoriesOf(file, matches) : undefined,
    correctedQuery: parsed?.correctedQuery,
  };
}

function everyProduct({ productCount }: SearchFile): number[] {
  return new Array<number>(productCount).fill(0).map((_, at) => at);
}

type Test = (product: number) => boolean;

function filtersOf(file: SearchFile, query: ProductQuery, prices: Float64Array): [Filter, Test][] {
  const { inStock, minPrice, maxPrice } = query;
  const [category, subcategory] = [query.category, query.subcategory].map(
    (label) => labelKey(label ?? '') || undefined,
  );
  function isIn(...keys: (string | undefined)[]): Test {
    const numbers = file.categoryNumbers(...keys);
    return (at) => numbers.has(file.attributes.shelf[at] ?? 0);
  }
  const filters: [Filter, Test][] = [];
  if (category) filters.push(['category', isIn(category)]);
  if (query.anyCategory) {
    const keys = query.anyCategory.map((label) => labelKey(label) || undefined);
    const tests = keys.flatMap((key) => [isIn(key), isIn(undefined, key)]);
    filters.push(['category', (at) => tests.some((test) => test(at))]);
  }
  if (subcategory) filters.push(['subcategory', isIn(category, subcategory)]);
  if (inStock !== undefined)
    filters.push(['inStock', (at) => file.attributes.inStock[at] === Number(inStock)]);
  if (minPrice !== undefined) filters.push(['minPrice', (at) => (prices[at] ?? 0) >= minPrice]);
  if (maxPrice !== undefined) filters.push(['maxPrice', (at) => (prices[at] ?? 0) <= maxPrice]);
  return filters;
}

/** Judged before the filters, so that a filter never turns a weak match into a strong one. */
function strongTestOf(matches?: Matches): Test {
  if (!matches) return () => true;
  const { products, coverage } = matches;
  let best = 0;
  for (const at of products) if ((coverage[at] ?? 0) > best) best = coverage[at] ?? 0;
  const least = STRONG_COVERAGE * best;
  return (at) => (coverage[at] ?? 0) >= least;
}

function categoriesOf(file: SearchFile, matches?: Matches): string[] {
  if (!matches) return [];
  const best = firstInOrder(matches.products, MATCHES_BEHIND_SUGGESTIONS, byScore(file, matches.scores));
  return file.categories(best.map((at) => file.attributes.shelf[at] ?? 0));
}
