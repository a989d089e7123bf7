import type { Holds } from '../inventory/holds';
import type { Receipt, StockLine } from '../inventory/stock';
import type { PayuAccount } from '../payu/gateway';
import { sum } from '../platform/collections';
import type { Due } from '../platform/due';
import type { Versioned } from '../platform/versioned';
import type { Bill } from '../pricing/bill';

export const INVOICE_NUMBER_PATTERN = /^[A-Z0-9]{16}$/;

/** `creating` is an order that is stored but whose link has not been shown to anyone. */
export type OrderState = 'creating' | 'open' | 'paid' | 'expired' | 'cancelled' | 'refunded';

export type AttentionReason =
  | 'second_capture'
  | 'second_paid_order'
  | 'wrong_amount'
  | 'details_gone'
  | 'unverified_capture'
  | 'oversold'
  | 'discount_over_limit'
  | 'store_refused'
  | 'store_unreachable'
  | 'store_total_differs'
  | 'refunded_in_store'
  | 'store_not_refunded';

export interface Attempt {
  payuId: string;
  txnId: string;
  /**
   * `initiated`: the buyer opened PayU's page and has not started to pay.
   * `unverified`: PayU lists it as a success, but `verify_payment` does not say so.
   */
  outcome: 'captured' | 'pending' | 'initiated' | 'failed' | 'unverified';
  unmappedStatus: string;
  amount?: number;
  startedAt: number;
}

export interface RefundLine {
  /** In the bill's lines. */
  index: number;
  quantity: number;
  /** The line's units that other refunds had taken, which decides this one's rounding. */
  alreadyRefunded: number;
}

export interface Refund {
  payuId: string;
  amount: number;
  /** `requested` is recorded before PayU is asked, and lasts until PayU lists the refund. */
  state: 'requested' | 'pending' | 'succeeded' | 'failed';
  token?: string;
  requestId?: string;
  /** The operator's name for the refund, which makes a repeat of the command recognisable. */
  reference?: string;
  lines?: RefundLine[];
  reason?: string;
  /** `awaiting_receipt`: the units are back on sale, and the merchant has yet to get the order. */
  restock?: 'wanted' | 'awaiting_receipt' | 'done';
  /** When it was first seen to have succeeded. 1.0.0 did not store this. */
  succeededAt?: number;
}

/** What one refund gave back of the order's total. Returning a second or wrong-amount payment makes no credit. */
export interface Credit {
  at: number;
  amount: number;
  /** The refund's. */
  requestId: string;
  creditNoteNumber?: string;
}

export interface Shipment {
  carrier: string;
  /** Absent where the merchant delivers the parcel itself. */
  trackingNumber?: string;
  trackingUrl?: string;
  /** `index` is in the bill's lines. */
  lines: { index: number; quantity: number }[];
  /** The sender's own name for it, such as a store's fulfilment id. */
  reference?: string;
  shippedAt: number;
  deliveredAt?: number;
}

/** The order's copy in the merchant's Shopify or WooCommerce store. */
export interface StoreOrder {
  host: string;
  id: string;
  /** As the merchant sees it, such as #1001. */
  name: string;
  /** Absent if the store's is in another currency. */
  total?: number;
  acceptedAt: number;
  /** How much of our total the store shows as refunded or cancelled. */
  refunded?: number;
  checkedAt?: number;
  nextCheckAt?: number;
}

export type DestinationName = 'alarm' | 'webhook' | 'store' | 'buyer_email' | 'merchant_email' | 'export';

/** Where one event stands with one destination. */
export interface Delivery {
  state: 'pending' | 'delivered' | 'failed';
  attempts: number;
  /** The retry period runs from here. */
  since: number;
  nextAt?: number;
  lastResult?: string;
  /** Of an email to several of the merchant's addresses: short hashes of those that have it. */
  sentTo?: string[];
}

export interface OrderEvent {
  id: string;
  type: 'order.paid' | 'order.refunded' | 'order.shipped' | 'order.needs_attention';
  at: number;
  reason?: AttentionReason;
  /** The payment that the event is about. */
  payuId?: string;
  /** The shipment that the event is about, counted from 1. */
  shipment?: number;
  /** The order's refunded total at that moment. */
  refundedAmount: number;
  /** Set once the order worker has added the destinations that the event must be sent to. */
  routed?: true;
  deliveries: Partial<Record<DestinationName, Delivery>>;
}

/**
 * `uncollected`: paid, and the merchant has not had it by any route.
 * `owed`: one of its events has reached neither the webhook nor an export.
 * `failing`: a destination has refused one of its events.
 * `dated`: by the time of each refund, extra payment and attention event, for reports and exports.
 */
export type ListName = 'toPack' | 'attention' | 'uncollected' | 'owed' | 'failing' | 'dated';

/** An order's pointer in one list. */
export interface ListEntry {
  list: ListName;
  /** Ends in the order's version, so a late delete cannot hit the pointer of an order that has come back. */
  sk: string;
  /** What the order worker has yet to do with the pointer. */
  step?: 'add' | 'remove';
}

/** Holds no buyer details: only the ref that points to them. */
export interface Order extends Versioned, Due {
  formatVersion: 2;
  merchantKey: string;
  invoiceNumber: string;
  /** Absent from orders stored before there were checkouts. */
  checkoutId?: string;
  buyerRef: string;
  /** Of the conversation that asked for the link, where the host named one. */
  sessionHash?: string;
  bill: Bill;
  payu: PayuAccount;
  /** The merchant's own limit on keeping buyer details, if it has set one. */
  retentionDays?: number;
  /** The details can be deleted a day after the merchant's webhook acknowledges the order. */
  webhookOnly?: boolean;
  createdAt: number;
  expiresAt: number;
  state: OrderState;
  history: { at: number; trigger: string; state: OrderState; payuId?: string }[];

  /** Until then, one caller is asking PayU for the link and the others wait. */
  leaseUntil?: number;
  paymentLink?: string;
  /** Set before PayU is asked to cancel, so that a crash half-way is finished by the sweeper. */
  closing?: true;
  closedAt?: number;

  attempts: Attempt[];
  paidAt?: number;
  payuId?: string;
  /** The payment has been applied to the checkout, the ref, the stock and the code. */
  refSpent?: true;
  /** Insight's sales include it. */
  saleCounted?: true;
  refunds: Refund[];
  refundedAmount: number;
  /** Oldest first. Refunds that 1.0.0 recorded have none. */
  credits?: Credit[];
  taxInvoiceNumber?: string;
  /** Oldest first. */
  shipments?: Shipment[];

  /** Until they are released or sold. It has no lines if only a use of the code is held. */
  holds?: Holds;
  /** Keyed hashes, until the use of a once-per-buyer code is counted. */
  buyerHashes?: string[];
  /** What it took from counted stock, until the stock records know that the merchant has the order. */
  sales?: StockLine[];

  events: OrderEvent[];
  /** When the merchant's webhook first acknowledged `order.paid`. */
  deliveredAt?: number;
  /** When the store was last asked to create or pay it. That call may have worked, whatever its reply. */
  storeSentAt?: number;
  storeOrder?: StoreOrder;
  /** When an export first collected it. */
  exportedAt?: number;
  /** When to raise the alarm that the merchant has still not collected the order. */
  remindAt?: number;

  /** How many of its events a person has marked as dealt with. */
  resolvedEvents?: number;
  /** Every write derives these from the rest of the order. */
  lists?: ListEntry[];

  checkedAt?: number;
  nextCheckAt?: number;
  failedChecks?: number;
}

export type LinkStatus = 'pending' | Exclude<OrderState, 'creating' | 'open'>;

/** Made in PayU's sandbox, where no real money moves. */
export const isTest = ({ payu }: Order): boolean => payu.environment !== 'production';

export function isOpen(order: Order): boolean {
  return order.state === 'creating' || order.state === 'open';
}

export function captures(order: Order): Attempt[] {
  return order.attempts.filter(({ outcome }) => outcome === 'captured');
}

export function hasUnsettledAttempt(order: Order): boolean {
  return order.attempts.some(({ outcome }) => outcome === 'pending' || outcome === 'unverified');
}

/** Whether the link, once there is one, can take a payment. */
export function isPayable(order: Order, now: number): boolean {
  return isOpen(order) && !order.closing && now < order.expiresAt && captures(order).length === 0;
}

/** A link that ran out in mid-payment stays `pending` for a while, so that nobody is told to pay again. */
export function linkStatus(order: Order, now: number): LinkStatus {
  if (order.state !== 'creating' && order.state !== 'open') return order.state;
  return now < order.expiresAt || hasUnsettledAttempt(order) ? 'pending' : 'expired';
}

export const ATTEMPT_STATUSES = ['under_way', 'failed', 'wrong_amount', 'wrong_amount_refunded'] as const;

/** Where an unpaid order's payment stands, for telling a buyer whether to pay, wait or ask the seller. */
export function attemptStatus(order: Order): (typeof ATTEMPT_STATUSES)[number] | undefined {
  if (order.paidAt !== undefined) return undefined;
  if (paymentsKept(order).length > 0) return 'wrong_amount';
  if (hasUnsettledAttempt(order)) return 'under_way';
  if (captures(order).length > 0) return 'wrong_amount_refunded';
  return order.attempts.some(({ outcome }) => outcome === 'failed') ? 'failed' : undefined;
}

export function refundedOf(order: Order, payuId: string, states: Refund['state'][]): number {
  const refunds = order.refunds.filter((refund) => refund.payuId === payuId && states.includes(refund.state));
  return sum(refunds.map(({ amount }) => amount));
}

/** The captures that have not been refunded in full. */
export function paymentsKept(order: Order): Attempt[] {
  return captures(order).filter(
    ({ payuId, amount = Infinity }) => refundedOf(order, payuId, ['succeeded']) < amount,
  );
}

/** Of every payment on the order, since the buyer also waits for a second or wrong payment to come back. */
export const refundTotal = ({ refunds }: Order, states: Refund['state'][]): number =>
  sum(refunds.filter(({ state }) => states.includes(state)).map(({ amount }) => amount));

/** How much of a paid order's total these refunds give back. Refunding either of two captures gives back none. */
export function refundedOfTotal(order: Order, states: Refund['state'][]): number {
  const { total } = order.bill;
  const payments = captures(order).filter(({ amount }) => amount === total);
  const kept = sum(payments.map(({ payuId }) => Math.max(0, total - refundedOf(order, payuId, states))));
  return payments.length === 0 ? 0 : Math.max(0, total - kept);
}

/** Each credit, with what its refund said. */
export function creditsOf({
  credits = [],
  refunds,
}: Order): (Credit & Pick<Refund, 'lines' | 'reason' | 'restock'>)[] {
  return credits.map((credit) => {
    const { lines, reason, restock } = refunds.find(({ requestId }) => requestId === credit.requestId) ?? {};
    return { ...credit, lines, reason, restock };
  });
}

/** Whether chatshop issues this order's invoice and credit notes, once it is paid. */
export function isInvoiced({ bill: { gst } }: Order): boolean {
  return gst !== undefined && gst.document !== 'none';
}

/** Since when the order has lacked its invoice or a credit note, if it does. */
export function documentDueAt(order: Order): number | undefined {
  if (!isInvoiced(order)) return undefined;
  if (!order.taxInvoiceNumber) return order.paidAt;
  return order.credits?.find(({ creditNoteNumber }) => !creditNoteNumber)?.at;
}

export function restockDueAt(order: Order, { restock, succeededAt }: Refund): number | undefined {
  if (restock === 'wanted') return succeededAt;
  return restock === 'awaiting_receipt' ? receiptOf(order)?.receivedAt : undefined;
}

/** Whether the merchant has yet to get this event, by its webhook, in its store or in an export. */
export function isOwedToMerchant({ type, deliveries }: OrderEvent): boolean {
  // The merchant made the shipment, so it is no news.
  if (type === 'order.shipped') return false;
  return ![deliveries.webhook, deliveries.store, deliveries.export].some(
    (each) => each?.state === 'delivered',
  );
}

/** When the merchant first had the paid order, if it has. */
export function collectedAt({ deliveredAt, exportedAt, shipments, storeOrder }: Order): number | undefined {
  const times = [deliveredAt, exportedAt, shipments?.[0]?.shippedAt, storeOrder?.acceptedAt].filter(
    (time) => time !== undefined,
  );
  return times.length > 0 ? Math.min(...times) : undefined;
}

/** From when the source's counts can include the order. While it is on its way to a store, only that store's can. */
export function receiptOf(order: Order): Receipt | undefined {
  if (order.storeOrder) return { receivedAt: order.storeOrder.acceptedAt, inStore: true };
  if (order.events.some(({ deliveries }) => deliveries.store?.state === 'pending')) return undefined;
  const receivedAt = collectedAt(order);
  // Until it hears that the store lacks the order, the merchant leaves the count to the store.
  const toldAt = order.events.find(
    ({ reason }) => reason === 'store_refused' || reason === 'store_unreachable',
  )?.at;
  return receivedAt === undefined ? undefined : { receivedAt: Math.max(receivedAt, toldAt ?? 0) };
}

/** Paid, and the merchant has not had it yet. */
export function isUndelivered(order: Order): boolean {
  return order.state === 'paid' && collectedAt(order) === undefined;
}
