import { latinSpellingsOf, type Romanized, soundKeyOf } from './devanagari';
import type { SearchFile } from './file';

const IRREGULAR_PLURALS = { mouse: 'mice', foot: 'feet', tooth: 'teeth', child: 'children' };
const OTHER_NUMBER = new Map(
  Object.entries(IRREGULAR_PLURALS).flatMap(([one, many]) => [[one, many] as const, [many, one] as const]),
);

/** A guess at the singular or plural where the stemmer gives the two different stems: "lens" and "lenses". */
export function otherNumberOf(word: string): string | undefined {
  if (/[^s]ses$/.test(word)) return word.slice(0, -2);
  if (word.endsWith('lves')) return `${word.slice(0, -3)}f`;
  if (word.endsWith('lf')) return `${word.slice(0, -1)}ves`;
  return /..[^es]s$/.test(word) || /^[bg][au]s$/.test(word) ? `${word}es` : OTHER_NUMBER.get(word);
}

export function isCatalogWord(file: SearchFile, word: string): boolean {
  return ` ${file.spellings(word.length, word.length, word[0])}`.includes(` ${word} `);
}

/** The catalog's Latin spellings of a Devanagari word, or its Devanagari spellings of a Latin one. */
export function inOtherScript(file: SearchFile, romanized: Romanized, word: string): string[] {
  const iast = romanized.get(word);
  if (iast) {
    const words = file.spellings(Math.floor(iast.length / 2), 2 * iast.length);
    return hindiElseEnglish((language) => words.match(latinSpellingsOf(iast, language)) ?? []);
  }
  if (!file.hasDevanagari || !/^[a-z]{2,24}$/.test(word)) return [];
  const candidates = file.devanagariWords([soundKeyOf(word), soundKeyOf(word.replace(/s$/, ''))]);
  return hindiElseEnglish((language) =>
    candidates.flatMap(([other, sounds]) => (latinSpellingsOf(sounds, language).test(word) ? other : [])),
  );
}

/** English spelling is looser, so it would also match other Hindi words. */
function hindiElseEnglish(find: (language: 'hindi' | 'english') => string[]): string[] {
  const hindi = find('hindi');
  return hindi.length > 0 ? hindi : find('english');
}
