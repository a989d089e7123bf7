import * as z from 'zod';
import type { PlatformConfig } from '../../merchants/config/api-source';
import { InputError } from '../../platform/errors';
import { cached } from '../cache';
import type { ApiContext } from '../client';
import { shopifyClient } from '../shopify-client';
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
import { LINE_PROPERTY, ORDER_ID_FIELD, orderInput } from './shopify-input';
import { CREATE_ORDER, DEFINE_ORDER_ID, FIND_ORDER, READ_ORDER, SCOPES } from './shopify-queries';

const NEEDS_SCOPE = 'The app needs the scope write_orders.';

const text = z.string().nullish();
const moneySchema = z.object({ shopMoney: z.object({ amount: z.string(), currencyCode: z.string() }) });
const userErrors = z.array(z.object({ code: text, field: z.array(z.string()).nullish(), message: text }));
const createdSchema = z
  .object({ legacyResourceId: z.string(), name: z.string(), originalTotalPriceSet: moneySchema })
  .nullable();

const fulfillmentSchema = z.object({
  legacyResourceId: z.string(),
  status: z.string(),
  deliveredAt: text,
  trackingInfo: z.array(z.object({ company: text, number: text, url: text })),
  fulfillmentLineItems: z.object({
    nodes: z.array(
      z.object({
        quantity: z.int().nullable(),
        lineItem: z.object({ customAttributes: z.array(z.object({ key: z.string(), value: text })) }),
      }),
    ),
  }),
});

const REPLIES = {
  scopes: z.object({
    currentAppInstallation: z.object({ accessScopes: z.array(z.object({ handle: z.string() })) }),
  }),
  define: z.object({ metafieldDefinitionCreate: z.object({ userErrors }) }),
  find: z.object({ orderByIdentifier: createdSchema }),
  create: z.object({ orderCreate: z.object({ order: createdSchema, userErrors }) }),
  read: z.object({
    order: z
      .object({ cancelledAt: text, totalRefundedSet: moneySchema, fulfillments: z.array(fulfillmentSchema) })
      .nullable(),
  }),
};

const moneyIn = ({ shopMoney }: z.output<typeof moneySchema>, sale: SaleKey): number | undefined =>
  shopMoney.currencyCode === sale.currency ? amountOf(shopMoney.amount, sale) : undefined;

function toCreated(order: NonNullable<z.output<typeof createdSchema>>, sale: SaleKey): CreatedOrder {
  return { id: order.legacyResourceId, name: order.name, total: moneyIn(order.originalTotalPriceSet, sale) };
}

function toFulfillment(fulfillment: z.output<typeof fulfillmentSchema>): Fulfillment {
  const [tracking] = fulfillment.trackingInfo;
  return {
    id: fulfillment.legacyResourceId,
    isCancelled: fulfillment.status !== 'SUCCESS',
    isDelivered: Boolean(fulfillment.deliveredAt),
    carrier: tracking?.company ?? undefined,
    trackingNumber: tracking?.number ?? undefined,
    trackingUrl: tracking?.url ?? undefined,
    // A line that the merchant added in the store is none of ours.
    lines: fulfillment.fulfillmentLineItems.nodes.flatMap(({ quantity, lineItem }) => {
      const line = Number(lineItem.customAttributes.find(({ key }) => key === LINE_PROPERTY)?.value);
      return line && quantity ? { line, quantity } : [];
    }),
  };
}

export function shopifyOrders(config: PlatformConfig<'shopify'>, context: ApiContext): OrderStore {
  const ask = shopifyClient(config, context, { ACCESS_DENIED: ` ${NEEDS_SCOPE}` });

  /** An order can be found by its metafield only if the definition was there before it. */
  const orderIdDefinition = cached(context, 'order id', async () => {
    const definition = { ...ORDER_ID_FIELD, name: 'chatshop order', ownerType: 'ORDER', type: 'id' };
    const reply = parseReply(REPLIES.define, await ask(DEFINE_ORDER_ID, { definition }));
    const codes = reply.metafieldDefinitionCreate.userErrors.map(({ code }) => code);
    if (codes.some((code) => code !== 'TAKEN'))
      throw new InputError(`Shopify would not define the metafield chatshop.order_id (${codesOnly(codes)}).`);
  });

  return {
    async checkAccess() {
      const { accessScopes } = parseReply(REPLIES.scopes, await ask(SCOPES)).currentAppInstallation;
      if (!accessScopes.some(({ handle }) => handle === 'write_orders')) throw new InputError(NEEDS_SCOPE);
      await orderIdDefinition.get();
    },

    async find(sale) {
      const customId = { ...ORDER_ID_FIELD, value: sale.invoiceNumber };
      const order = parseReply(REPLIES.find, await ask(FIND_ORDER, { customId })).orderByIdentifier;
      return order ? toCreated(order, sale) : undefined;
    },

    async create(sale, beforeSending) {
      const variables = orderInput(sale);
      await orderIdDefinition.get();
      await beforeSending();
      const reply = await ask(CREATE_ORDER, variables, { once: true });
      const { order, userErrors: errors } = parseReply(REPLIES.create, reply).orderCreate;
      if (order) return toCreated(order, sale);
      // A trial or development store takes five orders a minute.
      if (errors.every(({ message }) => /too many attempts/i.test(message ?? '')))
        throw new InputError('Shopify is taking no more orders just now.');
      const codes = errors.flatMap(({ code, field }) => [code, field?.join('.')]);
      throw new StoreRefusal(`Shopify refused the order (${codesOnly(codes)}).`);
    },

    async read(id, sale) {
      const { order } = parseReply(REPLIES.read, await ask(READ_ORDER, { id: `gid://shopify/Order/${id}` }));
      if (!order) return DELETED;
      return {
        isCancelled: Boolean(order.cancelledAt),
        refunded: moneyIn(order.totalRefundedSet, sale) ?? 0,
        fulfillments: order.fulfillments.map(toFulfillment),
      };
    },
  };
}
