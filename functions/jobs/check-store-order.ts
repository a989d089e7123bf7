import { storeHostOf } from '../merchants/config/order-store';
import type { Merchant } from '../merchants/merchant';
import { recordChange } from '../orders/deps';
import type { Order } from '../orders/order';
import { storeCheckDueAt } from '../orders/schedule';
import { STORE_WATCH_MS, withNextStoreCheck, withStoreProgress } from '../orders/store-order';
import { SECOND } from '../platform/clock';
import { explainFailure } from '../stores/orders/open';
import type { DeliveryDeps } from './destination';
import { connectToStore } from './store';
import { saleKeyOf } from './store-sale';

const TIMEOUT_MS = 15 * SECOND;

/** Reads the store's order if that is due or the store has reported a change, and records shipments and refunds. */
export async function checkStoreOrder(
  deps: DeliveryDeps,
  merchant: Merchant,
  seen: Order,
  hasChanged = false,
): Promise<Order> {
  const { storeOrder } = seen;
  const now = deps.clock.now();
  if (!storeOrder || !(hasChanged || (storeCheckDueAt(seen) ?? Infinity) <= now)) return seen;
  if (now + TIMEOUT_MS >= deps.deadline) return seen;

  // A slow read must not undo what a later one has stored.
  const record = (change: (order: Order) => Order): Promise<Order> =>
    recordChange(deps, seen, (order) =>
      (order.storeOrder?.checkedAt ?? 0) > now ? undefined : change(order),
    );

  // In another store, this id is someone else's order.
  if (storeOrder.host !== storeHostOf(merchant) || now > storeOrder.acceptedAt + STORE_WATCH_MS)
    return record((order) => ({
      ...order,
      storeOrder: { ...storeOrder, checkedAt: now, nextCheckAt: undefined },
    }));
  const progress = await connectToStore(deps, merchant, TIMEOUT_MS)
    .then((store) => store.read(storeOrder.id, saleKeyOf(seen)))
    .catch((error: unknown) =>
      deps.log.warn("Could not read the store's order", { reason: explainFailure(error, deps.log) }),
    );
  return record((order) =>
    progress
      ? withNextStoreCheck(withStoreProgress(order, progress, now), now)
      : withNextStoreCheck(order, now, true),
  );
}
