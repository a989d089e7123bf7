import { settingName, type FieldMapping } from '../../merchants/config/mapping';
import { isRecord } from '../../platform/json';
import type { Columns } from './columns';
import { currencyStyle, isSignOf } from './currency-signs';
import { quoted, type OfferDraft, type ProductDraft } from './draft';
import { nameKey, priceOf, quantityOf, statusOf, textOf, type Status } from './values';

/** What spreadsheets and database dumps write for nothing. */
const NOTHING = /^(?:[-–—]|null|n\/?a|none|nan|\\N|0000-00-00.*)$/i;

export function unlessNothing<Value extends string | number>(value: Value): Value | '' {
  return typeof value === 'string' && value !== '' && NOTHING.test(value) ? '' : value;
}

function readStatus(value: unknown, { yesValues, noValues }: FieldMapping): Status | undefined {
  const isValue = (word: string): boolean => nameKey(word) === nameKey(textOf(value));
  return yesValues?.some(isValue) ? 'yes' : noValues?.some(isValue) ? 'no' : statusOf(value);
}

export function readStock(
  draft: OfferDraft,
  { readers }: Columns,
  cells: readonly unknown[],
  mapping: FieldMapping,
): void {
  const [stated, counted] = [readers.inStock?.(cells), readers.stockQuantity?.(cells)];
  const listed = readStatus(readers.published?.(cells), mapping);
  if (listed === 'no') draft.skip ??= 'It is not published.';
  // People put counts under "In stock", and words under "Stock".
  const quantity = quantityOf(counted, draft.price);
  const status =
    readStatus(stated, mapping) ?? (quantity === undefined ? readStatus(counted, mapping) : undefined);
  if (status !== 'back-order')
    draft.stockQuantity = quantity ?? (status ? undefined : quantityOf(stated, draft.price));
  if (status) draft.inStock = status === 'yes' || status === 'back-order';
  if (listed === 'sold-out' || statusOf(readers.outOfStock?.(cells)) === 'yes') draft.inStock = false;
  if (draft.inStock === undefined && draft.stockQuantity === undefined && unlessNothing(textOf(stated))) {
    const fix = `add it to "yesValues" or "noValues" in the ${settingName('mapping')}`;
    draft.skip ??= `The stock status ${quoted(textOf(stated))} is not understood: ${fix}.`;
  }
}

function currencyIn(price: unknown): string {
  return isRecord(price) ? textOf(price.currency ?? price.currencyCode ?? price.currency_code) : '';
}

export function readPrices(
  draft: OfferDraft,
  { readers, price, isListPrice }: Columns,
  cells: readonly unknown[],
  shopCurrency: string,
): void {
  const regular = (readers.price ?? readers.salePrice)?.(cells);
  const sale = readers.salePrice?.(cells);
  if (regular !== undefined) draft.price = priceOf(regular);
  // Wherever a currency is stated, it must be the shop's. A column named for one outranks a currency column.
  const stated = [
    currencyIn(regular),
    currencyIn(sale),
    price?.currency ?? textOf(readers.currency?.(cells)),
  ];
  draft.currency =
    stated.find((each) => each && !isSignOf(currencyStyle(shopCurrency), each)) ?? stated.find(Boolean);
  if (sale !== undefined) draft.salePrice = unlessNothing(priceOf(sale));
  if (!draft.salePrice) {
    const discount = textOf(readers.discount?.(cells));
    if (/[1-9]/.test(discount))
      draft.skip ??= `Its price may be before or after its discount of ${quoted(discount)}. Add a sale price, or name the final price as "price" in the ${settingName('mapping')}.`;
    return;
  }
  const period = textOf(readers.salePeriod?.(cells));
  const [start = '', end, extra] = period.split('/');
  // A period that is not "start/end" goes on whole, to be refused as a date.
  const isPeriod = end !== undefined && extra === undefined;
  draft.saleStartsAt = isPeriod ? start : unlessNothing(textOf(readers.saleStartsAt?.(cells)));
  draft.saleEndsAt = isPeriod
    ? end
    : period
      ? `${period}/`
      : unlessNothing(textOf(readers.saleEndsAt?.(cells)));
  if (draft.saleStartsAt || draft.saleEndsAt) {
    if (!readers.price)
      draft.skip ??= `It has a sale with dates, but no regular price. Name one as "price" in the ${settingName('mapping')}.`;
  } else if (statusOf(readers.onSale?.(cells)) === 'no') draft.salePrice = '';
  // Billing programs leave the MRP of loose goods blank.
  else if (isListPrice && draft.price === '') draft.price = draft.salePrice;
}

export function isDeleted(value: unknown, values: string[] | undefined): boolean {
  const text = unlessNothing(textOf(value));
  if (values) return values.some((each) => each.toLowerCase() === text.toLowerCase());
  return statusOf(text) === 'yes' || /^(?:d|deleted?|\d.{5,})$/i.test(text);
}

export function readTaxRate(draft: ProductDraft, value: unknown): void {
  const text = unlessNothing(textOf(value))
    .replace(/^(?:i?gst|vat) ?@? ?/i, '')
    .replace(/^(?:exempt(?:ed)?|nil)$/i, '0');
  if (text === '') return;
  const rate = /^\d\d?(?:[.,]\d+)? ?%?$/.test(text) ? parseFloat(text.replace(',', '.')) : undefined;
  // A spreadsheet stores 18% as 0.18. But 0.25 is a rate either way: India's 0.25%, or Sweden's 25%.
  const isFraction = rate !== undefined && rate < 1 && !text.endsWith('%');
  if (rate === undefined || (isFraction && rate === 0.25))
    draft.skip ??= `The tax rate ${quoted(text)} is not clearly a percentage. Write it as 18, or as the text 0.25%.`;
  else draft.taxRatePercent = isFraction ? Math.round(rate * 10_000) / 100 : rate;
}
