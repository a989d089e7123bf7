import type { Database, JSValue, Statement } from 'node-sqlite3-wasm';
import { mapValues } from '../../platform/collections';
import { ATTRIBUTE_TYPES, type Attributes, FORMAT_VERSION, openDatabase } from './format';
import { NO_OCCURRENCES, type Occurrences, unpack } from './occurrences';
import { signedTermOf } from './text';

const PAGE_CACHE_KIB = 1000;

/** Each gives one JSON value, since the binding is slow to hand over rows. */
const SELECTS = {
  known: 'SELECT json_group_array(term) FROM json_each(?) CROSS JOIN terms ON term = value',
  termsBetween: 'SELECT json_group_array(term) FROM terms WHERE term BETWEEN ? AND ?',
  spellings: `SELECT json_group_array(words) FROM spellings
    WHERE length BETWEEN ? AND ? AND initial = coalesce(?, initial)`,
  ids: 'SELECT json_group_array(json(ids.id) ORDER BY key) FROM json_each(?) CROSS JOIN ids ON product = value',
  categoryNumbers: `SELECT json_group_array(shelf) FROM shelves
    WHERE category_key = coalesce(?, category_key) AND subcategory_key = coalesce(?, subcategory_key)`,
  categories: `SELECT json_group_array(category ORDER BY key) FROM json_each(?) CROSS JOIN shelves ON shelf = value`,
  devanagariWords: `SELECT json_group_array(json_array(word, iast)) FROM devanagari
    WHERE sound_key IN (SELECT value FROM json_each(?))`,
  priceChanges: `SELECT json_group_array(json_array(product, price) ORDER BY at) FROM price_changes WHERE at <= ?`,
  priceWindow: `SELECT json_array(
    (SELECT max(at) FROM price_changes WHERE at <= ?1), (SELECT min(at) FROM price_changes WHERE at > ?1))`,
};

/** One merchant's catalog as it was when the file was built. Products are known by their numbers. */
export interface SearchFile {
  productCount: number;
  /** Of whole paths, so no fewer than the pairs of category and subcategory. */
  categoryCount: number;
  attributes: Attributes;
  meanNameLength: number;
  occurrences(term: string): Occurrences;
  /** Those of `terms` that some product holds. */
  known(terms: string[]): Set<string>;
  /** Space-separated words, each followed by its count. */
  spellings(leastLength: number, mostLength: number, initial?: string): string;
  ids(products: number[]): string[];
  /** Few enough to hold in memory, which spares each query three look-ups a word. */
  signedTerms: Set<string>;
  hasDevanagari: boolean;
  /** Each with its IAST spelling. */
  devanagariWords(soundKeys: string[]): [string, string][];
  categoryNumbers(categoryKey?: string, subcategoryKey?: string): Set<number>;
  categories(categoryNumbers: number[]): string[];
  pricesAt(now: number): Float64Array;
  close(): void;
}

export async function openSearchFile(path: string): Promise<SearchFile> {
  const database = await openDatabase(path, { readOnly: true });
  try {
    const version = Number(database.get('PRAGMA user_version')?.user_version);
    if (version > FORMAT_VERSION) {
      throw new Error(
        `The search file is of format ${version}, and this release reads up to ${FORMAT_VERSION}.`,
      );
    }
    database.exec(`PRAGMA cache_size = -${PAGE_CACHE_KIB}`);
    return readerOf(database, version);
  } catch (error) {
    database.close();
    throw error;
  }
}

function readerOf(database: Database, version: number): SearchFile {
  const attributes = readAttributes(database, version);
  const productCount = attributes.price.length;
  const statements = new Map<string, Statement>();
  let prices = { from: Infinity, until: Infinity, values: attributes.price };

  function valueOf(sql: string, values: JSValue[]): unknown {
    const statement = statements.get(sql) ?? database.prepare(sql);
    statements.set(sql, statement);
    return Object.values(statement.all(values)[0] ?? {})[0];
  }

  function select<Value>(name: keyof typeof SELECTS, ...values: JSValue[]): Value {
    return JSON.parse(valueOf(SELECTS[name], values) as string) as Value;
  }

  return {
    productCount,
    categoryCount: attributes.categoryPath.reduce((most, number) => Math.max(most, number), 0) + 1,
    attributes,
    meanNameLength: attributes.nameLength.reduce((total, length) => total + length, 0) / productCount || 1,
    occurrences(term) {
      const bytes = valueOf('SELECT occurrences FROM terms WHERE term = ?', [term]);
      return bytes ? unpack(bytes as Uint8Array) : NO_OCCURRENCES;
    },
    known: (terms) => new Set(select<string[]>('known', JSON.stringify(terms))),
    spellings: (least, most, initial) => select<string[]>('spellings', least, most, initial ?? null).join(''),
    ids: (products) => select('ids', JSON.stringify(products)),
    signedTerms: new Set(select<string[]>('termsBetween', signedTermOf(''), signedTermOf('~'))),
    hasDevanagari: version >= 2 && Boolean(database.get('SELECT 1 FROM devanagari LIMIT 1')),
    devanagariWords: (keys) => select('devanagariWords', JSON.stringify(keys)),
    categoryNumbers: (category, subcategory) =>
      new Set(select<number[]>('categoryNumbers', category ?? null, subcategory ?? null)),
    categories: (numbers) => select('categories', JSON.stringify(numbers)),
    pricesAt(now) {
      if (now < prices.from || now >= prices.until) {
        const [from, until] = select<(number | null)[]>('priceWindow', now);
        prices = { from: from ?? -Infinity, until: until ?? Infinity, values: attributes.price.slice() };
        for (const [product, price] of select<[number, number][]>('priceChanges', now))
          prices.values[product] = price;
      }
      return prices.values;
    },
    close() {
      for (const statement of statements.values()) statement.finalize();
      database.close();
    },
  };
}

function readAttributes(database: Database, version: number): Attributes {
  return mapValues(ATTRIBUTE_TYPES, (Type, name) => {
    const stored = version < 2 && name === 'categoryPath' ? 'shelf' : name;
    const bytes = database.get('SELECT bytes FROM attributes WHERE name = ?', stored)?.bytes;
    return new Type((bytes as Uint8Array<ArrayBuffer>).buffer);
  }) as Attributes;
}
