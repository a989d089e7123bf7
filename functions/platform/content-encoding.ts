import { pipeline, Readable, type Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import type { Dispatcher } from 'undici';
import { bodyOf } from './http-client';

const MOVED_HEADER = 'x-chatshop-content-encoding';

const DECODERS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['x-gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

/**
 * `fetch` unpacks a body without checking that it reached its end, so half a file passes for a whole one. This
 * hides the encoding from `fetch`, and leaves the unpacking to `unpacked`.
 */
export const leavePacked: Dispatcher.DispatcherComposeInterceptor = (dispatch) => (options, handler) =>
  dispatch(options, {
    onRequestStart: (...args) => handler.onRequestStart?.(...args),
    onResponseStart(controller, status, { 'content-encoding': encoding, ...headers }, message) {
      controller.rawHeaders = null;
      handler.onResponseStart?.(
        controller,
        status,
        { ...headers, ...(encoding && { [MOVED_HEADER]: encoding }) },
        message,
      );
    },
    onResponseData: (...args) => handler.onResponseData?.(...args),
    onResponseEnd: (...args) => handler.onResponseEnd?.(...args),
    onResponseError: (...args) => handler.onResponseError?.(...args),
  });

/** Reading the body fails with a `Z_` code if it is cut off or damaged. */
export function unpacked(reply: Response): Response {
  const encoding = reply.headers.get(MOVED_HEADER) ?? '';
  const decoders = encoding.split(',').flatMap((name) => DECODERS.get(name.trim().toLowerCase()) ?? []);
  if (!reply.body || decoders.length === 0) return reply;
  // Errors reach the reader through the last stream.
  const body = decoders.reduceRight<Readable>(
    (packed, create) => pipeline(packed, create(), () => {}),
    Readable.from(bodyOf(reply), { objectMode: false }),
  );
  const headers = new Headers(reply.headers);
  headers.set('content-encoding', encoding);
  return new Response(Readable.toWeb(body) as ReadableStream, { status: reply.status, headers });
}
