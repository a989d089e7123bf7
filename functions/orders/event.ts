import * as z from 'zod';
import { type BuyerDetails, buyerDetailsSchema } from '../buyers/details';
import { isoTime } from '../platform/clock';
import { billSchema } from '../pricing/bill';
import {
  type AttentionReason,
  creditsOf,
  isTest,
  type Order,
  type OrderEvent,
  refundedOfTotal,
} from './order';
import { FULFILLMENT_STATUSES, fulfillmentStatus, shipmentData, shipmentDataSchema } from './shipments';

const creditDataSchema = z
  .object({
    amount: z.int(),
    refundedAt: z.string(),
    creditNoteNumber: z.string().optional(),
    lines: shipmentDataSchema.shape.lines.optional(),
    reason: z.string().optional(),
    restock: z.boolean(),
  })
  .describe("A refund that gave back part or all of the order's total.");

/** An order as the merchant receives it, in an event, an export or the API. */
export const orderDataSchema = z.object({
  merchantKey: z.string(),
  invoiceNumber: z.string(),
  status: z
    .enum(['pending', 'paid', 'expired', 'cancelled', 'refunded'])
    .describe('As it is now, which a late event may not expect. Only `paid` is to be shipped.'),
  fulfillmentStatus: z.enum(FULFILLMENT_STATUSES),
  shipments: z.array(shipmentDataSchema),
  payuId: z.string().nullable(),
  livemode: z.boolean().describe("False for PayU's sandbox, where no real money moves."),
  amount: z.int(),
  refundedAmount: z.int(),
  pendingRefundAmount: z.int().describe('Asked for, and not yet part of `refundedAmount`.'),
  createdAt: z.string(),
  paidAt: z.string().nullable(),
  taxInvoiceNumber: z.string().optional(),
  credits: z.array(creditDataSchema).optional(),
  ...billSchema.omit({ total: true }).shape,
  buyer: buyerDetailsSchema.nullable().describe('Null once the details are deleted.'),
});
export type OrderData = z.output<typeof orderDataSchema>;
type CreditData = z.output<typeof creditDataSchema>;

export interface EventFacts {
  /** Counts the order's events from 1. */
  sequence: number;
  payuId: string | null;
  reason?: AttentionReason;
  capturedAmount?: number | null;
  /** Of `order.shipped`: which of the order's shipments, counted from 1. */
  shipment?: number;
}

export interface EventBody {
  id: string;
  type: OrderEvent['type'];
  timestamp: string;
  data: OrderData & EventFacts;
}

function creditData(order: Order): CreditData[] {
  return creditsOf(order).map(({ amount, at, creditNoteNumber, lines, reason, restock }) => ({
    amount,
    refundedAt: isoTime(at),
    creditNoteNumber,
    lines: lines?.map(({ index, quantity }) => ({ line: index + 1, quantity })),
    reason,
    restock: restock !== undefined,
  }));
}

export function orderData(order: Order, buyer: BuyerDetails | undefined): OrderData {
  const { total, ...bill } = order.bill;
  const { state, refundedAmount } = order;
  return {
    merchantKey: order.merchantKey,
    invoiceNumber: order.invoiceNumber,
    status: state === 'creating' || state === 'open' ? 'pending' : state,
    fulfillmentStatus: fulfillmentStatus(order),
    shipments: shipmentData(order),
    payuId: order.payuId ?? null,
    livemode: !isTest(order),
    amount: total,
    refundedAmount,
    pendingRefundAmount: Math.max(
      0,
      refundedOfTotal(order, ['requested', 'pending', 'succeeded']) - refundedAmount,
    ),
    createdAt: isoTime(order.createdAt),
    paidAt: order.paidAt === undefined ? null : isoTime(order.paidAt),
    taxInvoiceNumber: order.taxInvoiceNumber,
    credits: order.credits && creditData(order),
    ...bill,
    buyer: buyer ?? null,
  };
}

export function eventFacts(order: Order, { id, reason, payuId, shipment }: OrderEvent): EventFacts {
  const capturedAmount = order.attempts.find((attempt) => attempt.payuId === payuId)?.amount ?? null;
  return {
    sequence: order.events.findIndex((event) => event.id === id) + 1,
    payuId: payuId ?? null,
    ...(reason && { reason, capturedAmount }),
    shipment,
  };
}

export function eventBody(order: Order, event: OrderEvent, buyer: BuyerDetails | undefined): EventBody {
  const { id, type, at } = event;
  // A refund event keeps the total that it announced, so that one id never carries two amounts.
  const { refundedAmount } = type === 'order.refunded' ? event : order;
  const data = { ...orderData(order, buyer), ...eventFacts(order, event), refundedAmount };
  return { id, type, timestamp: isoTime(at), data };
}
