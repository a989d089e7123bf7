import { CONFIG_CACHE_MS } from '../../merchants/store';
import { documentDueAt, hasUnsettledAttempt, isOpen, isUndelivered, type Order } from '../../orders/order';
import { type Clock, isoTime, SECOND } from '../../platform/clock';
import { InputError } from '../../platform/errors';
import { FUNCTIONS } from '../../platform/topology';
import type { Registered } from './registration';

const ORDERS_SHOWN = 10;
/** A call can see the merchant as active until the cache expires, and may then run to its timeout. */
const LAST_CHECKOUT_MS = CONFIG_CACHE_MS + FUNCTIONS.mcp.timeoutSeconds * SECOND;

export function awaitedFromPayu(order: Order): string | undefined {
  if (isOpen(order)) return `is open until ${isoTime(order.expiresAt)}`;
  // Once the sweeper has given up on an order, waiting longer changes nothing.
  if (order.nextCheckAt === undefined) return undefined;
  if (hasUnsettledAttempt(order)) return 'has a payment that PayU has not settled';
  const isRefunding = order.refunds.some(({ state }) => state === 'requested' || state === 'pending');
  return isRefunding ? 'has a refund that PayU has not settled' : undefined;
}

export function owedToMerchant(order: Order): string | undefined {
  if (isUndelivered(order)) return 'is paid but undelivered: redeliver, export or refund it';
  if (documentDueAt(order)) return 'has an invoice or credit note that is being issued';
  const unsent = order.events.find(
    ({ routed, deliveries }) => !routed || Object.values(deliveries).some(({ state }) => state === 'pending'),
  );
  return unsent && `has an ${unsent.type} event still to send: fix handoff.webhookUrl, or take it out`;
}

export function refuseIfUnfinished(
  refusal: string,
  orders: Order[],
  whyUnfinished: (order: Order) => string | undefined,
): void {
  const lines = orders.flatMap((order) => {
    const why = whyUnfinished(order);
    return why ? `  ${order.invoiceNumber} ${why}` : [];
  });
  if (lines.length === 0) return;
  const more = lines.length > ORDERS_SHOWN ? [`  and ${lines.length - ORDERS_SHOWN} more`] : [];
  throw new InputError([refusal, ...lines.slice(0, ORDERS_SHOWN), ...more].join('\n'));
}

export function requireSuspended({ merchant: { merchantKey, status } }: Registered, purpose: string): void {
  if (status === 'inactive') return;
  throw new InputError(
    `${merchantKey} is still selling. Run \`chatshop merchant suspend ${merchantKey}\` before ${purpose}.`,
  );
}

export type OnWait = (seconds: number) => void;

/** Returns when no function can still be making an order for this suspended merchant. */
export async function waitForCheckouts(
  clock: Clock,
  { changedAt = 0 }: Registered,
  onWait?: OnWait,
): Promise<void> {
  const leftMs = Math.min(changedAt + LAST_CHECKOUT_MS - clock.now(), LAST_CHECKOUT_MS);
  if (leftMs <= 0) return;
  onWait?.(Math.ceil(leftMs / SECOND));
  await clock.sleep(leftMs);
}
