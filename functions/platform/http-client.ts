import { InputError } from './errors';
import { overLimit } from './limits';

export const MAX_REDIRECTS = 5;
export const REDIRECTS = [301, 302, 303, 307, 308];

const HINTS: Partial<Record<number, string>> = {
  401: ' Check the credentials in the catalog secret.',
  403: ' Check the credentials in the catalog secret, and what they may read.',
  404: ' Check the address in the merchant file.',
};

/** Names the server but never the URL, which can hold a token. */
export function statusError(server: string, status: number, hint = HINTS[status] ?? ''): InputError {
  return new InputError(`${server} answered HTTP ${status}.${hint}`);
}

export async function* bodyOf(reply: Response): AsyncGenerator<Uint8Array> {
  if (reply.body) yield* reply.body;
}

export async function* limited(
  chunks: AsyncIterable<Uint8Array>,
  what: string,
  maxBytes: number,
): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > maxBytes) throw overLimit(what, maxBytes, 'bytes');
    yield chunk;
  }
}

export const bearer = (token: string): Record<string, string> => ({ authorization: `Bearer ${token}` });

export function basic(user: string, password: string): Record<string, string> {
  return { authorization: `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}` };
}
