import type { Readable } from 'node:stream';
import { GetObjectCommand } from '@aws-sdk/client-s3';
import type { Bucket } from '../../platform/bucket';
import { sum } from '../../platform/collections';
import { type SearchFile, searchFileOf } from './file';
import { decode, MAX_FILE_BYTES } from './format';

const MAX_OPEN_FILES = 100;

interface OpenFile {
  merchantKey: string;
  file: SearchFile;
  bytes: number;
}

export type OpenSearchFile = (merchantKey: string, fileKey: string) => Promise<SearchFile>;

/** Downloads each file into memory on first use, and drops the least recently used. */
export function createOpenFiles(bucket: Bucket): OpenSearchFile {
  const open = new Map<string, OpenFile>();
  const arriving = new Map<string, Promise<SearchFile>>();

  async function downloadAndOpen(merchantKey: string, fileKey: string): Promise<SearchFile> {
    const bytes = await download(bucket, fileKey);
    const file = searchFileOf(decode(bytes));
    for (const [key, other] of open) if (other.merchantKey === merchantKey) open.delete(key);
    for (const oldest of open.keys()) {
      const openBytes = sum([...open.values()].map((other) => other.bytes));
      if (open.size < MAX_OPEN_FILES && openBytes + bytes.length <= MAX_FILE_BYTES) break;
      open.delete(oldest);
    }
    open.set(fileKey, { merchantKey, file, bytes: bytes.length });
    return file;
  }

  return async (merchantKey, fileKey) => {
    const entry = open.get(fileKey);
    if (entry) {
      open.delete(fileKey);
      open.set(fileKey, entry);
      return entry.file;
    }
    const arrival =
      arriving.get(fileKey) ?? downloadAndOpen(merchantKey, fileKey).finally(() => arriving.delete(fileKey));
    arriving.set(fileKey, arrival);
    return arrival;
  };
}

async function download({ client, name }: Bucket, Key: string): Promise<Buffer> {
  const { Body, ContentLength = 0 } = await client.send(new GetObjectCommand({ Bucket: name, Key }));
  if (Key.endsWith('.sqlite.gz'))
    return (await import('./sqlite-format')).upgradeSqliteFile(Body as Readable);
  // Joining the chunks at the end would need twice the memory.
  const bytes = Buffer.alloc(ContentLength);
  let length = 0;
  for await (const chunk of Body as AsyncIterable<Buffer>) length += chunk.copy(bytes, length);
  return bytes;
}
