import { allMerchants } from '../../functions/merchants/store';
import { collect } from '../../functions/platform/collections';
import type { Runtime } from '../../functions/platform/runtime';
import { openTable } from '../../functions/platform/table';
import { ASSETS_PATH, SHIP_PATH, type ShopChoice, SHOPS_PATH } from './addresses';
import { buildDemoPage } from './build';

const PAGE = `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>chatshop demo</title><link rel="icon" href="data:,"><link rel="stylesheet" href="${ASSETS_PATH}styles.css">
<script type="module" src="${ASSETS_PATH}main.js"></script></head>
<body><noscript>The demo needs JavaScript.</noscript></body></html>`;

let assets: Promise<Map<string, string>> | undefined;

async function loadAssets(): Promise<Map<string, string>> {
  return new Map(Object.entries(await buildDemoPage()).map(([name, text]) => [ASSETS_PATH + name, text]));
}

function reply(body: string, type: string): Response {
  const headers = {
    'content-type': `text/${type}; charset=utf-8`,
    'x-frame-options': 'DENY',
    'cache-control': 'no-store',
  };
  return new Response(body, { headers });
}

async function readShops(operator: Runtime): Promise<ShopChoice[]> {
  const merchants = await collect(allMerchants(openTable(operator, 'merchants')));
  return merchants.map(({ merchantKey, name, console }) => ({
    merchantKey,
    name,
    consoleUser: console?.users[0]?.email,
  }));
}

/** Undefined for a request that is not the demo page's. */
export async function serveDemoPage(request: Request, operator: Runtime): Promise<Response | undefined> {
  const { pathname } = new URL(request.url);
  if (request.method === 'POST' && pathname === SHIP_PATH)
    return (await import('./ship')).shipFromDemoPage(request, operator);
  if (request.method !== 'GET') return undefined;
  if (pathname === '/') return reply(PAGE, 'html');
  if (pathname === SHOPS_PATH) return Response.json(await readShops(operator));
  if (!pathname.startsWith(ASSETS_PATH)) return undefined;
  const asset = (await (assets ??= loadAssets())).get(pathname);
  return asset === undefined ? undefined : reply(asset, pathname.endsWith('.css') ? 'css' : 'javascript');
}
