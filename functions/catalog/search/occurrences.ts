/**
 * Where a term stands in the catalog, in ascending order. Each number packs a product, a field and a word's
 * position, so neighbouring words differ by one.
 */
export type Occurrences = Uint32Array;

export const NO_OCCURRENCES: Occurrences = new Uint32Array();

const POSITION_BITS = 8;
const FIELD_BITS = 3;

export const MAX_PRODUCTS = 2 ** (32 - FIELD_BITS - POSITION_BITS);
/** Leaves a gap between fields, so that no phrase runs from one into the next. */
export const MAX_FIELD_TERMS = 2 ** POSITION_BITS - 6;
/** The same number, from a row of FTS5's instance table. */
export const OCCURRENCE_SQL = `(((doc << ${FIELD_BITS}) + col) << ${POSITION_BITS}) + min(offset, ${MAX_FIELD_TERMS})`;

export function productOf(occurrence: number): number {
  return occurrence >>> (FIELD_BITS + POSITION_BITS);
}

export function fieldOf(occurrence: number): number {
  return (occurrence >>> POSITION_BITS) & ((1 << FIELD_BITS) - 1);
}

export function positionOf(occurrence: number): number {
  return occurrence & ((1 << POSITION_BITS) - 1);
}

/** Stores the gaps, which are small and so compress well. */
export function pack(occurrences: number[]): Uint8Array {
  const gaps = new Uint32Array(occurrences.map((occurrence, at) => occurrence - (occurrences[at - 1] ?? 0)));
  return new Uint8Array(gaps.buffer);
}

/** Takes over the memory of `bytes`. */
export function unpack(bytes: Uint8Array): Occurrences {
  const occurrences = new Uint32Array(bytes.buffer);
  for (let at = 0, total = 0; at < occurrences.length; at++) occurrences[at] = total += occurrences[at] ?? 0;
  return occurrences;
}

/** Those of `second` that come at most `reach` words after one of `first`. */
export function following(first: Occurrences, second: Occurrences, reach = 1): Occurrences {
  const found: number[] = [];
  for (let i = 0, j = 0; i < first.length && j < second.length;) {
    const gap = (second[j] ?? 0) - (first[i] ?? 0);
    if (gap > reach) i++;
    else if (gap > 0) found.push(second[j++] ?? 0);
    else j++;
  }
  return new Uint32Array(found);
}

export function union(first: Occurrences, second: Occurrences): Occurrences {
  if (first.length === 0 || second.length === 0) return first.length === 0 ? second : first;
  const merged = new Uint32Array(first.length + second.length);
  let [i, j, length] = [0, 0, 0];
  while (i < first.length && j < second.length) {
    const a = first[i] ?? 0;
    const b = second[j] ?? 0;
    merged[length++] = a < b ? a : b;
    if (a <= b) i++;
    if (b <= a) j++;
  }
  const rest = i < first.length ? first.subarray(i) : second.subarray(j);
  merged.set(rest, length);
  return merged.subarray(0, length + rest.length);
}
