// A business outcome is a message in a normal reply. A protocol failure has an HTTP status of its own.
import { toShopError } from '../platform/error-boundary';
import { type ErrorCode, ShopError } from '../platform/errors';
import type { Log } from '../platform/log';
import { UCP_VERSION } from './capabilities';

export interface Message {
  type: 'error' | 'warning' | 'info';
  code: string;
  content: string;
  severity?: 'recoverable' | 'requires_buyer_input' | 'requires_buyer_review' | 'unrecoverable';
  /** A JSONPath. */
  path?: string;
}

/** The HTTP status and the JSON-RPC code. */
const FAILURES = {
  invalid_profile_url: [400, -32001],
  profile_unreachable: [424, -32001],
  profile_malformed: [422, -32001],
  version_unsupported: [422, -32001],
  invalid_json: [400, -32700],
  invalid_message: [400, -32600],
  invalid_request: [400, -32602],
  request_too_large: [400, -32602],
  unknown_method: [404, -32601],
  forbidden: [403, -32000],
  not_found: [404, -32000],
  method_not_allowed: [405, -32000],
  idempotency_conflict: [409, -32000],
  rate_limited: [429, -32000],
  unavailable: [503, -32000],
} as const;

export class ProtocolError extends Error {
  readonly status: number;
  readonly rpcCode: number;
  readonly body: Message;

  constructor(
    code: keyof typeof FAILURES,
    content: string,
    readonly headers: Record<string, string> = {},
  ) {
    super(content);
    [this.status, this.rpcCode] = FAILURES[code];
    this.body = errorMessage(code, content, undefined, 'unrecoverable');
  }
}

export function toProtocolError(log: Log, thrown: unknown): ProtocolError {
  if (thrown instanceof ProtocolError) return thrown;
  const { code, message, facts } = toShopError(log, thrown);
  if (code === 'INVALID_INPUT') return new ProtocolError('invalid_request', message);
  const wait = { 'retry-after': String(facts.retryAfterSeconds ?? 5) };
  return new ProtocolError(code === 'RATE_LIMITED' ? 'rate_limited' : 'unavailable', message, wait);
}

export function errorMessage(
  code: string,
  content: string,
  path?: string,
  severity: Message['severity'] = 'recoverable',
): Message {
  return { type: 'error', code, content, severity, path };
}

/** The reply when there is no resource to return. */
export function errorReply(messages: Message[]): object {
  return {
    ucp: { version: UCP_VERSION, status: 'error' },
    messages: messages.map((message) => ({ ...message, severity: 'unrecoverable' })),
  };
}

const MESSAGE_CODES: Partial<Record<ErrorCode, string>> = {
  PRODUCT_NOT_FOUND: 'item_unavailable',
  PRODUCT_OUT_OF_STOCK: 'out_of_stock',
  DISCOUNT_INVALID: 'discount_code_invalid',
  INVALID_INPUT: 'invalid',
};

/** Runs a step, and returns the shop's refusal instead of throwing it. Quotas and outages still throw. */
export async function orRefusal<Result>(step: () => Result | Promise<Result>): Promise<Result | ShopError> {
  try {
    return await step();
  } catch (error) {
    if (error instanceof ShopError && (MESSAGE_CODES[error.code] ?? error.facts.reason)) return error;
    throw error;
  }
}

/** In the words that every other door uses. A code that fails leaves the checkout payable, so it is a warning. */
export function refusalMessage({ code, message, facts: { reason } }: ShopError, path?: string): Message {
  const name =
    reason === 'address_not_served' ? 'address_undeliverable' : (MESSAGE_CODES[code] ?? reason ?? 'invalid');
  if (code === 'DISCOUNT_INVALID') return { type: 'warning', code: name, content: message, path };
  return errorMessage(name, message, path, reason === 'already_paid' ? 'unrecoverable' : 'recoverable');
}
