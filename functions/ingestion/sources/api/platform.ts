import type { Merchant } from '../../../merchants/merchant';
import { chunks } from '../../../platform/collections';
import { InputError } from '../../../platform/errors';
import type { Memo } from '../../../stores/cache';
import { type ProductDraft, quoted } from '../../mapping/draft';

/** Few enough not to crowd out a small store's own shoppers. */
const CALLS_AT_ONCE = 4;

/** Drafts leave their `row` at this. The reader numbers them. */
export const NO_ROW = 0;

export interface Page<Cursor> {
  drafts: Iterable<ProductDraft> | AsyncIterable<ProductDraft>;
  /** Plain JSON. Absent on the last page. */
  next?: Cursor;
}

export interface StoreSettings {
  currency: string;
  /** Absent if the store does not say. */
  pricesIncludeTax?: boolean;
  /** True if its products come with tax rates of their own. */
  hasTaxRates?: boolean;
}

/** What is particular to one store platform. The rules for what is sold are in `mapping/`. */
export interface Platform<Cursor = unknown> {
  /** The store's own settings. A sync reads them afresh. */
  shop?: Memo<StoreSettings>;
  /** With `since`, only the products that have changed since then. */
  page(cursor: Cursor | undefined, since: number | undefined): Promise<Page<Cursor>>;
  /** Leaves out those that the store does not have. */
  products(ids: string[]): Promise<ProductDraft[]>;
  ownersOf?(partIds: string[]): Promise<string[]>;
}

export function checkCurrency(currency: string, merchant: Merchant): void {
  if (currency.toLowerCase() === merchant.currency) return;
  throw new InputError(
    `The store's prices are in ${quoted(currency)}, but the merchant file's currency is ${merchant.currency.toUpperCase()}.`,
  );
}

/** Where no tax is charged, the two settings give the same prices. */
export function checkTaxIncluded(
  { pricesIncludeTax, hasTaxRates }: Omit<StoreSettings, 'currency'>,
  { tax, gst }: Merchant,
  whereToLook?: string,
): void {
  if (!(hasTaxRates || gst || tax.defaultRatePercent > 0)) return;
  if (pricesIncludeTax === undefined && whereToLook)
    throw new InputError(
      `The store's API does not say whether its prices include tax. See ${whereToLook}, and set "pricesIncludeTax" in the source.`,
    );
  if (pricesIncludeTax !== !tax.pricesIncludeTax) return;
  throw new InputError(
    `The store's prices ${pricesIncludeTax ? 'include' : 'do not include'} tax, but the merchant file's tax.pricesIncludeTax is ${tax.pricesIncludeTax}. Make them alike.`,
  );
}

/** For stores that number their products. An id of any other form is not theirs. */
export const numbersOnly = (ids: string[]): string[] => ids.filter((id) => /^[1-9]\d{0,18}$/.test(id));

/** ISO 8601 in UTC, to the second and with no zone. */
export const utcSeconds = (time: number): string => new Date(time).toISOString().slice(0, 19);

/** As `flatMap`, with a few calls under way at a time. */
export async function gather<Item, Result>(
  items: Item[],
  work: (item: Item) => Promise<Result | Result[]>,
): Promise<Result[]> {
  const results: (Result | Result[])[] = [];
  for (const some of chunks(items, CALLS_AT_ONCE)) results.push(...(await Promise.all(some.map(work))));
  return results.flatMap((result) => result);
}
