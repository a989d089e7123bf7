import type { Merchant } from '../merchants/merchant';
import { attemptStatus, isPayable, linkStatus, type Order } from '../orders/order';

/** Where an order stands, in the terms that a buyer needs. */
export type PageStatus =
  | 'payable'
  | 'retry'
  | 'failed'
  | 'unchecked'
  | 'checking'
  | 'under_way'
  | 'wrong_amount'
  | 'wrong_amount_refunded'
  | 'paid'
  | 'refunded'
  | 'expired'
  | 'closing'
  | 'cancelled'
  | 'suspended'
  | 'not_ready';

/** Money that has moved, or may be moving, matters more than the state of the link or the shop. */
export function pageStatus(merchant: Merchant, order: Order, now: number): PageStatus {
  const attempt = attemptStatus(order);
  if (attempt && attempt !== 'failed') return attempt;
  const status = linkStatus(order, now);
  if (status !== 'pending') return status;
  // PayU has not yet confirmed that the link is dead.
  if (!isPayable(order, now)) return 'closing';
  if (merchant.status !== 'active') return 'suspended';
  if (order.paymentLink === undefined) return 'not_ready';
  return attempt ? 'retry' : 'payable';
}

export const canPay = (status: PageStatus): boolean => status === 'payable' || status === 'retry';

/**
 * A buyer who comes back from PayU may be ahead of our record, so is not invited to pay. Only an attempt that
 * failed by both accounts is reported as failed; the address can cast doubt, and never settles anything.
 */
export function pageStatusOnReturn(stored: PageStatus, outcome: string): PageStatus {
  if (stored === 'retry' && outcome === 'failure') return 'failed';
  return canPay(stored) || stored === 'suspended' ? 'checking' : stored;
}
