import { settingName } from '../../merchants/config/mapping';
import { isRecord } from '../../platform/json';
import type { Columns } from './columns';
import { currencyStyle, isSignOf } from './currency-signs';
import { quoted, type OfferDraft } from './draft';
import { tieProblem } from './price-columns';
import { priceOf, roughAmount, statusOf, textOf, unlessNothing } from './values';

function readDiscount(draft: OfferDraft, { readers, known }: Columns, cells: readonly unknown[]): void {
  const [amount = '', percent = ''] = [readers.discount, readers.discountPercent].map((read) => {
    const value = priceOf(read?.(cells));
    return /[1-9]/.test(String(value)) ? value : '';
  });
  const value = amount || percent;
  if (!value) return;
  const mode = readers.discountMode ? textOf(readers.discountMode(cells)) : amount ? 'amount' : 'percent';
  const isPercent = /percent|%/i.test(mode);
  if (known?.appliesDiscount && !(amount && percent) && (isPercent || /amount|fixed|flat/i.test(mode)))
    draft.discount = { value, isPercent };
  else
    draft.skip ??= `Its price may be before or after its discount of ${quoted(value)}. Add a sale price, or name the final price as "price" in the ${settingName('mapping')}.`;
}

function checkLaterPrices(
  draft: OfferDraft,
  { laterPrices, names, places }: Columns,
  cells: readonly unknown[],
): void {
  for (const index of laterPrices) {
    const amount = roughAmount(cells[index]);
    if (amount > 0 && amount !== roughAmount(draft.price) && amount !== roughAmount(draft.salePrice))
      draft.skip ??= tieProblem([names[places.price?.[0] ?? -1], names[index]]);
  }
}

function currencyIn(price: unknown): string {
  return isRecord(price) ? textOf(price.currency ?? price.currencyCode ?? price.currency_code) : '';
}

export function readPrices(
  draft: OfferDraft,
  columns: Columns,
  cells: readonly unknown[],
  shopCurrency: string,
): void {
  const { readers, price, isListPrice } = columns;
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
  if (readers.surcharge) draft.surcharge = priceOf(readers.surcharge(cells));
  checkLaterPrices(draft, columns, cells);
  if (!draft.salePrice && (readers.discount ?? readers.discountPercent)) readDiscount(draft, columns, cells);
  if (!draft.salePrice && !draft.discount) return;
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
