import type { SearchFile } from './file';
import { FIELDS } from './format';
import type { Interpretation, QueryWord } from './interpret';
import { fieldOf, following, NO_OCCURRENCES, type Occurrences, union } from './occurrences';
import { categoryTermOf, SIGNS, signedTermOf, termOf } from './text';

const OTHER_AUDIENCE = new Map(
  Object.entries({ women: 'men', men: 'women', girl: 'boy', boy: 'girl' }).map(([word, other]) => [
    termOf(word),
    termOf(other),
  ]),
);
const ANOTHER_THING = 0.5;
/** Too slight to make a match weak. */
const ANOTHER_MODEL = 0.9;

/** A product with `suspect` and without `wanted` shares the query's words, but is something else. */
export interface Mismatch {
  wanted: Occurrences;
  suspect: Occurrences;
  /** Scales such a product's score. */
  factor: number;
}

export function mismatchesOf(file: SearchFile, { queryWords, signedWords }: Interpretation): Mismatch[] {
  const asked = queryWords.filter(({ role }) => role === 'plain');
  return [...ofKind(file, asked), ...asked.flatMap((word) => ofSign(file, word, signedWords))];
}

function ofKind(file: SearchFile, asked: QueryWord[]): Mismatch[] {
  const terms = asked.map(({ word }) => termOf(word));
  const factor = ANOTHER_THING;
  return asked.flatMap(({ word, occurrences }) => {
    // Men's trousers, for someone who asked for women's.
    const other = OTHER_AUDIENCE.get(termOf(word));
    if (other)
      return terms.includes(other) ? [] : { wanted: occurrences, suspect: file.occurrences(other), factor };

    // "Snowboard Boots", for someone who asked for a snowboard in a shop that has "Snowboards".
    const isLast = termOf(word) === terms.findLast((term) => !OTHER_AUDIENCE.has(term));
    const wanted = isLast ? file.occurrences(categoryTermOf(word)) : undefined;
    return wanted?.length
      ? { wanted, suspect: occurrences.filter((at) => fieldOf(at) === FIELDS.category), factor }
      : [];
  });
}

/** "Pro" for someone who asked for "Pro+", and the other way round. */
function ofSign(
  file: SearchFile,
  { word, occurrences, signedForms }: QueryWord,
  signedWords: string[],
): Mismatch[] {
  const productsWith = (forms: string[]): Occurrences =>
    forms.map((form) => file.occurrences(signedTermOf(form))).reduce(union, NO_OCCURRENCES);
  const typed = SIGNS.map((sign) => word + sign).filter((form) => signedWords.includes(form));
  if (typed.length === 0) {
    return signedForms.length > 0
      ? [{ wanted: NO_OCCURRENCES, suspect: productsWith(signedForms), factor: ANOTHER_MODEL }]
      : [];
  }
  const spelledOut = typed.includes(`${word}+`)
    ? following(occurrences, file.occurrences(termOf('plus')))
    : NO_OCCURRENCES;
  const wanted = union(productsWith(typed), spelledOut);
  return wanted.length > 0 ? [{ wanted, suspect: occurrences, factor: ANOTHER_THING }] : [];
}
