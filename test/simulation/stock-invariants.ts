import { entryId } from '../../functions/inventory/stock';
import { MINUTE } from '../../functions/platform/clock';
import { COUNTED, unitsOf } from './merchant';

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
    const isSecond = paid.some((other) => other !== order && seen.purchases.get(other.buyerRef) === purchase);
    if (!order.closedAt && oversoldEvent(order).at < order.expiresAt && !isSecond)
      yield 'A payment on a live link found its units gone.';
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

export function* stockViolations(world, seen) {
  yield* nothingIsOversold(world, seen);
  yield* holdsEndWithTheirLinks(world);
}
