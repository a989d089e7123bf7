// Products and queries pass through the same functions. Files in older formats are read with them too, so
// a change may add terms, but must leave each existing one as it is.
import { stemmer } from 'stemmer';

/** Latin accents, the Devanagari nukta, joiners, soft hyphens, variation selectors and apostrophes. */
const IGNORED = /[\u0300-\u036f]|\u093c|\u200c|\u200d|\u00ad|\ufe0f|['’`]/g;
const RESPELLED: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ı: 'i',
  '⁄': '/',
  '\u0901': '\u0902', // Chandrabindu is commonly typed as anusvara.
};
const RESPELLABLE = new RegExp(Object.keys(RESPELLED).join('|'), 'g');

/** A number ("1.5", "1/2"), one Han character, a run of letters, or a mark that ends a clause. */
const TOKEN = /\d+(?:[./]\d+)?|\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{M}])+|[,.;:!?()[\]|]/gu;
const ASCII_TOKEN = /\d+(?:[./]\d+)?|[a-z]+|[,.;:!?()[\]|]/g;
const NON_ASCII = /[^ -~]/;
/** "Pro+", "C++", "C#" and "S24+", but not "1+1" or "Model#12". */
const SIGNED_WORD = /(?:[a-z]+|\d+)\+\+|(?:(?:[a-z]+|\d+)\+|\b[a-g]#)(?![a-z\d])/g;
export const SIGNS = ['+', '++', '#'];
const CLAUSE_ENDS = new Set(',.;:!?()[]|');

const STOP_WORDS = new Set('a an and the for of with in on to by or at is from that'.split(' '));
/** Where the stemmer would part one word's forms, or would make "organic" the same as "organizer". */
const IRREGULAR_TERMS = new Map(
  Object.entries({
    knives: 'knife',
    leaves: 'leaf',
    loaves: 'loaf',
    scarves: 'scarf',
    shelves: 'shelf',
    woman: 'women',
    ladies: 'women',
    gents: 'men',
    colour: 'color',
    colours: 'color',
    gray: 'grey',
    grey: 'grey',
    organic: 'organic',
    organics: 'organic',
  }),
);
/** What follows these in a name is what the product suits or comes with, not what it is. */
const STARTS_QUALIFIER = new Set(['for', 'with', 'compatible', 'fits']);
const MAX_CODE_LENGTH = 64;

export function withLatinDigits(text: string): string {
  return text.replace(/[०-९]/g, (digit) => String('०१२३४५६७८९'.indexOf(digit)));
}

/** Without case or accents. */
export function fold(text: string): string {
  if (!NON_ASCII.test(text)) return text.toLowerCase().replace(IGNORED, '');
  return withLatinDigits(text)
    .replace(/[™®©]/g, ' ')
    .normalize('NFKD')
    .toLowerCase()
    .replace(IGNORED, '')
    .replace(RESPELLABLE, (letter) => RESPELLED[letter] ?? letter);
}

/** The form in which two category names are compared. */
export function labelKey(label: string): string {
  return fold(label).replace(/\s+/g, ' ').trim();
}

/** Folded words, grouped by the punctuation between them. */
export function clausesOf(text: string): string[][] {
  const folded = fold(text);
  let clause: string[] = [];
  const clauses = [clause];
  for (const token of folded.match(NON_ASCII.test(folded) ? TOKEN : ASCII_TOKEN) ?? []) {
    if (!CLAUSE_ENDS.has(token)) clause.push(token);
    else if (clause.length > 0) clauses.push((clause = []));
  }
  return clauses;
}

export function signedWordsOf(text: string): string[] {
  return /[+#]/.test(text) ? (fold(text).match(SIGNED_WORD) ?? []) : [];
}

/** Marks the products that have a word with its sign. The word is also indexed without it. */
export function signedTermOf(signedWord: string): string {
  return `±${signedWord}`;
}

export function isStopWord(word: string): boolean {
  return STOP_WORDS.has(word);
}

/** How many words come before the qualifier: one in "case for airpods". */
export function subjectLengthOf(words: string[]): number {
  const start = words.findIndex((word, at) => at > 0 && STARTS_QUALIFIER.has(word));
  return start < 0 ? words.length : start;
}

export function isSpellable(word: string): boolean {
  return word.length >= 3 && word.length <= 24 && !/[\d\u{10000}-\u{10ffff}]/u.test(word);
}

/** What the index holds for a word. */
export function termOf(word: string): string {
  return IRREGULAR_TERMS.get(word) ?? (/^[a-z]+$/.test(word) ? stemmer(word) : word);
}

/** Marks the products of a category whose whole name is this word. */
export function categoryTermOf(word: string): string {
  return `¶${termOf(word)}`;
}

/** One term for a whole SKU or id, however it is punctuated. The prefix keeps it apart from words. */
export function codeTermOf(code: string): string | undefined {
  const bare = fold(code).replace(/[^\p{L}\p{M}\p{N}]/gu, '');
  const signs = signedWordsOf(code).join('').replace(/[^+#]/g, '');
  return bare ? `§${[...bare, ...signs].slice(-MAX_CODE_LENGTH).join('')}` : undefined;
}
