import type { SearchFile } from './file';
import { FIELDS } from './format';
import { fieldOf, type Occurrences, positionOf, productOf } from './occurrences';

/** In the order of `FIELDS`. */
const FIELD_WEIGHTS = [5, 2, 2, 0.4, 0, 0];
/** How far a long name dilutes each of its words: BM25's b. */
const NAME_LENGTH_PENALTY = 0.5;
/** What "AirPods" is worth in "Case for AirPods". */
const QUALIFIER_WEIGHT = 0.4;

/** What one product's text says of one word. */
export interface TermStats {
  product: number;
  /** Its uses, each weighted by where it stands. */
  weight: number;
  /** Somewhere other than the description. */
  prominent: boolean;
  uses: number;
  /** How often the product is said to lack it. */
  denials: number;
}

/** Calls `visit` once for each product. The object is reused, since a common word has very many. */
export function forEachProduct(
  file: SearchFile,
  occurrences: Occurrences,
  visit: (stats: TermStats) => void,
): void {
  const { nameLength, subjectLength } = file.attributes;
  const penaltyPerWord = NAME_LENGTH_PENALTY / file.meanNameLength;
  const stats: TermStats = { product: 0, weight: 0, prominent: false, uses: 0, denials: 0 };
  for (let at = 0; at < occurrences.length;) {
    const product = productOf(occurrences[at] ?? 0);
    stats.product = product;
    stats.weight = stats.uses = stats.denials = 0;
    stats.prominent = fieldOf(occurrences[at] ?? 0) !== FIELDS.description;
    for (; at < occurrences.length && productOf(occurrences[at] ?? 0) === product; at++) {
      const occurrence = occurrences[at] ?? 0;
      const field = fieldOf(occurrence);
      let weight = FIELD_WEIGHTS[field] ?? 0;
      if (field === FIELDS.name) {
        weight /= 1 - NAME_LENGTH_PENALTY + penaltyPerWord * (nameLength[product] ?? 0);
        if (positionOf(occurrence) >= (subjectLength[product] ?? 0)) weight *= QUALIFIER_WEIGHT;
      }
      stats.weight += weight;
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
