import {
  type BuyerRecord,
  type BuyerStore,
  changeBuyerRecord,
  deleteBuyerRecord,
  isUsable,
  keptAtLeastUntil,
  readBuyerRecord,
  withReviewDueAt,
} from '../buyers/store';
import type { OrderDeps } from '../orders/deps';
import { hasUnsettledAttempt, type Order } from '../orders/order';
import { recheckOrder } from '../orders/recheck';
import { detailsNeededUntil, unpaidDetailsLimit } from '../orders/retention';
import { readOrder } from '../orders/store';
import { DAY, HOUR } from '../platform/clock';
import type { Table } from '../platform/table';

export async function ordersOnRef(
  orders: Table,
  { merchantKey, invoiceNumbers }: BuyerRecord,
): Promise<Order[]> {
  const found = await Promise.all(invoiceNumbers.map((invoice) => readOrder(orders, merchantKey, invoice)));
  return found.filter((order) => order !== undefined);
}

/** Before an unpaid order's details are deleted, PayU must confirm that it is still unpaid. */
function needsFinalCheck(order: Order, now: number): boolean {
  const { paymentLink, paidAt, checkedAt = 0 } = order;
  const until = detailsNeededUntil(order);
  return paymentLink !== undefined && paidAt === undefined && checkedAt < until && until <= now;
}

/** Details stay while an attempt is pending, and for a limited time while PayU cannot be asked. */
async function retentionDeadline(deps: OrderDeps, seen: Order, now: number): Promise<number> {
  const order = needsFinalCheck(seen, now) ? await recheckOrder(deps, seen) : seen;
  if (order.paidAt === undefined && hasUnsettledAttempt(order))
    return Math.max(detailsNeededUntil(order), now + HOUR);
  if (!needsFinalCheck(order, now)) return detailsNeededUntil(order);
  return Math.min(order.nextCheckAt ?? now, unpaidDetailsLimit(order));
}

/** Deletes a ref's details if nothing needs them any more, or else sets when to look again. */
export async function reviewBuyerRecord(
  deps: OrderDeps & BuyerStore,
  merchantKey: string,
  buyerRef: string,
): Promise<void> {
  const { buyers, clock, log } = deps;
  const record = await readBuyerRecord(buyers, merchantKey, buyerRef);
  if (!record) return;
  const orders = await ordersOnRef(deps.orders, record);
  const now = clock.now();
  const needs = await Promise.all(orders.map((order) => retentionDeadline(deps, order, now)));
  const neededUntil = Math.max(isUsable(record, now) ? record.usableUntil : 0, ...needs);

  if (neededUntil <= now) {
    if (await deleteBuyerRecord(buyers, record)) log.info('Buyer details deleted');
    return;
  }
  // Details are kept at least a day after any change to an order, so a daily check is never late.
  await changeBuyerRecord(buyers, record, (current) =>
    current.version === record.version
      ? withReviewDueAt(keptAtLeastUntil(current, neededUntil), Math.min(neededUntil, now + DAY))
      : undefined,
  );
}
