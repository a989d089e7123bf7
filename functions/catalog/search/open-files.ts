import { createWriteStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { GetObjectCommand } from '@aws-sdk/client-s3';
import type { Bucket } from '../../platform/bucket';
import { sum } from '../../platform/collections';
import { openSearchFile, type SearchFile } from './file';

const MAX_OPEN_FILES = 100;
/** Half of Lambda's temporary storage, which leaves room for the file that is arriving. */
const MAX_OPEN_BYTES = 256 * 2 ** 20;

interface OpenFile {
  merchantKey: string;
  file: SearchFile;
  bytes: number;
}

/** `read` must not keep the file, which may be closed as soon as it returns. */
export type WithSearchFile = <Result>(
  merchantKey: string,
  fileKey: string,
  read: (file: SearchFile) => Result,
) => Promise<Result>;

/** Downloads each file on first use, and closes the least recently used. */
export function createOpenFiles(bucket: Bucket): WithSearchFile {
  const open = new Map<string, OpenFile>();
  const arriving = new Map<string, Promise<void>>();

  function close(fileKey: string): void {
    open.get(fileKey)?.file.close();
    open.delete(fileKey);
  }

  async function downloadAndOpen(merchantKey: string, fileKey: string): Promise<void> {
    const { file, bytes } = await download(bucket, fileKey);
    for (const [key, other] of open) if (other.merchantKey === merchantKey) close(key);
    for (const oldest of open.keys()) {
      const openBytes = sum([...open.values()].map((other) => other.bytes));
      if (open.size < MAX_OPEN_FILES && openBytes + bytes <= MAX_OPEN_BYTES) break;
      close(oldest);
    }
    open.set(fileKey, { merchantKey, file, bytes });
  }

  return async (merchantKey, fileKey, read) => {
    let entry: OpenFile | undefined;
    while (!(entry = open.get(fileKey))) {
      const arrival =
        arriving.get(fileKey) ??
        downloadAndOpen(merchantKey, fileKey).finally(() => arriving.delete(fileKey));
      arriving.set(fileKey, arrival);
      await arrival;
    }
    open.delete(fileKey);
    open.set(fileKey, entry);
    return read(entry.file);
  };
}

async function download(bucket: Bucket, Key: string): Promise<{ file: SearchFile; bytes: number }> {
  const folder = await mkdtemp(join(tmpdir(), 'chatshop-search-'));
  try {
    const path = join(folder, 'search.sqlite');
    const { Body } = await bucket.client.send(new GetObjectCommand({ Bucket: bucket.name, Key }));
    const written = createWriteStream(path);
    await pipeline(Body as Readable, createGunzip({ chunkSize: 2 ** 18 }), written);
    return { file: await openSearchFile(path), bytes: written.bytesWritten };
  } finally {
    // An open file stays readable without its name, and its space is freed however the process ends.
    await rm(folder, { recursive: true, force: true });
  }
}
