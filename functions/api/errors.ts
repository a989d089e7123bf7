import * as z from 'zod';
import { ConflictError, InputError, NotFoundError, ShopError } from '../platform/errors';

export const ERROR_STATUS = {
  INVALID_INPUT: 400,
  UNAUTHORIZED: 401,
  NOT_FOUND: 404,
  CONFLICT: 409,
  TOO_LARGE: 413,
  INTERNAL_ERROR: 500,
  PAYU_API_ERROR: 502,
} as const;
type ApiErrorCode = keyof typeof ERROR_STATUS;

export const errorSchema = z.object({
  ok: z.literal(false),
  errorCode: z.enum(Object.keys(ERROR_STATUS)),
  message: z.string(),
});

export function errorResponse(errorCode: ApiErrorCode, message: string): Response {
  const headers = errorCode === 'UNAUTHORIZED' ? { 'www-authenticate': 'Bearer' } : undefined;
  return Response.json({ ok: false, errorCode, message }, { status: ERROR_STATUS[errorCode], headers });
}

/** Undefined for a failure whose message is not fit to show. */
export function expectedCode(error: Error): ApiErrorCode | undefined {
  if (error instanceof NotFoundError) return 'NOT_FOUND';
  if (error instanceof ConflictError) return 'CONFLICT';
  if (error instanceof InputError) return 'INVALID_INPUT';
  return error instanceof ShopError && error.code.startsWith('PAYU_') ? 'PAYU_API_ERROR' : undefined;
}
