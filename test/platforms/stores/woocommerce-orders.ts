// WooCommerce's orders, behind a second key. It works out tax itself from `store.taxRates`, has no filter on meta
// data, and sends each webhook once. Traps: `loseReply` makes the order and hangs up, `crash` leaves it unpaid,
// `leaveDraft` and `leaveEmptyDraft` answer with an error that names a draft, and `refuse` makes nothing.
import { basic, failure, pageOf, springs } from './store';
import { woocommerce } from './woocommerce';

const orderSecrets = {
  consumerKey: 'ck_orders',
  consumerSecret: 'cs_orders',
  webhookSecret: 'woo-orders-hook',
};

const paise = (text) => Math.round(Number(text) * 100);
const decimal = (amount) => (amount / 100).toFixed(2);
const error = (status, code, message, data = {}) => ({
  status,
  body: { code, message, data: { status, ...data } },
});

function addUp(order, { taxRates }) {
  const taxOn = ({ total }) => Math.round((paise(total) * Number(taxRates?.[0].rate ?? 0)) / 100);
  for (const line of order.input.shipping_lines) line.total_tax = decimal(taxOn(line));
  const lines = [...order.input.line_items, ...order.input.shipping_lines];
  order.total = lines.reduce((sum, line) => sum + paise(line.total) + taxOn(line), 0);
}

/** A product with variations is no item without one. */
function itemIn(store, { product_id, variation_id }) {
  const product = store.anyItem ?? store.find(product_id);
  return product?.variants ? product.variants.find(({ id }) => id === variation_id) : product;
}

function pay(order, store) {
  if (!['pending', 'failed'].includes(order.status)) return;
  Object.assign(order, { status: 'processing', isPaid: true });
  for (const line of order.input.line_items) {
    const { id, stock } = itemIn(store, line);
    if (stock !== undefined) store.update(id, { stock: stock - line.quantity });
  }
}

const orderJson = ({ id, name, status, total, input, refunded }) => ({
  ...input,
  id,
  number: name.slice(1),
  status,
  total: decimal(total),
  refunds: refunded ? [{ id: 1, total: `-${decimal(refunded)}` }] : [],
});

function createOrder(input, store) {
  if (springs(store, 'refuse'))
    return error(400, 'rest_invalid_param', `${input.billing.address_1} is not valid`);
  const items = input.line_items.map((line) => [itemIn(store, line)?.id, line.quantity]);
  if (items.some(([id]) => !id)) return error(400, 'woocommerce_rest_invalid_product_id', 'No such product.');

  const id = 5001 + store.orders.length;
  const order = {
    id,
    name: `#${1001 + store.orders.length}`,
    input: { ...input, shipping_lines: input.shipping_lines.map((line) => ({ ...line, id })) },
    invoiceNumber: input.meta_data.find(({ key }) => key === 'chatshop_order')?.value,
    items,
    status: 'pending',
    isPaid: false,
    isTest: false,
    createdAt: store.now(),
    refunded: 0,
    trackings: [],
  };
  store.orders.push(order);
  const isEmpty = springs(store, 'leaveEmptyDraft');
  if (isEmpty) order.input.line_items = [];
  addUp(order, store);
  if (isEmpty || springs(store, 'leaveDraft')) {
    order.status = 'checkout-draft';
    return error(400, 'woocommerce_rest_error', 'A plugin failed.', { new_draft_order_id: id });
  }
  if (springs(store, 'crash')) return { status: 500, body: '<p>There has been a critical error.</p>' };
  if (input.set_paid) pay(order, store);
  return springs(store, 'loseReply') ? 'hang up' : { status: 201, body: orderJson(order) };
}

function updateOrder(order, { status = order.status, shipping_lines = [], set_paid }, store) {
  for (const line of shipping_lines)
    Object.assign(
      order.input.shipping_lines.find(({ id }) => id === line.id),
      line,
    );
  order.status = status;
  addUp(order, store);
  if (set_paid) pay(order, store);
  return { body: orderJson(order) };
}

function listOrders({ status = 'any', after, before, page = 1, per_page = 10 }, { orders }) {
  const isListed = (order) =>
    (status === 'any'
      ? !/^(checkout-draft|trash)$/.test(order.status)
      : status.split(',').includes(order.status)) &&
    !(order.createdAt <= Date.parse(`${after}Z`)) &&
    !(order.createdAt >= Date.parse(`${before}Z`));
  return { body: pageOf(orders.filter(isListed), page, per_page).map(orderJson) };
}

export const woocommerceWithOrders = {
  ...woocommerce,
  orderSecrets,

  ship(order, tracking_provider, tracking_number) {
    order.status = 'completed';
    if (tracking_number) order.trackings.push({ tracking_provider, tracking_number, tracking_link: '' });
  },
  cancel: (order) => void (order.status = 'cancelled'),
  orderEvent: (order, secret = orderSecrets.webhookSecret) =>
    woocommerce.event('order.updated', orderJson(order), secret),

  answer(request, store) {
    const { method, path, headers, query, body } = request;
    const isOrdersKey =
      headers.authorization === basic(orderSecrets.consumerKey, orderSecrets.consumerSecret);
    const [, api, id, part] = /wp-json\/([\w-]+)\/v3\/orders(?:\/(\w+))?(?:\/([\w-]+))?$/.exec(path) ?? [];
    if (!api) {
      const authorization = basic(woocommerce.secrets.consumerKey, woocommerce.secrets.consumerSecret);
      return woocommerce.answer(isOrdersKey ? { ...request, headers: { authorization } } : request, store);
    }
    if (!isOrdersKey || (method === 'POST' && store.isReadOnly)) return failure(401);
    if (id === 'batch') return { body: [] };
    if (!id) return method === 'POST' ? createOrder(JSON.parse(body), store) : listOrders(query, store);

    const order = store.orders.find((each) => each.id === Number(id));
    if (part && store.lacksTracking) return error(404, 'rest_no_route', 'No route was found.');
    if (!order) return error(404, 'woocommerce_rest_shop_order_invalid_id', 'Invalid ID.');
    if (part) return { body: order.trackings };
    return method === 'POST' ? updateOrder(order, JSON.parse(body), store) : { body: orderJson(order) };
  },
};
