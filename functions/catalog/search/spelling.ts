import type { SearchFile } from './file';
import { isSpellable } from './text';

/** Shorter words are one edit from too many others. */
const MIN_LENGTH = 4;
const MIN_LENGTH_FOR_TWO_EDITS = 8;
const MAX_LETTERS_COMPLETED = 6;

export interface Spelling {
  word: string;
  /** How often the catalog uses it. */
  count: number;
}

export function isTypoOf(word: string, other: string): boolean {
  return word.length >= MIN_LENGTH && word !== other && isWithin(word, other, 1);
}

/** The catalog's words that are one edit away and start alike, commonest first. */
export function nearSpellings(file: SearchFile, word: string): Spelling[] {
  return spellingsWhere(file, word, [-1, 1], word[0], (other) => isTypoOf(word, other));
}

/** For a word that the catalog lacks: the likeliest kind of typo that gives any. */
export function respellings(file: SearchFile, word: string): Spelling[] {
  const attempts = [
    () => nearSpellings(file, word),
    () => spellingsWhere(file, word, [2, MAX_LETTERS_COMPLETED], word[0], (other) => other.startsWith(word)),
    () =>
      word.length > MIN_LENGTH
        ? spellingsWhere(file, word, [-1, 1], undefined, (other) => isWithin(word, other, 1))
        : [],
    () =>
      word.length >= MIN_LENGTH_FOR_TWO_EDITS
        ? spellingsWhere(file, word, [-2, 2], word[0], (other) => isWithin(word, other, 2))
        : [],
  ];
  return attempts.reduce<Spelling[]>((found, attempt) => (found.length > 0 ? found : attempt()), []);
}

function spellingsWhere(
  file: SearchFile,
  word: string,
  [leastGrowth, mostGrowth]: [number, number],
  initial: string | undefined,
  fits: (other: string) => boolean,
): Spelling[] {
  if (word.length < MIN_LENGTH || !isSpellable(word)) return [];
  const list = file.spellings(word.length + leastGrowth, word.length + mostGrowth, initial);
  const found: Spelling[] = [];
  for (let at = 0; at < list.length;) {
    const wordEnd = list.indexOf(' ', at);
    const countEnd = list.indexOf(' ', wordEnd + 1);
    const other = list.slice(at, wordEnd);
    if (fits(other)) found.push({ word: other, count: Number(list.slice(wordEnd, countEnd)) });
    at = countEnd + 1;
  }
  return found.sort((a, b) => b.count - a.count || (a.word < b.word ? -1 : 1));
}

/** An edit drops, adds or replaces a letter, or swaps two neighbours. */
function isWithin(a: string, b: string, edits: number, i = 0, j = 0): boolean {
  while (i < a.length && a[i] === b[j]) {
    i++;
    j++;
  }
  if (i >= a.length || j >= b.length) return Math.max(a.length - i, b.length - j) <= edits;
  return (
    edits > 0 &&
    (isWithin(a, b, edits - 1, i + 1, j + 1) ||
      isWithin(a, b, edits - 1, i + 1, j) ||
      isWithin(a, b, edits - 1, i, j + 1) ||
      (a[i] === b[j + 1] && a[i + 1] === b[j] && isWithin(a, b, edits - 1, i + 2, j + 2)))
  );
}
