import type { FieldMapping } from '../../merchants/config/mapping';
import {
  FIELDS,
  HIDDEN_WORDING,
  LIST_PRICE_KEYS,
  PLAIN_WORDINGS,
  PUBLISHED_WORDING,
  usualColumnKeys,
  type Field,
} from './column-names';
import { currencyStyle, isSignOf } from './currency-signs';
import { readColumnName, type ColumnName } from './header-notes';
import { keysOf, knownExport } from './known-exports';
import { indexOfPath, mappedPaths, pathReader, type Paths, type Reader } from './paths';
import {
  isAfterDiscount,
  laterPriceColumns,
  otherPriceColumns,
  priceColumns,
  priceMeaningProblem,
  rivalOf,
  tieProblem,
} from './price-columns';
import { unknownNoteProblem } from './unknown-notes';
import { nameKey, textOf } from './values';

export interface Columns {
  names: readonly string[];
  known: ReturnType<typeof knownExport>;
  readers: Partial<Record<Field, Reader>>;
  /** The columns that each field is read from. */
  places: Partial<Record<Field, number[]>>;
  /** Pairs such as "Option Name 1" and "Option Value 1". */
  optionPairs: { name: number; value: number }[];
  /** What the price columns' own names say. */
  price?: ColumnName;
  /** True if the price column is an MRP or the like. */
  isListPrice?: boolean;
  /** True unless the mapping names the price. */
  isPriceByName?: boolean;
  /** True if nothing shows that a discount has been taken off the price. */
  isBeforeDiscount?: boolean;
  /** Every column's name, blank if it is ignored or gave a field. */
  unread: ColumnName[];
  /** Unread columns that may hold a newer price. */
  laterPrices: number[];
  /** Set when the names leave the price in doubt. */
  problem?: string;
}

/** For these, the likeliest column that is filled is read. Never so for a price. */
const FALLS_BACK: Field[] = ['category', 'description', 'imageUrl', 'url', 'taxRatePercent'];
/** For these, every column counts. */
const FLAGS: Field[] = ['published', 'hidden'];
/** These may share their column with another field. */
const IDS: Field[] = ['id', 'sku', 'barcode'];
const FLAG_WORDINGS: Partial<Record<Field, RegExp>> = {
  published: PUBLISHED_WORDING,
  hidden: HIDDEN_WORDING,
};
const OPTION_NAME =
  /^(?:product)?(?:option|attribute|variation|customvariant)(?:(\d)(?:name|category)|name(\d))$/;
const OPTION_VALUE =
  /^(?:product)?(?:option|attribute|variation|customvariant)(?:(\d)(?:values?|option)|(?:value|option|description|choices)(\d))$/;
const BLANK = readColumnName('');

function firstFilled(indexes: number[]): Reader {
  const [first = 0] = indexes;
  if (indexes.length === 1) return (cells) => cells[first];
  return (cells) => cells[indexes.find((index) => textOf(cells[index]) !== '') ?? first];
}

function optionPairs(columns: ColumnName[]): Columns['optionPairs'] {
  const numbers = (pattern: RegExp): (string | undefined)[] =>
    columns.map(({ key }) => pattern.exec(key)?.slice(1).join(''));
  const values = numbers(OPTION_VALUE);
  return numbers(OPTION_NAME).flatMap((number, name) =>
    number && values.includes(number) ? [{ name, value: values.indexOf(number) }] : [],
  );
}

/** Gives the places of the columns that have these keys, with or without their notes in brackets. */
function keyFinder(columns: ColumnName[]): (keys: string[]) => number[] {
  const exact = new Map(columns.map(({ key }, index) => [key, index] as const).reverse());
  const bare = new Map(columns.map(({ bare }, index) => [nameKey(bare), index] as const).reverse());
  return (keys) => [
    ...new Set([exact, bare].flatMap((places) => keys.flatMap((key) => places.get(key) ?? []))),
  ];
}

export function keepFields(columns: Columns, isKept: (field: Field) => boolean): void {
  const fields = FIELDS.filter((field) => columns.places[field] && isKept(field));
  columns.readers = Object.fromEntries(fields.map((field) => [field, columns.readers[field]]));
  columns.places = Object.fromEntries(fields.map((field) => [field, columns.places[field]]));
}

function checkPrices(
  found: Columns,
  all: ColumnName[],
  unread: ColumnName[],
  paths: Paths,
  currency: string,
): void {
  const { names, places, readers, known } = found;
  const [price, sale] = (['price', 'salePrice'] as const).flatMap((field) => {
    const [at, ...tied] = places[field] ?? [];
    if (tied.length > 0)
      found.problem ??= tieProblem(places[field]?.map((index) => names[index]) ?? [], field);
    return at === undefined ? [] : [paths[field] ? readColumnName(paths[field]) : (all[at] ?? BLANK)];
  });
  const isByName = price && readers.price && paths.price === undefined;
  if (
    paths.price !== undefined ||
    (!known?.appliesDiscount && (!price || !isByName || isAfterDiscount(price, all)))
  )
    keepFields(found, (field) => field !== 'discount' && field !== 'discountPercent');
  if (!price) return;
  if (isByName) {
    found.isPriceByName = true;
    found.isBeforeDiscount = !isAfterDiscount(price, all);
    if (!known) found.problem ??= priceMeaningProblem(price, names[all.indexOf(price)], all);
    found.isListPrice = LIST_PRICE_KEYS.has(price.priceKey);
    found.laterPrices = laterPriceColumns(price, unread);
    const rival = known ? undefined : names[rivalOf(price, unread, Boolean(sale))];
    if (rival) found.problem ??= tieProblem([names[all.indexOf(price)], rival]);
  }
  found.price = { ...price, currency: price.currency ?? sale?.currency };
  const style = currencyStyle(currency);
  const agree = !sale || (sale.isMinor === price.isMinor && isSignOf(style, sale.currency ?? ''));
  if (!agree && isSignOf(style, price.currency ?? ''))
    found.problem ??= 'The price and the sale price are named in different currencies or units.';
}

/** Finds each field by its mapped path, a known export's name for it, its everyday name, or else a plain wording. */
export function findColumns(
  names: readonly string[],
  { mapping = {}, currency }: { mapping?: FieldMapping; currency: string },
): Columns {
  const paths = mappedPaths(mapping);
  const all = names.map(readColumnName);
  const find = keyFinder(all);
  const known = knownExport((key) => find([key]).length > 0);
  // A column that is ignored, or has been given to a field, is blanked here.
  const unread = [...all];
  const ignored = [
    ...find(keysOf(known?.ignore)),
    ...(mapping.ignore ?? []).map((path) => indexOfPath(names, path)),
  ];
  for (const index of ignored) if (index >= 0) unread[index] = BLANK;
  const found: Columns = {
    names,
    known,
    readers: {},
    places: {},
    optionPairs: mapping.options ? [] : optionPairs(unread),
    laterPrices: [],
    unread,
  };
  const unreadWhere = (test: (words: string) => boolean): number[] =>
    unread.flatMap(({ bare }, index) => (bare && test(bare) ? [index] : []));
  const take = (field: Field, indexes: number[], read?: Reader): void => {
    if (indexes.length === 0) return;
    found.places[field] = indexes;
    found.readers[field] = read ?? firstFilled(indexes);
    for (const index of indexes) unread[index] = BLANK;
  };
  const named = (field: Field, keys: string[]): number[] => {
    const indexes = find(keys).filter((index) =>
      IDS.includes(field) ? !ignored.includes(index) : unread[index] !== BLANK,
    );
    return FALLS_BACK.includes(field) || FLAGS.includes(field) ? indexes : indexes.slice(0, 1);
  };
  const open = (): Field[] => FIELDS.filter((field) => paths[field] === undefined && !found.places[field]);

  for (const field of FIELDS) {
    const path = paths[field];
    const read = path === undefined ? undefined : pathReader(names, path);
    if (!path || !read) continue;
    const index = indexOfPath(names, path);
    take(field, [index], read);
    // A path into a value leaves the rest of that value to other fields.
    if (nameKey(path) !== nameKey(names[index] ?? '')) unread[index] = all[index] ?? BLANK;
  }
  for (const field of open()) take(field, named(field, keysOf(known?.fields?.[field])));
  for (const field of open()) {
    // Beside a mapped price, another price column may be in other units or mean something else.
    if (field === 'salePrice' && paths.price !== undefined) continue;
    const isPrice = field === 'price' || field === 'salePrice';
    const indexes = isPrice ? priceColumns(unread, field, currency) : named(field, usualColumnKeys(field));
    const wording = FLAG_WORDINGS[field];
    const flags = wording ? unreadWhere((words) => wording.test(words)) : [];
    take(field, [...new Set([...indexes, ...flags])]);
  }
  for (const field of open()) {
    if (field === 'price' && !found.places.salePrice && !found.places.variants)
      take(field, otherPriceColumns(unread));
    const test = PLAIN_WORDINGS[field];
    if (test) take(field, likeliest(field, unreadWhere(test), all));
  }
  // These may hold the rate itself, as in "Tax type: GST 5%".
  for (const at of [found.places.taxIncluded, found.places.taxable].flatMap((each) => each ?? []))
    if (/type|applicable/.test(all[at]?.key ?? '')) unread[at] = all[at] ?? BLANK;
  checkPrices(found, all, unread, paths, currency);
  if (!known) found.problem ??= unknownNoteProblem(names, found.places, paths, currency);
  return found;
}

/** Narrows the columns that a plain wording found. Several stock columns stay, and must agree in each row. */
function likeliest(field: Field, indexes: number[], all: ColumnName[]): number[] {
  const preferring = (pattern: RegExp): number[] => {
    const preferred = indexes.filter((index) => pattern.test(all[index]?.words ?? ''));
    return preferred.length > 0 ? preferred : indexes;
  };
  if (field === 'stockQuantity') return preferring(/^(?!.*\b(?:opening|initial)\b)/);
  if (field === 'taxRatePercent') return preferring(/rate|slab|percent|pct/).slice(0, 1);
  if (field !== 'name') return indexes.slice(0, 1);
  const names = preferring(/item|product/);
  return names.length === 1 ? names : [];
}
