import { type BuyerStore, changeBuyerRecord, keptAtLeastUntil, readBuyerRecord } from '../buyers/store';
import { changeCheckout, type Checkout, checkoutOfRef, readCheckout } from '../checkout/store';
import { recordUse } from '../discounts/uses';
import type { CounterDeps } from '../insight/counters';
import { releaseHolds } from '../inventory/holds';
import { recordSale } from '../inventory/sales';
import type { InventoryDeps } from '../inventory/stock';
import { markedClosing } from '../orders/close';
import { enqueueOrder, type OrderDeps, recordChange } from '../orders/deps';
import type { Order } from '../orders/order';
import { detailsNeededUntil } from '../orders/retention';
import { withCheckDueBy } from '../orders/schedule';
import { changeOrder, readOrder } from '../orders/store';
import { move, type Trigger } from '../orders/transitions';

type Deps = OrderDeps & BuyerStore & InventoryDeps & CounterDeps;

/** After a late payment on an older link, the link that replaced it must not be paid too. */
async function closeSuccessor(
  deps: OrderDeps,
  { merchantKey, orderIds }: Checkout,
  paid: Order,
): Promise<void> {
  const latest = orderIds.at(-1);
  const successor =
    latest && latest !== paid.invoiceNumber && (await readOrder(deps.orders, merchantKey, latest));
  if (!successor) return;
  const now = deps.clock.now();
  const { order, changed } = await changeOrder(deps.orders, successor, (current) => {
    const closing = markedClosing(current, now);
    return closing && withCheckDueBy(closing, now);
  });
  if (changed) await enqueueOrder(deps, order);
}

/** Marks the checkout as paid and the ref as spent. Either may be gone, after a very late payment. */
async function markPaid(deps: Deps, paid: Order): Promise<{ checkout?: Checkout; hasDetails: boolean }> {
  const { merchantKey, buyerRef, invoiceNumber } = paid;
  const record = await readBuyerRecord(deps.buyers, merchantKey, buyerRef);
  const seen = await (record
    ? checkoutOfRef(deps, record)
    : readCheckout(deps.orders, merchantKey, paid.checkoutId));
  const [checkout, spent] = await Promise.all([
    seen &&
      changeCheckout(deps, seen, (each) => (each.paidBy ? undefined : { ...each, paidBy: invoiceNumber })),
    record &&
      changeBuyerRecord(deps.buyers, record, (each) =>
        keptAtLeastUntil({ ...each, spentBy: each.spentBy ?? invoiceNumber }, detailsNeededUntil(paid)),
      ),
  ]);
  return { checkout, hasDetails: spent?.item !== undefined };
}

/** What follows a payment, once for each order. Safe to repeat: the order stays due until the last step is stored. */
export async function completeCheckout(deps: Deps, paid: Order): Promise<Order> {
  const { paidAt, holds, bill } = paid;
  if (paidAt === undefined || paid.refSpent) return paid;
  const { checkout, hasDetails } = await markPaid(deps, paid);
  if (checkout) await closeSuccessor(deps, checkout, paid);

  const isSecond = checkout !== undefined && checkout.paidBy !== paid.invoiceNumber;
  // A second payment must not take over what is held for the first.
  const ownOrders = isSecond ? [] : (checkout?.orderIds ?? []);
  const sale = await recordSale(deps, { ...paid, paidAt }, { items: bill.lines, holds, ownOrders });
  // The sale has replaced the holds on stock, but not those counted against the caller and its address.
  if (holds) await releaseHolds(deps, { ...paid, holds: { ...holds, lines: [] } });
  const use = await recordUse(deps, paid, {
    ownOrders,
    isFinished: async (id) => (await readOrder(deps.orders, paid.merchantKey, id))?.refSpent === true,
  });

  const wasLate = paid.closedAt !== undefined || paidAt > paid.expiresAt;
  const problems: (Trigger | false)[] = [
    isSecond && 'checkout_already_paid',
    !hasDetails && 'details_missing',
    (sale.oversold || (wasLate && sale.withdrawn)) && 'stock_missing',
    use.overLimit && 'code_used_up',
  ];
  const now = deps.clock.now();
  return recordChange(deps, paid, (order) => {
    if (order.refSpent) return undefined;
    const flagged = problems.reduce((each, problem) => (problem ? move(each, problem, now) : each), order);
    return {
      ...flagged,
      refSpent: true,
      holds: undefined,
      buyerHashes: undefined,
      sales: sale.lines.length > 0 ? sale.lines : undefined,
    };
  });
}
