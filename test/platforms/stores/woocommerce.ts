import { createHmac } from 'node:crypto';
import { basic, CATEGORIES, DESCRIPTION, failure, imageOf, isInStock, pageOf } from './store';

const secrets = { consumerKey: 'ck_key', consumerSecret: 'cs_secret', webhookSecret: 'woo-hook-secret' };

const offer = (item) => ({
  id: item.id,
  sku: '',
  status: item.draft ? 'draft' : 'publish',
  price: item.sale ?? item.price ?? '',
  regular_price: item.price ?? '',
  sale_price: item.sale ?? '',
  on_sale: Boolean(item.sale),
  date_on_sale_from_gmt: null,
  date_on_sale_to_gmt: null,
  manage_stock: item.stock !== undefined,
  stock_quantity: item.stock ?? null,
  stock_status: isInStock(item) ? 'instock' : 'outofstock',
  backorders_allowed: false,
  menu_order: 0,
  weight: String(item.kilograms ?? ''),
  tax_status: 'taxable',
  tax_class: item.taxClass ?? '',
  meta_data: item.hsn ? [{ id: 1, key: '_hsn_code', value: item.hsn }] : [],
});

const productJson = (product) => ({
  ...offer(product),
  name: product.name,
  type: product.bundle ? 'grouped' : product.variants ? 'variable' : 'simple',
  parent_id: 0,
  description: DESCRIPTION,
  categories: [{ id: 11, name: 'Everyday' }],
  images: [{ src: imageOf(product) }],
  attributes: [
    { name: 'Fabric', variation: false, options: ['Cotton', 'Silk'] },
    ...(product.variants
      ? [{ name: 'Size', variation: true, options: product.variants.map(({ size }) => size) }]
      : []),
    ...(product.anyColour ? [{ name: 'Colour', variation: true, options: product.anyColour }] : []),
  ],
  variations: (product.variants ?? []).map(({ id }) => id),
});

const variationJson = (variant, { stock }) => ({
  ...offer(variant),
  ...(stock !== undefined &&
    variant.stock === undefined && { manage_stock: 'parent', stock_quantity: stock }),
  tax_class: variant.taxClass ?? 'parent',
  attributes: [{ id: 1, name: 'Size', option: variant.size }],
});

function paged(list, { page = 1, per_page = 10 }) {
  if (per_page > 100) return failure(400);
  const headers = { 'x-wp-total': list.length, 'x-wp-totalpages': Math.ceil(list.length / per_page) };
  return { headers, body: pageOf(list, page, per_page) };
}

function event(topic, payload, secret = secrets.webhookSecret) {
  const body = JSON.stringify(payload);
  const signature = createHmac('sha256', secret).update(body).digest('base64');
  return { body, headers: { 'x-wc-webhook-topic': topic, 'x-wc-webhook-signature': signature } };
}

export const woocommerce = {
  name: 'woocommerce',
  secrets,
  polls: true,
  source: (url) => ({ kind: 'api', platform: 'woocommerce', url: `${url}/shop/`, pageSize: 2 }),
  isListing: ({ path, query }) => path.endsWith('/v3/products') && !query.include,
  tooFast: failure(429, { 'retry-after': '7' }),
  event,
  productEvent: (id, { secret }) => event('product.updated', { id, type: 'simple', parent_id: 0 }, secret),
  variantEvent: (parent_id, id) => event('product.updated', { id, type: 'variation', parent_id }),
  answer({ path, headers, query }, store) {
    const given = headers.authorization ?? basic(query.consumer_key, query.consumer_secret);
    if (given !== basic(secrets.consumerKey, secrets.consumerSecret)) return failure(401);
    const route = path.replace('/shop/wp-json/wc/v3/', '');
    if (route === 'data/currencies/current') return { body: { code: store.currency, name: '', symbol: '' } };
    if (route === 'settings/products') return { body: [{ id: 'woocommerce_weight_unit', value: 'kg' }] };
    if (route === 'settings/tax')
      return { body: [{ id: 'woocommerce_prices_include_tax', value: store.addsTax ? 'no' : 'yes' }] };
    if (route === 'settings/general') {
      const taxes = { id: 'woocommerce_calc_taxes', value: store.taxRates ? 'yes' : 'no' };
      return { body: [taxes, { id: 'woocommerce_default_country', value: 'IN:KA' }] };
    }
    if (route === 'taxes') return paged(store.taxRates, query);
    if (route === 'products/categories')
      return paged(
        CATEGORIES.map(({ id, parentId, name }) => ({ id, parent: parentId, name })),
        query,
      );
    if (route === 'products') {
      const since = query.dates_are_gmt === 'true' ? `${query.modified_after}Z` : undefined;
      const isWanted = ({ id }) => !query.include || query.include.split(',').includes(String(id));
      return paged(store.changedSince(since).filter(isWanted).map(productJson), query);
    }
    const [, id, part] = route.split('/');
    if (part === 'variations')
      return paged(
        store.find(id).variants.map((each) => variationJson(each, store.find(id))),
        query,
      );
    const parent = store.products.find(({ trashedVariation }) => trashedVariation === Number(id));
    return parent
      ? { body: { id: Number(id), type: 'variation', status: 'trash', parent_id: parent.id } }
      : failure(404);
  },
};
