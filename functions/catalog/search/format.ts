// A search file is read where it lies in memory, so opening one parses and compiles nothing. It holds the length
// of a JSON header, the header, and then the sections that the header locates.
import { mapValues } from '../../platform/collections';
import { MB } from '../../platform/limits';

/**
 * Raise it with any change to what a file holds, and the scheduler rebuilds every file. Older ones must answer
 * until then.
 */
export const FORMAT_VERSION = 3;

/** Also what one process keeps of all its merchants' files together. */
export const MAX_FILE_BYTES = 256 * MB;

/**
 * The parts of a product's text. `details` is brand, tags, unit and variants, `lacks` is what is said to be
 * absent, and `codes` holds the terms that stand for a whole SKU, a category's name or a word with its sign.
 */
export const FIELDS = { name: 0, category: 1, details: 2, description: 3, lacks: 4, codes: 5 } as const;

/** One array each, by product number. Products are numbered from 0 in the order of arrival. */
export const ATTRIBUTE_TYPES = {
  /** Before any of `priceChanges`. */
  price: Float64Array,
  inStock: Uint8Array,
  /** The number of its pair of category and subcategory, which `shelves` lists. */
  shelf: Uint32Array,
  /** The number of its whole category path. */
  categoryPath: Uint32Array,
  /** The place in the order of name, then id. It settles every tie, which keeps paging stable. */
  nameRank: Uint32Array,
  nameLength: Uint8Array,
  /** How many of the name's words say what the product is: one for "Case for AirPods". */
  subjectLength: Uint8Array,
};

export type AttributeName = keyof typeof ATTRIBUTE_TYPES;
export type Attributes = { [Name in AttributeName]: InstanceType<(typeof ATTRIBUTE_TYPES)[Name]> };

/** Entries of any length, end to end. `starts` has one number more than there are entries. */
export interface List {
  starts: Uint32Array;
  bytes: Buffer;
}

export interface Lists {
  /** By product number, as JSON, which keeps half of a surrogate pair. */
  ids: List;
  /** In ascending order. */
  terms: List;
  /** Packed, in the order of `terms`. */
  occurrences: List;
}

/** Each is stored as JSON, and parsed when a query first needs it. */
export interface Tables {
  /** Words of one length and initial, each followed by its count. */
  spellings: [length: number, initial: string, words: string][];
  /** By number. */
  shelves: [categoryKey: string, subcategoryKey: string, category: string][];
  /** Earliest first. */
  priceChanges: [at: number, product: number, price: number][];
  devanagari: [soundKey: string, word: string, iast: string][];
}

export interface Contents {
  attributes: Attributes;
  lists: Lists;
  tables: { [Name in keyof Tables]: () => Tables[Name] };
}

type Span = [start: number, length: number];

interface Header {
  version: number;
  attributes: Record<AttributeName, Span>;
  lists: Record<keyof Lists, Record<keyof List, Span>>;
  tables: Record<keyof Tables, Span>;
}

const LENGTH_BYTES = 4;
/** A typed array must start at a multiple of its element's size. */
const aligned = (offset: number): number => Math.ceil(offset / 8) * 8;

export function listOf(texts: string[]): List {
  const starts = new Uint32Array(texts.length + 1);
  texts.forEach((text, at) => (starts[at + 1] = (starts[at] ?? 0) + Buffer.byteLength(text)));
  const bytes = Buffer.alloc(starts.at(-1) ?? 0);
  texts.forEach((text, at) => bytes.write(text, starts[at] ?? 0));
  return { starts, bytes };
}

/** The file's bytes, in pieces. */
export function encode({ attributes, lists, tables }: Contents): Uint8Array[] {
  const pieces: Uint8Array[] = [];
  let length = 0;
  function add({ buffer, byteOffset, byteLength }: ArrayBufferView): Span {
    const start = length;
    length = aligned(start + byteLength);
    pieces.push(new Uint8Array(buffer, byteOffset, byteLength), new Uint8Array(length - start - byteLength));
    return [start, byteLength];
  }
  const header = JSON.stringify({
    version: FORMAT_VERSION,
    attributes: mapValues(attributes, add),
    lists: mapValues(lists, ({ starts, bytes }) => ({ starts: add(starts), bytes: add(bytes) })),
    tables: mapValues(tables, (rows) => add(Buffer.from(JSON.stringify(rows())))),
  } satisfies Header);
  const head = Buffer.alloc(aligned(LENGTH_BYTES + header.length));
  head.write(header, head.writeUInt32LE(header.length));
  return [head, ...pieces];
}

/** The result shares the memory of `file`. */
export function decode(file: Buffer): Contents {
  const headerEnd = LENGTH_BYTES + file.readUInt32LE();
  const header = JSON.parse(file.toString('utf8', LENGTH_BYTES, headerEnd)) as Header;
  if (header.version > FORMAT_VERSION) {
    throw new Error(
      `The search file is of format ${header.version}, and this release reads up to ${FORMAT_VERSION}.`,
    );
  }
  const [memory, base] = [file.buffer as ArrayBuffer, file.byteOffset + aligned(headerEnd)];
  const bytesAt = ([start, length]: Span): Buffer => Buffer.from(memory, base + start, length);
  return {
    attributes: mapValues(ATTRIBUTE_TYPES, (Type, name) => {
      const [start, length] = header.attributes[name];
      return new Type(memory, base + start, length / Type.BYTES_PER_ELEMENT);
    }) as Attributes,
    lists: mapValues(header.lists, ({ starts: [start, length], bytes }) => ({
      starts: new Uint32Array(memory, base + start, length / Uint32Array.BYTES_PER_ELEMENT),
      bytes: bytesAt(bytes),
    })),
    tables: mapValues(header.tables, (span) => {
      let rows: unknown;
      return () => (rows ??= JSON.parse(bytesAt(span).toString()) as unknown);
    }) as Contents['tables'],
  };
}
