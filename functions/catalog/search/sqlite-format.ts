// Format 1 is a gzipped SQLite database. Such a file answers through this until the scheduler has replaced it.
import { createWriteStream } from 'node:fs';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import sqlite, { type Database } from 'node-sqlite3-wasm';
import { mapValues } from '../../platform/collections';
import { withTempFile } from '../../platform/temp-file';
import { ATTRIBUTE_TYPES, type Attributes, type Contents, encode, listOf } from './format';
import { pack } from './occurrences';

/** Gives the file in today's format. */
export function upgradeSqliteFile(gzipped: Readable): Promise<Buffer> {
  return withTempFile(async (path) => {
    await pipeline(gzipped, createGunzip(), createWriteStream(path));
    const database = new sqlite.Database(path, { readOnly: true });
    try {
      return Buffer.concat(encode(contentsOf(database)));
    } finally {
      database.close();
    }
  });
}

function contentsOf(database: Database): Contents {
  /** As one JSON value, since the binding is slow to hand over rows. */
  function rows<Row>(row: string, table: string, order: string): Row[] {
    const found = database.get(`SELECT json_group_array(${row} ORDER BY ${order}) AS json FROM ${table}`);
    return JSON.parse(found?.json as string) as Row[];
  }
  const terms = database.all('SELECT term, occurrences FROM terms') as {
    term: string;
    occurrences: Uint8Array;
  }[];
  terms.sort((a, b) => (a.term < b.term ? -1 : 1));

  return {
    attributes: mapValues(ATTRIBUTE_TYPES, (Type, name) => {
      const stored = name === 'categoryPath' ? 'shelf' : name;
      const bytes = database.get('SELECT bytes FROM attributes WHERE name = ?', stored)?.bytes;
      return new Type((bytes as Uint8Array<ArrayBuffer>).buffer);
    }) as Attributes,
    lists: {
      ids: listOf(rows('id', 'ids', 'product')),
      terms: listOf(terms.map(({ term }) => term)),
      occurrences: pack(terms.length, (visit) =>
        terms.forEach(({ occurrences: gaps }, term) => {
          let total = 0;
          for (const gap of new Uint32Array(gaps.buffer)) visit(term, (total += gap));
        }),
      ),
    },
    tables: {
      spellings: () => rows('json_array(length, initial, words)', 'spellings', 'length, initial'),
      shelves: () => rows('json_array(category_key, subcategory_key, category)', 'shelves', 'shelf'),
      priceChanges: () => rows('json_array(at, product, price)', 'price_changes', 'at'),
      devanagari: () => [],
    },
  };
}
