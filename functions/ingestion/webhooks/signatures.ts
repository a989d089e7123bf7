import { createHmac } from 'node:crypto';
import { MINUTE, SECOND } from '../../platform/clock';
import { isSameSecret } from '../../platform/hash';
import type { HttpRequest } from '../../platform/http';

/** As in the Standard Webhooks libraries. */
const TOLERANCE_MS = 5 * MINUTE;

/** The key inside a secret written as `whsec_` and base64. */
export function standardKey(secret = ''): Buffer {
  return Buffer.from(secret.replace(/^whsec_/, ''), 'base64');
}

export function hasStandardSignature({ headers, body }: HttpRequest, key: Buffer, now: number): boolean {
  const { 'webhook-id': id, 'webhook-timestamp': timestamp, 'webhook-signature': offered = '' } = headers;
  const isRecent = Math.abs(now - Number(timestamp) * SECOND) <= TOLERANCE_MS;
  if (key.length === 0 || !id || !isRecent) return false;
  const expected = `v1,${createHmac('sha256', key).update(`${id}.${timestamp}.`).update(body).digest('base64')}`;
  return offered.split(' ').some((each) => isSameSecret(each, expected));
}
