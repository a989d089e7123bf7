import { InputError } from '../platform/errors';

/** Lambda's replies end at 6 MB, and base64 or JSON's escapes can add a third. */
const MAX_DOWNLOAD_BYTES = 4_000_000;

const TYPES = { csv: 'text/csv; charset=utf-8', pdf: 'application/pdf' };

export function download(name: string, type: keyof typeof TYPES, content: string | Uint8Array): Response {
  const body = Buffer.from(content);
  if (body.length > MAX_DOWNLOAD_BYTES)
    throw new InputError('That is too much for one file. Choose fewer days.');
  return new Response(body, {
    headers: {
      'content-type': TYPES[type],
      'content-disposition': `attachment; filename="${name.replace(/[^\w-]/g, '-')}.${type}"`,
    },
  });
}
