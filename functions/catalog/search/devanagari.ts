// Matches a word in Devanagari with the ways that people spell it in Latin letters.

/**
 * For each sound as IAST writes it: its usual spellings in Hindi words, then those that it has only in English
 * ones, such as "powder" for पाउडर. Longer sounds come first. An empty spelling means that it may be silent.
 */
const VOWELS: Record<string, [string, string?]> = {
  āya: ['aa?ya?|aa?i', 'i|y'],
  āi: ['aa?[iy]', 'i|y|igh'],
  āī: ['aa?(?:i|y|ee)', 'i|y|ie'],
  āu: ['aa?[uo]', 'o[uw]'],
  ai: ['a[iy]|ei?', 'a'],
  au: ['[ao]u|ow?'],
  a: ['a|', '[eiou]'],
  ā: ['aa?', 'o|au'],
  i: ['i|ee', 'e|y|ui'],
  ī: ['ii?|ee|y', 'e[ay]?|ie'],
  u: ['u|oo', 'ou?'],
  ū: ['uu?|oo', 'o[eu]?|u[ei]|ew'],
  e: ['e|[ae]y', 'ai?|ea'],
  o: ['o', 'o[aouw]'],
  ô: ['o|a[uw]?'],
  ṛ: ['r[iu]'],
};
const CONSONANTS: typeof VOWELS = {
  kṣ: ['ksh?|x'],
  ks: ['ks|x', 'cks|cs'],
  kh: ['kh?'],
  gh: ['gh?'],
  ch: ['chh?'],
  jh: ['jh?|z'],
  ṭh: ['th?'],
  th: ['th?'],
  ḍh: ['[dr]h?'],
  dh: ['dh?'],
  ph: ['ph|f'],
  bh: ['bh?'],
  k: ['[kcq]'],
  c: ['ch?', 'tch'],
  j: ['[jz]', 's|d?ge?'],
  ṭ: ['t'],
  t: ['th?'],
  ḍ: ['[dr]'],
  d: ['dh?'],
  ṇ: ['n'],
  ñ: ['n'],
  ṅ: ['n'],
  ṃ: ['[nm]'],
  y: ['y', 'i|'],
  v: ['[vw]'],
  ś: ['sh?', 'ch'],
  ṣ: ['sh?'],
  s: ['s', 'ce?'],
  ḥ: ['h|'],
};
const SOUND = new RegExp([...Object.keys(VOWELS), ...Object.keys(CONSONANTS), '\\p{L}'].join('|'), 'gu');
const MAX_WORD_LENGTH = 24;

/** From Devanagari words to their IAST spellings. */
export type Romanized = Map<string, string>;

/** Other words are left out. The library is large, so it is loaded only for Devanagari. */
export async function romanize(words: string[]): Promise<Romanized> {
  const devanagari = words.filter(
    (word) => word.length <= MAX_WORD_LENGTH && /^[\u0900-\u097f]+$/.test(word),
  );
  if (devanagari.length === 0) return new Map();
  const { default: sanscript } = await import('@indic-transliteration/sanscript');
  const toIast = (word: string): string =>
    sanscript
      .t(word, 'devanagari', 'iast')
      // IAST has no letters for the vowels of English words.
      .replace(/a?\u0949|\u0911/g, 'ô')
      .replace(/a?\u0945|\u090d/g, 'e')
      .replaceAll('jñ', 'gy');
  return new Map(devanagari.map((word) => [word, toIast(word)]));
}

/** The same for all spellings of a word, and for some other words: its consonants, with similar ones merged. */
export function soundKeyOf(word: string): string {
  return word
    .normalize('NFD')
    .replace(/igh|tch/g, (letters) => (letters === 'tch' ? 'c' : ''))
    .replace(/dg/g, 'j')
    .replace(/[^a-z]|[aeiouhyvw]/g, '')
    .replace(/[cqgjszx]/g, 'k')
    .replace(/[dr]/g, 't')
    .replace(/[fb]/g, 'p')
    .replace(/m/g, 'n')
    .replace(/(.)\1+/g, '$1')
    .replace(/n$/, '');
}

/** Finds whole words, in a text that spaces divide. */
export function latinSpellingsOf(iast: string, language: 'hindi' | 'english'): RegExp {
  const sounds: string[] = iast.replace(/([^aāiīuūeo])\1/g, '$1').match(SOUND) ?? [];
  const firstVowel = sounds.findIndex((sound) => sound in VOWELS);
  const parts = sounds.map((sound, at) => {
    const isLast = at === sounds.length - 1;
    const [usual, english] = VOWELS[sound] ?? CONSONANTS[sound] ?? [sound];
    // The short "a" is always spoken in the first syllable, and is never another vowel at the end.
    if (sound === 'a' && isLast) return language === 'english' ? '[ae]?' : 'a?';
    const hindi = sound === 'a' && at === firstVowel ? 'a' : usual;
    const spellings = language === 'english' && english ? `(?:${hindi}|${english})` : `(?:${hindi})`;
    if (sound === 'ṃ' && isLast) return `${spellings}?`;
    return sound in VOWELS ? spellings : `${spellings}{1,2}`;
  });
  return new RegExp(`(?<![^ ])${parts.join('')}s?(?![^ ])`, 'g');
}
