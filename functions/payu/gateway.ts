import { parse } from 'lossless-json';
import type * as z from 'zod';
import type { Merchant } from '../merchants/merchant';
import type { PaymentSecrets, PayuCredentials } from '../merchants/secrets';
import { MAX_CACHED_MERCHANTS } from '../merchants/store';
import { type Cache, createCache } from '../platform/cache';
import { type Clock, SECOND } from '../platform/clock';
import type { Log } from '../platform/log';
import type { PayuEndpoints, PayuEnvironment } from './endpoints';
import { PayuError, type PayuFailure } from './errors';

/** Short enough that a timed-out create still leaves time to ask whether it happened. */
export const PAYU_CALL_TIMEOUT_MS = 8 * SECOND;
const RENEW_TOKEN_EARLY_MS = 60 * SECOND;
const DEFAULT_PAUSE_SECONDS = 60;
const MAX_PAUSE_SECONDS = 600;

export interface Token {
  value: string;
  lifeMs: number;
  rejected?: boolean;
}

/** Shared between requests: PayU's endpoints, and the cached state of each merchant's account. */
export interface PayuGateway {
  endpoints: PayuEndpoints;
  fetch: typeof fetch;
  secrets: (merchantKey: string) => Promise<PaymentSecrets | undefined>;
  /** Records that PayU refused an account's credentials. */
  onRefusal?: (session: PayuSession) => Promise<void>;
  tokens: Cache<Token>;
  pauses: Cache<{ until: number }>;
}

/** Stored on each order, so that it settles where it was made. */
export interface PayuAccount {
  environment: PayuEnvironment;
  merchantId: string;
  key: string;
}

export const accountOf = ({ payu, merchantKey }: Merchant): PayuAccount => ({
  ...payu,
  key: payu.key ?? merchantKey,
});

/** One request's access to one merchant's account. */
export interface PayuSession {
  payu: PayuGateway;
  merchantKey: string;
  account: PayuAccount;
  clock: Clock;
  log: Log;
  deadline: number;
}

export function createPayuGateway({
  clock,
  ...access
}: Pick<PayuGateway, 'endpoints' | 'fetch' | 'secrets' | 'onRefusal'> & { clock: Clock }): PayuGateway {
  const bounds = { clock, maxEntries: MAX_CACHED_MERCHANTS };
  return {
    ...access,
    tokens: createCache({ ...bounds, lifeMs: (token) => token.lifeMs - RENEW_TOKEN_EARLY_MS }),
    pauses: createCache({ ...bounds, lifeMs: () => Infinity }),
  };
}

export async function credentialsOf(session: PayuSession): Promise<PayuCredentials> {
  const secrets = await session.payu.secrets(session.merchantKey);
  const credentials = secrets?.payu[session.account.environment];
  if (!credentials) throw await authFailure(session, 'credentials');
  return credentials;
}

/** Counts a failure where it is found, and gives the error to throw. */
export function failure(
  session: PayuSession,
  operation: string,
  kind: PayuFailure,
  status?: number,
): PayuError {
  const { merchantKey } = session;
  session.log.count(kind === 'auth' ? 'PayuAuthFailures' : 'PayuErrors', {
    merchantKey,
    operation,
    reason: kind,
    status,
  });
  return new PayuError(kind);
}

export async function authFailure(
  session: PayuSession,
  operation: string,
  status?: number,
): Promise<PayuError> {
  await session.payu.onRefusal?.(session).catch(() => session.log.warn("Could not record PayU's refusal"));
  return failure(session, operation, 'auth', status);
}

export interface PayuReply {
  status: number;
  /** Every number is kept as its text: a mihpayid has 18 digits, and an amount must stay exact. */
  body: unknown;
}

/** The one place that calls PayU. It owns the deadline, and stays away from an account that PayU has limited. */
export async function send(
  session: PayuSession,
  operation: string,
  url: string,
  init: RequestInit,
): Promise<PayuReply> {
  const { payu, clock, merchantKey, deadline } = session;
  const pause = await payu.pauses.get(merchantKey, () => Promise.resolve({ until: 0 }));
  const limited = (): PayuError =>
    new PayuError('limited', { retryAfterSeconds: Math.ceil((pause.until - clock.now()) / SECOND) });
  if (pause.until > clock.now()) throw limited();

  const timeoutMs = Math.floor(Math.min(PAYU_CALL_TIMEOUT_MS, deadline - clock.now()));
  if (timeoutMs <= 0) throw failure(session, operation, 'unknown');
  let response: Response, text: string;
  try {
    response = await payu.fetch(url, { ...init, redirect: 'error', signal: AbortSignal.timeout(timeoutMs) });
    text = await response.text();
  } catch {
    throw failure(session, operation, 'unknown');
  }

  const { status } = response;
  const body = parseExactly(text);
  const { error, retry_after } = Object(body) as { error?: unknown; retry_after?: unknown };
  if (status === 429 || error === 'rate_limit_exceeded') {
    const seconds = Number(response.headers.get('retry-after') ?? retry_after) || DEFAULT_PAUSE_SECONDS;
    pause.until = clock.now() + Math.min(seconds, MAX_PAUSE_SECONDS) * SECOND;
    failure(session, operation, 'limited', status);
    throw limited();
  }
  if (status >= 500) throw failure(session, operation, 'unknown', status);
  return { status, body };
}

/** A reply of another shape, or none, says nothing about whether the work was done. */
export function readAs<Schema extends z.ZodType>(
  session: PayuSession,
  operation: string,
  schema: Schema,
  value: unknown,
): z.output<Schema> {
  const result = schema.safeParse(value);
  if (!result.success) throw failure(session, operation, 'unknown');
  return result.data;
}

function parseExactly(text: string): unknown {
  try {
    return parse(text, null, (number) => number);
  } catch {
    return undefined;
  }
}
