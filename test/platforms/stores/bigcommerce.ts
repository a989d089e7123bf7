import { CATEGORIES, DESCRIPTION, failure, imageOf, pageOf, standardHeaders } from './store';

const secrets = { accessToken: 'big-token', clientSecret: 'big-client-secret' };

const variantJson = (variant) => ({
  id: variant.id,
  sku: '',
  price: variant.size ? Number(variant.price) : null,
  calculated_price: Number(variant.sale ?? variant.price),
  purchasing_disabled: false,
  inventory_level: variant.size ? (variant.stock ?? 0) : 0,
  calculated_weight: variant.kilograms ?? 0,
  image_url: '',
  option_values: variant.size
    ? [{ id: 1, label: variant.size, option_id: 1, option_display_name: 'Size' }]
    : [],
});

function productJson(product, include = '') {
  const { variants, stock } = product;
  const tracked = variants?.some((variant) => variant.stock !== undefined) ? 'variant' : 'none';
  return {
    id: product.id,
    name: product.name,
    sku: '',
    description: DESCRIPTION,
    price: Number(product.price ?? 0),
    sale_price: Number(product.sale ?? 0),
    calculated_price: Number(product.sale ?? product.price ?? 0),
    categories: [10, 11],
    brand_id: 0,
    tax_class_id: product.taxClassId ?? 0,
    inventory_tracking: stock === undefined ? tracked : 'product',
    inventory_level: stock ?? 0,
    is_visible: !product.draft,
    availability: 'available',
    order_quantity_minimum: product.minQuantity ?? 0,
    order_quantity_maximum: product.maxQuantity ?? 0,
    ...(include.includes('modifiers') && {
      modifiers: product.engraving
        ? [{ display_name: 'Engraving', required: product.engraving === 'required' }]
        : [],
    }),
    ...(include.includes('images') && { images: [{ is_thumbnail: true, url_standard: imageOf(product) }] }),
    ...(include.includes('variants') && {
      variants: (variants ?? [{ ...product, id: product.id + 9000 }]).map(variantJson),
    }),
  };
}

function paged(list, { page = 1, limit = 50 }) {
  const data = pageOf(list, page, limit);
  const pagination = { total: list.length, count: data.length, total_pages: Math.ceil(list.length / limit) };
  return { body: { data, meta: { pagination } } };
}

function event(scope, data, { now, secret = secrets.clientSecret }) {
  const body = JSON.stringify({ scope, store_id: '1001', data, hash: 'a1', producer: 'stores/abc123' });
  return { body, headers: standardHeaders(secret, body, now, { format: 'raw' }) };
}

export const bigcommerce = {
  name: 'bigcommerce',
  secrets,
  polls: true,
  source: (url) => ({ kind: 'api', platform: 'bigcommerce', url, storeHash: 'abc123', pageSize: 2 }),
  isListing: ({ path, query }) => path.endsWith('/products') && !query['id:in'],
  tooFast: failure(429, { 'x-rate-limit-time-reset-ms': '7000' }),
  event,
  productEvent: (id, signing) => event('store/product/updated', { type: 'product', id }, signing),
  variantEvent: (product_id, variant_id, signing) =>
    event(
      'store/sku/inventory/updated',
      { type: 'sku', id: 461, inventory: { product_id, variant_id } },
      signing,
    ),
  answer({ path, headers, query }, store) {
    if (headers['x-auth-token'] !== secrets.accessToken) return failure(401);
    switch (path.replace('/stores/abc123', '')) {
      case '/v2/store':
        // Version 2 answers in XML unless asked for JSON.
        return {
          body:
            headers.accept === 'application/json'
              ? {
                  currency: store.currency,
                  weight_units: 'Kilograms',
                  is_price_entered_with_tax: !store.addsTax,
                }
              : '<store/>',
        };
      case '/v3/catalog/trees/categories':
        return paged(
          CATEGORIES.map(({ id, parentId, name }) => ({ category_id: id, parent_id: parentId, name })),
          query,
        );
      case '/v3/pricelists/assignments':
        return store.priceLists ? paged(store.priceLists, query) : failure(403);
      case '/v3/catalog/brands':
        return paged([], query);
      case '/v3/catalog/products': {
        const list = store
          .changedSince(query['date_modified:min'])
          .filter(
            ({ id }) =>
              id > (query['id:greater'] ?? 0) && (query['id:in']?.split(',').includes(String(id)) ?? true),
          );
        return paged(
          list.map((product) => productJson(product, query.include)),
          { ...query, limit: Math.min(query.limit, query.include.includes('modifiers') ? 10 : 250) },
        );
      }
      default:
        return failure(404);
    }
  },
};
