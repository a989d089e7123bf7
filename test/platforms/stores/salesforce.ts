import { basic, DESCRIPTION, failure, imageOf, isInStock } from './store';

const secrets = { clientId: 'slas-client', clientSecret: 'slas-secret' };
const priceOf = (item) => Number(item.sale ?? item.price);

function productJson(product, currency) {
  const { variants, stock } = product;
  const master = variants && {
    price: Math.min(...variants.map(priceOf)),
    variationAttributes: [
      { id: 'size', name: 'Size', values: variants.map(({ id, size }) => ({ name: size, value: `v${id}` })) },
    ],
    variants: variants.map((variant) => ({
      productId: String(variant.id),
      price: priceOf(variant),
      orderable: isInStock(variant),
      variationValues: { size: `v${variant.id}` },
    })),
  };
  return {
    id: String(product.id),
    name: product.name,
    currency,
    price: priceOf(product),
    longDescription: DESCRIPTION,
    type: { [product.bundle ? 'bundle' : variants ? 'master' : 'item']: true },
    inventory: { id: 'stock', ats: stock ?? 999999, orderable: isInStock(product), backorderable: false },
    imageGroups: [
      { viewType: 'swatch', images: [{ link: 'https://img.shop.example/swatch.jpg' }] },
      { viewType: 'large', images: [{ link: imageOf(product) }] },
    ],
    primaryCategoryId: 'everyday',
    primaryCategory: { id: 'everyday', name: 'Everyday', parentCategoryTree: [{ id: 'home', name: 'Home' }] },
    ...master,
  };
}

export const salesforce = {
  name: 'salesforce',
  secrets,
  hasTokens: true,
  source: (url) => ({
    kind: 'api',
    platform: 'salesforce',
    url,
    organizationId: 'f_ecom_abcd_001',
    siteId: 'India',
    pageSize: 2,
    pricesIncludeTax: true,
  }),
  isListing: ({ path }) => path.endsWith('/product-search'),
  tooFast: failure(429, { 'retry-after': '7' }),
  answer({ path, headers, query, body }, store) {
    const route = path.replace('/v1/organizations/f_ecom_abcd_001', '');
    if (route === '/shopper/auth/oauth2/token') {
      if (headers.authorization !== basic(secrets.clientId, secrets.clientSecret)) return failure(401);
      if (body !== 'grant_type=client_credentials&channel_id=India') return failure(400);
      return { body: { access_token: store.issueToken(), expires_in: 1800, token_type: 'BEARER' } };
    }
    if (!store.knowsToken(headers.authorization)) return failure(401);
    if (query.siteId !== 'India') return failure(400);
    const online = store.products.filter(({ draft }) => !draft);
    if (route === '/search/shopper-search/product-search' && query.refine === 'cgid=root') {
      const hits = online
        .slice(query.offset)
        .slice(0, query.limit)
        .map(({ id }) => ({ productId: String(id) }));
      return {
        body: {
          limit: hits.length,
          offset: Number(query.offset),
          total: online.length,
          ...(hits[0] && { hits }),
        },
      };
    }
    if (route !== '/product/shopper-products/products') return failure(404);
    const ids = query.ids.split(',').map(decodeURIComponent);
    if (ids.length > 24) return failure(400);
    const data = online
      .filter(({ id }) => ids.includes(String(id)))
      .map((each) => productJson(each, store.currency));
    return { body: { limit: data.length, total: data.length, ...(data[0] && { data }) } };
  },
};
