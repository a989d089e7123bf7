import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '../../platform/errors';
import { quoted } from './draft';
import { detached } from './values';

const BUFFER_BYTES = 32 * 1024 * 1024;
const READ_AHEAD_BYTES = 32 * 1024;
/** More rows than this could never fit in one product, so they are not read back. */
const MAX_GROUP_BYTES = 32 * 1024 * 1024;

export interface RowStore<Row> {
  add(key: string, row: Row): void;
  /** In the order added. */
  get(key: string): Row[];
  /** In the order first seen. */
  keys(): Iterable<string>;
  close(): void;
}

/** The text must hold no NUL, which ends each row. */
export interface RowFormat<Row> {
  stringify(row: Row): string;
  parse(text: string): Row;
}

/**
 * The rows of one product may lie anywhere in a source, so they wait here, as text, until it ends. All but the
 * newest go to a nameless temporary file, which keeps memory flat.
 */
export function createRowStore<Row>(format: RowFormat<Row> = JSON): RowStore<Row> {
  /** Pairs of start and end offsets. */
  const spans = new Map<string, number[]>();
  let buffer = Buffer.alloc(0);
  let buffered = 0;
  let flushed = 0;
  let file: number | undefined;
  let window = { start: 0, bytes: Buffer.alloc(0) };

  function flush(): void {
    if (buffered === 0) return;
    if (file === undefined) {
      const path = join(tmpdir(), `chatshop-rows-${randomUUID()}`);
      file = openSync(path, 'wx+', 0o600);
      unlinkSync(path);
    }
    writeFileSync(file, buffer.subarray(0, buffered));
    flushed += buffered;
    buffered = 0;
  }

  function read(start: number, end: number): string {
    if (file === undefined || start >= flushed)
      return buffer.toString('utf8', start - flushed, end - flushed);
    if (start < window.start || end > window.start + window.bytes.length) {
      const bytes = Buffer.allocUnsafe(Math.max(end - start, READ_AHEAD_BYTES));
      window = { start, bytes: bytes.subarray(0, readSync(file, bytes, 0, bytes.length, start)) };
    }
    return window.bytes.toString('utf8', start - window.start, end - window.start);
  }

  return {
    add(key, row) {
      const text = `${format.stringify(row)}\0`;
      const room = text.length * 3;
      if (buffered + room > buffer.length) {
        flush();
        if (room > buffer.length) buffer = Buffer.allocUnsafe(Math.max(room, BUFFER_BYTES));
      }
      const start = flushed + buffered;
      buffered += buffer.write(text, buffered);
      const known = spans.get(key);
      if (!known) spans.set(detached(key), [start, flushed + buffered]);
      else if (known.at(-1) === start && start > flushed) known[known.length - 1] = flushed + buffered;
      else known.push(start, flushed + buffered);
    },
    get(key) {
      const offsets = spans.get(key) ?? [];
      let text = '';
      for (let index = 0; index < offsets.length; index += 2) {
        text += read(offsets[index] ?? 0, offsets[index + 1] ?? 0);
        if (text.length > MAX_GROUP_BYTES)
          throw new InputError(`The rows of ${quoted(key)} are over the limit of 32 MB for one product.`);
      }
      return text
        .split('\0')
        .slice(0, -1)
        .map((row) => format.parse(row));
    },
    keys: () => spans.keys(),
    close() {
      if (file !== undefined) closeSync(file);
    },
  };
}
