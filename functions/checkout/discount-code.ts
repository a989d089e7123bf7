import type { BuyerDetails } from '../buyers/details';
import { buyerHashes, openBuyerKey } from '../discounts/buyer-hash';
import { checkBuyerUse, type CodeHolder, codeUnusable, hasUseLeft, type UsesView } from '../discounts/holds';
import { type Discount, discountStatus, readDiscount, readUses, usesKey } from '../discounts/store';
import { type DiscountTerms, normalizeCode } from '../discounts/terms';
import { spendCodeTry } from '../merchants/quota';
import { sha256 } from '../platform/hash';
import type { CheckoutContext } from './context';
import { type Checkout, readCheckout } from './store';

/** A code as it was typed, with its record if it has one. */
export interface FoundCode {
  code: string;
  discount: Discount | undefined;
  /** The outcome of `spendTryEarly`. */
  earlyTry?: { refusal?: unknown };
}

export interface AcceptedCode extends UsesView {
  terms: DiscountTerms;
  /** For a code that each buyer may use once. */
  buyerHashes?: string[];
}

interface Purchase {
  buyer?: BuyerDetails;
  checkout?: Checkout;
}

export async function findCode(
  { orders, merchant }: CheckoutContext,
  typed: string | undefined,
): Promise<FoundCode | undefined> {
  if (typed === undefined) return undefined;
  const code = normalizeCode(typed);
  return { code, discount: await readDiscount(orders, merchant.merchantKey, code) };
}

function holderOf({ quotas, merchant, caller, sourceIp, sessionHash }: CheckoutContext): CodeHolder {
  const { callerHolds, addressCodePercent } = { ...quotas, ...merchant.quotas };
  const name = caller === sourceIp ? sessionHash : caller;
  // Too few digits to tell which address or subject they came from.
  const idOf = (text: string): string => sha256(text).slice(0, 5);
  return {
    address: idOf(sourceIp),
    addressPercent: addressCodePercent,
    caller: name && idOf(name),
    callerLimit: callerHolds,
  };
}

/** Saves `acceptCode` its round trip, by spending the try while the checkout is still being read. */
export function spendTryEarly(context: CheckoutContext, found: FoundCode): Promise<FoundCode> {
  return spendCodeTry(context, context.merchant, context.caller, found.discount === undefined).then(
    () => ({ ...found, earlyTry: {} }),
    (refusal: unknown) => ({ ...found, earlyTry: { refusal } }),
  );
}

async function spendTry(
  context: CheckoutContext,
  { discount, earlyTry }: FoundCode,
  isWrong: boolean,
): Promise<void> {
  if (earlyTry?.refusal) throw earlyTry.refusal;
  // The early try counted only an unknown code as wrong, not an ended or used-up one.
  if (!earlyTry || (isWrong && discount))
    await spendCodeTry(context, context.merchant, context.caller, isWrong);
}

/** Refuses a code that this purchase cannot use, in one round trip. Whether it suits the cart is left to pricing. */
export async function acceptCode(
  context: CheckoutContext,
  found: FoundCode,
  { buyer, checkout }: Purchase,
  buyerKey: string | undefined,
): Promise<AcceptedCode> {
  const { merchant, orders } = context;
  const { code, discount } = found;
  const now = context.clock.now();
  const ownOrders = checkout?.orderIds ?? [];
  const isUsable =
    discount !== undefined &&
    discountStatus(discount, merchant, now) === 'active' &&
    hasUseLeft(discount.uses, ownOrders, now);
  const hashes = isUsable && buyer && buyerKey ? buyerHashes(buyerKey, buyer) : undefined;
  const [buyerUses] = await Promise.all([
    Promise.all((hashes ?? []).map((hash) => readUses(orders, usesKey(merchant.merchantKey, code, hash), 1))),
    // A checkout keeps only a code that was accepted, so that one is no guess.
    checkout?.discountCode === code ? undefined : spendTry(context, found, !isUsable),
  ]);
  if (!isUsable) throw codeUnusable();
  if (!buyerUses.every((uses) => hasUseLeft(uses, ownOrders, now))) {
    // The hold may be that of an order which a concurrent call has added since the checkout was read.
    const latest = await readCheckout(orders, merchant.merchantKey, checkout?.checkoutId);
    for (const uses of buyerUses) checkBuyerUse(uses, latest?.orderIds ?? ownOrders, now);
  }
  const { terms, uses } = discount;
  return { terms, uses, buyerUses, buyerHashes: hashes, holder: holderOf(context), ownOrders };
}

/** Finds and accepts a code, if one is given. */
export async function tryCode(
  context: CheckoutContext,
  typed: string | undefined,
  purchase: Purchase,
): Promise<DiscountTerms | undefined> {
  const found = await findCode(context, typed);
  if (!found) return undefined;
  const buyerKey =
    purchase.buyer && (await openBuyerKey(context.cipher, context.merchant.merchantKey, found.discount));
  return (await acceptCode(context, found, purchase, buyerKey)).terms;
}
