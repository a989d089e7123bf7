// Searches for ranking weights on a labelled set, and cross-validates that search. It indexes once and ranks in process.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import type { CatalogProduct } from '../functions/catalog/product';
import { searchFileOf } from '../functions/catalog/search/file';
import { findPage } from '../functions/catalog/search/find';
import { thesaurusOf } from '../functions/catalog/search/synonyms';
import { WEIGHTS } from '../functions/catalog/search/weights';
import { toEntries } from '../functions/ingestion/mapping/to-entries';
import { buildSearchFile } from '../functions/ingestion/search-file/build';
import { mapValues, sum } from '../functions/platform/collections';
import { shardOf } from '../functions/platform/hash';
import { DEFAULT_FOLDER, DEPTH, type LabelledQuery, ndcgOf, readQueries, withTypo } from './labelled-set';

type Weights = typeof WEIGHTS;

const RANGES: Record<keyof Weights, [number, number]> = {
  name: [3, 16],
  description: [0.03, 0.5],
  nameLengthPenalty: [0.3, 1],
  qualifier: [0.03, 0.5],
  positionPenalty: [0, 0.15],
  categoryBonus: [0, 0.4],
  subcategoryLift: [0, 1],
  categoryPathLift: [0, 1],
  lacksUnwanted: [1.2, 2.4],
};
const TRIALS = 200;
/** The mean of the best trials is steadier than the very best one. */
const TRIALS_AVERAGED = 15;
const FOLDS = 5;
const SPLITS = 10;

const folder = process.argv[2] ?? DEFAULT_FOLDER;
const mean = (values: number[]): number => sum(values) / values.length;

async function* products(): AsyncGenerator<CatalogProduct> {
  const rows = parse<Record<string, string>>(gunzipSync(readFileSync(join(folder, 'products.csv.gz'))), {
    columns: true,
  });
  for (const [row, { category = '', ...draft }] of rows.entries()) {
    const [entry] = toEntries(
      { ...draft, row, categoryPath: category.split('>') },
      { currency: 'usd', timeZone: 'UTC', now: 0 },
    );
    if (entry?.kind === 'product') yield entry.product;
  }
}

function memoized<Args extends unknown[], Result>(read: (...args: Args) => Result): typeof read {
  const results = new Map<string, Result>();
  return (...args) => {
    const result = results.get(args.join()) ?? read(...args);
    results.set(args.join(), result);
    return result;
  };
}

const opened = searchFileOf(await buildSearchFile(products()));
const file = {
  ...opened,
  occurrences: memoized(opened.occurrences),
  known: memoized(opened.known),
  spellings: memoized(opened.spellings),
};
const dictionaries = { thesaurus: thesaurusOf([]), romanized: new Map() };
const queries = readQueries(folder);

function scoresOf(weights: Weights, asked: LabelledQuery[], typoSeed?: string): number[] {
  Object.assign(WEIGHTS, weights);
  return asked.map(({ text, gains }) => {
    const searchQuery = typoSeed ? withTypo(text, typoSeed) : text;
    return ndcgOf(gains, findPage(file, dictionaries, { searchQuery, page: 0, limit: DEPTH }, 0).ids);
  });
}

const trials = Array.from({ length: TRIALS }, (_, trial) => {
  const weights = mapValues(
    RANGES,
    ([least, most], name) => least + ((most - least) * shardOf(`${trial} ${name}`, 101)) / 100,
  );
  return { weights, scores: scoresOf(weights, queries) };
});

function tunedOn(training: LabelledQuery[]): Weights {
  const isTraining = queries.map((query) => training.includes(query));
  const best = trials
    .map(({ weights, scores }) => ({ weights, total: sum(scores.filter((_, at) => isTraining[at])) }))
    .sort((a, b) => b.total - a.total)
    .slice(0, TRIALS_AVERAGED);
  return mapValues(RANGES, (_, name) => Number(mean(best.map(({ weights }) => weights[name])).toFixed(2)));
}

const heldOut = { typed: [] as number[], typo: [] as number[] };
for (let split = 1; split <= SPLITS; split++) {
  for (let fold = 0; fold < FOLDS; fold++) {
    const isHeldOut = ({ text }: LabelledQuery): boolean => shardOf(`${split} fold ${text}`, FOLDS) === fold;
    const weights = tunedOn(queries.filter((query) => !isHeldOut(query)));
    heldOut.typed.push(...scoresOf(weights, queries.filter(isHeldOut)));
    heldOut.typo.push(...scoresOf(weights, queries.filter(isHeldOut), String(split)));
  }
}
const weights = tunedOn(queries);
console.log('Tuned on every query:', weights);
console.table({
  'on those queries': {
    typed: mean(scoresOf(weights, queries)),
    typo: mean(scoresOf(weights, queries, '1')),
  },
  'held out': mapValues(heldOut, mean),
});
