import { join } from 'node:path';
import type { Database, Statement } from 'node-sqlite3-wasm';
import type { CatalogProduct } from '../../catalog/product';
import { romanize, soundKeyOf } from '../../catalog/search/devanagari';
import {
  ATTRIBUTE_TYPES,
  type AttributeName,
  FIELDS,
  openDatabase,
  SCHEMA,
} from '../../catalog/search/format';
import { MAX_PRODUCTS, OCCURRENCE_SQL, pack } from '../../catalog/search/occurrences';
import { labelKey } from '../../catalog/search/text';
import { mapValues } from '../../platform/collections';
import { InputError } from '../../platform/errors';
import { documentOf, priceTimeline } from './document';
import { createVocabulary } from './vocabulary';

/** Left out of the finished file. The text columns are named after their numbers in `FIELDS`. */
const TEMPORARY_TABLES = `
  CREATE VIRTUAL TABLE texts USING fts5(
    "0", "1", "2", "3", "4", "5", content='', columnsize=0, tokenize="ascii tokenchars './+#'"
  );
  INSERT INTO texts (texts, rank) VALUES ('hashsize', ${16 * 2 ** 20});
  CREATE VIRTUAL TABLE instances USING fts5vocab(texts, instance);
  CREATE VIRTUAL TABLE vocabulary USING fts5vocab(texts, row);
  CREATE TABLE sort_keys (product INTEGER PRIMARY KEY, key TEXT, id TEXT);
`;

/** FTS5 inverts the text in bounded memory, but a query reads one packed list far faster than FTS5's rows. */
const FINISHING = `
  INSERT INTO texts (texts) VALUES ('optimize');
  INSERT INTO terms
    SELECT term, (SELECT pack(json_group_array(${OCCURRENCE_SQL})) FROM instances WHERE term = vocabulary.term)
    FROM vocabulary;
  DROP TABLE vocabulary;
  DROP TABLE instances;
  DROP TABLE texts;
  DROP TABLE sort_keys;
`;

const INSERTS = {
  text: 'INSERT INTO texts (rowid, "0", "1", "2", "3", "4", "5") VALUES (?, ?, ?, ?, ?, ?, ?)',
  id: 'INSERT INTO ids VALUES (?, ?)',
  sortKey: 'INSERT INTO sort_keys VALUES (?, ?, ?)',
  category: 'INSERT INTO shelves VALUES (?, ?, ?, ?)',
  priceChange: 'INSERT INTO price_changes VALUES (?, ?, ?)',
  devanagari: 'INSERT INTO devanagari VALUES (?, ?, ?)',
  spelling: 'INSERT INTO spellings VALUES (?, ?, ?)',
};

type Inserts = Record<keyof typeof INSERTS, Statement>;

/** Writes a search file into `folder` and returns its path. Text goes to disk as it arrives. */
export async function buildSearchFile(
  folder: string,
  products: AsyncIterable<CatalogProduct>,
): Promise<string> {
  const database = await openDatabase(join(folder, 'draft.sqlite'));
  const path = join(folder, 'search.sqlite');
  try {
    database.exec(`
      PRAGMA journal_mode = OFF;
      PRAGMA synchronous = OFF;
      PRAGMA page_size = 8192;
      PRAGMA cache_size = -16000;
      BEGIN;
      ${SCHEMA}
      ${TEMPORARY_TABLES}
    `);
    const inserts = mapValues(INSERTS, (sql) => database.prepare(sql));
    try {
      await addProducts(database, inserts, products);
    } finally {
      for (const statement of Object.values(inserts)) statement.finalize();
    }
    database.function('pack', (list) => pack(JSON.parse(list as string) as number[]));
    database.exec(`COMMIT; ${FINISHING}`);
    database.run('VACUUM INTO ?', path);
  } finally {
    database.close();
  }
  return path;
}

async function addProducts(
  database: Database,
  insert: Inserts,
  products: AsyncIterable<CatalogProduct>,
): Promise<void> {
  const vocabulary = createVocabulary();
  const categoryNumbers = new Map<string, number>();
  const pathNumbers = new Map<string, number>();
  const values: Record<AttributeName, number[]> = {
    price: [],
    inStock: [],
    shelf: [],
    categoryPath: [],
    nameRank: [],
    nameLength: [],
    subjectLength: [],
  };

  function categoryNumberOf({ category, subcategory }: CatalogProduct): number {
    const label = `${category}\0${subcategory}`;
    if (!categoryNumbers.has(label)) {
      insert.category.run([categoryNumbers.size, labelKey(category), labelKey(subcategory), category]);
      categoryNumbers.set(label, categoryNumbers.size);
    }
    return categoryNumbers.get(label) ?? 0;
  }

  for await (const product of products) {
    const number = values.price.length;
    if (number === MAX_PRODUCTS) throw new InputError(`Search holds at most ${MAX_PRODUCTS} products.`);
    const { fields, subjectLength, sortKey } = documentOf(product, vocabulary.termOf);
    const { first, changes } = priceTimeline(product);
    insert.text.run([number, ...fields.map((terms) => terms.join(' '))]);
    // As JSON, since the binding would end the text at a NUL.
    insert.id.run([number, JSON.stringify(product.id)]);
    insert.sortKey.run([number, sortKey, product.id]);
    for (const [at, price] of changes) insert.priceChange.run([at, number, price]);
    values.price.push(first);
    values.inStock.push(Number(product.inStock));
    values.shelf.push(categoryNumberOf(product));
    const path = [product.category, product.subcategory, product.metadata.categoryPath].join('\0');
    if (!pathNumbers.has(path)) pathNumbers.set(path, pathNumbers.size);
    values.categoryPath.push(pathNumbers.get(path) ?? 0);
    values.nameLength.push(fields[FIELDS.name]?.length ?? 0);
    values.subjectLength.push(subjectLength);
    values.nameRank.push(0);
  }

  const byName = database.get('SELECT json_group_array(product ORDER BY key, id) AS list FROM sort_keys');
  (JSON.parse(byName?.list as string) as number[]).forEach(
    (number, rank) => (values.nameRank[number] = rank),
  );
  for (const [name, Type] of Object.entries(ATTRIBUTE_TYPES)) {
    const { buffer } = new Type(values[name as AttributeName]);
    database.run('INSERT INTO attributes VALUES (?, ?)', [name, new Uint8Array(buffer)]);
  }
  for (const row of vocabulary.spellings()) insert.spelling.run(row);
  for (const [word, iast] of await romanize(vocabulary.words()))
    insert.devanagari.run([soundKeyOf(iast), word, iast]);
}
