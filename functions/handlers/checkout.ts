import { createBuyerCipher } from '../buyers/cipher';
import { createPriceRecheck } from '../catalog/recheck-price-and-stock';
import { serveCheckout } from '../pages/checkout/routes';
import { type Runtime, setting } from '../platform/runtime';
import { openTable } from '../platform/table';
import { type HttpHandler, httpHandler, onLambda } from './lambda';
import { orderServices } from './wiring';

export function createHandler(runtime: Runtime): HttpHandler {
  const services = {
    ...orderServices(runtime),
    products: openTable(runtime, 'products'),
    adminTable: openTable(runtime, 'admin'),
    buyers: openTable(runtime, 'buyers'),
    cipher: createBuyerCipher(runtime),
    recheckPriceAndStock: createPriceRecheck(runtime),
    publicUrl: setting(runtime, 'PUBLIC_URL'),
  };
  return httpHandler(runtime, (request, invocation) =>
    serveCheckout({ ...services, ...invocation }, request),
  );
}

export const handler = onLambda(createHandler);
