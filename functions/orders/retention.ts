import { merchantRecipients, sendsBuyerEmails } from '../merchants/config/notifications';
import type { Merchant } from '../merchants/merchant';
import { DAY } from '../platform/clock';
import { collectedAt, type Order } from './order';

export const DEFAULT_RETENTION_DAYS = 30;
const UNCOLLECTED_RETENTION_DAYS = 365;

/** The terms that an order keeps from when it was placed. */
export function retentionOf(merchant: Merchant): Pick<Order, 'retentionDays' | 'webhookOnly'> {
  const { handoff, gst, console } = merchant;
  const sendsEmails = sendsBuyerEmails(merchant) || merchantRecipients(merchant).length > 0;
  const usesMore =
    sendsEmails || gst !== undefined || handoff.store === true || Boolean(console?.users.length);
  return { retentionDays: handoff.retentionDays, webhookOnly: handoff.webhookUrl !== undefined && !usesMore };
}

const retentionMs = ({ retentionDays }: Order, defaultDays = DEFAULT_RETENTION_DAYS): number =>
  (retentionDays ?? defaultDays) * DAY;

/** For an unpaid order, this holds only once PayU has confirmed that no attempt is pending. */
export function detailsNeededUntil(order: Order): number {
  const { paidAt, deliveredAt } = order;
  if (paidAt === undefined) return (order.closedAt ?? order.expiresAt) + DAY;
  if (order.webhookOnly && deliveredAt !== undefined) return deliveredAt + DAY;
  const collected = collectedAt(order);
  if (collected !== undefined) return collected + retentionMs(order);
  // A refunded order has no parcel waiting for its address.
  return paidAt + retentionMs(order, order.state === 'paid' ? UNCOLLECTED_RETENTION_DAYS : undefined);
}

/** After its payment, for an order that is collected on the last day. */
export function longestRetentionMs(order: Order): number {
  return retentionMs(order, UNCOLLECTED_RETENTION_DAYS) + retentionMs(order);
}

/** How long an unpaid order's details wait for PayU to answer. */
export function unpaidDetailsLimit(order: Order): number {
  return order.expiresAt + retentionMs(order);
}

/** When to raise the alarm for an order paid at `paidAt` that the merchant has not collected. */
export function firstReminderAt(order: Order, paidAt: number): number {
  return paidAt + retentionMs(order) / 4;
}
