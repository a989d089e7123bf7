import type { BuyerStore } from '../buyers/store';
import type { InventoryDeps } from '../inventory/stock';
import type { InvoiceStore } from '../invoices/store';
import type { MailboxDeps } from '../mail/mailbox-key';
import type { Mailer } from '../mail/mailer';
import type { Merchant } from '../merchants/merchant';
import type { SecretReader } from '../merchants/secrets';
import type { OrderDeps } from '../orders/deps';
import type { DestinationName, Order, OrderEvent } from '../orders/order';
import type { GuardedFetch } from '../platform/guarded-fetch';

export interface DeliveryDeps
  extends OrderDeps, BuyerStore, InventoryDeps, InvoiceStore, Pick<MailboxDeps, 'adminTable'> {
  mailer: Mailer | undefined;
  publicUrl: string;
  fetch: GuardedFetch;
  storeSecrets: SecretReader<'store'>;
}

export interface DeliveryResult {
  ok: boolean;
  /** For the operator. It never quotes the other side's reply, which could echo the buyer's details. */
  summary: string;
  retryAfterMs?: number;
  /** Overrides `retryForMs`: true where no retry can help, false where the wait is our own. */
  giveUp?: boolean;
  /** Stored on the delivery, for the next attempt. */
  sentTo?: string[];
}

/** A place that the order worker sends events to. Each event goes at least once, so `send` must be idempotent. */
export interface Destination {
  name: DestinationName;
  /** The longest that `send` takes. */
  timeoutMs: number;
  /** The last delay repeats. The first must exceed `timeoutMs`, or a retry could overlap the attempt before it. */
  retryDelaysMs: [number, ...number[]];
  retryForMs: number;
  /** Asked when the event is routed, and again before each attempt. */
  wants(merchant: Merchant, event: OrderEvent, order: Order): boolean;
  send(deps: DeliveryDeps, merchant: Merchant, order: Order, event: OrderEvent): Promise<DeliveryResult>;
  /** What else to store with a success. It must be pure. */
  onDelivered?(order: Order, event: OrderEvent, now: number): Order;
  /** What else to store with the last failure. It must be pure. */
  onGivenUp?(order: Order, result: DeliveryResult, now: number): Order;
}
