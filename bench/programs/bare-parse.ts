import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { parse } from 'csv-parse';

/** Counts the rows under the header. */
export async function handler({ path }: { path: string }): Promise<number> {
  let rows = 0;
  await pipeline(
    createReadStream(path),
    parse().on('data', () => rows++),
  );
  return rows - 1;
}
