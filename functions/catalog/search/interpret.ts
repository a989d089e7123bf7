import type { Romanized } from './devanagari';
import type { SearchFile } from './file';
import { FIELDS } from './format';
import { type Role, rolesOf } from './negation';
import { fieldOf, following, NO_OCCURRENCES, type Occurrences, union } from './occurrences';
import { isTypoOf, nearSpellings, respellings } from './spelling';
import { synonymsAt, type Thesaurus } from './synonyms';
import {
  clausesOf,
  codeTermOf,
  isStopWord,
  SIGNS,
  signedTermOf,
  signedWordsOf,
  subjectLengthOf,
  termOf,
} from './text';
import { inOtherScript, isCatalogWord, otherNumberOf } from './word-forms';

/** Later words are ignored, which bounds the work that one query can ask for. */
const MAX_WORDS = 20;
const AUDIENCES = new Set(['women', 'men', 'girl', 'boy', 'kid'].map(termOf));
const RESPELLINGS_TRIED = 4;
/** A word this rare, and in no name, may be the seller's own typo for one that is this many times commoner. */
const RARE_WORD = { occurrences: 3, commoner: 20 };

/** One thing that the shopper asked for, or asked to do without, in all of its spellings. */
export interface QueryWord {
  word: string;
  role: Role;
  /** Says what or whom the thing is for, as "airpods" does in "case for airpods". */
  isQualifier: boolean;
  occurrences: Occurrences;
  /** Those that the catalog has, such as "pro+" for "pro". */
  signedForms: string[];
}

export interface Interpretation {
  queryWords: QueryWord[];
  signedWords: string[];
  /** Where the query is a product's SKU or id. */
  codes: Occurrences;
  correctedQuery?: string;
}

/** What is known of the query's words before the file is opened. */
export interface Dictionaries {
  thesaurus: Thesaurus;
  romanized: Romanized;
}

interface TermReader extends Dictionaries {
  file: SearchFile;
  find(terms: string[]): Occurrences;
}

export function interpret(file: SearchFile, dictionaries: Dictionaries, query: string): Interpretation {
  const reader = termReaderOf(file, dictionaries);
  const signedWords = signedWordsOf(query);
  const clauses = clausesOf(query);
  const codeTerm = codeTermOf(query);
  const codes = codeTerm ? file.occurrences(codeTerm) : NO_OCCURRENCES;
  const typed = queryWordsOf(reader, clauses);

  const repairs = new Map<string, string>();
  for (const [at, { word }] of codes.length > 0 ? [] : typed.entries()) {
    const repaired = repair(reader, typed, at);
    if (repaired) repairs.set(word, repaired);
  }
  if (repairs.size === 0) return { queryWords: distinct(typed), signedWords, codes };
  const corrected = clauses.map((clause) => clause.map((word) => repairs.get(word) ?? word));
  return {
    queryWords: distinct(queryWordsOf(reader, corrected)),
    signedWords,
    codes,
    correctedQuery: corrected
      .flat()
      .map((word) => signedWords.find((signed) => signed.replace(/[+#]+$/, '') === word) ?? word)
      .join(' '),
  };
}

function termReaderOf(file: SearchFile, dictionaries: Dictionaries): TermReader {
  const read = new Map<string, Occurrences>();
  function occurrencesOf(term: string): Occurrences {
    const occurrences = read.get(term) ?? file.occurrences(term);
    read.set(term, occurrences);
    return occurrences;
  }
  return {
    file,
    ...dictionaries,
    find: (terms) => terms.map(occurrencesOf).reduce((a, b) => following(a, b)),
  };
}

function queryWordsOf({ file, thesaurus, romanized, find }: TermReader, clauses: string[][]): QueryWord[] {
  const words = clauses.flat().slice(0, MAX_WORDS);
  const roles = clauses.flatMap(rolesOf);
  const terms = words.map(termOf);
  const subjectLength = subjectLengthOf(words);
  // "t shirt" also finds "tshirt", and the other way round.
  const joins = words.map((word, at) => {
    const next = words[at + 1];
    return next && roles[at] === roles[at + 1] && !/\d/.test(word + next) ? [termOf(word + next)] : [];
  });
  const splits = words.map(splitsOf);
  const otherNumbers = words.flatMap((word) => otherNumberOf(word) ?? []);
  const known = file.known([...terms, ...joins.flat(), ...splits.flat(2), ...otherNumbers.map(termOf)]);
  const synonyms = synonymsAt(thesaurus, terms);

  return words.flatMap((word, at) => {
    const role = roles[at] ?? 'plain';
    // A stop word counts only at the end, as in "vitamin a" and "slip on".
    if (role === 'negator' || (isStopWord(word) && at < words.length - 1)) return [];
    const spellings = [[termOf(word)], joins[at - 1] ?? [], joins[at] ?? [], ...(splits[at] ?? [])].filter(
      (phrase) => phrase.length > 0 && phrase.every((term) => known.has(term)),
    );
    const otherNumber = otherNumberOf(word);
    // The stem alone would let "roses" find "RO".
    if (otherNumber && known.has(termOf(otherNumber)) && isCatalogWord(file, otherNumber))
      spellings.push([termOf(otherNumber)]);
    spellings.push(...inOtherScript(file, romanized, word).map((other) => [termOf(other)]));
    return {
      word,
      role,
      isQualifier: at >= subjectLength || AUDIENCES.has(terms[at] ?? ''),
      signedForms: SIGNS.map((sign) => word + sign).filter((form) =>
        file.signedTerms.has(signedTermOf(form)),
      ),
      occurrences: [...spellings, ...(synonyms[at] ?? [])].map(find).reduce(union, NO_OCCURRENCES),
    };
  });
}

function splitsOf(word: string): string[][] {
  if (!/^\p{L}{5,20}$/u.test(word)) return [];
  return Array.from({ length: word.length - 3 }, (_, at) => [word.slice(0, at + 1), word.slice(at + 1)])
    .filter((parts) => !parts.some(isStopWord))
    .map((parts) => parts.map(termOf));
}

function repair(
  { file, thesaurus, find }: TermReader,
  queryWords: QueryWord[],
  at: number,
): string | undefined {
  const { word = '', occurrences = NO_OCCURRENCES } = queryWords[at] ?? {};
  if (isStopWord(word) || thesaurus.words.has(word) || !isRare(occurrences)) return undefined;
  if (occurrences.length > 0) {
    const leastCount = occurrences.length * RARE_WORD.commoner;
    return nearSpellings(file, word).find(({ count }) => count >= leastCount)?.word;
  }

  // The respelling that most often stands beside the query's other words wins, else the commonest.
  const [before = NO_OCCURRENCES, after = NO_OCCURRENCES] = [
    queryWords[at - 1]?.occurrences,
    queryWords[at + 1]?.occurrences,
  ];
  const candidates = respellings(file, word).slice(0, RESPELLINGS_TRIED);
  const fitted = candidates.map(({ word }) => {
    const found = find([termOf(word)]);
    return { word, fit: following(before, found, 2).length + following(found, after, 2).length };
  });
  const [best] = fitted.sort((a, b) => b.fit - a.fit);
  // These mean something even if no product uses them.
  return best?.word ?? ['without', ...thesaurus.words].find((other) => isTypoOf(word, other));
}

function isRare(occurrences: Occurrences): boolean {
  return (
    occurrences.length <= RARE_WORD.occurrences && !occurrences.some((at) => fieldOf(at) === FIELDS.name)
  );
}

/** The first use of a word decides, so "tool case without tools" does not rule out "tool". */
function distinct(queryWords: QueryWord[]): QueryWord[] {
  const terms = queryWords.map(({ word }) => termOf(word));
  return queryWords.filter(({ word }, at) => terms.indexOf(termOf(word)) === at);
}
