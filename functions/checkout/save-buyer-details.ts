import { isDeepStrictEqual } from 'node:util';
import { checkDetails } from '../buyers/check-details';
import type { BuyerDetails } from '../buyers/details';
import {
  type BuyerRecord,
  changeBuyerRecord,
  isUsable,
  newBuyerRecord,
  readBuyerRecord,
  REF_LIFE_MS,
  withReviewDueAt,
} from '../buyers/store';
import { spendWrite } from '../merchants/quota';
import { closeOrder } from '../orders/close';
import type { Order } from '../orders/order';
import { insertItem } from '../platform/versioned';
import { alreadyPaid, refUnusable, unpaidCurrentOrder } from './buyer-ref';
import type { CheckoutContext } from './context';
import { releaseHoldsNow } from './order-stock';
import { openOrNew } from './start-checkout';
import {
  changeCheckout,
  type Checkout,
  checkoutOfRef,
  findCheckout,
  hasSameOrders,
  isCheckoutOpen,
  noteConversation,
  readCheckout,
} from './store';

const MAX_ROUNDS = 5;

interface Target {
  checkout: Checkout;
  /** The ref that the caller named, unless it is of no use to this checkout. */
  given?: BuyerRecord;
}

/** A named checkout outlives its refs, so it comes first unless the given ref holds details that are in use. */
async function findTarget(context: CheckoutContext, buyerRef?: string, checkoutId?: string): Promise<Target> {
  const { merchant, clock } = context;
  const [given, named] = await Promise.all([
    readBuyerRecord(context.buyers, merchant.merchantKey, buyerRef),
    readCheckout(context.orders, merchant.merchantKey, checkoutId),
  ]);
  const usable = given && isUsable(given, clock.now()) ? given : undefined;
  // Someone else may have filled the ref in another checkout, and it must be voided there.
  if (named && isCheckoutOpen(named, clock.now()) && !usable?.details)
    return { checkout: named, given: usable };
  if (buyerRef === undefined)
    return {
      checkout: await openOrNew(context, await findCheckout(context, merchant.merchantKey, undefined)),
    };
  if (!given) throw refUnusable();
  return { checkout: await checkoutOfRef(context, given), given };
}

async function filled(
  { cipher, clock, sessionHash }: CheckoutContext,
  record: BuyerRecord,
  { checkoutId }: Checkout,
  details: BuyerDetails,
): Promise<BuyerRecord> {
  const usableUntil = clock.now() + REF_LIFE_MS;
  const sealed = await cipher.seal(record, details);
  return withReviewDueAt(
    { ...record, checkoutId, details: sealed, filledIn: sessionHash, usableUntil },
    usableUntil,
  );
}

/** Makes `buyerRef` the checkout's, once the link that would ship to the old address is dead. False on a lost race. */
async function switchRef(
  context: CheckoutContext,
  { checkout: seen, current, old }: { checkout: Checkout; current?: Order; old?: BuyerRecord },
  buyerRef: string,
): Promise<boolean> {
  if (current) {
    const closed = await closeOrder(context, current);
    if (closed.paidAt !== undefined) throw alreadyPaid(context);
    await releaseHoldsNow(context, closed);
  }
  const checkout = await changeCheckout(context, seen, (each) =>
    hasSameOrders(each, seen) && each.buyerRef === seen.buyerRef ? { ...each, buyerRef } : undefined,
  );
  if (checkout.buyerRef !== buyerRef) return false;
  // Also if it has since been filled in another checkout, as the model may still hold it.
  if (old) {
    await changeBuyerRecord(context.buyers, old, (record) =>
      withReviewDueAt({ ...record, voided: true }, context.clock.now()),
    );
  }
  return true;
}

/** Undefined if the checkout or the ref changed meanwhile, and the caller should look again. */
async function fillOrReplace(
  context: CheckoutContext,
  { checkout, given }: Target,
  details: BuyerDetails,
): Promise<BuyerRecord | undefined> {
  const { buyers, cipher, clock, merchant } = context;
  const isGivenCurrent = given !== undefined && given.buyerRef === checkout.buyerRef;
  const [current, old] = await Promise.all([
    unpaidCurrentOrder(context, checkout),
    isGivenCurrent ? given : readBuyerRecord(buyers, merchant.merchantKey, checkout.buyerRef),
    // Before details are compared, since a replaced ref could be used to guess at them.
    isGivenCurrent ? undefined : spendWrite(context),
  ]);
  // A repeat whose reply was lost names the ref that it has already replaced.
  const isRepeat = given?.details && old?.details && isUsable(old, clock.now());
  if (isRepeat && old.details && isDeepStrictEqual(await cipher.open(old, old.details), details)) return old;
  if (given && (!isUsable(given, clock.now()) || (given.details && !isGivenCurrent))) throw refUnusable();
  await Promise.all([isGivenCurrent ? spendWrite(context) : undefined, noteConversation(context, checkout)]);

  if (given && !given.details) {
    if (!isGivenCurrent && !(await switchRef(context, { checkout, current, old }, given.buyerRef)))
      return undefined;
    const next = await filled(context, given, checkout, details);
    const { item, changed } = await changeBuyerRecord(buyers, given, ({ version }) =>
      version === given.version ? next : undefined,
    );
    return changed ? item : undefined;
  }
  // Details are never overwritten, so that a leaked ref cannot redirect a parcel. A widget's session may not be
  // the model's, so a ref that replaces none is bound to none.
  const owner = { checkoutId: checkout.checkoutId, sessionHash: given?.sessionHash };
  const record = await filled(
    context,
    newBuyerRecord(merchant.merchantKey, clock.now(), owner),
    checkout,
    details,
  );
  await insertItem(buyers, record);
  return (await switchRef(context, { checkout, current, old }, record.buyerRef)) ? record : undefined;
}

/** Returns the ref that holds these details, which is a new one unless the given ref was empty or the same. */
export async function saveBuyerDetails(
  context: CheckoutContext,
  typed: BuyerDetails,
  { buyerRef, checkoutId }: { buyerRef?: string; checkoutId?: string },
): Promise<BuyerRecord> {
  const details = await checkDetails(context.merchant, typed);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const saved = await fillOrReplace(context, await findTarget(context, buyerRef, checkoutId), details);
    if (saved) return saved;
  }
  throw refUnusable();
}
