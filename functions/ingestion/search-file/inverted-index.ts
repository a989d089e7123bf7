import { type Lists, listOf } from '../../catalog/search/format';
import { occurrenceOf, pack } from '../../catalog/search/occurrences';
import { InputError } from '../../platform/errors';
import { detached } from '../mapping/values';

/** These keep a build within the ingest function's memory. Either would about fill a search file. */
const MAX_TERMS = 4_000_000;
const MAX_OCCURRENCES = 100_000_000;
const BLOCK_LENGTH = 2 ** 16;
const END_OF_FIELD = -1;
const END_OF_PRODUCT = -2;

export const tooMuchText = (): InputError =>
  new InputError('The catalog has more text and SKUs than search can hold. List fewer products or variants.');

export interface InvertedIndex {
  /** The next product's terms, in the order of `FIELDS`. */
  add(fields: string[][]): void;
  finish(): Pick<Lists, 'terms' | 'occurrences'>;
}

/** Keeps the whole text as term numbers, four bytes each, and sorts it by term at the end. */
export function createInvertedIndex(): InvertedIndex {
  const numbers = new Map<string, number>();
  const blocks: Int32Array[] = [];
  let block = new Int32Array();
  let used = 0;

  function append(entry: number): void {
    if (used === block.length) {
      if (blocks.push((block = new Int32Array(BLOCK_LENGTH))) * BLOCK_LENGTH > MAX_OCCURRENCES)
        throw tooMuchText();
      used = 0;
    }
    block[used++] = entry;
  }

  function numberOf(term: string): number {
    const known = numbers.get(term);
    if (known !== undefined) return known;
    if (numbers.size === MAX_TERMS) throw tooMuchText();
    return numbers.set(detached(term), numbers.size).size - 1;
  }

  return {
    add(fields) {
      for (const terms of fields) {
        for (const term of terms) append(numberOf(term));
        append(END_OF_FIELD);
      }
      append(END_OF_PRODUCT);
    },
    finish() {
      const terms = [...numbers.keys()].sort();
      const places = new Uint32Array(terms.length);
      terms.forEach((term, place) => (places[numberOf(term)] = place));
      const occurrences = pack(terms.length, (visit) => {
        let [product, field, position] = [0, 0, 0];
        for (const entries of blocks) {
          for (let at = 0, end = entries === block ? used : BLOCK_LENGTH; at < end; at++) {
            const entry = entries[at] ?? 0;
            if (entry >= 0) visit(places[entry] ?? 0, occurrenceOf(product, field, position));
            position = entry >= 0 ? position + 1 : 0;
            if (entry === END_OF_FIELD) field++;
            if (entry === END_OF_PRODUCT) [product, field] = [product + 1, 0];
          }
        }
      });
      return { terms: listOf(terms), occurrences };
    },
  };
}
