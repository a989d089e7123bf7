import type { LambdaClient } from '@aws-sdk/client-lambda';
import { supportsLookup } from '../merchants/config/catalog-capabilities';
import type { Merchant } from '../merchants/merchant';
import type { Log } from '../platform/log';
import { untilAborted } from '../platform/parallel';
import { type Runtime, setting } from '../platform/runtime';
import type { CatalogProduct } from './product';

/** How long a buyer waits for the store, a cold start included. */
const DEADLINE_MS = 2500;

export interface LookupRequest {
  merchantKey: string;
  productIds: string[];
}

/** The stored records after the recheck, or why the store gave no answer. */
export type LookupAnswer = { products: CatalogProduct[] } | { problem: string };

type Products = Map<string, CatalogProduct>;

/** The same products as the store has them now, or as given if it cannot say in time. Never fails. */
export type RecheckPriceAndStock = (merchant: Merchant, stored: Products, log: Log) => Promise<Products>;

/** Another function asks the store, so that the caller holds no platform client and no catalog credential. */
export function createPriceRecheck(runtime: Runtime): RecheckPriceAndStock {
  let client: LambdaClient | undefined;

  async function invoke(request: LookupRequest, abortSignal: AbortSignal): Promise<LookupAnswer> {
    const { LambdaClient, InvokeCommand } = await import('@aws-sdk/client-lambda');
    client ??= new LambdaClient({ ...runtime.aws, maxAttempts: 2 });
    const FunctionName = setting(runtime, 'CATALOG_LOOKUP_FUNCTION');
    const command = new InvokeCommand({ FunctionName, Payload: JSON.stringify(request) });
    const { FunctionError, Payload } = await client.send(command, { abortSignal });
    if (FunctionError || !Payload) return { problem: 'The lookup function failed.' };
    return JSON.parse(Payload.transformToString()) as LookupAnswer;
  }

  return async ({ merchantKey, catalog }, stored, log) => {
    if (!supportsLookup(catalog) || stored.size === 0) return stored;
    const deadline = runtime.clock.timeout(DEADLINE_MS);
    const asking = invoke({ merchantKey, productIds: [...stored.keys()] }, deadline);
    // The signal alone would not cut short loading the SDK or finding credentials.
    const answer = await untilAborted(deadline, asking).catch((error: Error) => ({
      problem: deadline.aborted ? 'There was no answer in time.' : `The call failed (${error.name}).`,
    }));
    if ('products' in answer) return new Map(answer.products.map((product) => [product.id, product]));
    log.warn('Price recheck failed', { reason: answer.problem });
    return stored;
  };
}
