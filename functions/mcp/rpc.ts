import { type HttpResponse, jsonResponse } from '../platform/http';

export const RPC_ERRORS = {
  parse: -32700,
  invalidRequest: -32600,
  methodNotFound: -32601,
  invalidParams: -32602,
  internal: -32603,
  server: -32000,
  resourceNotFound: -32002,
};

/** Either SDK sends its code and message to the caller. */
export class RpcError extends Error {
  readonly code: number;

  constructor(code: number, message: string) {
    super(message);
    this.code = code;
  }
}

/** As it arrived: an object, and no more is known. */
export interface Message {
  id?: unknown;
  method?: unknown;
  params?: { name?: unknown; arguments?: unknown; _meta?: Record<string, unknown> | null } | null;
}

export interface Reply {
  error?: { code: number; message: string };
}

export function rpcRefusal(
  status: number,
  code: number,
  message: string,
  headers?: Record<string, string>,
): HttpResponse {
  return jsonResponse(status, { jsonrpc: '2.0', id: null, error: { code, message } }, headers);
}

/** The SDKs refuse malformed params with their validator's whole report, as lines of JSON. */
export function withPlainError(reply: Reply, method: string): Reply {
  if (!reply.error?.message.includes('\n')) return reply;
  const message = `The params of ${method} are missing a field or have one of the wrong type.`;
  return { ...reply, error: { code: RPC_ERRORS.invalidParams, message } };
}
