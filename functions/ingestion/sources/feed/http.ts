import { text } from 'node:stream/consumers';
import { InputError } from '../../../platform/errors';
import { bodyOf, limited, MAX_REDIRECTS, REDIRECTS, statusError } from '../../../platform/http-client';
import type { SourceContext } from '../source';

const MAX_LISTING_BYTES = 16 * 1024 * 1024;

type HeaderMap = Record<string, string>;

/** Follows redirects through the address guard. `credentials` go only to the origin that the merchant named. */
export async function get(
  { fetch, signal }: SourceContext,
  address: string,
  { credentials, headers }: { credentials?: HeaderMap; headers?: HeaderMap } = {},
): Promise<Response> {
  let url = new URL(address);
  const { origin, host } = url;
  for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
    if (url.origin !== origin) credentials = undefined;
    const reply = await fetch(url, {
      headers: { 'user-agent': 'chatshop', ...headers, ...credentials },
      signal,
    });
    const location = reply.headers.get('location');
    if (!location || !REDIRECTS.includes(reply.status)) return reply;
    await reply.body?.cancel();
    url = new URL(location, url);
  }
  throw new InputError(`${host} redirected more than ${MAX_REDIRECTS} times.`);
}

export async function requireOk(reply: Response, server: string): Promise<Response> {
  if (reply.status === 200) return reply;
  await reply.body?.cancel();
  throw statusError(server, reply.status);
}

/** A line break, the end of JSON or XML, or the zero that ends UTF-16 text and a zip file. */
const LAST_BYTES = Buffer.from('\n\r]}>\0');
const GZIP_FIRST_BYTE = 0x1f;

/** With no length, chunks or checksum, a dropped connection looks like the end, so the file must show its own. */
export async function* wholeBodyOf(reply: Response): AsyncGenerator<Uint8Array> {
  let first: number | undefined;
  let last = 0;
  for await (const chunk of bodyOf(reply)) {
    first ??= chunk[0];
    last = chunk.at(-1) ?? last;
    yield chunk;
  }
  const marksItsEnd = ['content-length', 'transfer-encoding', 'content-encoding'].some((name) =>
    reply.headers.has(name),
  );
  if (marksItsEnd || first === GZIP_FIRST_BYTE || LAST_BYTES.includes(last)) return;
  throw new InputError(
    'The feed may be cut off: it stops in the middle of a line, and the server gave no length. End the file with a line break, or send Content-Length.',
  );
}

export async function replyText(reply: Response, server: string): Promise<string> {
  return text(limited(bodyOf(await requireOk(reply, server)), `A reply from ${server}`, MAX_LISTING_BYTES));
}
