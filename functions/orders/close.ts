import { PayuError } from '../payu/errors';
import { deactivateLink } from '../payu/links';
import { MINUTE } from '../platform/clock';
import { ShopError } from '../platform/errors';
import { payuSession, recordChange, type OrderDeps } from './deps';
import { attemptStatus, captures, isOpen, type Order } from './order';
import { withCheckDueBy } from './schedule';
import { settleOrder } from './settle';
import { changeOrder, rereadOrder } from './store';
import { move } from './transitions';

const FIRST_POLL_MS = 50;
const SLOWEST_POLL_MS = 1000;

export function isLeased(order: Order, now: number): boolean {
  return order.state === 'creating' && now < (order.leaseUntil ?? 0);
}

/** Waits while another caller is asking PayU for this order's link. */
export async function awaitLease({ orders, clock, deadline }: OrderDeps, seen: Order): Promise<Order> {
  let order = seen;
  for (
    let pause = FIRST_POLL_MS;
    isLeased(order, clock.now());
    pause = Math.min(pause * 2, SLOWEST_POLL_MS)
  ) {
    if (clock.now() + pause >= deadline) throw new PayuError('unknown');
    await clock.sleep(pause);
    order = await rereadOrder(orders, order);
  }
  return order;
}

function paymentUnderWay(order: Order): ShopError {
  const message =
    attemptStatus(order) === 'wrong_amount'
      ? `A payment of another amount reached order ${order.invoiceNumber}, so please contact the seller before paying again.`
      : // No number, which would lead to a link that may be for someone else's details.
        'A payment for this order is under way, so please wait for its result and do not pay again.';
  return new ShopError('ORDER_NOT_ALLOWED', message, { reason: 'payment_under_way' });
}

function refuseIfMoneyMoved(order: Order): Order {
  const status = attemptStatus(order);
  if (status === 'under_way' || status === 'wrong_amount') throw paymentUnderWay(order);
  return order;
}

/** From here on the link is not offered to anyone, and the sweeper sees the closing through. */
export function markedClosing(order: Order, now: number): Order | undefined {
  return isOpen(order) && !order.closing
    ? withCheckDueBy({ ...order, closing: true }, now + MINUTE)
    : undefined;
}

async function markClosing(deps: OrderDeps, seen: Order): Promise<Order> {
  let order = seen;
  do {
    const unleased = await awaitLease(deps, order);
    const now = deps.clock.now();
    ({ order } = await changeOrder(deps.orders, unleased, (each) =>
      isLeased(each, now) ? undefined : markedClosing(each, now),
    ));
  } while (isLeased(order, deps.clock.now()));
  return order;
}

/**
 * Returns the order either paid, or with PayU's word that its link is dead and no payment is under way.
 * Anything short of that throws, so a caller that goes on to make another link cannot be paid twice.
 */
export async function closeOrder(deps: OrderDeps, seen: Order): Promise<Order> {
  let order = seen;
  if (order.state === 'open' && !order.closing) {
    // Look first: a link is not pulled from under a buyer who is paying.
    order = refuseIfMoneyMoved(await settleOrder(deps, order));
  }
  if (order.paidAt !== undefined) return order;

  order = await markClosing(deps, order);
  const link = await deactivateLink(payuSession(deps, order), { ...order, currency: order.bill.currency });
  order = await settleOrder(deps, order);
  if (order.paidAt !== undefined) return order;
  // The link's takings can show before its list of attempts does.
  if (link?.hasCollected && captures(order).length === 0) throw paymentUnderWay(order);
  if ((link?.isActive && !link.hasCollected) || (!link && order.paymentLink)) {
    throw new PayuError('refused', {
      message: 'PayU did not cancel the earlier link, so please try again in a moment.',
    });
  }

  const now = deps.clock.now();
  return refuseIfMoneyMoved(
    await recordChange(deps, order, (current) =>
      isOpen(current) ? move(current, 'closed', now) : undefined,
    ),
  );
}
