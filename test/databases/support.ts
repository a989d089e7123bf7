import { randomUUID } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import { productPartitions } from '../../functions/catalog/store';
import { aliasFor } from '../../functions/ingestion/changes/streams';
import { pagesOf } from '../../functions/ingestion/sync/items';
import { syncNow } from '../../functions/ingestion/sync/operator';
import { readCatalogStatus } from '../../functions/ingestion/sync/status';
import { openTable } from '../../functions/platform/table';
import type { TestStack } from '../support/stack';

const webhookSecret = `whsec_${Buffer.from('a key that only the tests use').toString('base64')}`;

const asText = (value) => (typeof value === 'string' ? value : JSON.stringify(value));
const base64 = (value) => (value === null ? undefined : Buffer.from(asText(value)).toString('base64'));

export async function addDatabaseShop(stack: TestStack, source, secrets = {}, file = {}) {
  const catalogWith = (more) => ({ source: { kind: 'database', ...source, ...more }, schedule: 'manual' });
  const catalogSecrets = { webhookSecret, ...secrets };
  let merchant = await stack.addMerchant({ ...file, catalog: catalogWith({}) }, { catalogSecrets });
  const { merchantKey } = merchant;
  let offset = 0;

  async function products() {
    const byId = {};
    const pages = pagesOf(openTable(stack.runtime, 'products'), productPartitions(merchantKey), [
      'sk',
      'product',
    ]);
    for await (const page of pages)
      for (const { sk, product } of page) if (product) byId[sk] = JSON.parse(product);
    return byId;
  }

  async function invoke(event) {
    await stack.functions.invoke('catalog-stream', event, aliasFor(merchantKey));
    await stack.idle();
  }

  return {
    merchantKey,
    products,
    /** Minor units by id. A product with variants gives theirs, in order. */
    prices: async () =>
      Object.fromEntries(
        Object.values(await products()).map(({ id, price, variants }) => [
          id,
          variants.length > 0 ? variants.map((variant) => variant.price) : price,
        ]),
      ),
    sync: (options = {}) => syncNow(stack.runtime, merchant, options),
    status: () => readCatalogStatus(stack.runtime, merchant, 10),
    async reconfigure(more) {
      merchant = await stack.addMerchant({ ...file, merchantKey, catalog: catalogWith(more) });
      stack.functions.coldStart();
    },
    kinesis: (...values) =>
      invoke({
        Records: values.map((value) => ({
          eventID: `shardId-000000000000:${++offset}`,
          eventSource: 'aws:kinesis',
          kinesis: { partitionKey: 'default', data: base64(value) },
        })),
      }),
    kafka: (records, topic = 'shop.public.products') =>
      invoke({
        eventSource: 'SelfManagedKafka',
        records: {
          [`${topic}-0`]: records.map(({ key = null, value, at = ++offset }) => ({
            topic,
            partition: 0,
            offset: at,
            key: base64(key),
            value: base64(value),
          })),
        },
      }),
    async post(content, { secret = webhookSecret, sentAt = stack.clock.now() } = {}) {
      const [id, body] = [randomUUID(), asText(content)];
      const headers = {
        'webhook-id': id,
        'webhook-timestamp': String(Math.floor(sentAt / 1000)),
        'webhook-signature': new Webhook(secret).sign(id, new Date(sentAt), body),
      };
      const reply = await fetch(`${stack.url}/catalog/webhook?merchantKey=${merchantKey}`, {
        method: 'POST',
        headers,
        body,
      });
      await reply.arrayBuffer();
      await stack.idle();
      return reply.status;
    },
  };
}

export const SENT_AT = 1_800_000_000_000;

/** A Debezium event from PostgreSQL. For a delete, `row` is the image before it. */
export function change(op, lsn, row?, { source = {}, ...rest } = {}) {
  return {
    before: op === 'd' ? row : null,
    after: op === 'd' ? null : row,
    source: {
      connector: 'postgresql',
      db: 'shop',
      schema: 'public',
      table: 'products',
      snapshot: 'false',
      lsn,
      ...source,
    },
    op,
    ts_ms: SENT_AT + lsn,
    ...rest,
  };
}

export const item = (id, price, rest = {}) => ({ id, name: `Item ${id}`, price: String(price), ...rest });
