import { sum } from '../../platform/collections';
import type { SearchFile } from './file';
import type { QueryWord, Interpretation } from './interpret';
import { type Mismatch, mismatchesOf } from './mismatches';
import { following, productOf } from './occurrences';
import { byScore, firstInOrder } from './order';
import { forEachProduct, idfOf } from './term-stats';
import { WEIGHTS } from './weights';

/** The weight at which a word earns half of what it can: BM25's k1. */
const SATURATION = 2;
/** A word that only the description holds counts as this much of a word. */
const DESCRIPTION_COVERAGE = 0.75;
/** What "Sugar-free biscuits" is worth to someone who asked for sugar. */
const ONLY_DENIED = 0.5;
const NEARNESS = { reach: 2, prominent: 0.2, description: 0.06 };
/** Scales a product that has something unwanted. */
const UNWANTED = { prominent: 0.65, description: 0.8 };
/** The best matches show which subcategories the query is about, and lift the others there. */
const LEADING_MATCHES = 10;
const CODE_SCORE = 1e6;

export interface Matches {
  products: number[];
  /** By product number, as is `coverage`. */
  scores: Float32Array;
  /** How many of the query's words the product answers. */
  coverage: Float32Array;
}

export function score(file: SearchFile, query: Interpretation): Matches {
  const { queryWords, codes } = query;
  const wanted = queryWords.filter(({ role }) => role !== 'excluded');
  // "Without sugar" alone can only mean the products that say so.
  const matches = match(file, wanted.length > 0 ? wanted : queryWords);
  weighUnwanted(
    file,
    matches,
    queryWords.filter(({ role }) => role !== 'plain'),
  );
  for (const mismatch of mismatchesOf(file, query)) lowerMismatched(file, matches, mismatch);
  liftLeadingCategories(file, matches);
  for (const product of codes.map(productOf)) {
    if (matches.coverage[product] === 0) matches.products.push(product);
    matches.scores[product] = CODE_SCORE;
    matches.coverage[product] = Math.max(1, queryWords.length);
  }
  return matches;
}

/** BM25F, plus a bonus for words that stand together, scaled by how much of the query is answered. */
function match(file: SearchFile, queryWords: QueryWord[]): Matches {
  const products: number[] = [];
  const scores = new Float32Array(file.productCount);
  const coverage = new Float32Array(file.productCount);
  const { categoryBonus, qualifier } = WEIGHTS;
  const idfs = queryWords.map(({ occurrences }) => idfOf(file, occurrences));

  queryWords.forEach(({ occurrences, role, isQualifier }, at) => {
    const idf = idfs[at] ?? 0;
    forEachProduct(
      file,
      occurrences,
      ({ product, weight, prominent, inCategory, uses, denials }) => {
        if (role === 'plain' ? uses === 0 : denials === 0) return;
        const worth = role === 'plain' && denials >= uses ? ONLY_DENIED : 1;
        const share = worth * (prominent || role !== 'plain' ? 1 : DESCRIPTION_COVERAGE);
        // "Sugarfree" denies sugar without using the word.
        const evidence = weight || SATURATION;
        if (coverage[product] === 0) products.push(product);
        coverage[product] = (coverage[product] ?? 0) + share;
        scores[product] =
          (scores[product] ?? 0) +
          worth * idf * (evidence / (evidence + SATURATION) + (inCategory ? categoryBonus : 0));
      },
      isQualifier ? 1 : qualifier,
    );

    const previous = queryWords[at - 1];
    if (!previous) return;
    const pairIdf = Math.min(idf, idfs[at - 1] ?? 0);
    forEachProduct(
      file,
      following(previous.occurrences, occurrences, NEARNESS.reach),
      ({ product, prominent }) => {
        scores[product] =
          (scores[product] ?? 0) + pairIdf * (prominent ? NEARNESS.prominent : NEARNESS.description);
      },
    );
  });

  for (const product of products) scores[product] = (scores[product] ?? 0) * (coverage[product] ?? 0);
  return { products, scores, coverage };
}

function weighUnwanted(file: SearchFile, { scores, coverage }: Matches, unwanted: QueryWord[]): void {
  for (const { occurrences } of unwanted) {
    forEachProduct(file, occurrences, ({ product, prominent, denials }) => {
      const holds = prominent ? UNWANTED.prominent : UNWANTED.description;
      const factor = (denials > 0 ? WEIGHTS.lacksUnwanted : holds) ** (1 / unwanted.length);
      scores[product] = (scores[product] ?? 0) * factor;
      if (denials === 0) coverage[product] = (coverage[product] ?? 0) * holds;
    });
  }
}

function lowerMismatched(
  file: SearchFile,
  { scores, coverage }: Matches,
  { wanted, suspect, factor }: Mismatch,
): void {
  const isWanted = new Uint8Array(file.productCount);
  forEachProduct(file, wanted, ({ product, prominent }) => void (isWanted[product] = Number(prominent)));
  forEachProduct(file, suspect, ({ product, prominent }) => {
    if (!prominent || isWanted[product]) return;
    scores[product] = (scores[product] ?? 0) * factor;
    coverage[product] = (coverage[product] ?? 0) * factor;
  });
}

function liftLeadingCategories(file: SearchFile, { products, scores }: Matches): void {
  const { shelf, categoryPath } = file.attributes;
  const leaders = firstInOrder(products, LEADING_MATCHES, byScore(file, scores));
  const total = sum(leaders.map((product) => (scores[product] ?? 0) ** 2));
  function liftsOf(numbers: Uint32Array, most: number): Float32Array {
    const lifts = new Float32Array(file.categoryCount);
    for (const product of leaders) {
      const number = numbers[product] ?? 0;
      lifts[number] = (lifts[number] ?? 0) + (most * (scores[product] ?? 0) ** 2) / total;
    }
    return lifts;
  }
  const bySubcategory = liftsOf(shelf, WEIGHTS.subcategoryLift);
  const byPath = liftsOf(categoryPath, WEIGHTS.categoryPathLift);
  for (const product of products) {
    const lift = (bySubcategory[shelf[product] ?? 0] ?? 0) + (byPath[categoryPath[product] ?? 0] ?? 0);
    scores[product] = (scores[product] ?? 0) * (1 + lift);
  }
}
