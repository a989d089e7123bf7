import type { ApiConfig } from '../../merchants/config/api-source';
import {
  isSignedByShopify,
  isSignedByWooCommerce,
  isWooCommercePing,
} from '../../merchants/store-signatures';
import { chunks } from '../../platform/collections';
import { InputError } from '../../platform/errors';
import { parseExactJson } from '../../platform/exact-json';
import { isRecord, type PlainRecord } from '../../platform/json';
import type { RefreshJob } from '../sync/jobs';
import type { Delivery, Receiver } from './receiver';
import { hasStandardSignature, standardKey } from './signatures';

const MAX_IDS = 1000;
const MAX_ID_LENGTH = 255;
const IDS_PER_JOB = 25;

function bodyOf({ request }: Delivery): PlainRecord {
  const body = parseExactJson(request.body.toString());
  if (!isRecord(body)) throw new InputError('The body is not a JSON object.');
  return body;
}

const fieldsOf = (value: unknown): PlainRecord => (isRecord(value) ? value : {});

function idOf(value: unknown): string {
  const id = typeof value === 'string' || typeof value === 'number' ? String(value).trim() : '';
  if (id === '' || id.length > MAX_ID_LENGTH)
    throw new InputError(`The event's product id is missing, or over ${MAX_ID_LENGTH} characters.`);
  return id;
}

/** Nothing else in an event is believed: the store is asked afresh, so repeats and reordering do no harm. */
function refresh({ merchantKey, receivedAt }: Delivery, productIds: unknown[], partId?: unknown): RefreshJob {
  const job: RefreshJob = { kind: 'refresh', merchantKey, receivedAt, productIds: productIds.map(idOf) };
  return partId === undefined ? job : { ...job, partIds: [idOf(partId)] };
}

const shopify: Receiver = {
  isSigned: ({ request }, secrets) => isSignedByShopify(request, secrets),
  jobsFor(delivery) {
    const [resource] = (delivery.request.headers['x-shopify-topic'] ?? '').split('/');
    if (resource === 'products') return [refresh(delivery, [bodyOf(delivery).id])];
    if (resource === 'inventory_levels')
      return [refresh(delivery, [], bodyOf(delivery).inventory_item_id ?? '')];
    if (resource === 'inventory_items') return [refresh(delivery, [], bodyOf(delivery).id ?? '')];
    return [];
  },
};

const woocommerce: Receiver = {
  isPing: isWooCommercePing,
  isSigned: ({ request }, secrets) => isSignedByWooCommerce(request, secrets),
  jobsFor(delivery) {
    const topic = delivery.request.headers['x-wc-webhook-topic'] ?? '';
    if (!topic.startsWith('product.')) return [];
    const { id, type, parent_id } = bodyOf(delivery);
    // WooCommerce sends its own API error if the product is gone by then, and turns off a hook that is refused.
    if (id === undefined) return [];
    // A deletion gives an id alone, which may be a variation's.
    if (topic === 'product.deleted') return [refresh(delivery, [id], id)];
    return [refresh(delivery, [type === 'variation' ? parent_id : id])];
  },
};

const bigcommerce: Receiver = {
  isSigned: ({ request, receivedAt }, { clientSecret = '' }) =>
    hasStandardSignature(request, Buffer.from(clientSecret), receivedAt),
  jobsFor(delivery) {
    const { type, id, sku, inventory } = fieldsOf(bodyOf(delivery).data);
    if (type === 'product') return [refresh(delivery, [id])];
    return type === 'sku' ? [refresh(delivery, [fieldsOf(sku ?? inventory).product_id])] : [];
  },
};

const custom: Receiver = {
  isSigned: ({ request, receivedAt }, { webhookSecret }) =>
    hasStandardSignature(request, standardKey(webhookSecret), receivedAt),
  jobsFor(delivery) {
    const { type = 'product.updated', data } = bodyOf(delivery);
    if (typeof type !== 'string' || !type.startsWith('product.')) return [];
    const { id, ids = [id] } = fieldsOf(data);
    if (!Array.isArray(ids) || ids.length > MAX_IDS)
      throw new InputError(`data.ids must be a list of at most ${MAX_IDS} product ids.`);
    return chunks(ids, IDS_PER_JOB).map((some) => refresh(delivery, some));
  },
};

export const STORE_RECEIVERS: Partial<Record<ApiConfig['platform'], Receiver>> = {
  shopify,
  woocommerce,
  bigcommerce,
  custom,
};
