import { type BuyerRecord, isUsable, readBuyerRecord } from '../buyers/store';
import { availableProducts, readStock } from '../inventory/stock';
import { isOpen, linkStatus, type Order, paymentsKept } from '../orders/order';
import { readOrder } from '../orders/store';
import { ShopError } from '../platform/errors';
import type { Bill } from '../pricing/bill';
import { priceCart } from '../pricing/price-cart';
import type { CheckoutContext } from './context';
import { tryCode } from './discount-code';
import { checkOrder } from './payment-status';
import { type Checkout, checkoutIdOf, isCheckoutOpen } from './store';

export const CHECKOUT_STATUSES = ['needs_details', 'ready', 'awaiting_payment', 'paid', 'closed'] as const;

export interface CheckoutProgress {
  status: (typeof CHECKOUT_STATUSES)[number];
  /** The order that paid, or else the latest whose link was shown. */
  order?: Order;
  /** The ref, while it is filled and usable. */
  record?: BuyerRecord;
  paidTwice: boolean;
  paidToEarlierAddress: boolean;
}

export interface CheckoutStatus extends CheckoutProgress {
  /** The order's while it is payable or paid, and otherwise the cart's at today's prices. */
  bill?: Bill;
  /** Why the cart cannot be priced. */
  problem?: ShopError;
}

/** Asks PayU about an open link as a status poll does, but answers from the record if PayU cannot. */
async function linkedOrders(context: CheckoutContext, { merchantKey, orderIds }: Checkout): Promise<Order[]> {
  const orders = await Promise.all(orderIds.map((id) => readOrder(context.orders, merchantKey, id)));
  const linked = orders.filter((order): order is Order => order?.paymentLink !== undefined);
  return Promise.all(
    linked.map(async (order) => {
      if (!isOpen(order)) return order;
      return checkOrder(context, order.invoiceNumber, 'poll').catch((error: unknown) => {
        if (error instanceof ShopError) return order;
        throw error;
      });
    }),
  );
}

async function filledRecord(context: CheckoutContext, checkout: Checkout): Promise<BuyerRecord | undefined> {
  const { merchantKey, buyerRef, checkoutId } = checkout;
  const record = await readBuyerRecord(context.buyers, merchantKey, buyerRef);
  const canBuy =
    record?.details && isUsable(record, context.clock.now()) && checkoutIdOf(record) === checkoutId;
  return canBuy ? record : undefined;
}

async function priceNow(
  context: CheckoutContext,
  checkout: Checkout,
  record: BuyerRecord | undefined,
): Promise<Pick<CheckoutStatus, 'bill' | 'problem'>> {
  const { merchant, clock } = context;
  const { items, fulfillmentOptionId, discountCode, orderIds } = checkout;
  if (items.length === 0) return {};
  const [stock, buyer] = await Promise.all([
    readStock(
      context,
      merchant.merchantKey,
      items.map(({ productId }) => productId),
    ),
    record?.details && context.cipher.open(record, record.details),
  ]);
  try {
    const discount = await tryCode(context, discountCode, { buyer, checkout });
    const products = availableProducts(stock, clock.now(), orderIds);
    return {
      bill: priceCart(merchant, products, { items, fulfillmentOptionId, buyer, discount }, clock.now()).bill,
    };
  } catch (error) {
    if (error instanceof ShopError) return { problem: error };
    throw error;
  }
}

export async function checkoutProgress(
  context: CheckoutContext,
  checkout: Checkout,
): Promise<CheckoutProgress> {
  const [orders, record] = await Promise.all([
    linkedOrders(context, checkout),
    filledRecord(context, checkout),
  ]);
  const now = context.clock.now();
  const paidOrders = orders
    .filter(({ paidAt }) => paidAt !== undefined)
    .sort(
      (a, b) => Number(b.invoiceNumber === checkout.paidBy) - Number(a.invoiceNumber === checkout.paidBy),
    );
  const paid = paidOrders.find(({ state }) => state === 'paid') ?? paidOrders[0];
  if (paid) {
    return {
      status: paid.state === 'paid' ? 'paid' : 'closed',
      order: paid,
      paidTwice: orders.flatMap(paymentsKept).length > 1,
      paidToEarlierAddress: paid.state === 'paid' && paid.buyerRef !== checkout.buyerRef,
    };
  }

  const order = orders.at(-1);
  const unpaid = { order, record, paidTwice: false, paidToEarlierAddress: false };
  if (order && linkStatus(order, now) === 'pending') return { ...unpaid, status: 'awaiting_payment' };
  const status = !isCheckoutOpen(checkout, now) ? 'closed' : record ? 'ready' : 'needs_details';
  return { ...unpaid, status };
}

export async function checkoutStatus(context: CheckoutContext, checkout: Checkout): Promise<CheckoutStatus> {
  const progress = await checkoutProgress(context, checkout);
  const { status, order, record } = progress;
  return order && (status === 'awaiting_payment' || order.paidAt !== undefined)
    ? { ...progress, bill: order.bill }
    : { ...progress, ...(await priceNow(context, checkout, record)) };
}
