import type { Database } from 'node-sqlite3-wasm';

/**
 * Stored as SQLite's `user_version`. Raise it with any change to what a file holds, and the scheduler rebuilds every
 * file. Older ones answer until then, so a format only adds to the one before it.
 */
export const FORMAT_VERSION = 2;

/**
 * The parts of a product's text. `details` is brand, tags, unit and variants, `lacks` is what is said to be
 * absent, and `codes` holds the terms that stand for a whole SKU, a category's name or a word with its sign.
 */
export const FIELDS = { name: 0, category: 1, details: 2, description: 3, lacks: 4, codes: 5 } as const;

/** Products are numbered from 0 in the order of arrival. */
export const SCHEMA = `
  PRAGMA user_version = ${FORMAT_VERSION};
  CREATE TABLE ids (product INTEGER PRIMARY KEY, id TEXT NOT NULL);
  CREATE TABLE terms (term TEXT PRIMARY KEY, occurrences BLOB NOT NULL);
  CREATE TABLE spellings (length INTEGER, initial TEXT, words TEXT NOT NULL, PRIMARY KEY (length, initial));
  CREATE TABLE shelves (shelf INTEGER PRIMARY KEY, category_key TEXT, subcategory_key TEXT, category TEXT);
  CREATE INDEX shelves_by_category ON shelves (category_key);
  CREATE TABLE price_changes (at INTEGER, product INTEGER, price INTEGER, PRIMARY KEY (at, product)) WITHOUT ROWID;
  CREATE TABLE devanagari (sound_key TEXT, word TEXT, iast TEXT, PRIMARY KEY (sound_key, word)) WITHOUT ROWID;
  CREATE TABLE attributes (name TEXT PRIMARY KEY, bytes BLOB NOT NULL);
`;

/** One array each, by product number, so that filtering and sorting read no rows. */
export const ATTRIBUTE_TYPES = {
  /** Before any of `price_changes`. */
  price: Float64Array,
  inStock: Uint8Array,
  /** The number of its pair of category and subcategory, which the table `shelves` lists. */
  shelf: Uint32Array,
  /** The number of its whole category path. Format 1 lacks it, and `shelf` is read instead. */
  categoryPath: Uint32Array,
  /** The place in the order of name, then id. It settles every tie, which keeps paging stable. */
  nameRank: Uint32Array,
  nameLength: Uint8Array,
  /** How many of the name's words say what the product is: one for "Case for AirPods". */
  subjectLength: Uint8Array,
};

export type AttributeName = keyof typeof ATTRIBUTE_TYPES;
export type Attributes = { [Name in AttributeName]: InstanceType<(typeof ATTRIBUTE_TYPES)[Name]> };

/** The binding compiles its WebAssembly on import, which only a search should pay for. */
export async function openDatabase(path: string, options?: { readOnly: boolean }): Promise<Database> {
  const { default: sqlite } = await import('node-sqlite3-wasm');
  const database = new sqlite.Database(path, options);
  // Otherwise every statement makes and removes a lock folder.
  database.exec('PRAGMA locking_mode = EXCLUSIVE');
  return database;
}
