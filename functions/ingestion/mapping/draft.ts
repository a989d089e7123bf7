import type { TaxAndWeight } from '../../catalog/product';
import type { MappingSettings } from '../../merchants/config/mapping';
import type { ReadContext } from '../entry';

/** Text is read as people write it. A number is exact: no separator setting applies to it. */
export type PriceValue = string | number;

/** What can be bought, as the source states it. "" and undefined both mean absent. */
export interface OfferDraft extends TaxAndWeight {
  row: number;
  /** Why the source says this is not for sale, as a sentence. */
  skip?: string;
  id?: string;
  name?: string;
  sku?: string;
  price?: PriceValue;
  salePrice?: PriceValue;
  /** Without an offset, in the merchant's time zone. */
  saleStartsAt?: string;
  /** A date with no time includes that day. */
  saleEndsAt?: string;
  /** Added to `price`. It may be negative. */
  surcharge?: PriceValue;
  /** Gives the sale price, where the source states none. */
  discount?: { value: PriceValue; isPercent: boolean };
  /** Where the source says whether its prices include tax. */
  taxIncluded?: boolean;
  /** Checked against the merchant's. */
  currency?: string;
  priceUnit?: 'major' | 'minor';
  /** When absent, `stockQuantity` decides; with neither, it is in stock. */
  inStock?: boolean;
  /** Only where it limits an order: not for untracked stock or back-orders. */
  stockQuantity?: number;
  imageUrl?: string;
  options?: Record<string, string>;
}

/** Plain JSON, from any source. With variants, its own prices and stock are not used: only tax and weight are inherited. */
export interface ProductDraft extends OfferDraft {
  deleted?: boolean;
  /** The id is a name or a serial number, which another product may share. */
  mayShareId?: boolean;
  /** Plain text or HTML. */
  description?: string;
  /** The widest first. */
  categoryPath?: string[];
  unit?: string;
  metadata?: Record<string, string>;
  variants?: OfferDraft[];
  /** One count for all the variants that have none of their own. */
  sharedStockQuantity?: number;
  /** Any other date of the record, as evidence of the order of day and month. */
  otherDate?: string;
}

/** What the other values of the same file show. It only settles values that can be read two ways. */
export interface Evidence {
  decimalSeparator?: '.' | ',' | 'mixed';
  dateOrder?: 'dmy' | 'mdy' | 'mixed';
}

/** The merchant's context and the source's settings, as in `{ ...settings, ...context }`. */
export type ReadRules = ReadContext &
  MappingSettings & {
    evidence?: Evidence;
    /** Told when a value in a column that gave no field has set one all the same. */
    onFollowed?: (column: string, field: string) => void;
  };

/** Why a value cannot be used. Returned, not thrown: a file may hold a million of them. */
export interface Problem {
  problem: string;
}

export function isProblem(value: unknown): value is Problem {
  return typeof value === 'object' && value !== null && 'problem' in value;
}

/** A merchant's text inside a message: short, and with control characters escaped. */
export function quoted(text: string | number): string {
  const whole = String(text);
  return JSON.stringify(whole.length > 60 ? `${whole.slice(0, 60)}…` : whole);
}
