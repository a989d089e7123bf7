import type { LookupAnswer, LookupRequest } from '../catalog/recheck-price-and-stock';
import { answerLookup } from '../ingestion/sync/refresh';
import { cachedSecrets, openSecretStore } from '../merchants/secrets';
import { createMerchants } from '../merchants/store';
import { createMerchantNetworks } from '../platform/merchant-network';
import type { Runtime } from '../platform/runtime';
import { openTable } from '../platform/table';
import { beginInvocation, type Handler, onLambda } from './lambda';

export function createHandler(runtime: Runtime): Handler<LookupRequest, LookupAnswer> {
  const { clock, aws } = runtime;
  const services = {
    clock,
    aws,
    merchants: createMerchants(runtime),
    secrets: cachedSecrets(openSecretStore(runtime), 'catalog', clock),
    products: openTable(runtime, 'products'),
  };
  const networkOf = createMerchantNetworks(runtime);
  return (request, context) =>
    answerLookup(
      { ...services, ...networkOf(request.merchantKey), ...beginInvocation(runtime, context) },
      request,
    );
}

export const handler = onLambda(createHandler);
