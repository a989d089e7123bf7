import * as z from 'zod';
import type { PlatformConfig } from '../../merchants/config/api-source';
import { HOUR, isoTime } from '../../platform/clock';
import { sum } from '../../platform/collections';
import { InputError } from '../../platform/errors';
import { cached } from '../cache';
import type { ApiContext, Reply } from '../client';
import { WOO_ROOT, woocommerceClient } from '../woocommerce-client';
import {
  amountOf,
  codesOnly,
  type CreatedOrder,
  DELETED,
  type Fulfillment,
  type OrderStore,
  parseReply,
  type SaleKey,
  StoreRefusal,
} from './order-store';
import { addresses, CREATED_VIA, decimal, ORDER_META_KEY, orderInput } from './woocommerce-input';

const ORDERS = `${WOO_ROOT}/orders`;
const PAGE_SIZE = 100;
/** For a store whose clock is wrong. */
const CLOCK_MARGIN_MS = HOUR;
const UNPAID = ['pending', 'failed', 'checkout-draft'];
/** The last two come from extensions. */
const SHIPPED = ['completed', 'shipped', 'delivered'];

const metaSchema = z.object({ meta_data: z.array(z.object({ key: z.string(), value: z.unknown() })) });
const orderSchema = z.object({
  id: z.int(),
  number: z.coerce.string(),
  status: z.string(),
  currency: z.string(),
  total: z.string(),
  line_items: z.array(z.unknown()),
  shipping_lines: z.array(z.object({ id: z.int(), total: z.string(), total_tax: z.string() })),
  refunds: z.array(z.object({ total: z.string() })),
});
const errorSchema = z.object({
  code: z.string(),
  data: z.object({ new_draft_order_id: z.int().optional() }).nullish(),
});
const settingsSchema = z.array(z.object({ id: z.string(), value: z.unknown().optional() })).catch([]);
const text = z.string().nullish();
const trackingsSchema = z
  .array(z.object({ tracking_provider: text, tracking_number: text, tracking_link: text }))
  .catch([]);

/** Our number in an order, as the API and its webhooks give one. */
export const invoiceNumberIn = (order: unknown): unknown =>
  metaSchema.safeParse(order).data?.meta_data.find(({ key }) => key === ORDER_META_KEY)?.value;

function toCreated({ status, json }: Reply, sale: SaleKey): CreatedOrder {
  if (status === 400)
    throw new StoreRefusal(
      `WooCommerce refused the order (${codesOnly([parseReply(errorSchema, json).code])}).`,
    );
  const order = parseReply(orderSchema, json);
  return {
    id: String(order.id),
    name: `#${order.number}`,
    total: order.currency === sale.currency ? amountOf(order.total, sale) : undefined,
    isUnpaid: UNPAID.includes(order.status),
  };
}

export function woocommerceOrders(config: PlatformConfig<'woocommerce'>, context: ApiContext): OrderStore {
  const client = woocommerceClient(config, context);

  const addsTax = cached(context, 'adds tax', async () => {
    const { json } = await client(`${WOO_ROOT}/settings/general`, { allow: [403, 404] });
    return settingsSchema
      .parse(json)
      .some(({ id, value }) => id === 'woocommerce_calc_taxes' && value === 'yes');
  });

  /** The API has no filter on meta data, so it lists what was made at about that time. */
  async function findId(sale: SaleKey, sentAt: number, status: string): Promise<number | undefined> {
    const query = {
      status,
      created_via: CREATED_VIA,
      after: isoTime(sale.paidAt - CLOCK_MARGIN_MS).slice(0, 19),
      before: isoTime(sentAt + CLOCK_MARGIN_MS).slice(0, 19),
      dates_are_gmt: 'true',
      orderby: 'id',
      order: 'asc',
      per_page: PAGE_SIZE,
      _fields: 'id,meta_data',
    };
    for (let page = 1; ; page++) {
      const { json } = await client(ORDERS, { query: { ...query, page } });
      const orders = parseReply(z.array(metaSchema.extend({ id: z.int() })), json);
      const found = orders.find((order) => invoiceNumberIn(order) === sale.invoiceNumber);
      if (found || orders.length < PAGE_SIZE) return found?.id;
    }
  }

  /** The store ships an order whole, and keeps tracking only with the Shipment Tracking extension. */
  async function fulfillmentsOf(id: string, status: string): Promise<Fulfillment[]> {
    const path = `/wp-json/wc-shipment-tracking/v3/orders/${id}/shipment-trackings`;
    const tracking = trackingsSchema.parse((await client(path, { allow: [401, 403, 404] })).json).at(-1);
    if (!tracking && !SHIPPED.includes(status)) return [];
    return [
      {
        id,
        isCancelled: false,
        isDelivered: status === 'delivered',
        carrier: tracking?.tracking_provider ?? undefined,
        trackingNumber: tracking?.tracking_number ?? undefined,
        trackingUrl: tracking?.tracking_link ?? undefined,
      },
    ];
  }

  return {
    async checkAccess() {
      await client(ORDERS, { query: { per_page: 1, _fields: 'id' } });
      // An empty batch needs the right to write, and changes nothing.
      const { status } = await client(`${ORDERS}/batch`, { body: {}, allow: [401, 403] });
      if (status !== 200) throw new InputError('The key needs the permission Read/Write.');
    },

    async find(sale, sentAt) {
      // "any" leaves out drafts and the bin.
      const id = (await findId(sale, sentAt, 'any')) ?? (await findId(sale, sentAt, 'checkout-draft,trash'));
      return id === undefined ? undefined : toCreated(await client(`${ORDERS}/${id}`), sale);
    },

    async create(sale, beforeSending) {
      const body = orderInput(sale, await addsTax.get());
      await beforeSending();
      const reply = await client(ORDERS, { body, once: true, allow: [201, 400] });
      const draftId = errorSchema.safeParse(reply.json).data?.data?.new_draft_order_id;
      return toCreated(draftId ? await client(`${ORDERS}/${draftId}`) : reply, sale);
    },

    async finish(id, sale) {
      const unpaid = parseReply(orderSchema, (await client(`${ORDERS}/${id}`)).json);
      if (unpaid.line_items.length !== sale.lines.length)
        throw new StoreRefusal(
          `WooCommerce left the draft #${unpaid.number} without all its lines. Delete it for good.`,
        );
      const [delivery] = unpaid.shipping_lines;
      const taxRate = Number(delivery?.total_tax) / Number(delivery?.total) || 0;
      const total = decimal(Math.round(sale.delivery.fee / (1 + taxRate)), sale);
      const body = {
        // Only a pending order can be paid, and an address makes the store add up the total again.
        status: 'pending',
        ...addresses(sale),
        shipping_lines: delivery && [{ id: delivery.id, total }],
        set_paid: true,
        transaction_id: sale.payuId,
      };
      return toCreated(await client(`${ORDERS}/${id}`, { body, once: true, allow: [400] }), sale);
    },

    async read(id, sale) {
      const { json } = await client(`${ORDERS}/${id}`, { allow: [404] });
      if (errorSchema.safeParse(json).data?.code.endsWith('order_invalid_id')) return DELETED;
      const { status, refunds } = parseReply(orderSchema, json);
      return {
        isCancelled: ['cancelled', 'refunded', 'trash'].includes(status),
        refunded: sum(refunds.map(({ total }) => amountOf(total.replace(/^-/, ''), sale) ?? 0)),
        fulfillments: await fulfillmentsOf(id, status),
      };
    },
  };
}
