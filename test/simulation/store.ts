// Loaded now, because loading one in mid-run takes real time, and a seed would not repeat.
import '@aws-sdk/client-lambda';
import 'libphonenumber-js/min';
import { HOUR, MINUTE } from '../../functions/platform/clock';
import { shopifyWithOrders } from '../platforms/stores/shopify-orders';
import { createStore } from '../platforms/stores/store';
import { woocommerceWithOrders } from '../platforms/stores/woocommerce-orders';

export const STORE_URL = 'http://127.0.0.1:7';
const TRAPS = ['loseReply', 'loseReply', 'refuse', 'tooMany', 'crash', 'leaveDraft', 'leaveEmptyDraft'];

/** When the merchant was told that the store may lack the order. */
export const flaggedAt = ({ events }) =>
  events.find(({ reason }) => reason === 'store_refused' || reason === 'store_unreachable')?.at;

/** The Shopify or WooCommerce stand-in with no socket in front. Its stock is kept by the merchant's feed. */
export function createOrderStore({ timeline, random, isCalm }, sendWebhook) {
  const platform = random.pick([shopifyWithOrders, woocommerceWithOrders]);
  const store = Object.assign(createStore(platform, { clock: timeline }), { anyItem: { id: 1 } });
  const downUntil = timeline.now() + random.pick([0, 0, 0, 0, 20 * MINUTE, 30 * HOUR]);
  const shipping = new Set();

  function ship(order) {
    platform.ship(order, 'Delhivery', `DL${order.id}`);
    if (random.chance(0.5)) sendWebhook(platform.orderEvent(order));
  }

  function outside(target, { method, headers, body = '' }) {
    const { pathname: path, searchParams } = new URL(target);
    const request = { method, headers, path, query: Object.fromEntries(searchParams), body: String(body) };
    const operation = /"(?:query|mutation) (\w+)/.exec(request.body)?.[1];
    async function run() {
      if (timeline.now() < downUntil) return new Response(null, { status: 503 });
      store.traps = !isCalm && random.chance(0.6) ? { [random.pick(TRAPS)]: 1 } : {};
      const reply = platform.answer(request, store);
      for (const order of store.orders.filter((each) => each.isPaid && !shipping.has(each))) {
        shipping.add(order);
        timeline.after(random.between(MINUTE, HOUR), () => ship(order));
      }
      if (reply === 'hang up') return new Response(null, { status: 502 });
      return Response.json(reply.body, { status: reply.status });
    }
    return { site: `store ${operation ?? `${method} ${path.replace(/^.*\/v3|\d+/g, '')}`}`, run };
  }

  const { orders } = store;
  return { orders, downUntil, outside, source: platform.source(STORE_URL), secrets: platform.orderSecrets };
}

export const isInStore = ({ store }, { invoiceNumber }) =>
  store.orders.some((copy) => copy.invoiceNumber === invoiceNumber && copy.isPaid);

/** Compares the store's own orders with PayU's ledger, and with what the merchant was told. */
export function* storeViolations({ store, aws, payu, received, isCalm }) {
  for (const order of store ? aws.orders() : []) {
    const { invoiceNumber, bill } = order;
    const copies = store.orders.filter((copy) => copy.invoiceNumber === invoiceNumber);
    const paid = copies.find(({ isPaid }) => isPaid);
    const told = received.flatMap(({ data }) => (data.invoiceNumber === invoiceNumber ? data.reason : []));
    const isCaptured = payu
      .attempts()
      .some(
        (each) =>
          each.invoiceNumber === invoiceNumber && each.state === 'captured' && each.amount === bill.total,
      );
    const isFlagged = told.includes('store_refused') || told.includes('store_unreachable');

    if (copies.length > 1) yield 'An order is in the store twice.';
    if (copies.length > 0 && !isCaptured) yield 'An unpaid order is in the store.';
    if (isCaptured && !paid && !isFlagged && order.state !== 'refunded')
      yield 'A paid order is neither in the store nor flagged.';
    if (isFlagged && isCalm && store.downUntil < order.paidAt && !told.includes('details_gone'))
      yield 'With no faults, an order did not reach the store.';
    if (!paid || isFlagged) continue;
    if (paid.total !== bill.total) yield "The store's total is not what was paid.";
    if (order.state === 'paid' && !order.shipments) yield "The store's shipment never came back.";
    if (order.state === 'refunded' && !order.shipments && !told.includes('store_not_refunded'))
      yield 'The store has a refunded order, and the merchant was not told.';
  }
}
