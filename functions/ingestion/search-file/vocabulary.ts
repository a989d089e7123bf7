import type { Tables } from '../../catalog/search/format';
import { isSpellable, termOf } from '../../catalog/search/text';
import { detached } from '../mapping/values';

/** Later words are still indexed, but no typo is repaired to them. */
const MAX_WORDS = 300_000;

export interface Vocabulary {
  /** Counts the word, and stems it only the first time. */
  termOf(word: string): string;
  words(): string[];
  spellings(): Tables['spellings'];
}

export function createVocabulary(): Vocabulary {
  const words = new Map<string, { term: string; count: number }>();

  return {
    termOf(word) {
      const known = words.get(word);
      if (known) {
        known.count++;
        return known.term;
      }
      if (words.size >= MAX_WORDS) return termOf(word);
      const copy = detached(word);
      const term = termOf(copy);
      words.set(copy, { term, count: 1 });
      return term;
    },
    words: () => [...words.keys()],
    spellings() {
      const rows = new Map<string, [number, string, string]>();
      for (const [word, { count }] of words) {
        if (!isSpellable(word)) continue;
        const initial = word.charAt(0);
        const row = rows.get(initial + word.length) ?? [word.length, initial, ''];
        row[2] += `${word} ${count} `;
        rows.set(initial + word.length, row);
      }
      return [...rows.values()];
    },
  };
}
