import { recordChanges } from '../ingestion/changes/record-changes';
import { merchantKeyOf, messagesOf, type StreamEvent } from '../ingestion/changes/streams';
import type { CatalogJob } from '../ingestion/sync/jobs';
import { createMerchants } from '../merchants/store';
import { InputError } from '../platform/errors';
import { openQueue } from '../platform/queue';
import type { Runtime } from '../platform/runtime';
import { openTable } from '../platform/table';
import { beginInvocation, type Handler, onLambda } from './lambda';

export function createHandler(runtime: Runtime): Handler<StreamEvent, void> {
  const { clock } = runtime;
  const merchants = createMerchants(runtime);
  const services = {
    clock,
    products: openTable(runtime, 'products'),
    queue: openQueue<CatalogJob>(runtime, 'catalog'),
  };

  return async (event, context) => {
    const merchantKey = merchantKeyOf(context.invokedFunctionArn);
    const log = beginInvocation(runtime, context).log.with({ merchantKey });
    try {
      const merchant = await merchants.byKey(merchantKey);
      if (!merchant) throw new InputError("The stage's changeStreams name a merchant that does not exist.");
      await recordChanges({ ...services, merchant, log }, messagesOf(event));
    } catch (error) {
      log.error('Change batch failed', error);
      // Lambda sends the batch again until it succeeds, so no event is lost. It logs what is thrown, unfiltered.
      return Promise.reject(new Error('The batch failed, and will be sent again.'));
    }
  };
}

export const handler = onLambda(createHandler);
