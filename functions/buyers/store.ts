import { randomBytes } from 'node:crypto';
import { DeleteCommand } from '@aws-sdk/lib-dynamodb';
import { readItems } from '../platform/batch-read';
import type { Sealed } from '../platform/cipher';
import { type Clock, DAY, epochSeconds, MINUTE } from '../platform/clock';
import { type Due, dueAttributes } from '../platform/due';
import { inParallel } from '../platform/parallel';
import { upgradeOnRead } from '../platform/stored-format';
import { conditionHeld, getItem, type Table } from '../platform/table';
import { changeItem, sameVersionAs, type Versioned } from '../platform/versioned';
import type { BuyerCipher } from './cipher';
import type { BuyerDetails } from './details';
import { removeFromMailbox } from './mailbox';

export const REF_LIFE_MS = 30 * MINUTE;
/** TTL only backs up the order worker, which deletes on time. The margin lets the worker be down for a while. */
const TTL_MARGIN_MS = 2 * DAY;
const DECRYPTS_AT_ONCE = 25;

export interface BuyerRecord extends Versioned, Due {
  formatVersion: 1;
  merchantKey: string;
  buyerRef: string;
  /** Never shown. Makes this ref's invoice numbers unguessable. */
  seed: string;
  usableUntil: number;
  /** Of the conversation that opened the form, where the host named one. */
  sessionHash?: string;
  /** Absent from refs stored before there were checkouts. */
  checkoutId?: string;
  details?: Sealed;
  /** Of the conversation that submitted the details. */
  filledIn?: string;
  /** Other details were submitted, under a new ref. */
  voided?: true;
  /** The first of its orders to be paid. */
  spentBy?: string;
  /** The keyed hash under which its paid orders are listed. */
  mailbox?: string;
  /** The orders that may need these details, oldest first. */
  invoiceNumbers: string[];
  ttl: number;
}

export interface BuyerStore {
  buyers: Table;
  cipher: BuyerCipher;
}

const upgradeBuyerRecord = upgradeOnRead<BuyerRecord>('buyer ref');

export const refKey = (merchantKey: string, buyerRef: string): string => `${merchantKey}#ref#${buyerRef}`;

export function newBuyerRecord(
  merchantKey: string,
  now: number,
  owner: { checkoutId: string; sessionHash?: string },
): BuyerRecord {
  const buyerRef = `br_${randomBytes(16).toString('hex')}`;
  return {
    pk: refKey(merchantKey, buyerRef),
    formatVersion: 1,
    version: 1,
    merchantKey,
    buyerRef,
    seed: randomBytes(16).toString('hex'),
    usableUntil: now + REF_LIFE_MS,
    ...owner,
    invoiceNumbers: [],
    ttl: epochSeconds(now + REF_LIFE_MS),
  };
}

export function isUsable(record: BuyerRecord, now: number): boolean {
  return !record.voided && !record.spentBy && now < record.usableUntil;
}

export function keptAtLeastUntil(record: BuyerRecord, time: number): BuyerRecord {
  return { ...record, ttl: Math.max(record.ttl, epochSeconds(time + TTL_MARGIN_MS)) };
}

/** Sets when the order worker next asks whether the record can go. */
export function withReviewDueAt(record: BuyerRecord, time: number): BuyerRecord {
  return { ...keptAtLeastUntil(record, time), ...dueAttributes(record.pk, time) };
}

export async function readBuyerRecord(
  buyers: Table,
  merchantKey: string,
  buyerRef: string | undefined,
): Promise<BuyerRecord | undefined> {
  if (buyerRef === undefined) return undefined;
  return getItem(buyers, { pk: refKey(merchantKey, buyerRef) }, upgradeBuyerRecord);
}

/** See `changeItem`. */
export function changeBuyerRecord(
  buyers: Table,
  seen: BuyerRecord,
  change: (record: BuyerRecord) => BuyerRecord | undefined,
): Promise<{ item: BuyerRecord | undefined; changed: boolean }> {
  return changeItem(buyers, upgradeBuyerRecord, seen, change);
}

/** For the merchant's eyes. Undefined once the details are deleted. */
export async function readBuyerDetails(
  { buyers, cipher }: BuyerStore,
  { merchantKey, buyerRef }: { merchantKey: string; buyerRef: string },
): Promise<BuyerDetails | undefined> {
  const record = await readBuyerRecord(buyers, merchantKey, buyerRef);
  return record?.details && cipher.open(record, record.details);
}

/** As `readBuyerDetails`, by ref. Each has a data key of its own, so KMS is still asked once for each. */
export async function readManyBuyerDetails(
  { buyers, cipher, clock }: BuyerStore & { clock: Clock },
  refs: { merchantKey: string; buyerRef: string }[],
): Promise<Map<string, BuyerDetails>> {
  const keys = new Set(refs.map(({ merchantKey, buyerRef }) => refKey(merchantKey, buyerRef)));
  const items = await readItems<object>(
    buyers,
    clock,
    [...keys].map((pk) => ({ pk })),
  );
  const found = new Map<string, BuyerDetails>();
  await inParallel(items.map(upgradeBuyerRecord), DECRYPTS_AT_ONCE, async (record) => {
    if (record.details) found.set(record.buyerRef, await cipher.open(record, record.details));
  });
  return found;
}

/** False if the record changed since it was read. */
export async function deleteBuyerRecord(buyers: Table, record: BuyerRecord): Promise<boolean> {
  const { merchantKey, mailbox, buyerRef } = record;
  if (mailbox) await removeFromMailbox(buyers, { merchantKey, mailbox }, buyerRef);
  const command = new DeleteCommand({
    TableName: buyers.name,
    Key: { pk: record.pk },
    ...sameVersionAs(record),
  });
  return conditionHeld(buyers.client.send(command));
}
