import { type BuyerStore, changeBuyerRecord, keptAtLeastUntil, readBuyerRecord } from '../buyers/store';
import { markedClosing } from '../orders/close';
import { enqueueOrder, recordChange, type OrderDeps } from '../orders/deps';
import type { Order } from '../orders/order';
import { detailsNeededUntil } from '../orders/retention';
import { withCheckDueBy } from '../orders/schedule';
import { changeOrder, readOrder } from '../orders/store';
import { move } from '../orders/transitions';

/** After a late payment on an older link, the link that replaced it must not be paid too. */
async function closeSuccessor(deps: OrderDeps, merchantKey: string, invoiceNumber: string): Promise<void> {
  const successor = await readOrder(deps.orders, merchantKey, invoiceNumber);
  if (!successor) return;
  const now = deps.clock.now();
  const { order, changed } = await changeOrder(deps.orders, successor, (current) => {
    const closing = markedClosing(current, now);
    return closing && withCheckDueBy(closing, now);
  });
  if (changed) await enqueueOrder(deps, order);
}

/** Marks a paid order's ref as spent. Safe to repeat: the order stays due until its last step is stored. */
export async function spendRef(deps: OrderDeps & BuyerStore, paid: Order): Promise<Order> {
  const { merchantKey, buyerRef, invoiceNumber } = paid;
  const seen = await readBuyerRecord(deps.buyers, merchantKey, buyerRef);
  const { item: record } = seen
    ? await changeBuyerRecord(deps.buyers, seen, (current) =>
        keptAtLeastUntil({ ...current, spentBy: current.spentBy ?? invoiceNumber }, detailsNeededUntil(paid)),
      )
    : { item: undefined };

  const current = record?.invoiceNumbers.at(-1);
  if (current && current !== invoiceNumber) await closeSuccessor(deps, merchantKey, current);

  const problem = !record ? 'details_missing' : record.spentBy !== invoiceNumber && 'ref_already_spent';
  const now = deps.clock.now();
  return recordChange(deps, paid, (order) =>
    order.refSpent ? undefined : { ...(problem ? move(order, problem, now) : order), refSpent: true },
  );
}
