import * as z from 'zod';
import { listOrders } from '../admin/orders/list';
import { applyOrderRefund, planOrderRefund, refundResultSchema } from '../admin/orders/refund';
import { shipOrder, shipResultData, shipResultSchema } from '../admin/orders/ship';
import { showOrder } from '../admin/orders/show';
import { attentionReasons } from '../admin/orders/summary';
import { orderData, orderDataSchema } from '../orders/event';
import type { Order } from '../orders/order';
import { refundRequestSchema } from '../orders/refund';
import { shipmentRequestSchema } from '../orders/ship';
import { defineOperation } from './operation';

const orderSchema = orderDataSchema.omit({ buyer: true }).extend({
  attention: z.array(z.string()).describe('The reasons that nobody has marked as dealt with.'),
});

function withoutBuyer(order: Order): z.output<typeof orderSchema> {
  const { buyer, ...data } = orderData(order, undefined);
  return { ...data, attention: attentionReasons(order) };
}

const day = z.iso.date('Use a real day, as YYYY-MM-DD').optional();

export const ORDER_OPERATIONS = [
  defineOperation({
    name: 'listOrders',
    method: 'get',
    path: '/orders',
    summary: 'List orders, newest first, without buyer details',
    input: z.strictObject({
      list: z
        .enum(['paid', 'toPack', 'attention', 'all'])
        .default('paid')
        .describe('`paid` is every order that was ever paid, by payment time. The rest go by order time.'),
      since: day.describe("The first day, in the merchant's time zone."),
      until: day.describe('The last day.'),
      limit: z.coerce.number().int().min(1).max(100).default(25),
      cursor: z.string().optional().describe('The `nextCursor` of the page before.'),
    }),
    output: z.object({
      orders: z.array(orderSchema),
      nextCursor: z.string().optional().describe('Absent on the last page.'),
    }),
    async run(context, { input: { list, ...query } }) {
      const page = await listOrders(context, { ...query, list: list === 'all' ? undefined : list });
      return { orders: page.records.map(withoutBuyer), nextCursor: page.nextCursor };
    },
  }),
  defineOperation({
    name: 'getOrder',
    method: 'get',
    path: '/orders/{invoiceNumber}',
    summary: "Read an order, with its buyer's details once it is paid",
    input: z.strictObject({}),
    output: orderSchema.extend({
      buyer: orderDataSchema.shape.buyer.describe('Null before payment, and once the details are deleted.'),
    }),
    async run(context, { id }) {
      const { order, buyer = null } = await showOrder(context, id, { withBuyer: true });
      return { ...withoutBuyer(order), buyer };
    },
  }),
  defineOperation({
    name: 'addShipment',
    method: 'post',
    path: '/orders/{invoiceNumber}/shipments',
    summary: 'Record a shipment, correct one, or mark one as delivered',
    input: shipmentRequestSchema,
    output: shipResultSchema,
    run: async (context, { id, input }) => shipResultData(await shipOrder(context, id, input)),
  }),
  defineOperation({
    name: 'addRefund',
    method: 'post',
    path: '/orders/{invoiceNumber}/refunds',
    summary: 'Refund an amount, some lines, or all that is left',
    input: refundRequestSchema,
    output: refundResultSchema,
    async run(context, { id, input, requestId }) {
      const plan = await planOrderRefund(context, id, { ...input, reference: `api-${requestId}` });
      return applyOrderRefund(context, plan);
    },
    isUnfinished: ({ state }) => state === 'requested',
  }),
];
