import { settingName } from '../../merchants/config/mapping';
import { isRecord } from '../../platform/json';
import {
  usualColumnKeys,
  FIELDS,
  LIST_PRICE_KEYS,
  readColumnName,
  SELLING_PRICE_KEYS,
  type ColumnName,
  type Field,
} from './column-names';
import { currencyStyle, isSignOf } from './currency-signs';
import { quoted } from './draft';
import { nameKey, statusOf, textOf } from './values';

/** Takes one value from a row's cells, or from a record's values. */
export type Reader = (cells: readonly unknown[]) => unknown;

export interface Columns {
  readers: Partial<Record<Field, Reader>>;
  /** What the price columns' own names say. */
  price?: ColumnName;
  /** True if the price column is an MRP or the like. */
  isListPrice?: boolean;
  /** Set when the names leave the price in doubt. */
  problem?: string;
}

const isFilled = (value: unknown): boolean => textOf(value) !== '';

/** For these, the likeliest column whose value passes the test is read. Never so for a price. */
const FALLS_BACK: Partial<Record<Field, (value: unknown) => boolean>> = {
  category: isFilled,
  description: isFilled,
  imageUrl: isFilled,
  url: isFilled,
  published: (value) => statusOf(value) === 'no',
};

const SOME_PRICE = /price(?:excl\w*)?$|^(?:net|new|offer|online|web|retail|special|final)rate$/;
const NOT_FOR_SHOPPERS =
  /cost|purchase|buy|landing|wholesale|dealer|trade|supplier|vendor|compare|old|min|max|ship/;

function child(value: unknown, name: string): unknown {
  if (Array.isArray(value)) {
    if (/^\d+$/.test(name)) return value[Number(name)];
    return value.flatMap((item) => child(item, name) ?? []);
  }
  if (!isRecord(value)) return name === '0' ? value : undefined;
  if (Object.hasOwn(value, name)) return value[name];
  const key = Object.keys(value).find((each) => nameKey(each) === nameKey(name));
  return key === undefined ? undefined : value[key];
}

/** "images[0].src" and "images.0.src" alike. XML prefixes and the @ of an attribute are optional. */
export function pathSteps(path: string): string[] {
  return path
    .split(/[.[\]]+/)
    .map((step) => step.replace(/^(?:@|\w+:)/, ''))
    .filter((step) => step !== '' && step !== '$');
}

function indexOfName(names: readonly string[], name: string): number {
  const exact = names.indexOf(name);
  return exact >= 0 ? exact : names.findIndex((each) => nameKey(each) === nameKey(name));
}

/** Undefined if no column starts this path. */
export function pathReader(names: readonly string[], path: string): Reader | undefined {
  const whole = indexOfName(names, path);
  if (whole >= 0) return (cells) => cells[whole];
  const [first = '', ...steps] = pathSteps(path);
  const index = indexOfName(names, first);
  return index < 0 ? undefined : (cells) => steps.reduce(child, cells[index]);
}

function firstPassing(indexes: number[], test?: (value: unknown) => boolean): Reader {
  const [first = 0] = indexes;
  if (!test || indexes.length === 1) return (cells) => cells[first];
  return (cells) => cells[indexes.find((index) => test(cells[index])) ?? first];
}

/** The likeliest price columns, in the shop's currency if any is. More than one is a tie. */
function priceColumns(columns: ColumnName[], field: Field, currency: string): number[] {
  const ranked = usualColumnKeys(field).map((key) =>
    columns.flatMap((column, index) => (column.priceKey === key ? [index] : [])),
  );
  const isOurs = (index: number): boolean =>
    isSignOf(currencyStyle(currency), columns[index]?.currency ?? '');
  const best =
    [...ranked.map((tied) => tied.filter(isOurs)), ...ranked].find((tied) => tied.length > 0) ?? [];
  // Beside a plain "price", one in cents or per kilo is no rival. One with tax is.
  const isPlain = (index: number): boolean => columns[index]?.key === columns[index]?.priceKey;
  const isAside = (index: number): boolean =>
    columns[index]?.isMinor === true || /per|unit$/.test(columns[index]?.key ?? '');
  return best.some(isPlain) ? best.filter((index) => isPlain(index) || !isAside(index)) : best;
}

function tieProblem(names: (string | undefined)[], field: Field): string {
  const tied = names.map((name = '') => quoted(name)).join(' and ');
  return `${tied} could each be the price. Name one as "${field}" in the ${settingName('mapping')}.`;
}

/** Beside an MRP, a column such as "Festive price" may be what the shopper pays. */
function rivalOfListPrice(columns: ColumnName[]): number {
  return columns.findIndex(
    ({ priceKey }) =>
      SOME_PRICE.test(priceKey) && !NOT_FOR_SHOPPERS.test(priceKey) && !LIST_PRICE_KEYS.has(priceKey),
  );
}

/** A selling price, or any price beside a list price, has its discount taken off already. */
function isAfterDiscount(price: ColumnName, columns: ColumnName[]): boolean {
  const isBefore = ({ priceKey }: ColumnName): boolean =>
    LIST_PRICE_KEYS.has(priceKey) || /^(?:compare|oldprice)/.test(priceKey);
  return SELLING_PRICE_KEYS.has(price.priceKey) || (!isBefore(price) && columns.some(isBefore));
}

/** Finds each field by its mapped path, or else by its everyday name. */
export function findColumns(
  names: readonly string[],
  paths: Partial<Record<Field, string>>,
  currency: string,
): Columns {
  const columns = names.map(readColumnName);
  const places = new Map(columns.map(({ key }, index) => [key, index] as const).reverse());
  const mapped = new Set(Object.values(paths).map((path) => indexOfName(names, path)));
  const found: Columns = { readers: {} };
  const prices: ColumnName[] = [];

  for (const field of FIELDS) {
    const path = paths[field];
    const isPrice = field === 'price' || field === 'salePrice';
    if (path !== undefined) {
      found.readers[field] = pathReader(names, path);
      if (isPrice && found.readers[field]) prices.push(readColumnName(path));
      continue;
    }
    // Beside a mapped price, another price column may be in other units or mean something else.
    if (field === 'salePrice' && paths.price !== undefined) continue;
    const indexes = (
      isPrice
        ? priceColumns(columns, field, currency)
        : usualColumnKeys(field).map((key) => places.get(key) ?? -1)
    ).filter((index) => index >= 0 && (!mapped.has(index) || field === 'sku' || field === 'id'));
    if (indexes.length === 0) continue;
    found.readers[field] = firstPassing(indexes, FALLS_BACK[field]);
    if (!isPrice) continue;
    prices.push(...indexes.flatMap((index) => columns[index] ?? []));
    if (indexes.length > 1)
      found.problem = tieProblem(
        indexes.map((index) => names[index]),
        field,
      );
  }

  const [price, sale] = prices;
  const isByName = price && found.readers.price && paths.price === undefined;
  if (!isByName || isAfterDiscount(price, columns)) delete found.readers.discount;
  found.isListPrice = isByName && LIST_PRICE_KEYS.has(price.priceKey);
  const rival = found.isListPrice && !sale ? names[rivalOfListPrice(columns)] : undefined;
  if (price && rival) found.problem ??= tieProblem([names[columns.indexOf(price)], rival], 'price');
  found.price = price && { ...price, currency: price.currency ?? sale?.currency };
  const agree =
    !sale || (sale.isMinor === price?.isMinor && isSignOf(currencyStyle(currency), sale.currency ?? ''));
  if (!agree && isSignOf(currencyStyle(currency), price?.currency ?? ''))
    found.problem ??= 'The price and the sale price are named in different currencies or units.';
  return found;
}
