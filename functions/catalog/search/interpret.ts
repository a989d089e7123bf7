import type { SearchFile } from './file';
import { FIELDS } from './format';
import { type Role, rolesOf } from './negation';
import { fieldOf, following, NOWHERE, type Occurrences, union } from './occurrences';
import { isSlipFor, nearSpellings, respellings } from './spelling';
import { synonymsAt, type Thesaurus } from './synonyms';
import { clausesOf, codeTermOf, isStopWord, termOf } from './text';

/** Later words are ignored, which bounds the work that one query can ask for. */
const MAX_WORDS = 20;
const RESPELLINGS_TRIED = 4;
/** A word this rare, and in no name, may be the seller's own typo for one that is this many times commoner. */
const DOUBTFUL = { occurrences: 3, commoner: 20 };

/** One thing that the shopper asked for, or asked to do without, in all of its spellings. */
export interface Concept {
  word: string;
  role: Role;
  occurrences: Occurrences;
}

export interface Interpretation {
  concepts: Concept[];
  /** Where the query is a product's SKU or id. */
  codes: Occurrences;
  correctedQuery?: string;
}

interface Lexicon {
  file: SearchFile;
  thesaurus: Thesaurus;
  find(terms: string[]): Occurrences;
}

export function interpret(file: SearchFile, thesaurus: Thesaurus, query: string): Interpretation {
  const lexicon = lexiconOf(file, thesaurus);
  const clauses = clausesOf(query);
  const codeTerm = codeTermOf(query);
  const codes = codeTerm ? file.occurrences(codeTerm) : NOWHERE;
  const typed = conceptsOf(lexicon, clauses);

  const repairs = new Map<string, string>();
  for (const [at, { word }] of codes.length > 0 ? [] : typed.entries()) {
    const repaired = repair(lexicon, typed, at);
    if (repaired) repairs.set(word, repaired);
  }
  if (repairs.size === 0) return { concepts: distinct(typed), codes };
  const corrected = clauses.map((clause) => clause.map((word) => repairs.get(word) ?? word));
  return {
    concepts: distinct(conceptsOf(lexicon, corrected)),
    codes,
    correctedQuery: corrected.flat().join(' '),
  };
}

function lexiconOf(file: SearchFile, thesaurus: Thesaurus): Lexicon {
  const read = new Map<string, Occurrences>();
  function occurrencesOf(term: string): Occurrences {
    const occurrences = read.get(term) ?? file.occurrences(term);
    read.set(term, occurrences);
    return occurrences;
  }
  return { file, thesaurus, find: (terms) => terms.map(occurrencesOf).reduce((a, b) => following(a, b)) };
}

function conceptsOf({ file, thesaurus, find }: Lexicon, clauses: string[][]): Concept[] {
  const words = clauses.flat().slice(0, MAX_WORDS);
  const roles = clauses.flatMap(rolesOf);
  const terms = words.map(termOf);
  // "t shirt" also finds "tshirt", and the other way round.
  const joins = words.map((word, at) => {
    const next = words[at + 1];
    return next && roles[at] === roles[at + 1] && !/\d/.test(word + next) ? [termOf(word + next)] : [];
  });
  const splits = words.map(splitsOf);
  const known = file.known([...terms, ...joins.flat(), ...splits.flat(2)]);
  const synonyms = synonymsAt(thesaurus, terms);

  return words.flatMap((word, at) => {
    const role = roles[at] ?? 'plain';
    // A stop word counts only at the end, as in "vitamin a" and "slip on".
    if (role === 'negator' || (isStopWord(word) && at < words.length - 1)) return [];
    const spellings = [[termOf(word)], joins[at - 1] ?? [], joins[at] ?? [], ...(splits[at] ?? [])].filter(
      (phrase) => phrase.length > 0 && phrase.every((term) => known.has(term)),
    );
    return {
      word,
      role,
      occurrences: [...spellings, ...(synonyms[at] ?? [])].map(find).reduce(union, NOWHERE),
    };
  });
}

function splitsOf(word: string): string[][] {
  if (!/^\p{L}{5,20}$/u.test(word)) return [];
  return Array.from({ length: word.length - 3 }, (_, at) => [word.slice(0, at + 1), word.slice(at + 1)])
    .filter((parts) => !parts.some(isStopWord))
    .map((parts) => parts.map(termOf));
}

function repair({ file, thesaurus, find }: Lexicon, concepts: Concept[], at: number): string | undefined {
  const { word = '', occurrences = NOWHERE } = concepts[at] ?? {};
  if (isStopWord(word) || thesaurus.words.has(word) || !isDoubtful(occurrences)) return undefined;
  if (occurrences.length > 0) {
    const leastCount = occurrences.length * DOUBTFUL.commoner;
    return nearSpellings(file, word).find(({ count }) => count >= leastCount)?.word;
  }

  // The respelling that most often stands beside the query's other words wins, else the commonest.
  const [before = NOWHERE, after = NOWHERE] = [concepts[at - 1]?.occurrences, concepts[at + 1]?.occurrences];
  const candidates = respellings(file, word).slice(0, RESPELLINGS_TRIED);
  const fitted = candidates.map(({ word }) => {
    const found = find([termOf(word)]);
    return { word, fit: following(before, found, 2).length + following(found, after, 2).length };
  });
  const [best] = fitted.sort((a, b) => b.fit - a.fit);
  // These mean something even if no product uses them.
  return best?.word ?? ['without', ...thesaurus.words].find((other) => isSlipFor(word, other));
}

function isDoubtful(occurrences: Occurrences): boolean {
  return occurrences.length <= DOUBTFUL.occurrences && !occurrences.some((at) => fieldOf(at) === FIELDS.name);
}

/** The first use of a word decides, so "tool case without tools" does not rule out "tool". */
function distinct(concepts: Concept[]): Concept[] {
  const terms = concepts.map(({ word }) => termOf(word));
  return concepts.filter(({ word }, at) => terms.indexOf(termOf(word)) === at);
}
