import { readFileSync } from 'node:fs';
import { createPriceRecheck } from '../catalog/recheck-price-and-stock';
import { type Endpoint, serveMcp } from '../mcp/endpoint';
import { onFirstUse } from '../platform/first-use';
import { listSetting, type Runtime, setting } from '../platform/runtime';
import { openTable } from '../platform/table';
import { type HttpHandler, httpHandler, type Invocation, onLambda } from './lambda';
import { orderServices } from './wiring';

export function createHandler(runtime: Runtime): HttpHandler {
  const products = openTable(runtime, 'products');
  const catalogReader = onFirstUse(async () => {
    const { createCatalogReader } = await import('../catalog/reader');
    const { readAvailableProducts } = await import('../inventory/stock');
    return createCatalogReader(runtime, (...args) =>
      readAvailableProducts({ products, clock: runtime.clock }, ...args),
    );
  });
  const cipher = onFirstUse(async () => (await import('../buyers/cipher')).createBuyerCipher(runtime));
  const tokenCheck = onFirstUse(async () => (await import('../mcp/access-token')).createTokenCheck(runtime));
  let widgetHtml: string | undefined;

  const services: Omit<Endpoint, keyof Invocation> = {
    ...orderServices(runtime),
    products,
    adminTable: openTable(runtime, 'admin'),
    buyers: openTable(runtime, 'buyers'),
    recheckPriceAndStock: createPriceRecheck(runtime),
    catalogReader: {
      summary: async (...args) => (await catalogReader()).summary(...args),
      list: async (...args) => (await catalogReader()).list(...args),
    },
    cipher: {
      seal: async (...args) => (await cipher()).seal(...args),
      open: async (...args) => (await cipher()).open(...args),
    },
    checkToken: async (...args) => (await tokenCheck())(...args),
    publicUrl: setting(runtime, 'PUBLIC_URL'),
    allowedOrigins: listSetting(runtime, 'ALLOWED_ORIGINS'),
    widgetHtml: () => (widgetHtml ??= readFileSync(setting(runtime, 'WIDGET_FILE'), 'utf8')),
  };
  return httpHandler(runtime, (request, invocation) => serveMcp({ ...services, ...invocation }, request));
}

export const handler = onLambda(createHandler);
