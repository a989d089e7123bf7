import { createHmac } from 'node:crypto';
import { DESCRIPTION, failure, imageOf, isInStock } from './store';

const secrets = { clientId: 'shopify-client', clientSecret: 'shpss_secret' };
const numberIn = (gid) => gid.split('/').at(-1);
const variantsOf = (product) => product.variants ?? [{ ...product, id: product.id + 9000 }];

function connection(list, first, after) {
  const start = after ? list.findIndex(({ id }) => id > Number(atob(after))) : 0;
  const nodes = start < 0 ? [] : list.slice(start, start + first);
  const endCursor = nodes.length > 0 ? btoa(nodes.at(-1).id) : null;
  return { nodes, pageInfo: { hasNextPage: start >= 0 && start + first < list.length, endCursor } };
}

function variantPage(product, query, after?) {
  const { nodes, pageInfo } = connection(
    variantsOf(product),
    Number(/variants\(first: (\d+)/.exec(query)[1]),
    after,
  );
  const node = (variant) => ({
    legacyResourceId: String(variant.id),
    title: variant.size ?? 'Default Title',
    sku: null,
    price: variant.sale ?? variant.price,
    availableForSale: isInStock(variant) || variant.offlineStock > 0,
    inventoryPolicy: variant.backOrder ? 'CONTINUE' : 'DENY',
    inventoryQuantity: (variant.stock ?? 0) + (variant.offlineStock ?? 0),
    ...(query.includes('sellableOnlineQuantity') && { sellableOnlineQuantity: variant.stock ?? 0 }),
    taxable: variant.taxClass !== 'zero-rate',
    inventoryItem: {
      tracked: variant.stock !== undefined,
      harmonizedSystemCode: variant.hsn ?? null,
      measurement: { weight: { unit: 'KILOGRAMS', value: variant.kilograms ?? 0 } },
    },
    selectedOptions: [
      variant.size ? { name: 'Size', value: variant.size } : { name: 'Title', value: 'Default Title' },
    ],
    media: { nodes: [] },
  });
  return { nodes: nodes.map(node), pageInfo };
}

const productNode = (product, query) => ({
  id: `gid://shopify/Product/${product.id}`,
  legacyResourceId: String(product.id),
  title: product.name,
  descriptionHtml: DESCRIPTION,
  productType: 'Home > Everyday',
  vendor: '',
  tags: [],
  status: product.draft ? 'DRAFT' : 'ACTIVE',
  publishedAt: product.draft ? null : '2026-01-05T10:00:00Z',
  requiresSellingPlan: false,
  hasVariantsThatRequiresComponents: Boolean(product.bundle),
  featuredMedia: { preview: { image: { url: imageOf(product) } } },
  variants: variantPage(product, query),
});

function resolve({ query, variables }, store) {
  switch (/^query (\w+)/.exec(query)[1]) {
    case 'Shop':
      return { shop: { currencyCode: store.currency, taxesIncluded: !store.addsTax } };
    case 'Products': {
      const since = variables.filter && /^updated_at:>='(.*Z)'$/.exec(variables.filter)[1];
      const { nodes, pageInfo } = connection(store.changedSince(since), variables.first, variables.after);
      return { products: { nodes: nodes.map((product) => productNode(product, query)), pageInfo } };
    }
    case 'ProductsById': {
      const found = variables.ids.map((id) => store.find(numberIn(id)));
      return { nodes: found.map((product) => (product ? productNode(product, query) : null)) };
    }
    case 'MoreVariants':
      return {
        product: { variants: variantPage(store.find(numberIn(variables.id)), query, variables.after) },
      };
    case 'Owners': {
      const holds = (product) => variantsOf(product).some(({ id }) => `77${id}` === numberIn(variables.id));
      const nodes = store.products
        .filter(holds)
        .map(({ id }) => ({ product: { legacyResourceId: String(id) } }));
      return { inventoryItem: nodes.length > 0 ? { variants: { nodes } } : null };
    }
  }
}

function event(topic, body, secret = secrets.clientSecret) {
  const signature = createHmac('sha256', secret).update(body).digest('base64');
  return { body, headers: { 'x-shopify-topic': topic, 'x-shopify-hmac-sha256': signature } };
}

export const shopify = {
  name: 'shopify',
  secrets,
  hasTokens: true,
  polls: true,
  source: (url) => ({ kind: 'api', platform: 'shopify', url, pageSize: 2 }),
  isListing: ({ body }) => body.includes('query Products('),
  tooFast: failure(429, { 'retry-after': '7.0' }),
  event,
  productEvent: (id, { secret }) => event('products/update', `{"id": ${id}, "title": "Ünknown"}`, secret),
  variantEvent: (_product, id) =>
    event('inventory_levels/update', `{"inventory_item_id": 77${id}, "available": 1}`),
  answer({ path, headers, body }, store) {
    if (path === '/admin/oauth/access_token') {
      const grant = `grant_type=client_credentials&client_id=${secrets.clientId}&client_secret=${secrets.clientSecret}`;
      if (body !== grant) return failure(400);
      return {
        body: { access_token: store.issueToken(), scope: 'read_products,read_inventory', expires_in: 86399 },
      };
    }
    if (path !== '/admin/api/2026-10/graphql.json') return failure(404);
    if (!store.knowsToken(headers['x-shopify-access-token'])) return failure(401);
    return { body: { data: resolve(JSON.parse(body), store) } };
  },
};
