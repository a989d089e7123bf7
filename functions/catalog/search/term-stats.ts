import type { SearchFile } from './file';
import { FIELDS } from './format';
import { fieldOf, type Occurrences, positionOf, productOf } from './occurrences';
import { WEIGHTS } from './weights';

const CATEGORY_WEIGHT = 2;

/** What one product's text says of one word. */
export interface TermStats {
  product: number;
  /** Its uses, each weighted by where it stands. */
  weight: number;
  /** Somewhere other than the description. */
  prominent: boolean;
  inCategory: boolean;
  uses: number;
  /** How often the product is said to lack it. */
  denials: number;
}

/** Calls `visit` once for each product. The object is reused, since a common word has very many. */
export function forEachProduct(
  file: SearchFile,
  occurrences: Occurrences,
  visit: (stats: TermStats) => void,
  qualifierWeight = 1,
): void {
  const { nameLength, subjectLength } = file.attributes;
  const { name, description, nameLengthPenalty, positionPenalty } = WEIGHTS;
  const penaltyPerWord = nameLengthPenalty / file.meanNameLength;
  const stats: TermStats = {
    product: 0,
    weight: 0,
    prominent: false,
    inCategory: false,
    uses: 0,
    denials: 0,
  };
  for (let at = 0; at < occurrences.length;) {
    const product = productOf(occurrences[at] ?? 0);
    stats.product = product;
    stats.weight = stats.uses = stats.denials = 0;
    stats.inCategory = false;
    stats.prominent = fieldOf(occurrences[at] ?? 0) !== FIELDS.description;
    for (; at < occurrences.length && productOf(occurrences[at] ?? 0) === product; at++) {
      const occurrence = occurrences[at] ?? 0;
      const field = fieldOf(occurrence);
      if (field === FIELDS.description) stats.weight += description;
      else if (field === FIELDS.name) {
        const position = positionOf(occurrence);
        const length = 1 - nameLengthPenalty + penaltyPerWord * (nameLength[product] ?? 0);
        const share = position < (subjectLength[product] ?? 0) ? 1 : qualifierWeight;
        stats.weight += (name * share) / (length * (1 + positionPenalty * position));
      } else if (field === FIELDS.category || field === FIELDS.details) {
        stats.weight += CATEGORY_WEIGHT;
        stats.inCategory = true;
      }
      if (field === FIELDS.lacks) stats.denials++;
      else stats.uses++;
    }
    visit(stats);
  }
}

/** BM25's inverse document frequency. */
export function idfOf({ productCount }: SearchFile, occurrences: Occurrences): number {
  let productsWith = 0;
  for (let at = 0, last = -1; at < occurrences.length; at++) {
    const product = productOf(occurrences[at] ?? 0);
    if (product !== last) productsWith++;
    last = product;
  }
  return Math.log(1 + (productCount - productsWith + 0.5) / (productsWith + 0.5));
}
