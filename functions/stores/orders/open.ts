import { orderStoreOf } from '../../merchants/config/order-store';
import { SECOND } from '../../platform/clock';
import { InputError, isErrorNamed } from '../../platform/errors';
import type { Log } from '../../platform/log';
import type { StoreContext } from '../context';
import type { OrderStore } from './order-store';
import { shopifyOrders } from './shopify';
import { woocommerceOrders } from './woocommerce';

/** The order has retries of its own. */
const retries = { attempts: 2, maxWaitMs: 2 * SECOND };

/** `secrets` is the merchant's store secret. */
export function openOrderStore(context: StoreContext): OrderStore {
  const config = orderStoreOf(context.merchant);
  if (!config) throw new InputError('The merchant has no handoff.store.');
  return config.platform === 'shopify'
    ? shopifyOrders(config, { ...context, retries })
    : woocommerceOrders(config, { ...context, retries });
}

/** Why a call to the store failed, for the operator. A fault of ours counts as a failure too, so that it ends in attention. */
export function explainFailure(error: unknown, log: Log): string {
  if (isErrorNamed(error, 'TimeoutError')) return 'The store did not answer in time.';
  // The client is shared with the catalog, and words its advice for that.
  if (error instanceof InputError) return error.message.replace('catalog secret', 'store secret');
  log.error('Could not call the store', error);
  return 'There was an unexpected error, which is in the log.';
}
