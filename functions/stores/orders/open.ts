import { orderStoreOf } from '../../merchants/config/order-store';
import { SECOND } from '../../platform/clock';
import { InputError, isErrorNamed } from '../../platform/errors';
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

/** Why a call to the store failed, for the operator. Any other error is thrown again. */
export function explainFailure(error: unknown): string {
  if (isErrorNamed(error, 'TimeoutError')) return 'The store did not answer in time.';
  if (!(error instanceof InputError)) throw error;
  // The client is shared with the catalog, and words its advice for that.
  return error.message.replace('catalog secret', 'store secret');
}
