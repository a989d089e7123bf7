import { createBuyerCipher } from '../buyers/cipher';
import { createCatalogReader } from '../catalog/reader';
import { readAvailableProducts } from '../inventory/stock';
import { listSetting, type Runtime, setting } from '../platform/runtime';
import { openTable } from '../platform/table';
import { type Endpoint, serveUcp } from '../ucp/endpoint';
import { createPlatformFinder } from '../ucp/platform-profile';
import { type HttpHandler, httpHandler, type Invocation, onLambda } from './lambda';
import { orderServices } from './wiring';

export function createHandler(runtime: Runtime): HttpHandler {
  const products = openTable(runtime, 'products');
  const services: Omit<Endpoint, keyof Invocation> = {
    ...orderServices(runtime),
    products,
    adminTable: openTable(runtime, 'admin'),
    buyers: openTable(runtime, 'buyers'),
    cipher: createBuyerCipher(runtime),
    // Only making a link asks the store, and UCP leaves that to the hosted checkout.
    recheckPriceAndStock: (_merchant, stored) => Promise.resolve(stored),
    catalogReader: createCatalogReader(runtime, (...args) =>
      readAvailableProducts({ products, clock: runtime.clock }, ...args),
    ),
    findPlatform: createPlatformFinder(runtime),
    publicUrl: setting(runtime, 'PUBLIC_URL'),
    allowedOrigins: listSetting(runtime, 'ALLOWED_ORIGINS'),
  };
  return httpHandler(runtime, (request, invocation) => serveUcp({ ...services, ...invocation }, request));
}

export const handler = onLambda(createHandler);
