import { isDeepStrictEqual } from 'node:util';
import type { SealedDetails } from '../buyers/cipher';
import { type BuyerDetails, compactPostalCode, isInCountry } from '../buyers/details';
import {
  type BuyerRecord,
  changeBuyerRecord,
  isUsable,
  newBuyerRecord,
  readBuyerRecord,
  REF_LIFE_MS,
  withReviewDueAt,
} from '../buyers/store';
import { spendQuota } from '../merchants/quota';
import { closeOrder } from '../orders/close';
import type { Order } from '../orders/order';
import { readOrder } from '../orders/store';
import { ShopError } from '../platform/errors';
import { insertItem } from '../platform/versioned';
import type { CheckoutContext } from './context';

const MAX_ROUNDS = 5;

// One message for unknown, expired, replaced and foreign refs, so that a guess learns nothing.
export const refUnusable = (): ShopError =>
  new ShopError(
    'BUYER_REF_INVALID',
    'The buyer details are no longer available, so please fill in the form again.',
  );

export const refSpent = (): ShopError =>
  new ShopError(
    'BUYER_REF_INVALID',
    'These buyer details were used for an order that is already paid, so please fill in the form again only for a new order.',
    { reason: 'already_paid' },
  );

export interface FilledRef {
  record: BuyerRecord;
  sealed: SealedDetails;
  current: Order | undefined;
}

/** The worker marks a ref as spent a moment after payment, so its current order is consulted too. */
async function unpaidCurrentOrder(context: CheckoutContext, record: BuyerRecord): Promise<Order | undefined> {
  const invoiceNumber = record.invoiceNumbers.at(-1);
  const current = invoiceNumber
    ? await readOrder(context.orders, record.merchantKey, invoiceNumber)
    : undefined;
  if (current?.paidAt !== undefined) throw refSpent();
  return current;
}

function requireUsable(context: CheckoutContext, record: BuyerRecord | undefined): BuyerRecord {
  if (record?.spentBy) throw refSpent();
  if (!record || !isUsable(record, context.clock.now())) throw refUnusable();
  return record;
}

/** Checks that this caller may buy with the ref. */
export async function requireFilledRef(
  context: CheckoutContext,
  found: BuyerRecord | undefined,
): Promise<FilledRef> {
  const { sessionHash } = context;
  if (sessionHash && found?.sessionHash && found.sessionHash !== sessionHash) throw refUnusable();
  const record = requireUsable(context, found);
  if (!record.details) {
    throw new ShopError(
      'BUYER_REF_INVALID',
      'The details form is not finished yet, so please fill it in first.',
    );
  }
  return { record, sealed: record.details, current: await unpaidCurrentOrder(context, record) };
}

/** The model gets the ref before the form is filled, as no message from a widget is sure to reach it. */
export async function openBuyerForm(context: CheckoutContext): Promise<BuyerRecord> {
  await spendQuota(context, context.merchant, 'Writes', context.caller);
  const record = newBuyerRecord(context.merchant.merchantKey, context.clock.now(), context.sessionHash);
  await insertItem(context.buyers, record);
  return record;
}

function checkAddress({ merchant }: CheckoutContext, { address }: BuyerDetails): void {
  if (!address && merchant.fulfillment.addressRequired) {
    throw new ShopError('INVALID_INPUT', 'This shop needs a delivery address, so please add one.', {
      field: 'address',
    });
  }
  if (address && isInCountry(address, 'IN') && !/^[1-9]\d{5}$/.test(compactPostalCode(address.postalCode))) {
    throw new ShopError('INVALID_INPUT', 'A PIN code has six digits, so please check it.', {
      field: 'address.postalCode',
    });
  }
}

function filled(record: BuyerRecord, details: SealedDetails, now: number): BuyerRecord {
  const usableUntil = now + REF_LIFE_MS;
  return withReviewDueAt({ ...record, details, usableUntil }, usableUntil);
}

async function storeUnderNewRef(
  context: CheckoutContext,
  details: BuyerDetails,
  sessionHash?: string,
): Promise<BuyerRecord> {
  const now = context.clock.now();
  const empty = newBuyerRecord(context.merchant.merchantKey, now, sessionHash);
  const record = filled(empty, await context.cipher.seal(empty, details), now);
  await insertItem(context.buyers, record);
  return record;
}

/** Undefined if the ref changed meanwhile, and the caller should look again. */
async function fillOrReplace(
  context: CheckoutContext,
  record: BuyerRecord,
  details: BuyerDetails,
): Promise<BuyerRecord | undefined> {
  const { buyers, cipher, clock } = context;
  const current = await unpaidCurrentOrder(context, record);
  if (record.details && isDeepStrictEqual(await cipher.open(record, record.details), details)) return record;
  await spendQuota(context, context.merchant, 'Writes', context.caller);
  const ifUnchanged = (next: BuyerRecord): ReturnType<typeof changeBuyerRecord> =>
    changeBuyerRecord(buyers, record, ({ version }) => (version === record.version ? next : undefined));

  if (!record.details) {
    const { item, changed } = await ifUnchanged(
      filled(record, await cipher.seal(record, details), clock.now()),
    );
    return changed ? item : undefined;
  }
  // Details are never overwritten, so that a leaked ref cannot redirect a parcel.
  if (current && (await closeOrder(context, current)).paidAt !== undefined) throw refSpent();
  const { item } = await ifUnchanged(withReviewDueAt({ ...record, voided: true }, clock.now()));
  return item?.voided ? storeUnderNewRef(context, details, record.sessionHash) : undefined;
}

/** Returns the ref that holds these details, which is a new one unless the given ref was empty or the same. */
export async function saveBuyerDetails(
  context: CheckoutContext,
  details: BuyerDetails,
  buyerRef?: string,
): Promise<BuyerRecord> {
  checkAddress(context, details);
  if (buyerRef === undefined) {
    await spendQuota(context, context.merchant, 'Writes', context.caller);
    // A widget's session may not be the model's, so this ref is bound to none.
    return storeUnderNewRef(context, details);
  }
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const record = requireUsable(
      context,
      await readBuyerRecord(context.buyers, context.merchant.merchantKey, buyerRef),
    );
    const saved = await fillOrReplace(context, record, details);
    if (saved) return saved;
  }
  throw refUnusable();
}
