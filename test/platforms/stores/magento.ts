import { createHmac } from 'node:crypto';
import { escape } from 'node:querystring';
import { DESCRIPTION, failure, isInStock, pageOf } from './store';

const secrets = {
  username: 'catalog',
  password: 'magento-password',
  consumerKey: 'consumer',
  consumerSecret: 'consumer&secret',
  accessToken: 'integration-token',
  accessTokenSecret: 'token-secret',
};
const CATEGORY_TREE = {
  id: 2,
  parent_id: 1,
  name: 'Default Category',
  children_data: [
    {
      id: 10,
      parent_id: 2,
      name: 'Home',
      children_data: [{ id: 11, parent_id: 10, name: 'Everyday', children_data: [] }],
    },
  ],
};

function itemJson(item) {
  const attributes = {
    description: DESCRIPTION,
    image: `/${item.id}.jpg`,
    category_ids: ['10', '11'],
    tax_class_id: String(item.taxClassId ?? 2),
    ...(item.hsn && { hsn_code: item.hsn }),
    ...(item.size && { size: String(item.id + 500) }),
    ...(item.sale && { special_price: `${item.sale}0000`, special_from_date: '2020-01-01 00:00:00' }),
    ...(item.saleEnds && { special_to_date: `${item.saleEnds} 00:00:00` }),
  };
  const configurable = item.variants && {
    configurable_product_options: [{ id: 1, attribute_id: '142', label: 'Size' }],
    configurable_product_links: item.variants.map(({ id }) => id),
  };
  return {
    id: item.id,
    sku: item.sku ?? String(item.id),
    name: item.name ?? `Child ${item.id}`,
    price: Number(item.price ?? 0),
    weight: item.kilograms,
    options: item.engraving
      ? [{ title: 'Engraving', is_require: item.engraving === 'required', price: 50 }]
      : [],
    status: item.draft ? 2 : 1,
    visibility: item.size ? 1 : 4,
    type_id: item.bundle ? 'bundle' : item.variants ? 'configurable' : 'simple',
    updated_at: new Date(item.updatedAt ?? 0).toISOString().slice(0, 19).replace('T', ' '),
    extension_attributes: { website_ids: [item.websiteId ?? 1], ...configurable },
    custom_attributes: Object.entries(attributes).map(([attribute_code, value]) => ({
      attribute_code,
      value,
    })),
  };
}

/** As a storefront that shows prices with 18% tax. */
function storefrontJson({ id, sku, price = 0, sale, saleEnds, rulePrice, variants }, today) {
  const shown = (amount) => ({ value: Math.round(amount * 118) / 100 });
  const final = Math.min(price, rulePrice ?? price, (saleEnds < today ? undefined : sale) ?? price);
  return {
    sku: sku ?? String(id),
    price_range: { minimum_price: { regular_price: shown(price), final_price: shown(final) } },
    variants: variants?.map((variant) => ({ product: storefrontJson(variant, today) })),
  };
}

const CONDITIONS = {
  eq: (have, want) => have === want,
  neq: (have, want) => have !== want,
  gteq: (have, want) => have >= want,
  in: (have, want) => want.split(',').includes(have),
};

function search(all, query) {
  const groups = [];
  for (const [key, value] of Object.entries(query)) {
    const [, group, filter, name] = /\[filter_groups\]\[(\d+)\]\[filters\]\[(\d+)\]\[(\w+)\]/.exec(key) ?? [];
    if (name) ((groups[group] ??= [])[filter] ??= {})[name] = value;
  }
  const holds = (item, { field, condition_type, value }) =>
    CONDITIONS[condition_type](String(item[field === 'entity_id' ? 'id' : field]), value);
  const found = all.filter((item) =>
    groups.every((filters) => filters.some((filter) => holds(item, filter))),
  );
  const size = query['searchCriteria[pageSize]'];
  // Any page past the end is the last page again.
  const page = Math.min(query['searchCriteria[currentPage]'], Math.ceil(found.length / size));
  return { body: { items: pageOf(found, page, size), total_count: found.length } };
}

function isSigned({ method, url, query, headers }) {
  const pairs = [...(headers.authorization ?? '').matchAll(/(\w+)="([^"]*)"/g)];
  const { oauth_signature, ...oauth } = Object.fromEntries(
    pairs.map(([, name, value]) => [name, decodeURIComponent(value)]),
  );
  const strict = (text) => escape(text).replaceAll("'", '%27').replaceAll('(', '%28').replaceAll(')', '%29');
  const all = Object.entries({ ...query, ...oauth }).map(
    ([name, value]) => `${strict(name)}=${strict(value)}`,
  );
  const base = `${method}&${strict(url.origin + url.pathname)}&${strict(all.sort().join('&'))}`;
  const key = `${strict(secrets.consumerSecret)}&${strict(secrets.accessTokenSecret)}`;
  return (
    oauth.oauth_token === secrets.accessToken &&
    oauth_signature === createHmac('sha256', key).update(base).digest('base64')
  );
}

export const magento = {
  name: 'magento',
  secrets,
  hasTokens: true,
  polls: true,
  source: (url) => ({
    kind: 'api',
    platform: 'magento',
    url,
    auth: 'admin',
    pageSize: 2,
    pricesIncludeTax: true,
  }),
  isListing: ({ url }) => url.search.includes('sortOrders'),
  tooFast: failure(429, { 'retry-after': '7' }),
  answer(request, store) {
    const { path, headers, query, body } = request;
    const route = path.replace('/rest/default/V1/', '');
    if (route === '/graphql') {
      if (store.hasNoGraphql || headers.store !== 'default') return failure(404);
      const { skus } = JSON.parse(body).variables;
      const all = store.products.map((product) => storefrontJson(product, store.today()));
      return { body: { data: { products: { items: all.filter(({ sku }) => skus.includes(sku)) } } } };
    }
    if (route === 'integration/admin/token')
      return JSON.parse(body).password === secrets.password
        ? { body: `"${store.issueToken()}"` }
        : failure(401);
    const isBearer =
      store.knowsToken(headers.authorization) || headers.authorization === `Bearer ${secrets.accessToken}`;
    // Apache's default, and then Magento 2.4.6's fault in checking a signature.
    if (store.refusesEncodedSlashes && path.includes('%2F')) return failure(404);
    if (!isBearer && (!isSigned(request) || /%2F|%26/.test(path))) return failure(401);

    const items = store.products.flatMap((product) => [product, ...(product.variants ?? [])]);
    if (route === 'store/storeConfigs') {
      const own = { code: 'default', website_id: 1, base_currency_code: store.currency, weight_unit: 'kgs' };
      return { body: [{ code: 'admin' }, { ...own, secure_base_media_url: 'https://img.shop.example/' }] };
    }
    if (route === 'categories') return { body: CATEGORY_TREE };
    if (route === 'products') return search(items.map(itemJson), query);
    if (route === 'products/attributes') {
      const options = items
        .filter(({ size }) => size)
        .map(({ id, size }) => ({ label: size, value: String(id + 500) }));
      return search(
        [{ attribute_id: 142, attribute_code: 'size', default_frontend_label: 'Size', options }],
        query,
      );
    }
    const item = items.find(({ id, sku }) => route === `stockStatuses/${encodeURIComponent(sku ?? id)}`);
    if (!item) return failure(404);
    const stock_item = {
      manage_stock: item.stock !== undefined,
      backorders: item.backOrder ? 1 : 0,
      min_sale_qty: item.minQuantity ?? 1,
    };
    return {
      body: { qty: item.stock ?? 0, stock_status: Number(item.backOrder ?? isInStock(item)), stock_item },
    };
  },
};
