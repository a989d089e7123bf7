import type { SearchFile } from './file';
import type { QueryWord, Interpretation } from './interpret';
import { type Mismatch, mismatchesOf } from './mismatches';
import { following, productOf } from './occurrences';
import { byScore, firstInOrder } from './order';
import { forEachProduct, idfOf } from './term-stats';

/** The weight at which a word earns half of what it can: BM25's k1. */
const SATURATION = 2;
/** A word that only the description holds counts as this much of a word. */
const DESCRIPTION_COVERAGE = 0.75;
/** What "Sugar-free biscuits" is worth to someone who asked for sugar. */
const ONLY_DENIED = 0.5;
const NEARNESS = { reach: 2, prominent: 0.2, description: 0.06 };
/** Scales a product by what it says of something unwanted. */
const UNWANTED = { lacked: 1.4, prominent: 0.65, description: 0.8 };
/** The best matches show which subcategories the query is about, and lift the others there. */
const CATEGORY_VOTE = { voters: 10, lift: 0.5 };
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
  const idfs = queryWords.map(({ occurrences }) => idfOf(file, occurrences));

  queryWords.forEach(({ occurrences, role }, at) => {
    const idf = idfs[at] ?? 0;
    forEachProduct(file, occurrences, ({ product, weight, prominent, uses, denials }) => {
      if (role === 'plain' ? uses === 0 : denials === 0) return;
      const worth = role === 'plain' && denials >= uses ? ONLY_DENIED : 1;
      const share = worth * (prominent || role !== 'plain' ? 1 : DESCRIPTION_COVERAGE);
      // "Sugarfree" denies sugar without using the word.
      const evidence = weight || SATURATION;
      if (coverage[product] === 0) products.push(product);
      coverage[product] = (coverage[product] ?? 0) + share;
      scores[product] = (scores[product] ?? 0) + (worth * idf * evidence) / (evidence + SATURATION);
    });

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
      const factor = (denials > 0 ? UNWANTED.lacked : holds) ** (1 / unwanted.length);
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
  const { shelf } = file.attributes;
  const votes = new Float64Array(file.categoryCount);
  let total = 0;
  for (const product of firstInOrder(products, CATEGORY_VOTE.voters, byScore(file, scores))) {
    const vote = (scores[product] ?? 0) ** 2;
    votes[shelf[product] ?? 0] = (votes[shelf[product] ?? 0] ?? 0) + vote;
    total += vote;
  }
  for (const product of products) {
    scores[product] =
      (scores[product] ?? 0) * (1 + (CATEGORY_VOTE.lift * (votes[shelf[product] ?? 0] ?? 0)) / total);
  }
}
