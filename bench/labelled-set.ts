// A labelled set is a folder with products.csv.gz, queries.tsv and labels.tsv.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from '../functions/platform/collections';
import { shardOf } from '../functions/platform/hash';

export const DEFAULT_FOLDER = join(import.meta.dirname, '../../shared/relevance');
export const DEPTH = 10;
/** By grade: irrelevant, complement, substitute, exact. */
const GAINS = [0, 0.01, 0.1, 1];
const LETTERS = 'abcdefghijklmnopqrstuvwxyz';

export interface LabelledQuery {
  text: string;
  gains: Map<string, number>;
}

export function readQueries(folder: string): LabelledQuery[] {
  const rowsOf = (file: string): string[][] =>
    readFileSync(join(folder, file), 'utf8')
      .trim()
      .split(/\r?\n/)
      .slice(1)
      .map((line) => line.split('\t'));
  const labels = rowsOf('labels.tsv');
  return rowsOf('queries.tsv').map(([queryId, text = '']) => ({
    text,
    gains: new Map(
      labels
        .filter(([id]) => id === queryId)
        .map(([, product = '', grade]) => [product, GAINS[Number(grade)] ?? 0]),
    ),
  }));
}

/** Drops, doubles, replaces or swaps the middle letter of the longest word. The query and seed decide which. */
export function withTypo(query: string, seed: string): string {
  const word = (query.match(/\p{L}+/gu) ?? []).reduce((a, b) => (b.length > a.length ? b : a), '');
  const middle = Math.floor(word.length / 2);
  const [head, letter, tail] = [word.slice(0, middle), word.charAt(middle), word.slice(middle + 1)];
  const typos = [
    head + tail,
    head + letter + letter + tail,
    head + LETTERS.charAt(shardOf(`${seed} letter ${query}`, LETTERS.length)) + tail,
    head.slice(0, -1) + letter + head.slice(-1) + tail,
  ].filter((typo) => typo !== word);
  return query.replace(word, typos[shardOf(`${seed} ${query}`, typos.length)] ?? word);
}

function discountedGain(gains: number[]): number {
  return sum(gains.slice(0, DEPTH).map((gain, rank) => gain / Math.log2(rank + 2)));
}

export function ndcgOf(gains: LabelledQuery['gains'], ids: string[]): number {
  const ideal = discountedGain([...gains.values()].sort((a, b) => b - a));
  return ideal && discountedGain(ids.map((id) => gains.get(id) ?? 0)) / ideal;
}
