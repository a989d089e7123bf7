// S3's upload from a browser form, which fauxqs lacks. It checks all that S3 documents of the form's policy.
import { createHmac } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { isSameSecret } from '../../functions/platform/hash';
import { BUCKET } from './names';

type Condition = Record<string, string> | [string, string, string] | ['content-length-range', number, number];
type Fields = Map<string, string>;

/** The fields that a policy need not name. */
const UNSIGNED = ['policy', 'x-amz-signature'];
const CORS = { 'access-control-allow-origin': '*', 'access-control-allow-methods': 'POST' };

export interface FormUpload {
  /** The access key id that signed the policy. */
  caller: string;
  key: string;
  file: Blob;
}

/** A preflight, or a form. The SDK's own requests have an `authorization` header. */
export function isFormUpload({ method, url, headers }: IncomingMessage): boolean {
  const isBucket = url === `/${BUCKET}` || url === `/${BUCKET}/`;
  return isBucket && !headers.authorization && (method === 'POST' || method === 'OPTIONS');
}

function isSigned(fields: Fields, secret: string): boolean {
  const [, ...scope] = (fields.get('x-amz-credential') ?? '').split('/');
  const signature = [...scope, fields.get('policy') ?? ''].reduce(
    (key, part) => createHmac('sha256', key).update(part).digest(),
    Buffer.from(`AWS4${secret}`),
  );
  return isSameSecret(signature.toString('hex'), fields.get('x-amz-signature') ?? '');
}

/** S3's status and error code. */
function refusalOf(fields: Fields, size: number, secret: string): [number, string] | undefined {
  if (!isSigned(fields, secret)) return [403, 'SignatureDoesNotMatch'];
  const policy = JSON.parse(Buffer.from(fields.get('policy') ?? '', 'base64').toString()) as {
    expiration: string;
    conditions: Condition[];
  };
  // The SDK dates a policy by the system's clock.
  if (!(Date.now() < Date.parse(policy.expiration))) return [403, 'AccessDenied'];
  const named = new Set(UNSIGNED);
  for (const condition of policy.conditions) {
    const [test, first, second] = Array.isArray(condition)
      ? condition
      : ['eq', ...Object.entries(condition).flat()];
    if (test === 'content-length-range') {
      if (size < Number(first)) return [400, 'EntityTooSmall'];
      if (size > Number(second)) return [400, 'EntityTooLarge'];
      continue;
    }
    const name = String(first).replace(/^\$/, '').toLowerCase();
    const value = fields.get(name) ?? '';
    if (test === 'eq' ? value !== second : !value.startsWith(String(second))) return [403, 'AccessDenied'];
    named.add(name);
  }
  return [...fields.keys()].every((name) => named.has(name)) ? undefined : [403, 'AccessDenied'];
}

export async function answerFormUpload(
  request: IncomingMessage,
  response: ServerResponse,
  secret: string,
  store: (upload: FormUpload) => Promise<void>,
): Promise<void> {
  if (request.method === 'OPTIONS') return void response.writeHead(200, CORS).end();
  const refuse = (status: number, code: string): void =>
    void response.writeHead(status, CORS).end(`<Error><Code>${code}</Code></Error>`);
  const headers = { 'content-type': request.headers['content-type'] ?? '' };
  const form = await new Response(new Uint8Array(await buffer(request)), { headers })
    .formData()
    .catch(() => undefined);
  const entries = [...(form ?? [])];
  const fileAt = entries.findIndex(([name]) => name === 'file');
  const [, file] = entries[fileAt] ?? [];
  if (!(file instanceof Blob)) return refuse(400, 'MalformedPOSTRequest');

  // S3 ignores the fields that follow the file.
  const before = entries
    .slice(0, fileAt)
    .map(([name, value]) => [name.toLowerCase(), value as string] as const);
  const fields = new Map([...before, ['bucket', BUCKET]]);
  const refusal = refusalOf(fields, file.size, secret);
  if (refusal) return refuse(...refusal);
  const [caller = ''] = (fields.get('x-amz-credential') ?? '').split('/');
  await store({ caller, key: fields.get('key') ?? '', file });
  response.writeHead(204, CORS).end();
}
