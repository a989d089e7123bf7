import { createReadStream, createWriteStream } from 'node:fs';
import { appendFile, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { GetObjectCommand } from '@aws-sdk/client-s3';
import type { Bucket } from '../../platform/bucket';
import { uploadFile } from '../../platform/objects';
import { fingerprintOf } from './items';

const FLUSH_CHARACTERS = 256 * 1024;

/** In place of a fingerprint: the stored product stays as it is. */
export const KEPT = 'kept';

/** What a run has read, kept on disk until the read is known to be complete. */
export interface Spool {
  /** The last fingerprint added for each id. Undefined for a deletion. */
  fingerprints: Map<string, string | undefined>;
  /** Without `json`, records a deletion. */
  add(id: string, json?: string): Promise<void>;
  /** Records the id as `KEPT` or as a deletion, unless it has been added. */
  addUnread(id: string, keep: boolean): Promise<void>;
  /** Everything added, in order. */
  lines(): AsyncGenerator<{ id: string; fingerprint?: string; json?: string }>;
  saveTo(bucket: Bucket, key: string): Promise<void>;
  restoreFrom(bucket: Bucket, key: string): Promise<void>;
  discard(): Promise<void>;
}

/** Newer Node versions end a line at these two, which JSON leaves bare. */
const escapeSeparators = (json: string): string =>
  json.replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029');

export async function createSpool(): Promise<Spool> {
  const folder = await mkdtemp(join(tmpdir(), 'chatshop-sync-'));
  const path = join(folder, 'spool');
  const fingerprints = new Map<string, string | undefined>();
  let pending = '';

  async function flush(): Promise<void> {
    await appendFile(path, pending);
    pending = '';
  }

  async function append(id: string, fields: [fingerprint?: string, json?: string]): Promise<void> {
    const quotedId = escapeSeparators(JSON.stringify(id));
    // A copy, since a parser's substring can keep its whole input buffer alive.
    fingerprints.set(JSON.parse(quotedId) as string, fields[0]);
    pending += `${[quotedId, ...fields].join('\t')}\n`;
    if (pending.length > FLUSH_CHARACTERS) await flush();
  }

  const lines: Spool['lines'] = async function* () {
    await flush();
    const input = createReadStream(path);
    try {
      for await (const line of createInterface({ input })) {
        const [id = '', fingerprint, json] = line.split('\t');
        yield { id: JSON.parse(id) as string, fingerprint, json };
      }
    } finally {
      input.destroy();
    }
  };

  return {
    fingerprints,
    lines,
    add(id, json) {
      const product = json && escapeSeparators(json);
      return product ? append(id, [fingerprintOf(product), product]) : append(id, []);
    },
    async addUnread(id, keep) {
      if (!fingerprints.has(id)) await append(id, keep ? [KEPT] : []);
    },
    async saveTo(bucket, key) {
      await flush();
      await uploadFile(bucket, key, path);
    },
    async restoreFrom(bucket, key) {
      const { Body } = await bucket.client.send(new GetObjectCommand({ Bucket: bucket.name, Key: key }));
      await pipeline(Body as Readable, createWriteStream(path));
      for await (const { id, fingerprint } of lines()) {
        fingerprints.set(id, fingerprint && Buffer.from(fingerprint).toString());
      }
    },
    discard: () => rm(folder, { recursive: true, force: true }),
  };
}
