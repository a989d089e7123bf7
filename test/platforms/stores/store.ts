// What every loopback store shares: the products, the tokens, the record of requests, and faults.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { close, listen } from '../../../local/http';

/** Prices are decimal text. A product or variant with no `stock` is untracked. */
export const sampleProducts = () => [
  { id: 1, name: 'Assam tea', price: '200.00' },
  { id: 2, name: 'Plum jam', price: '74.95', stock: 3 },
  { id: 3, name: 'Brass lamp', price: '1299.00', sale: '999.29' },
  { id: 4, name: 'Old kettle', price: '50.00', stock: 0 },
  { id: 5, name: 'Secret mug', price: '10.00', draft: true },
  {
    id: 6,
    name: 'Cotton kurta',
    variants: [
      { id: 61, size: 'S', price: '1.15', stock: 0 },
      { id: 62, size: 'M', price: '649.00', stock: 7 },
    ],
  },
  { id: 7, name: 'Free sample', price: '0.00' },
];

export const CATEGORIES = [
  { id: 10, parentId: 0, name: 'Home' },
  { id: 11, parentId: 10, name: 'Everyday' },
];
export const DESCRIPTION = '<p>Made <b>well</b>.</p>';
export const imageOf = ({ id }) => `https://img.shop.example/catalog/product/${id}.jpg`;
export const isInStock = ({ stock }) => stock !== 0;
export const basic = (user, password) => `Basic ${btoa(`${user}:${password}`)}`;
export const pageOf = (list, page, size) => list.slice((page - 1) * size, page * size);
export const failure = (status, headers = {}) => ({ status, headers, body: { message: 'Refused' } });

/** True once for each time that the trap was set. */
export const springs = ({ traps }, name) => traps[name] > 0 && traps[name]-- > 0;

export function standardHeaders(secret, body, now, options?) {
  const id = `msg_${randomUUID()}`;
  return {
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now / 1000)),
    'webhook-signature': new Webhook(secret, options).sign(id, new Date(now), body),
  };
}

/**
 * A platform gives `answer(request, store)`, and the `source(url)` and `secrets` of a merchant who uses it. A
 * reply is `{status?, headers?, body}`, and a body that is not text is sent as JSON.
 */
export function createStore(platform, { clock, products = sampleProducts() }) {
  const tokens = new Set();
  const store = {
    url: '',
    products,
    currency: 'INR',
    orders: [],
    /** Switches for what a platform can get wrong with orders. Each platform lists its own. */
    traps: {},
    now: () => clock.now(),
    requests: [],
    /** Sees each request first. It may wait, and may give a reply in the platform's place. */
    intercept: undefined,
    signIns: 0,
    today: () => new Date(clock.now()).toLocaleDateString('sv', { timeZone: 'Asia/Kolkata' }),
    issueToken() {
      const token = `token-${++store.signIns}-${randomUUID()}`;
      tokens.add(token);
      return token;
    },
    knowsToken: (token) => tokens.has(token?.replace(/^Bearer /, '')),
    expireTokens: () => tokens.clear(),
    find: (id) => store.products.find((product) => String(product.id) === String(id)),
    /** Takes the id of a product or of a variant. */
    update(id, fields) {
      const all = store.products.flatMap((product) => [product, ...(product.variants ?? [])]);
      Object.assign(
        all.find((each) => each.id === id),
        fields,
        { updatedAt: clock.now() },
      );
    },
    add: (product) => void store.products.push({ ...product, updatedAt: clock.now() }),
    remove: (id) => void (store.products = store.products.filter((product) => product.id !== id)),
    changedSince: (time) =>
      store.products.filter(
        (product) =>
          !time ||
          [product, ...(product.variants ?? [])].some(({ updatedAt = 0 }) => updatedAt >= Date.parse(time)),
      ),
    listings: () => store.requests.filter(platform.isListing),
  };
  return store;
}

/** The same store, on a loopback port. */
export async function startStore(platform, options) {
  const store = createStore(platform, options);
  const server = createServer(async (incoming, response) => {
    const url = new URL(store.url + incoming.url);
    const { method, headers } = incoming;
    const query = Object.fromEntries(url.searchParams);
    const request = { method, headers, url, path: url.pathname, query, body: await text(incoming) };
    store.requests.push(request);
    const reply = (await store.intercept?.(request)) ?? platform.answer(request, store);
    if (reply === 'hang up') return void response.destroy();
    response.writeHead(reply.status ?? 200, { 'content-type': 'application/json', ...reply.headers });
    response.end(typeof reply.body === 'string' ? reply.body : JSON.stringify(reply.body));
  });
  store.url = await listen(server, 0);
  return Object.assign(store, {
    source: platform.source(store.url),
    secrets: platform.secrets,
    stop: () => close(server),
  });
}
