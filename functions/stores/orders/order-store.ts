import type * as z from 'zod';
import { InputError } from '../../platform/errors';
import { decimalToMinor, minorDigits } from '../../platform/money';

export interface SaleTax {
  title: string;
  ratePercent: number;
  /** After discount. */
  onGoods: number;
  /** Within the line's share of the delivery fee. */
  onDelivery: number;
}

export interface SaleLine {
  productId: string;
  variantId?: string;
  name: string;
  variantName?: string;
  sku?: string;
  quantity: number;
  unitPrice: number;
  discount: number;
  taxes: SaleTax[];
}

export interface SaleAddress {
  line1: string;
  line2?: string;
  city: string;
  /** In India, the ISO 3166-2 code. Elsewhere, as it was typed. */
  state: string;
  postalCode: string;
  countryCode: string;
}

/** Names one of our orders to a store. */
export interface SaleKey {
  invoiceNumber: string;
  currency: string;
  paidAt: number;
}

/** A paid order, as a store needs it. Amounts are in minor units. */
export interface Sale extends SaleKey {
  isTest: boolean;
  payuId: string;
  lines: SaleLine[];
  taxIncluded: boolean;
  discountCode?: string;
  /** `fee` includes its tax, and `waived` is what the code took off. */
  delivery: { label: string; fee: number; waived: number };
  total: number;
  buyer: {
    firstName: string;
    lastName?: string;
    email: string;
    phone: string;
    businessName?: string;
    gstin?: string;
    address?: SaleAddress;
  };
}

export interface Fulfillment {
  id: string;
  isCancelled: boolean;
  isDelivered: boolean;
  carrier?: string;
  trackingNumber?: string;
  trackingUrl?: string;
  /** `line` counts the sale's lines from 1. Absent for the whole order. */
  lines?: { line: number; quantity: number }[];
}

export interface CreatedOrder {
  id: string;
  /** As the merchant sees it, such as #1001. */
  name: string;
  /** Absent if it is no amount of our currency. */
  total?: number;
  /** It is a draft or awaits payment, so it has taken no stock. */
  isUnpaid?: boolean;
}

export interface StoreProgress {
  /** Or deleted. */
  isCancelled: boolean;
  refunded: number;
  fulfillments: Fulfillment[];
}

/** What is particular to one platform's orders. Failures are `InputError`s that quote no buyer's details. */
export interface OrderStore {
  /** Throws unless the credentials may read and write orders. It changes no order. */
  checkAccess(): Promise<void>;
  /** The order that `create` made, if a call no later than `sentAt` did. */
  find(sale: SaleKey, sentAt: number): Promise<CreatedOrder | undefined>;
  /** Not idempotent. `beforeSending` runs once nothing is left to do but the call that creates, and may throw. */
  create(sale: Sale, beforeSending: () => Promise<void>): Promise<CreatedOrder>;
  /** Pays an order that has just been seen to be unpaid. */
  finish?(id: string, sale: Sale): Promise<CreatedOrder>;
  read(id: string, sale: SaleKey): Promise<StoreProgress>;
}

/** The store will not take this order, however often it is sent. */
export class StoreRefusal extends InputError {}

export const DELETED: StoreProgress = { isCancelled: true, refunded: 0, fulfillments: [] };

/** A reply of the wrong shape must never pass for an order that is not there. */
export function parseReply<Schema extends z.ZodType>(schema: Schema, json: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(json);
  if (error) throw new InputError("The store's reply is not in the form that its API documents.");
  return data;
}

export const amountOf = (text: string, { currency }: SaleKey): number | undefined =>
  decimalToMinor(text, minorDigits(currency));

/** A store's message can echo the buyer's details, so only its codes and field names are kept. */
export const codesOnly = (words: (string | null | undefined)[]): string =>
  words.filter((word) => word && /^[\w.]{1,80}$/.test(word)).join(' ') || 'no code given';

/** Both platforms still list Daman and Diu apart from Dadra and Nagar Haveli, and have their own codes for some states. */
export function stateCode(
  { countryCode, state, postalCode }: SaleAddress,
  own: Record<string, string>,
): string {
  if (countryCode !== 'IN') return state;
  if (state === 'DH') return /^(362|3962[12])/.test(postalCode) ? 'DD' : 'DN';
  return own[state] ?? state;
}
