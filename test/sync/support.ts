import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type CatalogProduct } from '../../functions/catalog/product';
import { productPartitions } from '../../functions/catalog/store';
import { pagesOf } from '../../functions/ingestion/sync/items';
import { syncNow } from '../../functions/ingestion/sync/operator';
import type { CatalogSecrets } from '../../functions/merchants/secrets';
import { openTable } from '../../functions/platform/table';
import { close, listen } from '../../local/http';
import type { TestStack } from '../support/stack';

/** Rupees by product id. */
export type Prices = Record<string, number>;

export const csv = (prices: Prices) =>
  `id,name,price\n${Object.entries(prices)
    .map(([id, price]) => `${id},Item ${id},${price}\n`)
    .join('')}`;

export const manyPrices = (count: number, price = 10): Prices =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`p${index}`, price]));

export async function storedPrices(stack: TestStack, { merchantKey }: { merchantKey: string }) {
  const prices: Prices = {};
  const table = openTable(stack.runtime, 'products');
  for await (const page of pagesOf<{ product?: string }>(table, productPartitions(merchantKey), [
    'product',
  ])) {
    for (const { product } of page.filter(({ product }) => product)) {
      const { id, price } = JSON.parse(product ?? '') as CatalogProduct;
      prices[id] = price / 100;
    }
  }
  return prices;
}

export function metricCount(stack: TestStack, metric: string, { merchantKey }: { merchantKey: string }) {
  return stack.logs
    .map((line) => JSON.parse(line))
    .filter((line) => line[metric] && line.merchantKey === merchantKey).length;
}

export async function addFeedShop(stack: TestStack, source: object, catalogSecrets?: CatalogSecrets) {
  const catalog = { source: { kind: 'feed', ...source }, schedule: 'manual' };
  const merchant = await stack.addMerchant({ catalog } as never, { catalogSecrets });
  return {
    merchant,
    sync: (options = {}) => syncNow(stack.runtime, merchant, options),
    prices: () => storedPrices(stack, merchant),
  };
}

/** A web server whose answer a test can replace. */
export async function startWebServer() {
  const site = {
    requests: [] as Parameters<RequestListener>[0][],
    answer: ((_request, response) => response.writeHead(404).end()) as RequestListener,
    serve: (body: string | Buffer) => void (site.answer = (_request, response) => response.end(body)),
  };
  const server = createServer((request, response) => {
    site.requests.push(request);
    site.answer(request, response);
  });
  return Object.assign(site, { url: await listen(server, 0), stop: () => close(server) });
}

export function selfSignedCertificate() {
  const folder = mkdtempSync(join(tmpdir(), 'chatshop-tls-'));
  const command =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=localhost ' +
    '-addext subjectAltName=DNS:localhost -keyout key -out cert';
  execFileSync('openssl', command.split(' '), { cwd: folder, stdio: 'ignore' });
  const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(folder, name), 'utf8'));
  rmSync(folder, { recursive: true });
  return { key, cert };
}
