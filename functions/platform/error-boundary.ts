import { randomBytes } from 'node:crypto';
import { ShopError } from './errors';
import type { Log } from './log';

/** An expected error passes, and any other is logged once and replaced by a reference. */
export function toShopError(log: Log, error: unknown): ShopError {
  if (error instanceof ShopError) return error;
  const reference = randomBytes(4).toString('hex');
  log.error('Request failed', error, { reference });
  return new ShopError(
    'INTERNAL_ERROR',
    `Something went wrong on our side, so please try again (reference ${reference}).`,
  );
}
