import type { List } from './format';

/**
 * Where a term stands in the catalog, in ascending order. Each number packs a product, a field and a word's
 * position, so neighbouring words differ by one.
 */
export type Occurrences = Uint32Array;

export const NO_OCCURRENCES: Occurrences = new Uint32Array();

const POSITION_BITS = 8;
const FIELD_BITS = 3;

export const MAX_NUMBERED_PRODUCTS = 2 ** (32 - FIELD_BITS - POSITION_BITS);
/** Leaves a gap between fields, so that no phrase runs from one into the next. */
export const MAX_FIELD_TERMS = 2 ** POSITION_BITS - 6;

export function occurrenceOf(product: number, field: number, position: number): number {
  return ((((product << FIELD_BITS) | field) << POSITION_BITS) | Math.min(position, MAX_FIELD_TERMS)) >>> 0;
}

export function productOf(occurrence: number): number {
  return occurrence >>> (FIELD_BITS + POSITION_BITS);
}

export function fieldOf(occurrence: number): number {
  return (occurrence >>> POSITION_BITS) & ((1 << FIELD_BITS) - 1);
}

export function positionOf(occurrence: number): number {
  return occurrence & ((1 << POSITION_BITS) - 1);
}

/** Calls `visit` for every occurrence of every term, those of one term in ascending order. */
export type EachOccurrence = (visit: (term: number, occurrence: number) => void) => void;

/** Stores the gaps, which are small, as varints. It goes through them twice, first to learn the room that they need. */
export function pack(termCount: number, each: EachOccurrence): List {
  const starts = new Uint32Array(termCount + 1);
  const last = new Uint32Array(termCount);
  each((term, occurrence) => {
    const bits = 32 - Math.clz32(occurrence - (last[term] ?? 0));
    starts[term + 1] = (starts[term + 1] ?? 0) + (Math.ceil(bits / 7) || 1);
    last[term] = occurrence;
  });
  for (let term = 0; term < termCount; term++)
    starts[term + 1] = (starts[term + 1] ?? 0) + (starts[term] ?? 0);

  const bytes = Buffer.alloc(starts[termCount] ?? 0);
  const next = starts.slice();
  last.fill(0);
  each((term, occurrence) => {
    let at = next[term] ?? 0;
    let gap = occurrence - (last[term] ?? 0);
    for (; gap > 0x7f; gap >>>= 7) bytes[at++] = gap | 0x80;
    bytes[at] = gap;
    next[term] = at + 1;
    last[term] = occurrence;
  });
  return { starts, bytes };
}

export function unpack(bytes: Uint8Array): Occurrences {
  const occurrences = new Uint32Array(bytes.length);
  let count = 0;
  for (let at = 0, total = 0, shift = 0; at < bytes.length; at++) {
    const byte = bytes[at] ?? 0;
    // The total may wrap to a negative number, which the array stores as it should be.
    occurrences[count] = total = (total + ((byte & 0x7f) << shift)) | 0;
    // No branch on the top bit, which a processor cannot predict.
    const goesOn = byte >>> 7;
    count += 1 - goesOn;
    shift = (shift + 7) * goesOn;
  }
  return occurrences.subarray(0, count);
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
