import { isDeepStrictEqual } from 'node:util';
import { DAY, HOUR, MINUTE } from '../../functions/platform/clock';
import { RETENTION_DAYS } from './world';

// Each check compares what chatshop stored and sent with the PayU simulator's own ledger.

/** The sweeper's tick, an index that lags, and a run of faults. */
const DELETION_SLACK_MS = 30 * MINUTE;

const total = (items) => items.reduce((sum, { amount }) => sum + amount, 0);

/** Run after every call to PayU. A create that lands after its caller gave up counts once a buyer has seen it. */
export function* onePayableLinkPerPurchase({ aws, payu, lateLinks }, seen) {
  const refOf = new Map(aws.orders().map(({ invoiceNumber, buyerRef }) => [invoiceNumber, buyerRef]));
  const isKnown = ({ invoiceNumber }) =>
    !lateLinks.has(invoiceNumber) || seen.links.some((link) => link.invoiceNumber === invoiceNumber);
  const refs = payu
    .links()
    .filter((link) => link.payable && isKnown(link))
    .map(({ invoiceNumber }) => refOf.get(invoiceNumber));
  if (refs.includes(undefined)) yield 'PayU has a link for an order that was never stored.';
  if (new Set(refs.map((ref) => seen.purchases.get(ref))).size < refs.length)
    yield 'A purchase has two payable links.';
}

function* moneyAgrees(order, captures, events) {
  const recorded = order.attempts.filter(({ outcome }) => outcome === 'captured').map(({ payuId }) => payuId);
  if (!isDeepStrictEqual(recorded.sort(), captures.map(({ payuId }) => payuId).sort())) {
    yield `PayU has ${captures.length} captures and ${recorded.length} are recorded.`;
  }
  for (const { payuId } of captures) {
    const about = events.filter(
      ({ type, data }) =>
        data.payuId === payuId && (type === 'order.paid' || /second_capture|wrong_amount/.test(data.reason)),
    );
    const count = new Set(about.map(({ id }) => id)).size;
    if (count !== 1) yield `A capture reached the merchant under ${count} event ids.`;
  }

  const payments = captures.filter(({ amount }) => amount === order.bill.total);
  const paidIds = new Set(events.filter(({ type }) => type === 'order.paid').map(({ id }) => id));
  if (order.paidAt && !payments.some(({ payuId }) => payuId === order.payuId))
    yield 'An order is paid with no capture of the right amount.';
  if (paidIds.size !== Math.min(payments.length, 1))
    yield `${payments.length} payments gave ${paidIds.size} order.paid events.`;
  if (['creating', 'open'].includes(order.state)) yield 'An order never closed.';

  const refunded = total(
    payments.flatMap(({ refunds }) => refunds.filter(({ state }) => state === 'success')),
  );
  const announced = Math.max(0, ...events.map(({ data }) => data.refundedAmount));
  if (
    payments.length === 1 &&
    (announced !== refunded || (order.state === 'refunded') !== (refunded === order.bill.total))
  ) {
    yield `PayU refunded ${refunded}, but the merchant heard ${announced} and the order is ${order.state}.`;
  }
}

function* parcelCanBeSent(world, seen, order, captures, events) {
  const first = events.find(({ type }) => type === 'order.paid');
  if (!first) return;
  const { createdAt: startedAt, capturedAt } = captures.find(({ payuId }) => payuId === order.payuId);
  const typed = seen.details.get(order.buyerRef);
  if (first.data.buyer && !isDeepStrictEqual(first.data.buyer, typed))
    yield "An order carries another ref's details.";
  // Details go a day after a link closes. Only a payment that is begun later still can find them gone.
  if (!first.data.buyer && startedAt < (order.closedAt ?? order.expiresAt) + DAY)
    yield 'A payment lost its address.';
  if (!first.data.buyer && !events.some(({ data }) => data.reason === 'details_gone'))
    yield 'A lost address was not raised.';

  const { txnsLagSeconds } = world.payu.switches;
  const isFresh = capturedAt < Math.min(order.closedAt ?? order.expiresAt, order.createdAt + 30 * MINUTE);
  const limit = 3 * MINUTE + txnsLagSeconds * 1000;
  const isAllUp = world.isCalm && capturedAt > Math.max(world.outageEndsAt, world.verifiesFrom);
  if (isAllUp && isFresh && first.receivedAt > capturedAt + limit) {
    yield 'With no faults, a payment on a fresh link took over three minutes to arrive.';
  }
}

function detailsLimit({ received: events, hasGst, notifications, store }, order, deletedAt) {
  if (!order.paidAt || order.paidAt > deletedAt) return (order.closedAt ?? order.expiresAt) + DAY;
  const acknowledged = events.findLast(
    ({ type, data }) => type === 'order.paid' && data.invoiceNumber === order.invoiceNumber,
  );
  const days = hasGst || notifications || store ? RETENTION_DAYS : 1;
  return acknowledged ? acknowledged.receivedAt + days * DAY : order.paidAt + RETENTION_DAYS * DAY;
}

function* detailsAreDeleted(world, seen) {
  const { aws, payu, timeline, verifiesFrom } = world;
  const attemptsOn = (order) =>
    payu.attempts().filter(({ invoiceNumber }) => invoiceNumber === order.invoiceNumber);
  const wasAttempted = (order) => attemptsOn(order).length > 0;
  // An old attempt is asked about every six hours, and the details are reviewed every hour.
  const pendingUntil = (order) =>
    Math.max(0, ...attemptsOn(order).map(({ payuId }) => (seen.pendingUntil.get(payuId) ?? 0) + 7 * HOUR));
  for (const versions of aws.refHistories()) {
    const record = versions.findLast(({ item }) => item).item;
    if (!record.details) continue;
    const deletedAt = versions.at(-1).item ? timeline.now() : versions.at(-1).at;
    const orders = aws.orders().filter(({ invoiceNumber }) => record.invoiceNumbers.includes(invoiceNumber));
    const limit = Math.max(
      record.usableUntil,
      // Details wait for PayU's word on an attempt, which by then is asked for hourly, and may meet faults.
      orders.some(wasAttempted) ? verifiesFrom + 4 * HOUR : 0,
      ...orders.map(pendingUntil),
      ...orders.map((order) => detailsLimit(world, order, deletedAt)),
    );
    if (deletedAt > limit + DELETION_SLACK_MS)
      yield `Buyer details outlived their limit by ${Math.round((deletedAt - limit) / MINUTE)} minutes.`;
  }
}

/** Run once everything has had days to settle. */
export function* finalViolations(world, seen) {
  const orders = world.aws.orders();
  for (const order of orders) {
    const ofOrder = ({ invoiceNumber }) => invoiceNumber === order.invoiceNumber;
    const captures = world.payu
      .attempts()
      .filter((attempt) => ofOrder(attempt) && attempt.state === 'captured');
    const events = world.received.filter(({ data }) => ofOrder(data));
    yield* moneyAgrees(order, captures, events);
    yield* parcelCanBeSent(world, seen, order, captures, events);
  }
  for (const purchase of new Set(seen.purchases.values())) {
    const paid = orders.filter(({ buyerRef, paidAt }) => seen.purchases.get(buyerRef) === purchase && paidAt);
    const raised = paid.filter(({ invoiceNumber }) =>
      world.received.some(
        ({ data }) => data.invoiceNumber === invoiceNumber && data.reason === 'second_paid_order',
      ),
    );
    if (raised.length !== Math.max(0, paid.length - 1))
      yield `A purchase was paid ${paid.length} times, and ${raised.length} were raised as a second payment.`;
  }
  yield* detailsAreDeleted(world, seen);
}
