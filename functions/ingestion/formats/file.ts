import { createReadStream } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { getEncoding } from 'encoding-sniffer/sniffer';
import { settingName } from '../../merchants/config/mapping';
import { InputError } from '../../platform/errors';
import { overLimit } from '../../platform/limits';
import { MAX_FEED_BYTES, MAX_UNPACKED_BYTES } from './limits';

const HEAD_BYTES = 256 * 1024;
const CHUNK_BYTES = 64 * 1024;

/** A feed on disk, unpacked if gzipped. Each call reads it from the start. */
export interface FeedFile {
  head: Buffer;
  bytes(): AsyncGenerator<Buffer>;
}

function codeOf(error: unknown): string {
  return typeof error === 'object' && error !== null && 'code' in error ? String(error.code) : '';
}

async function checkFile(path: string): Promise<{ isGzip: boolean }> {
  const stats = await stat(path);
  if (!stats.isFile()) throw new InputError(`${path} is not a regular file.`);
  if (stats.size > MAX_FEED_BYTES) throw overLimit('The file', MAX_FEED_BYTES, 'bytes');
  const file = await open(path);
  try {
    const { buffer } = await file.read(Buffer.alloc(2), 0, 2, 0);
    return { isGzip: buffer.readUInt16BE() === 0x1f8b };
  } finally {
    await file.close();
  }
}

async function* readBytes(path: string, isGzip: boolean): AsyncGenerator<Buffer> {
  const file = createReadStream(path, { highWaterMark: CHUNK_BYTES });
  // Errors reach the loop below through the last stream.
  const stream: Readable = isGzip ? pipeline(file, createGunzip({ chunkSize: CHUNK_BYTES }), () => {}) : file;
  let size = 0;
  try {
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      if ((size += chunk.length) > MAX_UNPACKED_BYTES)
        throw overLimit('The unpacked file', MAX_UNPACKED_BYTES, 'bytes');
      yield chunk;
    }
  } catch (error) {
    throw codeOf(error).startsWith('Z_') ? new InputError('The gzip file is cut off or damaged.') : error;
  }
}

export async function openFeedFile(path: string): Promise<FeedFile> {
  const { isGzip } = await checkFile(path).catch((error: unknown) => {
    const code = codeOf(error);
    throw code
      ? new InputError(code === 'ENOENT' ? `There is no file ${path}.` : `Cannot open ${path} (${code}).`)
      : error;
  });
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of readBytes(path, isGzip)) {
    if (size < HEAD_BYTES) chunks.push(chunk);
    size += chunk.length;
    // Unpacking is far quicker than parsing, so a gzip file that is too big or cut off is refused up front.
    if (size >= HEAD_BYTES && !isGzip) break;
  }
  return { head: Buffer.concat(chunks).subarray(0, HEAD_BYTES), bytes: () => readBytes(path, isGzip) };
}

/** The file as text. Bytes that are not valid in its encoding are refused, never replaced. */
export async function* readText(file: FeedFile, setting: string | undefined): AsyncGenerator<string> {
  // The sniffer sees only a byte-order mark or an XML declaration, so it cannot obey a <meta charset> in a cell.
  const declaration = /^<\?xml[^>]*>/.exec(file.head.toString('latin1', 0, 200))?.[0];
  const encoding = getEncoding(file.head.subarray(0, declaration?.length ?? 3), {
    transportLayerEncodingLabel: setting,
    defaultEncoding: 'utf-8',
  });
  const notText = new InputError(
    `The file is not ${encoding} text. Save it as UTF-8, or set ${settingName('encoding')} to its code page, such as windows-1252.`,
  );
  try {
    const decoder = new TextDecoder(encoding, { fatal: true });
    for await (const chunk of file.bytes()) {
      const text = decoder.decode(chunk, { stream: true });
      if (text.includes('\0')) throw notText;
      yield text;
    }
    yield decoder.decode();
  } catch (error) {
    throw codeOf(error).startsWith('ERR_ENCODING') ? notText : error;
  }
}

/** Enough of the text's start to tell its format and find its header. */
export async function readTextHead(file: FeedFile, setting: string | undefined): Promise<string> {
  let head = '';
  for await (const text of readText(file, setting)) if ((head += text).length >= HEAD_BYTES) break;
  return head;
}
