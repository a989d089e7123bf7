import { isDeepStrictEqual } from 'node:util';
import { readBuyerRecord } from '../buyers/store';
import { openBuyerKey } from '../discounts/buyer-hash';
import { normalizeCode } from '../discounts/terms';
import { countsOf } from '../inventory/counts';
import type { StockView } from '../inventory/holds';
import { availableProducts, readStock, type Stock } from '../inventory/stock';
import { spendWrite } from '../merchants/quota';
import { closeOrder } from '../orders/close';
import { isPayable, type Order } from '../orders/order';
import { insertOrder, readOrder, rereadOrder } from '../orders/store';
import { ShopError } from '../platform/errors';
import { sha256 } from '../platform/hash';
import { formatMoney } from '../platform/money';
import type { Bill } from '../pricing/bill';
import type { Cart } from '../pricing/cart';
import { priceCart } from '../pricing/price-cart';
import { alreadyPaid, type OpenRef, openRef, refUnusable, requireFilledRef } from './buyer-ref';
import type { CheckoutContext } from './context';
import { acceptCode, type AcceptedCode, findCode, spendTryEarly } from './discount-code';
import { type KeyClaim, readKeyClaim, writeKeyClaim } from './idempotency';
import { cartFingerprint, extendRef, makeCurrent, newOrder } from './new-order';
import { createLinkFor, type LinkContent, obtainLink, releaseLease } from './obtain-link';
import { holdsFor, readHolders, releaseHoldsNow } from './order-stock';
import { isFull, noteConversation } from './store';

/** Each round after the first follows a race lost to another call on the same checkout or key. */
const MAX_ROUNDS = 4;

export interface LinkRequest {
  items: Cart;
  buyerRef: string;
  amount: number;
  idempotencyKey: string;
  description?: string;
  expiryMinutes: number;
  fulfillmentOptionId?: string;
  discountCode?: string;
}

export interface LinkedOrder extends Order {
  paymentLink: string;
}

interface Purchase {
  request: LinkRequest;
  ref: OpenRef;
  bill: Bill;
  stockView: StockView;
  code: AcceptedCode | undefined;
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
  discountCode,
}: LinkRequest): string {
  const lines = items.map(({ productId, variantId, quantity }) =>
    JSON.stringify([productId, variantId, quantity]),
  );
  // With no code, the hash is the one that 1.0.0 stored.
  const code = discountCode === undefined ? [] : [normalizeCode(discountCode)];
  return sha256(
    JSON.stringify([
      lines.sort(),
      buyerRef,
      amount,
      description,
      expiryMinutes,
      fulfillmentOptionId,
      ...code,
    ]),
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

function claimKeyFor(
  context: CheckoutContext,
  { request, claim }: Purchase,
  { invoiceNumber }: Order,
): Promise<boolean> {
  return writeKeyClaim(
    context,
    request.idempotencyKey,
    { argumentsHash: hashArguments(request), invoiceNumber },
    claim,
  );
}

const contentOf = ({ request, ref, stockView, code }: Purchase): LinkContent => ({
  buyer: ref.buyer,
  description: request.description,
  stockView,
  code,
});

async function addOrder(
  context: CheckoutContext,
  purchase: Purchase,
  holds: Order['holds'],
): Promise<Order | undefined> {
  const { request, ref, bill, code } = purchase;
  const order = newOrder(context, ref, {
    bill,
    holds,
    buyerHashes: code?.buyerHashes,
    expiryMinutes: request.expiryMinutes,
  });
  const [isMine, isClaimed] = await Promise.all([
    insertOrder(context.orders, order),
    claimKeyFor(context, purchase, order),
    noteConversation(context, ref.checkout),
  ]);
  if (!isClaimed || !(await makeCurrent(context, ref, order, request))) {
    if (isMine) await releaseLease(context, order);
    return undefined;
  }
  return isMine
    ? createLinkFor(context, order, contentOf(purchase))
    : obtainLink(context, await rereadOrder(context.orders, order), contentOf(purchase));
}

/** Reuses or replaces the checkout's current order. The result has no link if a race was lost. */
async function placeOrder(context: CheckoutContext, purchase: Purchase): Promise<Order | undefined> {
  const { ref, bill, claim, stockView, code } = purchase;
  const { record, checkout, current } = ref;
  const now = context.clock.now();
  if (
    current?.buyerRef === record.buyerRef &&
    isPayable(current, now) &&
    cartFingerprint(current.bill) === cartFingerprint(bill)
  ) {
    // The call that stored the order may have died before it extended the ref.
    const done = await Promise.all([
      claimKeyFor(context, purchase, current),
      extendRef(context, record, current),
    ]);
    return done.every(Boolean) ? obtainLink(context, current, contentOf(purchase)) : undefined;
  }
  if (isFull(checkout)) throw refUnusable();
  const holds = holdsFor(bill.lines, stockView, code, now);
  if (!current) return addOrder(context, purchase, holds);

  const closed = await closeOrder(context, current);
  try {
    // A concurrent call with this key may have been answered with that link since the key was read.
    if (claim?.invoiceNumber === closed.invoiceNumber && isLinked(closed)) return closed;
    if (closed.paidAt !== undefined) throw alreadyPaid(context);
    return await addOrder(context, purchase, holds);
  } finally {
    // Last, so that no other buyer can take the units that the new order takes over.
    await releaseHoldsNow(context, closed);
  }
}

/** Asks the store, where it can be asked. A new count may include earlier sales, so the stock is then read again. */
async function recheckStock(context: CheckoutContext, seen: Map<string, Stock>): Promise<Map<string, Stock>> {
  const { merchant, log } = context;
  const stored = new Map([...seen].flatMap(([id, { product }]) => (product ? [[id, product] as const] : [])));
  const rechecked = await context.recheckPriceAndStock(merchant, stored, log);
  if (rechecked === stored) return seen;
  const isSameCount = [...stored].every(([id, product]) =>
    isDeepStrictEqual(countsOf(product), countsOf(rechecked.get(id))),
  );
  if (!isSameCount) return readStock(context, merchant.merchantKey, [...seen.keys()]);
  return new Map([...seen].map(([id, stock]) => [id, { ...stock, product: rechecked.get(id) }]));
}

/** Checks in a fixed order: idempotency key, ref, products and stock, order rules, amount. A code is looked at after the ref. */
export async function linkForCart(context: CheckoutContext, request: LinkRequest): Promise<LinkedOrder> {
  const { merchant, clock } = context;
  const productIds = request.items.map(({ productId }) => productId);

  for (let round = 0; round < MAX_ROUNDS; round++) {
    const [claim, record, stored, found] = await Promise.all([
      readKeyClaim(context, request.idempotencyKey),
      readBuyerRecord(context.buyers, merchant.merchantKey, request.buyerRef),
      readStock(context, merchant.merchantKey, productIds),
      findCode(context, request.discountCode),
    ]);
    const replay = await replayOf(context, request, claim);
    if (replay) return replay;

    const [ref, holders, buyerKey, tried] = await Promise.all([
      openRef(context, requireFilledRef(context, record)),
      readHolders(context, request.items, stored),
      openBuyerKey(context.cipher, merchant.merchantKey, found?.discount),
      found && spendTryEarly(context, found),
      round === 0 ? spendWrite(context) : undefined,
    ]);
    const code = tried && (await acceptCode(context, tried, ref, buyerKey));
    const stock = round === 0 ? await recheckStock(context, stored) : stored;
    const ownOrders = ref.checkout.orderIds;
    const products = availableProducts(stock, clock.now(), ownOrders);
    const { bill } = priceCart(
      merchant,
      products,
      { ...request, buyer: ref.buyer, discount: code?.terms },
      clock.now(),
    );
    checkAmount(bill, request.amount);

    const order = await placeOrder(context, {
      request,
      ref,
      bill,
      claim,
      code,
      stockView: { stock, holders, ownOrders },
    });
    if (isLinked(order)) return order;
  }
  const message = 'Another checkout with these details is under way, so please try again in a moment.';
  throw new ShopError('ORDER_NOT_ALLOWED', message, { reason: 'payment_under_way' });
}
