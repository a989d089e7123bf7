import { type BuyerDetails, fullName } from '../buyers/details';
import type { UsesView } from '../discounts/holds';
import type { StockView } from '../inventory/holds';
import { returnUrl } from '../merchants/urls';
import { awaitLease, closeOrder, isLeased, markedClosing } from '../orders/close';
import { payuSession } from '../orders/deps';
import { isPayable, type Order } from '../orders/order';
import { nextCheckAfter } from '../orders/schedule';
import { changeOrder } from '../orders/store';
import { move } from '../orders/transitions';
import { PayuError } from '../payu/errors';
import { toPayuCustomer } from '../payu/formats';
import { PAYU_CALL_TIMEOUT_MS } from '../payu/gateway';
import { createLink, deactivateLink, type PayuLink } from '../payu/links';
import { SECOND } from '../platform/clock';
import { formatMoney, minorDigits } from '../platform/money';
import { allOrFirstFailure } from '../platform/parallel';
import type { CheckoutContext } from './context';
import { holdCode, holdStock, releaseAll } from './order-stock';

/** Outlasts a create call, yet leaves a waiting caller time to take over from one that died. */
export const LEASE_MS = PAYU_CALL_TIMEOUT_MS + 4 * SECOND;

export interface LinkContent {
  buyer: BuyerDetails;
  description?: string;
  stockView: StockView;
  code?: UsesView;
}

/** Lets a waiting caller go ahead at once. `seen` is the order as its holder leased it. */
export async function releaseLease({ orders }: CheckoutContext, seen: Order): Promise<void> {
  await changeOrder(orders, seen, (current) =>
    current.leaseUntil === seen.leaseUntil ? { ...current, leaseUntil: undefined } : undefined,
  );
}

async function askPayu(
  context: CheckoutContext,
  order: Order,
  { buyer, description }: LinkContent,
): Promise<PayuLink> {
  const { merchant, publicUrl } = context;
  const { invoiceNumber, expiresAt, bill } = order;
  try {
    return await createLink(payuSession(context, order), {
      invoiceNumber,
      expiresAt,
      total: bill.total,
      currency: bill.currency,
      description: description || `Order from ${merchant.name}`,
      customer: toPayuCustomer({ name: fullName(buyer), email: buyer.email, phone: buyer.phone }),
      successUrl: returnUrl(merchant, publicUrl, invoiceNumber, 'success'),
      failureUrl: returnUrl(merchant, publicUrl, invoiceNumber, 'failure'),
    });
  } catch (error) {
    const hasFraction = bill.total % 10 ** minorDigits(bill.currency) !== 0;
    if (!(error instanceof PayuError && error.failure === 'refused' && hasFraction)) throw error;
    const message = `PayU declined a link for ${formatMoney(bill.total, bill.currency)}, perhaps because this account takes whole amounts only, so please contact the seller.`;
    throw new PayuError('refused', { message });
  }
}

/** Money is never rounded: a link for any other total is cancelled unseen. */
async function rejectLink(context: CheckoutContext, seen: Order, link: PayuLink): Promise<never> {
  const { total, currency } = seen.bill;
  context.log.count('PayuErrors', {
    invoiceNumber: seen.invoiceNumber,
    operation: 'create',
    reason: 'other_total',
  });
  const { order } = await changeOrder(context.orders, seen, (current) =>
    markedClosing({ ...current, leaseUntil: undefined }, context.clock.now()),
  );
  // If PayU fails now, the sweeper finishes the closing.
  await closeOrder(context, order).catch((error: unknown) => {
    if (!(error instanceof PayuError)) throw error;
  });
  const theirs = link.total === undefined ? 'another amount' : formatMoney(link.total, currency);
  const message = `PayU made a link for ${theirs} instead of ${formatMoney(total, currency)}, so it was cancelled and nothing was charged; please contact the seller.`;
  throw new PayuError('refused', { message });
}

/** Stock and codes are held only for a link that is shown. A retry with the same cart holds them again. */
async function holdAndAskPayu(
  context: CheckoutContext,
  leased: Order,
  content: LinkContent,
): Promise<PayuLink> {
  try {
    await allOrFirstFailure([
      holdStock(context, leased, content.stockView),
      holdCode(context, leased, content.code),
    ]);
    return await askPayu(context, leased, content);
  } catch (error) {
    await allOrFirstFailure([releaseAll(context, leased, leased.leaseUntil), releaseLease(context, leased)]);
    throw error;
  }
}

/** For the holder of the order's lease. The result has no `paymentLink` if the order was closed meanwhile. */
export async function createLinkFor(
  context: CheckoutContext,
  leased: Order,
  content: LinkContent,
): Promise<Order> {
  const link = await holdAndAskPayu(context, leased, content);
  const isOurs = (link.udf1 ?? leased.invoiceNumber) === leased.invoiceNumber;
  if (link.total !== leased.bill.total || !isOurs) return rejectLink(context, leased, link);

  const now = context.clock.now();
  const { order, changed } = await changeOrder(context.orders, leased, (current) => {
    if (current.state !== 'creating' || current.closing) return undefined;
    const open = { ...move(current, 'linked', now), paymentLink: link.url, leaseUntil: undefined };
    return { ...open, nextCheckAt: nextCheckAfter(open, now) };
  });
  if (changed) context.log.count('LinksCreated', { invoiceNumber: order.invoiceNumber });
  if (!order.paymentLink) {
    await releaseAll(context, leased, leased.leaseUntil);
    await deactivateLink(payuSession(context, order), { ...order, currency: order.bill.currency });
  }
  return order;
}

/** A retry may come from another address or caller, whose holds must end with the link too. */
function withHolders(order: Order, view: StockView): Order {
  const { holds } = order;
  if (!holds) return order;
  const holders = [...new Set([...holds.holders, ...view.holders.map(({ sk }) => sk)])];
  return { ...order, holds: { ...holds, holders } };
}

/** Waits for whoever is making the order's link, and takes over if they fail. */
export async function obtainLink(
  context: CheckoutContext,
  seen: Order,
  content: LinkContent,
): Promise<Order> {
  const { clock } = context;
  const needsLink = (order: Order): boolean => order.state === 'creating' && isPayable(order, clock.now());
  let order = seen;
  while (needsLink(order)) {
    const lease = await changeOrder(context.orders, await awaitLease(context, order), (current) =>
      needsLink(current) && !isLeased(current, clock.now())
        ? { ...withHolders(current, content.stockView), leaseUntil: clock.now() + LEASE_MS }
        : undefined,
    );
    if (lease.changed) return createLinkFor(context, lease.order, content);
    order = lease.order;
  }
  return order;
}
