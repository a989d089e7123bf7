// Prints nDCG@10 of listProducts on a labelled set.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { program } from 'commander';
import { pushFeed } from '../functions/ingestion/sync/operator';
import { connectorUrl } from '../functions/merchants/urls';
import { ignoreAwsEnvironment } from '../local/aws/environment';
import { installMerchant } from '../local/install-merchant';
import { startStack } from '../local/stack';
import { DEFAULT_FOLDER, DEPTH, type LabelledQuery, ndcgOf, readQueries, withTypo } from './labelled-set';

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
    total += ndcgOf(
      gains,
      products.map(({ id }) => id),
    );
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
  .argument('[folder]', 'the labelled set', DEFAULT_FOLDER)
  .option('--seed <text>', 'chooses the typos', '1')
  .option('--json', 'print one JSON object')
  .action(measure)
  .parseAsync();
