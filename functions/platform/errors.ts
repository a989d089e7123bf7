export const ERROR_CODES = [
  'INVALID_INPUT',
  'MERCHANT_NOT_FOUND',
  'MERCHANT_INACTIVE',
  'PRODUCT_NOT_FOUND',
  'PRODUCT_OUT_OF_STOCK',
  'AMOUNT_MISMATCH',
  'DUPLICATE_IDEMPOTENCY_KEY',
  'BUYER_REF_INVALID',
  'PAYU_AUTH_FAILED',
  'PAYU_API_ERROR',
  'INVOICE_NOT_FOUND',
  'ORDER_NOT_ALLOWED',
  'DISCOUNT_INVALID',
  'RATE_LIMITED',
  'INTERNAL_ERROR',
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

/** Machine-readable extras that travel in the error envelope. */
export interface ErrorFacts {
  expectedAmount?: number;
  /** Tells apart the causes that share a code. */
  reason?:
    | 'order_limits'
    | 'address_not_served'
    | 'weight_unknown'
    | 'payment_under_way'
    | 'already_paid'
    | 'not_owner'
    | 'too_many_holds';
  /** The argument at fault, as a dotted path. */
  field?: string;
  retryAfterSeconds?: number;
}

/** An expected failure. Its message is one sentence that is safe to show a shopper. */
export class ShopError extends Error {
  override readonly name: string = 'ShopError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly facts: ErrorFacts = {},
  ) {
    super(message);
  }
}

/** A file, setting or argument that an operator or merchant can fix. The message names the cause, never a secret. */
export class InputError extends Error {
  override readonly name: string = 'InputError';
}

/** No such order, code or key for this merchant. */
export class NotFoundError extends InputError {}

/** Somebody else changed it since the caller looked, so nothing was done. */
export class ConflictError extends InputError {}

/** Matches by name, since AWS and Node errors do not share one class across bundles. */
export function isErrorNamed(error: unknown, name: string): boolean {
  return typeof error === 'object' && error !== null && 'name' in error && error.name === name;
}
