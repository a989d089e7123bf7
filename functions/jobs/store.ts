import { readBuyerDetails } from '../buyers/store';
import { orderStoreOf, storeHostOf } from '../merchants/config/order-store';
import type { Merchant } from '../merchants/merchant';
import { recordChange } from '../orders/deps';
import type { Order } from '../orders/order';
import { isBeingRefundedInFull } from '../orders/shipments';
import { changeOrder } from '../orders/store';
import { withStoreOrder } from '../orders/store-order';
import { move } from '../orders/transitions';
import { DAY, HOUR, MINUTE, SECOND } from '../platform/clock';
import { InputError } from '../platform/errors';
import { explainFailure, openOrderStore } from '../stores/orders/open';
import { type CreatedOrder, type OrderStore, StoreRefusal } from '../stores/orders/order-store';
import type { DeliveryDeps, DeliveryResult, Destination } from './destination';
import { saleKeyOf, saleOf } from './store-sale';

const TIMEOUT_MS = 30 * SECOND;
/** How long a call that got no answer may still take effect, or take to show in a lookup. */
const SETTLE_MS = 5 * MINUTE;
const ALARM_AFTER_MS = 15 * MINUTE;

export async function connectToStore(
  { clock, fetch, storeSecrets }: DeliveryDeps,
  merchant: Merchant,
  timeoutMs: number,
): Promise<OrderStore> {
  const signal = AbortSignal.timeout(timeoutMs);
  return openOrderStore({ merchant, clock, fetch, signal, secrets: (await storeSecrets(merchant)) ?? {} });
}

/** Neither store's API is idempotent, so of all who saw this `storeSentAt`, one may write to the store. */
async function claimWrite({ orders, clock }: DeliveryDeps, seen: Order): Promise<void> {
  const { changed } = await changeOrder(orders, seen, (order) =>
    order.storeSentAt === seen.storeSentAt && !order.storeOrder && !isBeingRefundedInFull(order)
      ? { ...order, storeSentAt: clock.now() }
      : undefined,
  );
  if (!changed) throw new InputError('The order changed during this attempt.');
}

async function createOrFinish(
  deps: DeliveryDeps,
  merchant: Merchant,
  store: OrderStore,
  order: Order,
  unpaid: CreatedOrder | undefined,
): Promise<CreatedOrder> {
  if (order.shipments)
    throw new StoreRefusal('It has been shipped already, and the store would ship it again.');
  const buyer = await readBuyerDetails(deps, order);
  if (!buyer) throw new StoreRefusal("The buyer's details have been deleted.");
  const sale = await saleOf(deps, merchant, order, buyer);
  if (unpaid) await claimWrite(deps, order);
  const created = unpaid ?? (await store.create(sale, () => claimWrite(deps, order)));
  const paid = created.isUnpaid ? await store.finish?.(created.id, sale) : created;
  if (!paid || paid.isUnpaid) throw new InputError(`The store has left its order ${created.name} unpaid.`);
  return paid;
}

/** With no call left that could have made an order, the store no longer `wants` a refunded one. */
async function holdBack({ orders }: DeliveryDeps, seen: Order): Promise<DeliveryResult> {
  await changeOrder(orders, seen, (order) =>
    order.state === 'refunded' && order.storeSentAt === seen.storeSentAt
      ? { ...order, storeSentAt: undefined }
      : undefined,
  );
  // A refund can take days, and can fail.
  return { ok: false, giveUp: false, summary: 'Held back, as it is being refunded in full.' };
}

async function push(deps: DeliveryDeps, merchant: Merchant, order: Order): Promise<DeliveryResult> {
  const { storeSentAt, storeOrder } = order;
  if (storeOrder) return { ok: true, summary: `Order ${storeOrder.name}` };
  if (storeSentAt !== undefined && deps.clock.now() < storeSentAt + SETTLE_MS)
    return { ok: false, giveUp: false, summary: 'Waiting for the last attempt to show in the store.' };

  const store = await connectToStore(deps, merchant, TIMEOUT_MS);
  const found = storeSentAt === undefined ? undefined : await store.find(saleKeyOf(order), storeSentAt);
  const isThere = found && !found.isUnpaid;
  if (!isThere && isBeingRefundedInFull(order)) return holdBack(deps, order);
  const created = isThere ? found : await createOrFinish(deps, merchant, store, order, found);

  const now = deps.clock.now();
  await recordChange(deps, order, (current) =>
    current.storeOrder ? undefined : withStoreOrder(current, created, storeHostOf(merchant), now),
  );
  return { ok: true, summary: `Order ${created.name}` };
}

/** Creates each paid order in the Shopify or WooCommerce store that the catalog comes from. */
export const store: Destination = {
  name: 'store',
  timeoutMs: TIMEOUT_MS,
  retryDelaysMs: [SETTLE_MS + MINUTE, SETTLE_MS + MINUTE, 15 * MINUTE, 30 * MINUTE, HOUR, 2 * HOUR],
  retryForMs: DAY,

  wants(merchant, { type }, { payu, state, storeSentAt }) {
    const platform = orderStoreOf(merchant)?.platform;
    // WooCommerce has no test orders.
    const canTake = platform === 'shopify' || (platform !== undefined && payu.environment === 'production');
    return type === 'order.paid' && canTake && (state !== 'refunded' || storeSentAt !== undefined);
  },

  async send(deps, merchant, order, event) {
    const result = await push(deps, merchant, order).catch((error: unknown): DeliveryResult => ({
      ok: false,
      summary: explainFailure(error, deps.log),
      giveUp: error instanceof StoreRefusal || undefined,
    }));
    const { attempts, since = event.at } = event.deliveries.store ?? {};
    const fields = { eventId: event.id, attempt: attempts, reason: result.summary };
    if (result.ok) deps.log.info('Order is in the store', fields);
    else if (result.giveUp === undefined && deps.clock.now() >= since + ALARM_AFTER_MS)
      deps.log.count('OrdersUndelivered', fields);
    else deps.log.warn('Order is not in the store', fields);
    return result;
  },

  onGivenUp: (order, { giveUp }, now) => move(order, giveUp ? 'store_refused' : 'store_gave_no_answer', now),
};
