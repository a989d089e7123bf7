import sanscript from '@indic-transliteration/sanscript';

/** Stands for text that the font cannot draw and that has no Latin spelling here. */
const OMITTED = '[…]';

const DEVANAGARI = 0x900;
const BLOCK_SIZE = 0x80;
/** Bengali to Malayalam. Their Unicode blocks are laid out as Devanagari's is. */
const OTHER_INDIC = /[\u0980-\u0d7f][\u0980-\u0d7f\u200c\u200d]*/g;
/** The letters of those blocks that have no counterpart in the same place. */
const EXTRA_LETTERS: Partial<Record<string, string>> = {
  ৎ: 'त्',
  ৰ: 'र',
  ৱ: 'व',
  ୱ: 'व',
  '\u0a70': '\u0902',
  '\u0a71': '',
  '\u0d57': '\u094c',
  ൺ: 'ण्',
  ൻ: 'न्',
  ർ: 'र्',
  ൽ: 'ल्',
  ൾ: 'ळ्',
  ൿ: 'क्',
  '\u200c': '',
  '\u200d': '',
};

function inLatin(word: string): string {
  const devanagari = [...word].map(
    (letter) =>
      EXTRA_LETTERS[letter] ?? String.fromCharCode(DEVANAGARI + (letter.charCodeAt(0) % BLOCK_SIZE)),
  );
  const latin = sanscript
    .t(devanagari.join(''), 'devanagari', 'iso')
    .replace(/[śṣ]/g, 'sh')
    .replaceAll('c', 'ch')
    .replace(/ṁ(?=[kgcjṭḍtds])/g, 'n')
    .normalize('NFD')
    .replace(/\p{M}/gu, '');
  return latin.charAt(0).toUpperCase() + latin.slice(1);
}

/** Text with no character that the font lacks, which would be drawn as a box. */
export function drawable(text: string, hasGlyph: (codePoint: number) => boolean): string {
  const canDraw = (part: string): boolean => [...part].every((each) => hasGlyph(each.codePointAt(0) ?? 0));
  const substitute = (character: string): string => {
    if (canDraw(character)) return character;
    const plain = character.normalize('NFKD').replace(/\p{M}/gu, '').replace('⁄', '/').replace('μ', 'u');
    if (canDraw(plain)) return plain;
    return /[\p{L}\p{N}]/u.test(character) ? OMITTED : ' ';
  };
  return [...text.normalize('NFC').replace(OTHER_INDIC, inLatin)]
    .map(substitute)
    .join('')
    .replace(/\[…\](\s*\[…\])+/g, OMITTED)
    .replace(/\s+/g, ' ')
    .trim();
}
