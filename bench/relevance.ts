// Prints nDCG@10 of listProducts on a labelled set: a folder with products.csv.gz, queries.tsv and labels.tsv.
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { program } from 'commander';
import { pushFeed } from '../functions/ingestion/sync/operator';
import { connectorUrl } from '../functions/merchants/urls';
import { sum } from '../functions/platform/collections';
import { shardOf } from '../functions/platform/hash';
import { ignoreAwsEnvironment } from '../local/aws/environment';
import { installMerchant } from '../local/install-merchant';
import { startStack } from '../local/stack';

const DEPTH = 10;
/** By grade: irrelevant, complement, substitute, exact. */
const GAINS = [0, 0.01, 0.1, 1];
const LETTERS = 'abcdefghijklmnopqrstuvwxyz';

interface LabelledQuery {
  text: string;
  gains: Map<string, number>;
}

function readQueries(folder: string): LabelledQuery[] {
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
function withTypo(query: string, seed: string): string {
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

async function meanNdcg(client: Client, queries: LabelledQuery[]): Promise<number> {
  let total = 0;
  for (const { text, gains } of queries) {
    const result = await client.callTool({
      name: 'listProducts',
      arguments: { searchQuery: text, limit: DEPTH },
    });
    if (result.isError)
      throw new Error(`listProducts failed on "${text}": ${JSON.stringify(result.content)}`);
    const { products } = result.structuredContent as { products: { id: string }[] };
    const ideal = discountedGain([...gains.values()].sort((a, b) => b - a));
    total += ideal && discountedGain(products.map(({ id }) => gains.get(id) ?? 0)) / ideal;
  }
  return total / queries.length;
}

async function measure(folder: string, { seed, json }: { seed: string; json?: true }): Promise<void> {
  const feed = resolve(folder, 'products.csv.gz');
  if (!existsSync(feed)) program.error(`${feed} was not found. docs/search.md describes the labelled set.`);
  const queries = readQueries(folder);
  ignoreAwsEnvironment();
  const stack = await startStack({ scheduled: false, writeLine: () => undefined });
  const client = new Client({ name: 'relevance', version: '1.0.0' });
  try {
    const merchant = await installMerchant(stack, { merchantKey: 'relevance', currency: 'usd' });
    process.stderr.write('Loading the catalog…\n');
    const report = await pushFeed(stack.runtime, merchant, feed);
    if (report.outcome !== 'succeeded') throw new Error(`The catalog was not loaded: ${report.error}`);
    await client.connect(new StreamableHTTPClientTransport(new URL(connectorUrl(merchant, stack.url))));

    const clean = await meanNdcg(client, queries);
    const typo = await meanNdcg(
      client,
      queries.map((query) => ({ ...query, text: withTypo(query.text, seed) })),
    );
    console.log(
      json
        ? JSON.stringify({ queries: queries.length, clean, typo })
        : `nDCG@${DEPTH} over ${queries.length} queries\n  as typed     ${clean.toFixed(3)}\n  with a typo  ${typo.toFixed(3)}`,
    );
  } finally {
    await client.close();
    await stack.stop();
  }
}

await program
  .name('bench:relevance')
  .argument('[folder]', 'the labelled set', join(import.meta.dirname, '../../shared/relevance'))
  .option('--seed <text>', 'chooses the typos', '1')
  .option('--json', 'print one JSON object')
  .action(measure)
  .parseAsync();
