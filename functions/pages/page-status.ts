import type { Merchant } from '../merchants/merchant';
import { attemptStatus, isPayable, linkStatus, type Order } from '../orders/order';

/** Where an order stands, in the terms that a buyer needs. */
export type PageStatus =
  | 'payable'
  | 'failed'
  | 'checking'
  | 'under_way'
  | 'wrong_amount'
  | 'paid'
  | 'refunded'
  | 'expired'
  | 'cancelled'
  | 'suspended'
  | 'not_ready';

/** Money that has moved, or may be moving, matters more than the state of the link or the shop. */
export function pageStatus(merchant: Merchant, order: Order, now: number): PageStatus {
  const attempt = attemptStatus(order);
  if (attempt === 'under_way' || attempt === 'wrong_amount') return attempt;
  const status = linkStatus(order, now);
  if (status !== 'pending') return status;
  if (!isPayable(order, now)) return 'cancelled';
  if (merchant.status !== 'active') return 'suspended';
  if (order.paymentLink === undefined) return 'not_ready';
  return attempt ?? 'payable';
}

/**
 * A buyer who comes back from PayU may be ahead of our record, so is not invited to pay. Only an attempt that
 * failed by both accounts is reported as failed; the address can cast doubt, and never settles anything.
 */
export function pageStatusOnReturn(stored: PageStatus, outcome: string): PageStatus {
  const isInDoubt =
    stored === 'payable' || stored === 'suspended' || (stored === 'failed' && outcome !== 'failure');
  return isInDoubt ? 'checking' : stored;
}
