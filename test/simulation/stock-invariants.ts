import { entryId } from '../../functions/inventory/stock';
import { MINUTE } from '../../functions/platform/clock';
import { sum } from '../../functions/platform/collections';
import { COUNTED, unitsOf } from './merchant';
import { flaggedAt } from './store';

const LONGEST_LINK_MS = 30 * MINUTE;
/** The sweeper's time to find a payment made in a link's last second. */
const GRACE_MS = 3 * MINUTE;

const oversoldEvent = ({ events }) => events.find(({ reason }) => reason === 'oversold');

function* nothingIsOversold({ aws, merchant, received }, seen) {
  const paid = aws.orders().filter(({ paidAt }) => paidAt);
  const wasTold = (order) => received.some(({ id }) => id === oversoldEvent(order)?.id);
  const lines = paid.filter((order) => !wasTold(order)).flatMap(({ bill }) => bill.lines);
  for (const id of COUNTED) {
    if (unitsOf(lines, id) > merchant.stocked[id]) yield 'More units were sold than there were.';
  }
  for (const order of paid.filter(oversoldEvent)) {
    const purchase = seen.purchases.get(order.buyerRef);
    // A late payment on an older link takes over its checkout's hold, which makes this one the second payment.
    const followsLatePayment =
      order.events.some(({ reason }) => reason === 'second_paid_order') &&
      paid.some(
        (other) => other !== order && other.closedAt && seen.purchases.get(other.buyerRef) === purchase,
      );
    const wasStillHeld = !order.closedAt && oversoldEvent(order).at < order.expiresAt + GRACE_MS - MINUTE;
    if (wasStillHeld && !followsLatePayment) yield 'A payment on a live link found its units gone.';
  }
}

function* holdsFitTheStock({ aws, merchant }) {
  for (const { at, item } of aws.stockHistories().flat()) {
    const holds = Object.values(item).filter(({ until }) => at < until);
    if (sum(holds.map(({ units }) => units)) > merchant.stocked[item.sk])
      yield 'Links held more units than there were.';
  }
}

/** By the end every link is dead, so only the sales that the count leaves out may be subtracted, each once. */
function* unsoldStockComesBack({ aws, merchant }, onSale) {
  const isSeen = (order, id) =>
    order.storeOrder
      ? order.storeOrder.acceptedAt <= merchant.readAt()
      : Math.max(order.deliveredAt, flaggedAt(order) ?? 0) <= merchant.changedAt[id];
  for (const id of COUNTED) {
    const unseen = aws
      .orders()
      .filter((order) => order.paidAt && !isSeen(order, id))
      .flatMap(({ bill }) => bill.lines);
    const [left, expected] = [
      onSale.get(id).stockQuantity,
      Math.max(0, merchant.counts[id] - unitsOf(unseen, id)),
    ];
    if (left !== expected) yield `With every link dead, ${left} units are on sale and not ${expected}.`;
  }
}

function* holdsEndWithTheirLinks({ aws, isCalm }) {
  for (const order of aws.orders()) {
    const diedAt = order.history.find(({ state }) => !['creating', 'open'].includes(state))?.at ?? Infinity;
    const limit = Math.min(order.expiresAt, isCalm ? diedAt : Infinity) + GRACE_MS;
    const isCounted = COUNTED.some((id) => unitsOf(order.bill.lines, id) > 0);
    if (isCounted && order.expiresAt > order.createdAt + LONGEST_LINK_MS)
      yield 'A link that holds stock lived too long.';

    for (const versions of aws.stockHistories()) {
      const holdsIn = ({ item }) =>
        Object.entries(item).filter(([name]) => name.startsWith(entryId('hold', order.invoiceNumber)));
      const last = versions.findLastIndex((version) => holdsIn(version).length > 0);
      if (last < 0) continue;
      const removedAt = versions[last + 1]?.at ?? Infinity;
      const endedAt = Math.min(removedAt, Math.max(...holdsIn(versions[last]).map(([, { until }]) => until)));
      if (endedAt > limit || (isCalm && removedAt === Infinity)) yield 'A hold outlived its link.';
    }
    if (order.holds) yield "An order's holds were never released.";
  }
}

export async function stockViolations(world, seen) {
  return [
    ...nothingIsOversold(world, seen),
    ...holdsFitTheStock(world),
    ...holdsEndWithTheirLinks(world),
    ...unsoldStockComesBack(world, await world.merchant.onSale()),
  ];
}
