import type { BuyerDetails } from '../buyers/details';
import { readBuyerRecord } from '../buyers/store';
import { readProducts } from '../catalog/store';
import { spendQuota } from '../merchants/quota';
import { closeOrder } from '../orders/close';
import { isPayable, type Order } from '../orders/order';
import { insertOrder, readOrder, rereadOrder } from '../orders/store';
import { ShopError } from '../platform/errors';
import { sha256 } from '../platform/hash';
import { formatMoney } from '../platform/money';
import type { Bill } from '../pricing/bill';
import type { Cart } from '../pricing/cart';
import { priceCart } from '../pricing/price-cart';
import { type FilledRef, refSpent, refUnusable, requireFilledRef } from './buyer-ref';
import type { CheckoutContext } from './context';
import { type KeyClaim, readKeyClaim, writeKeyClaim } from './idempotency';
import { cartFingerprint, makeCurrent, newOrder } from './new-order';
import { createLinkFor, obtainLink, releaseLease } from './obtain-link';

/** Each round after the first follows a race lost to another call on the same ref or key. */
const MAX_ROUNDS = 4;
const MAX_ORDERS_PER_REF = 50;

export interface LinkRequest {
  items: Cart;
  buyerRef: string;
  amount: number;
  idempotencyKey: string;
  description?: string;
  expiryMinutes: number;
  fulfillmentOptionId?: string;
}

export interface LinkedOrder extends Order {
  paymentLink: string;
}

interface Purchase {
  request: LinkRequest;
  ref: FilledRef;
  buyer: BuyerDetails;
  bill: Bill;
  claim: KeyClaim | undefined;
}

const isLinked = (order: Order | undefined): order is LinkedOrder => order?.paymentLink !== undefined;

function hashArguments({
  items,
  buyerRef,
  amount,
  description,
  expiryMinutes,
  fulfillmentOptionId,
}: LinkRequest): string {
  const lines = items.map(({ productId, variantId, quantity }) =>
    JSON.stringify([productId, variantId, quantity]),
  );
  return sha256(
    JSON.stringify([lines.sort(), buyerRef, amount, description, expiryMinutes, fulfillmentOptionId]),
  );
}

/** The order that this key has already been answered with, if it has. */
async function replayOf(
  context: CheckoutContext,
  request: LinkRequest,
  claim: KeyClaim | undefined,
): Promise<LinkedOrder | undefined> {
  if (!claim) return undefined;
  if (claim.argumentsHash !== hashArguments(request)) {
    const message = 'That idempotencyKey was used for a different order, so please try again with a new key.';
    throw new ShopError('DUPLICATE_IDEMPOTENCY_KEY', message);
  }
  const order = await readOrder(context.orders, context.merchant.merchantKey, claim.invoiceNumber);
  return isLinked(order) ? order : undefined;
}

function checkAmount({ total, currency }: Bill, amount: number): void {
  if (amount === total) return;
  const message = `The total is ${formatMoney(total, currency)}, so please confirm that amount before paying.`;
  throw new ShopError('AMOUNT_MISMATCH', message, { expectedAmount: total });
}

/** Reuses or replaces the ref's current order. The result has no link if a race was lost. */
async function placeOrder(
  context: CheckoutContext,
  { request, ref, buyer, bill, claim }: Purchase,
): Promise<Order | undefined> {
  const { record, current } = ref;
  const content = { buyer, description: request.description };
  const claimFor = ({ invoiceNumber }: Order): Promise<boolean> =>
    writeKeyClaim(
      context,
      request.idempotencyKey,
      { argumentsHash: hashArguments(request), invoiceNumber },
      claim,
    );

  if (
    current &&
    isPayable(current, context.clock.now()) &&
    cartFingerprint(current.bill) === cartFingerprint(bill)
  ) {
    return (await claimFor(current)) ? obtainLink(context, current, content) : undefined;
  }
  if (record.invoiceNumbers.length >= MAX_ORDERS_PER_REF) throw refUnusable();
  if (current) {
    const closed = await closeOrder(context, current);
    // A twin of this call may have been answered with that link since the key was read.
    if (claim?.invoiceNumber === closed.invoiceNumber && isLinked(closed)) return closed;
    if (closed.paidAt !== undefined) throw refSpent();
  }

  const order = newOrder(context, record, bill, request.expiryMinutes);
  const [isMine, isClaimed] = await Promise.all([insertOrder(context.orders, order), claimFor(order)]);
  if (!isClaimed || !(await makeCurrent(context, record, order))) {
    if (isMine) await releaseLease(context, order);
    return undefined;
  }
  return isMine
    ? createLinkFor(context, order, content)
    : obtainLink(context, await rereadOrder(context.orders, order), content);
}

/** Checks in a fixed order: idempotency key, ref, products and stock, order rules, amount. */
export async function linkForCart(context: CheckoutContext, request: LinkRequest): Promise<LinkedOrder> {
  const { merchant, clock } = context;
  const productIds = request.items.map(({ productId }) => productId);

  for (let round = 0; round < MAX_ROUNDS; round++) {
    const [claim, record, stored] = await Promise.all([
      readKeyClaim(context, request.idempotencyKey),
      readBuyerRecord(context.buyers, merchant.merchantKey, request.buyerRef),
      readProducts(context.products, clock, merchant.merchantKey, productIds),
    ]);
    const replay = await replayOf(context, request, claim);
    if (replay) return replay;

    const ref = await requireFilledRef(context, record);
    const [buyer] = await Promise.all([
      context.cipher.open(ref.record, ref.sealed),
      round === 0 ? spendQuota(context, merchant, 'Writes', context.caller) : undefined,
    ]);
    const products = round === 0 ? await context.recheckPriceAndStock(merchant, stored, context.log) : stored;
    const { bill } = priceCart(merchant, products, { ...request, buyer }, clock.now());
    checkAmount(bill, request.amount);

    const order = await placeOrder(context, { request, ref, buyer, bill, claim });
    if (isLinked(order)) return order;
  }
  const message = 'Another checkout with these details is under way, so please try again in a moment.';
  throw new ShopError('ORDER_NOT_ALLOWED', message, { reason: 'payment_under_way' });
}
