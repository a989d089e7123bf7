import { updateStockFor } from '../checkout/order-stock';
import type { CounterDeps } from '../insight/counters';
import { issueDocuments } from '../invoices/issue';
import type { Merchant } from '../merchants/merchant';
import { type QuotaDeps, spendPayuCheck } from '../merchants/quota';
import type { Merchants } from '../merchants/store';
import type { OrderJob } from '../orders/deps';
import { isUndelivered, type Order } from '../orders/order';
import { recheckOrder } from '../orders/recheck';
import { detailsNeededUntil } from '../orders/retention';
import { wasJustChecked } from '../orders/schedule';
import { settleOrder } from '../orders/settle';
import { changeOrder, readOrder } from '../orders/store';
import { type ListDeps, updateLists } from '../orders/update-lists';
import { DAY } from '../platform/clock';
import { ShopError } from '../platform/errors';
import { checkStoreOrder } from './check-store-order';
import { completeCheckout } from './complete-checkout';
import { countPaidOrder } from './count-sale';
import { reviewBuyerRecord } from './delete-buyer-details';
import { deliverDueEvents } from './deliver-events';
import type { DeliveryDeps } from './destination';
import { restockRefunds } from './restock';
import { sendOrderLinks } from './send-order-links';

export interface WorkerDeps extends DeliveryDeps, QuotaDeps, CounterDeps, ListDeps {
  merchants: Merchants;
  /** Queues a new read of these products from their source, unless one has been made since that time. */
  refreshProducts(merchantKey: string, productIds: string[], since: number): Promise<void>;
}

/** Anyone can open a pay or return page, so its question is metered, and left to the sweeper if it fails. */
async function checkOnReturn(
  deps: WorkerDeps,
  merchant: Merchant,
  order: Order,
  addressBucket: string,
): Promise<void> {
  try {
    await spendPayuCheck(deps, merchant, { invoiceNumber: order.invoiceNumber, by: 'buyer', addressBucket });
    await settleOrder(deps, order);
  } catch (error) {
    if (!(error instanceof ShopError)) throw error;
  }
}

/** Raises the alarm daily, from the first reminder until the details are deleted. */
async function remindIfUncollected(deps: WorkerDeps, seen: Order): Promise<Order> {
  const now = deps.clock.now();
  if (!isUndelivered(seen) || (seen.remindAt ?? Infinity) > now) return seen;
  deps.log.count('OrdersUndelivered', { reason: 'Neither delivered nor exported.' });
  const remindAt = now + DAY < detailsNeededUntil(seen) ? now + DAY : undefined;
  return (await changeOrder(deps.orders, seen, (order) => ({ ...order, remindAt }))).order;
}

/** A sale is subtracted until its count is read again, and a sync stores no read of a count that looks unchanged. */
async function updateStock(deps: WorkerDeps, order: Order): Promise<Order> {
  const { merchantKey, sales, storeOrder } = order;
  if (sales && storeOrder)
    await deps.refreshProducts(
      merchantKey,
      sales.map(({ productId }) => productId),
      storeOrder.acceptedAt,
    );
  return updateStockFor(deps, order);
}

/** Trouble with stock, counts or lists must hold up no delivery or check. The order stays due, so the next tick tries again. */
function tryStep(
  deps: WorkerDeps,
  order: Order,
  step: (deps: WorkerDeps, order: Order) => Promise<Order>,
): Promise<Order> {
  return step(deps, order).catch((error: unknown) => {
    deps.log.error('Could not update the checkout, the stock, the counts, the shipments or the lists', error);
    return order;
  });
}

/** A job is only a hint. What to do is read from the order, so repeated and stale jobs do no harm. */
export async function runOrderJob(worker: WorkerDeps, job: OrderJob): Promise<void> {
  if ('buyerRef' in job) return reviewBuyerRecord(worker, job.merchantKey, job.buyerRef);
  if ('mailbox' in job) {
    const merchant = await worker.merchants.byKey(job.merchantKey);
    return merchant && sendOrderLinks(worker, merchant, job.mailbox);
  }

  const deps = { ...worker, log: worker.log.with({ invoiceNumber: job.invoiceNumber }) };
  const [merchant, seen] = await Promise.all([
    deps.merchants.byKey(job.merchantKey),
    readOrder(deps.orders, job.merchantKey, job.invoiceNumber),
  ]);
  if (!merchant || !seen) return;

  // What needs nothing from PayU comes first, so that PayU being down delays no delivery.
  let order = await tryStep(deps, seen, completeCheckout);
  // Before the events, which carry the documents' numbers.
  order = await issueDocuments(deps, merchant, order);
  order = await deliverDueEvents(deps, merchant, order);
  order = await tryStep(deps, order, restockRefunds);
  order = await tryStep(deps, order, updateStock);
  order = await tryStep(deps, order, (_, paid) => countPaidOrder(deps, merchant, paid));
  order = await remindIfUncollected(deps, order);
  order = await tryStep(deps, order, (_, paid) => checkStoreOrder(deps, merchant, paid, job.changedInStore));
  order = await tryStep(deps, order, updateLists);

  const now = deps.clock.now();
  const { askedFrom, newerThan } = job;
  const isAnswered =
    newerThan === undefined ? wasJustChecked(order, now) : (order.checkedAt ?? 0) > newerThan;
  if ((order.nextCheckAt ?? Infinity) <= now) await recheckOrder(deps, order);
  else if (askedFrom && !isAnswered) await checkOnReturn(deps, merchant, order, askedFrom);
}
