// Shopify's orders, behind a second app. Traps: `loseReply` makes the order and hangs up, and `refuse` and
// `tooMany` answer with a user error. It never refuses a repeat, and sends each webhook once.
import { shopify } from './shopify';
import { failure, springs } from './store';

const orderSecrets = { clientId: 'orders-client', clientSecret: 'shpss_orders' };
const ORDERS_TOKEN = 'shpat_orders';
const ORDER_OPERATIONS = /^(?:query|mutation) (Scopes|DefineOrderId|FindOrder|CreateOrder|ReadOrder)\b/;

const paise = (bag) => Math.round(Number(bag?.shopMoney.amount ?? 0) * 100);
const sumOf = (list = [], amountOf) => list.reduce((sum, each) => sum + amountOf(each), 0);
const bag = (amount, { currency }) => ({
  shopMoney: { amount: String(amount / 100), currencyCode: currency },
});
const refusal = (code, field, message) => ({ order: null, userErrors: [{ code, field, message }] });

function variantIn({ products, anyItem }, gid) {
  if (anyItem) return anyItem;
  const id = Number(gid.split('/').at(-1));
  return products
    .flatMap((product) => product.variants ?? product)
    .find((each) => {
      const isOwnVariant = products.includes(each);
      return each.id + (isOwnVariant ? 9000 : 0) === id;
    });
}

/** Shopify adds the order up itself, whatever was paid. */
function totalOf({ lineItems, shippingLines, discountCode, taxesIncluded }) {
  const delivery = sumOf(shippingLines, ({ priceSet }) => paise(priceSet));
  const taxLines = [...lineItems, ...shippingLines].flatMap((line) => line.taxLines ?? []);
  return (
    sumOf(lineItems, ({ priceSet, quantity }) => paise(priceSet) * quantity) -
    paise(discountCode?.itemFixedDiscountCode?.amountSet) +
    (discountCode?.freeShippingDiscountCode ? 0 : delivery) +
    (taxesIncluded ? 0 : sumOf(taxLines, ({ priceSet }) => paise(priceSet)))
  );
}

const created = (order, store) =>
  order && {
    legacyResourceId: String(order.id),
    name: order.name,
    originalTotalPriceSet: bag(order.total, store),
  };

function createOrder({ order: input, options }, store) {
  if (springs(store, 'tooMany')) return refusal(null, null, 'Too many attempts. Please try again later.');
  if (springs(store, 'refuse'))
    return refusal('INVALID', ['order', 'shippingAddress'], `${input.shippingAddress.address1} is not valid`);
  const variants = input.lineItems.map(({ variantId }) => variantIn(store, variantId));
  if (variants.includes(undefined))
    return refusal('INVALID', ['order', 'lineItems'], 'Line items is invalid');

  const total = totalOf(input);
  const order = {
    id: 5001 + store.orders.length,
    name: `#${1001 + store.orders.length}`,
    input,
    invoiceNumber: input.sourceIdentifier,
    customId: store.hasDefinition ? input.metafields[0].value : undefined,
    items: input.lineItems.map(({ quantity }, at) => [variants[at].id, quantity]),
    total,
    isPaid: sumOf(input.transactions, ({ amountSet }) => paise(amountSet)) >= total,
    isTest: input.test ?? false,
    refunded: 0,
    fulfillments: [],
  };
  store.orders.push(order);
  for (const [at, { id, stock }] of variants.entries()) {
    if (stock !== undefined && (options?.inventoryBehaviour ?? 'BYPASS') !== 'BYPASS')
      store.update(id, { stock: stock - input.lineItems[at].quantity });
  }
  return { order: created(order, store), userErrors: [] };
}

function resolve(operation, variables, store) {
  switch (operation) {
    case 'DefineOrderId': {
      const userErrors = store.hasDefinition ? [{ code: 'TAKEN' }] : [];
      store.hasDefinition = true;
      return { metafieldDefinitionCreate: { userErrors } };
    }
    case 'FindOrder': {
      const order = store.orders.find(({ customId }) => customId === variables.customId.value);
      return { orderByIdentifier: created(order, store) ?? null };
    }
    case 'CreateOrder':
      return { orderCreate: createOrder(variables, store) };
    case 'ReadOrder': {
      const order = store.orders.find(({ id }) => variables.id === `gid://shopify/Order/${id}`);
      if (!order) return { order: null };
      const { cancelledAt = null, refunded, fulfillments } = order;
      return { order: { cancelledAt, totalRefundedSet: bag(refunded, store), fulfillments } };
    }
  }
}

export const shopifyWithOrders = {
  ...shopify,
  orderSecrets,

  /** `lines` are positions in the order, each with a quantity. */
  ship(order, carrier, number, lines = order.items.map(([, quantity], at) => [at, quantity])) {
    const nodes = lines.map(([at, quantity]) => {
      const { properties } = order.input.lineItems[at];
      return {
        quantity,
        lineItem: { customAttributes: properties.map(({ name, value }) => ({ key: name, value })) },
      };
    });
    order.fulfillments.push({
      legacyResourceId: `${order.id}${order.fulfillments.length}`,
      status: 'SUCCESS',
      deliveredAt: null,
      trackingInfo: [{ company: carrier, number, url: null }],
      fulfillmentLineItems: { nodes },
    });
  },
  cancel: (order) => void (order.cancelledAt = '2027-01-01T00:00:00Z'),
  orderEvent: ({ id, invoiceNumber }, secret = orderSecrets.clientSecret) =>
    shopify.event('orders/updated', JSON.stringify({ id, source_identifier: invoiceNumber }), secret),

  answer(request, store) {
    const { path, headers, body } = request;
    if (path === '/admin/oauth/access_token') {
      const { client_id: id, client_secret: secret } = Object.fromEntries(new URLSearchParams(body));
      const isOrdersApp = id === orderSecrets.clientId && secret === orderSecrets.clientSecret;
      return isOrdersApp
        ? { body: { access_token: ORDERS_TOKEN, expires_in: 86399 } }
        : shopify.answer(request, store);
    }
    const { query, variables } = JSON.parse(body);
    const operation = ORDER_OPERATIONS.exec(query)?.[1];
    if (!operation) return shopify.answer(request, store);

    const token = headers['x-shopify-access-token'];
    if (token !== ORDERS_TOKEN && !store.knowsToken(token)) return failure(401);
    const mayWrite = token === ORDERS_TOKEN && !store.isReadOnly;
    const accessScopes = [{ handle: mayWrite ? 'write_orders' : 'read_products' }];
    if (operation === 'Scopes') return { body: { data: { currentAppInstallation: { accessScopes } } } };
    if (!mayWrite)
      return { body: { errors: [{ message: 'Access denied', extensions: { code: 'ACCESS_DENIED' } }] } };
    const data = resolve(operation, variables, store);
    return operation === 'CreateOrder' && springs(store, 'loseReply') ? 'hang up' : { body: { data } };
  },
};
