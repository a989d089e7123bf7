// What a UCP platform sent about its buyer. Nobody has seen it on our page, so it never becomes an order's address.
import {
  type BuyerStore,
  deleteBuyerRecord,
  newBuyerRecord,
  readBuyerRecord,
  withReviewDueAt,
} from '../buyers/store';
import type { Table } from '../platform/table';
import { insertItem } from '../platform/versioned';
import type { Checkout } from './store';

/** Returns the checkout's next `platformRef`. The ref is void from the start, and deleted when any ref would expire. */
export async function storePlatformDetails(
  { buyers, cipher }: BuyerStore,
  { merchantKey, checkoutId }: Checkout,
  details: object,
  now: number,
): Promise<string> {
  const record = newBuyerRecord(merchantKey, now, { checkoutId });
  const sealed = await cipher.seal(record, JSON.stringify(details));
  await insertItem(buyers, withReviewDueAt({ ...record, details: sealed, voided: true }, record.usableUntil));
  return record.buyerRef;
}

export async function readPlatformDetails<Details>(
  { buyers, cipher }: BuyerStore,
  checkout: Checkout,
  now: number,
): Promise<Details | undefined> {
  const record = await readBuyerRecord(buyers, checkout.merchantKey, checkout.platformRef);
  if (!record?.details || record.usableUntil <= now) return undefined;
  return JSON.parse(await cipher.open<string>(record, record.details)) as Details;
}

/** False if there were none. */
export async function deletePlatformDetails(buyers: Table, checkout: Checkout | undefined): Promise<boolean> {
  const record = checkout && (await readBuyerRecord(buyers, checkout.merchantKey, checkout.platformRef));
  return record !== undefined && deleteBuyerRecord(buyers, record);
}
