import { settingName } from '../../merchants/config/mapping';
import { LIST_PRICE_KEYS, SELLING_PRICE_KEYS, usualColumnKeys } from './column-names';
import { currencyStyle, isSignOf } from './currency-signs';
import { quoted } from './draft';
import type { ColumnName } from './header-notes';
import { nameKey } from './values';

const SOME_PRICE = /prices?$|^(?:net|new|offer|online|web|retail|special|final|discount(?:ed)?)rate$/;
const NOT_FOR_SHOPPERS =
  /cost|purchase|buy|landing|wholesale|dealer|distributor|reseller|trade|b2b|bulk|supplier|vendor|compare|strike|old|min|max|ship|delivery|total|^show|^has|^is/;
const MAY_BE_TODAYS =
  /^(?:new|revised|updated|latest|todays?|net|offer|online|web|website|festive|festival|diwali|special|promo|deal|discount|clearance|customer|consumer|final|sales?|selling|retailrate)/;
const IS_NEWER = /^(?:new|revised|updated|latest)/;
const IN_LARGER_UNITS = /\b(?:lakhs?|lacs?|crores?|thousands?|000s?)\b/;
const PROFIT = /profit|margin|markup/;

function indexesWhere(columns: ColumnName[], test: (column: ColumnName) => boolean): number[] {
  return columns.flatMap((column, index) => (test(column) ? [index] : []));
}

function isShoppersPrice({ priceKey, key }: ColumnName): boolean {
  return SOME_PRICE.test(priceKey) && !NOT_FOR_SHOPPERS.test(key);
}

/** The likeliest price columns, in the shop's currency if any is. More than one is a tie. */
export function priceColumns(
  columns: ColumnName[],
  field: 'price' | 'salePrice',
  currency: string,
): number[] {
  const keys = usualColumnKeys(field);
  const ranked = keys.map((key) => indexesWhere(columns, ({ priceKey }) => priceKey === key));
  const isOurs = (index: number): boolean =>
    isSignOf(currencyStyle(currency), columns[index]?.currency ?? '');
  const best = [...ranked.map((tied) => tied.filter(isOurs)), ...ranked].find((tied) => tied.length > 0);
  // "Price (per dozen)".
  if (!best)
    return indexesWhere(
      columns,
      ({ bare, key }) => keys.includes(nameKey(bare)) && !NOT_FOR_SHOPPERS.test(key),
    );
  // Beside "Sales Price", "Sales Price Tax Inclusive" holds a yes or no.
  const flags = best.length > 1 ? usualColumnKeys('taxIncluded') : [];
  const amounts = best.filter((index) => !flags.includes(columns[index]?.key ?? ''));
  const withTax = amounts.filter((index) => columns[index]?.taxIncluded !== false);
  const tied = withTax.length > 0 ? withTax : amounts;
  // Beside a plain "price", one in cents or per kilo is no rival. One with tax is.
  const isPlain = (index: number): boolean => columns[index]?.key === columns[index]?.priceKey;
  const isAside = (index: number): boolean =>
    columns[index]?.isMinor === true || /per|unit$/.test(columns[index]?.key ?? '');
  return tied.some(isPlain) ? tied.filter((index) => isPlain(index) || !isAside(index)) : tied;
}

/** For a file with no price by an everyday name: "Festive price", or else "Amount". */
export function otherPriceColumns(columns: ColumnName[]): number[] {
  const prices = indexesWhere(columns, isShoppersPrice);
  return prices.length > 0 ? prices : indexesWhere(columns, ({ priceKey }) => priceKey === 'amount');
}

export function tieProblem(names: (string | undefined)[], field = 'price'): string {
  const tied = names.map((name = '') => quoted(name)).join(' and ');
  return `${tied} could each be the price. Name one as "${field}" in the ${settingName('mapping')}.`;
}

/** For a price column that may not hold what a shopper pays, in whole units of the currency. */
export function priceMeaningProblem(price: ColumnName, name = '', columns: ColumnName[]): string | undefined {
  const has = (key: string): boolean => columns.some((column) => column.key === key);
  const remedy = `name it as "price" in the ${settingName('mapping')}`;
  if (IN_LARGER_UNITS.test(price.words))
    return `${quoted(name)} is in thousands or more. Write each price in full.`;
  // As payment gateways list their items.
  if (price.key === 'amount' && has('unitamount'))
    return `${quoted(name)} may be in minor units. Set "priceUnit", and ${remedy}.`;
  // Tally's stock summary.
  if (price.key === 'rate' && has('particulars') && has('value'))
    return `${quoted(name)} beside "Value" may be the cost of the stock. If it is the selling price, ${remedy}.`;
  return undefined;
}

/** A column that is as likely as `price` to be what the shopper pays, or -1. */
export function rivalOf(price: ColumnName, columns: ColumnName[], hasSale: boolean): number {
  const isList = ({ priceKey }: ColumnName): boolean => LIST_PRICE_KEYS.has(priceKey);
  if (hasSale || SELLING_PRICE_KEYS.has(price.priceKey)) return -1;
  // Beside an MRP or a price per unit, "Festive price" may be the one.
  if (isList(price) || price.priceKey === 'unitprice')
    return columns.findIndex(
      (column) =>
        column !== price &&
        (isShoppersPrice(column) || column.key === 'pricing') &&
        !isList(column) &&
        column.priceKey !== price.priceKey,
    );
  // A profit needs a cost, and if no column is called one, "Price" may be it.
  const needsCost =
    columns.some(({ key }) => PROFIT.test(key)) &&
    !columns.some(({ key }) => /cost|purchase|buy|wholesale|^cp$/.test(key));
  return needsCost
    ? columns.findIndex((column) => column !== price && (isList(column) || isShoppersPrice(column)))
    : -1;
}

/** Columns such as "New price", which put a row in doubt if they hold another amount. */
export function laterPriceColumns(price: ColumnName, columns: ColumnName[]): number[] {
  const later = SELLING_PRICE_KEYS.has(price.priceKey) ? IS_NEWER : MAY_BE_TODAYS;
  return indexesWhere(
    columns,
    (column) =>
      (isShoppersPrice(column)
        ? later.test(column.priceKey)
        : /^(?:price|rate)20\d\d$/.test(column.priceKey)) && column.currency === price.currency,
  );
}

/** A selling price, or any price beside a list price, has its discount taken off already. */
export function isAfterDiscount(price: ColumnName, columns: ColumnName[]): boolean {
  const isBefore = ({ priceKey }: ColumnName): boolean =>
    LIST_PRICE_KEYS.has(priceKey) || /^(?:compare|oldprice)/.test(priceKey);
  return SELLING_PRICE_KEYS.has(price.priceKey) || (!isBefore(price) && columns.some(isBefore));
}
