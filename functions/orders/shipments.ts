import * as z from 'zod';
import { isoTime } from '../platform/clock';
import { sum } from '../platform/collections';
import { trackingUrlOf } from './carriers';
import { type Order, refundedOfTotal, type Shipment } from './order';
import { unrefundedLines } from './refund-lines';

export const FULFILLMENT_STATUSES = ['unfulfilled', 'partially_shipped', 'shipped', 'delivered'] as const;
export type FulfillmentStatus = (typeof FULFILLMENT_STATUSES)[number];

export const FULFILLMENT_WORDS: Record<FulfillmentStatus, string> = {
  unfulfilled: 'not shipped',
  partially_shipped: 'partly shipped',
  shipped: 'shipped',
  delivered: 'delivered',
};

export const shipmentDataSchema = z.object({
  carrier: z.string(),
  trackingNumber: z.string().optional(),
  trackingUrl: z.string().optional(),
  lines: z.array(z.object({ line: z.int().describe("Counts the order's lines from 1."), quantity: z.int() })),
  shippedAt: z.string(),
  deliveredAt: z.string().optional(),
});
export type ShipmentData = z.output<typeof shipmentDataSchema>;

/** Units that are neither shipped nor refunded by line. */
export function unshippedLines(order: Order): Shipment['lines'] {
  const shipped = order.shipments?.flatMap(({ lines }) => lines) ?? [];
  return unrefundedLines(order).flatMap(({ index, quantity }) => {
    const left = quantity - sum(shipped.map((line) => (line.index === index ? line.quantity : 0)));
    return left > 0 ? { index, quantity: left } : [];
  });
}

/** Counts refunds that PayU has yet to finish, since a parcel cannot be called back. */
export function isBeingRefundedInFull(order: Order): boolean {
  return refundedOfTotal(order, ['requested', 'pending', 'succeeded']) >= order.bill.total;
}

export function needsShipping(order: Order): boolean {
  return order.state === 'paid' && !isBeingRefundedInFull(order) && unshippedLines(order).length > 0;
}

export function fulfillmentStatus(order: Order): FulfillmentStatus {
  const { shipments = [] } = order;
  if (shipments.length === 0) return 'unfulfilled';
  if (unshippedLines(order).length > 0) return 'partially_shipped';
  return shipments.every(({ deliveredAt }) => deliveredAt !== undefined) ? 'delivered' : 'shipped';
}

/** A known carrier's link is made on reading, so that old orders follow when the carrier moves its page. */
export function shipmentData({ shipments = [] }: Order): ShipmentData[] {
  return shipments.map(({ carrier, trackingNumber, trackingUrl, lines, shippedAt, deliveredAt }) => ({
    carrier,
    trackingNumber,
    trackingUrl: trackingUrl ?? (trackingNumber && trackingUrlOf(carrier, trackingNumber)),
    lines: lines.map(({ index, quantity }) => ({ line: index + 1, quantity })),
    shippedAt: isoTime(shippedAt),
    deliveredAt: deliveredAt === undefined ? undefined : isoTime(deliveredAt),
  }));
}
