import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { close, listen } from '../../local/http';
import { BUYER } from '../support/shopper';
import { expectSchema, expectValidReply } from './schemas';

export const VERSION = '2026-08-25';
const CAPABILITIES = ['catalog.search', 'catalog.lookup', 'checkout', 'fulfillment', 'discount', 'order'];

const ROUTES = {
  search_catalog: 'POST /catalog/search',
  lookup_catalog: 'POST /catalog/lookup',
  get_product: 'POST /catalog/product',
  create_checkout: 'POST /checkout-sessions',
  get_checkout: 'GET /checkout-sessions/{id}',
  update_checkout: 'PUT /checkout-sessions/{id}',
  complete_checkout: 'POST /checkout-sessions/{id}/complete',
  cancel_checkout: 'POST /checkout-sessions/{id}/cancel',
};

export const profileOf = (names = CAPABILITIES, version = VERSION) => ({
  ucp: {
    version,
    capabilities: Object.fromEntries(names.map((name) => [`dev.ucp.shopping.${name}`, [{ version }]])),
  },
});

/** A platform's web server. */
export async function serveProfiles() {
  const answers = new Map();
  const server = createServer((request, response) => {
    site.requests.push(request.url);
    answers.get(request.url)(response);
  });
  server.on('connection', () => site.connections++);
  const origin = await listen(server, 0);
  /** Returns the URL of a new profile: a document, or a function that answers. */
  function publish(profile = profileOf()) {
    const path = `/${answers.size}.json`;
    answers.set(
      path,
      typeof profile === 'function' ? profile : (response) => response.end(JSON.stringify(profile)),
    );
    return origin + path;
  }
  const site = { origin, requests: [], connections: 0, publish, stop: () => close(server) };
  return site;
}

/** A platform at one shop. Every reply is checked against the schemas, and has its `http` status and `rpc` code added. */
export function platformAt(stack, merchantKey, profile, transport = 'rest') {
  const endpoint = `${stack.url}/ucp/${merchantKey}`;

  async function rest(operation, { id, catalog, checkout }, key) {
    const [method, path] = ROUTES[operation].split(' ');
    const headers = {
      'content-type': 'application/json',
      'request-id': randomUUID(),
      ...(profile && { 'ucp-agent': `profile="${profile}"` }),
      ...(key && { 'idempotency-key': key }),
    };
    const reply = await fetch(endpoint + path.replace('{id}', id), {
      method,
      headers,
      body: JSON.stringify(catalog ?? checkout),
    });
    return [await reply.json(), { http: reply.status }];
  }

  async function mcp(name, args, key) {
    const meta = { 'ucp-agent': { profile }, 'idempotency-key': key };
    const rpc = {
      jsonrpc: '2.0',
      id: randomUUID(),
      method: 'tools/call',
      params: { name, arguments: { meta, ...args } },
    };
    const headers = { 'content-type': 'application/json' };
    const reply = await fetch(`${endpoint}/mcp`, { method: 'POST', headers, body: JSON.stringify(rpc) });
    const message = await reply.json();
    const { id, result, error } = message;
    expectSchema('transports/mcp_tool_call.json', message);
    expect(id).toBe(rpc.id);
    if (result) expect(JSON.parse(result.content[0].text)).toEqual(result.structuredContent);
    return [result?.structuredContent ?? error.data, { http: reply.status, rpc: error?.code }];
  }

  async function call(operation, args, key = randomUUID()) {
    const [reply, transported] = await { rest, mcp }[transport](operation, args, key);
    expectValidReply(operation, reply);
    return { ...reply, ...transported };
  }

  return {
    call,
    search: (catalog) => call('search_catalog', { catalog }),
    lookup: (catalog) => call('lookup_catalog', { catalog }),
    product: (catalog) => call('get_product', { catalog }),
    create: (checkout, key) => call('create_checkout', { checkout }, key),
    get: ({ id }) => call('get_checkout', { id }),
    update: ({ id }, checkout, key) => call('update_checkout', { id, checkout }, key),
    complete: ({ id }, key) => call('complete_checkout', { id }, key),
    cancel: ({ id }, key) => call('cancel_checkout', { id }, key),
  };
}

/** A UCP checkout from quantities by item id, and from details as `submitBuyerDetails` takes them. */
export function checkoutOf(quantities, { buyer, fulfillmentOptionId, discountCode } = {}) {
  const { line1, city, state, postalCode, country } = buyer?.address ?? {};
  const destination = {
    id: 'home',
    street_address: line1,
    address_locality: city,
    address_region: state,
    postal_code: postalCode,
    address_country: country,
  };
  const method = {
    type: 'shipping',
    ...(buyer && { destinations: [destination], selected_destination_id: 'home' }),
    groups: [{ id: 'parcel', selected_option_id: fulfillmentOptionId ?? null }],
  };
  return {
    line_items: Object.entries(quantities).map(([id, quantity]) => ({ item: { id }, quantity })),
    buyer: buyer && { first_name: buyer.firstName, email: buyer.email, phone_number: buyer.phone },
    fulfillment: { methods: [method] },
    discounts: { codes: discountCode ? [discountCode] : [] },
  };
}

/** Shares no name, number or street with `BUYER`. */
export const SENT = {
  firstName: 'Platformsent',
  email: 'sent@platform.example',
  phone: '+919123456780',
  address: {
    ...BUYER.address,
    line1: '7 Agent Street',
    city: 'Mumbai',
    state: 'Maharashtra',
    postalCode: '400001',
  },
};

export const totalOf = ({ totals }) => totals.find(({ type }) => type === 'total').amount;
export const codesOf = ({ messages }) => messages.map(({ code }) => code);
export const checkoutIdOf = ({ continue_url }) => continue_url.split('/').at(-1);
