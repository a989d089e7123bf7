import { text } from 'node:stream/consumers';
import { MINUTE, SECOND } from '../platform/clock';
import { InputError } from '../platform/errors';
import { parseExactJson } from '../platform/exact-json';
import { retryAfterMs } from '../platform/http';
import { bodyOf, limited, MAX_REDIRECTS, REDIRECTS, statusError } from '../platform/http-client';
import type { StoreContext } from './context';

const MAX_REPLY_BYTES = 64 * 1024 * 1024;
const REQUEST_TIME_MS = MINUTE;
const FIRST_WAIT_MS = SECOND / 4;

export interface ApiContext extends StoreContext {
  /** How hard each request is tried. */
  retries: { attempts: number; maxWaitMs: number };
}

export interface Auth {
  /** Gives the headers for one request, or adds to its URL. */
  sign(url: URL, method: string): Record<string, string> | Promise<Record<string, string>>;
  /** Drops a token that the server has refused. */
  renew?(): void;
}

export interface Reply {
  status: number;
  headers: Headers;
  /** Undefined if the body is not JSON. */
  json: unknown;
}

export type Query = Record<string, string | number | undefined>;

interface Call {
  query?: Query;
  /** Makes it a POST: a form, or else JSON. */
  body?: URLSearchParams | object;
  /** For a call that is not safe to repeat: it is neither retried nor redirected. */
  once?: true;
  /** Statuses that are answers, not failures. */
  allow?: number[];
}

/** Takes a path below the client's URL, or a whole URL of the same origin. */
export type Client = (target: string | URL, call?: Call) => Promise<Reply>;

interface ClientOptions {
  url: string;
  auth?: Auth;
  /** The wait that a reply asks for in the platform's own way, if it says that the store is busy. */
  throttleMs?(reply: Reply): number | undefined;
}

/** No reply came, or only part of one. */
interface NetworkFailure {
  cause: string;
}

const isRetryable = ({ status }: Reply): boolean => status === 408 || status === 429 || status >= 500;

/** Owns time limits, retries, rate-limit waits and token renewal. Its messages name a host, never a URL or a body. */
export function createClient(context: ApiContext, { url: base, auth, throttleMs }: ClientOptions): Client {
  const { clock, retries } = context;
  const { origin, host } = new URL(base);

  async function send(target: URL, { body }: Call): Promise<Reply | NetworkFailure> {
    if (target.origin !== origin) {
      const advice = 'which is not given the credentials. If the store has moved, change the merchant file.';
      throw new InputError(`${host} pointed to ${target.origin}, ${advice}`);
    }
    const url = new URL(target);
    const method = body ? 'POST' : 'GET';
    const isJson = body && !(body instanceof URLSearchParams);
    const headers = {
      accept: 'application/json',
      'user-agent': 'chatshop',
      ...(isJson && { 'content-type': 'application/json' }),
      ...(await auth?.sign(url, method)),
    };
    const timeout = AbortSignal.timeout(REQUEST_TIME_MS);
    try {
      const signal = AbortSignal.any([context.signal, timeout]);
      const reply = await context.fetch(url, {
        method,
        headers,
        signal,
        body: isJson ? JSON.stringify(body) : body,
      });
      const content = await text(limited(bodyOf(reply), `A reply from ${host}`, MAX_REPLY_BYTES));
      return { status: reply.status, headers: reply.headers, json: parseExactJson(content) };
    } catch (error) {
      context.signal.throwIfAborted();
      if (error instanceof InputError) throw error;
      const { cause, name } = error as Error & { cause?: { code?: string } };
      return { cause: timeout.aborted ? 'no answer in time' : (cause?.code ?? name) };
    }
  }

  async function follow(target: URL, call: Call): Promise<Reply | NetworkFailure> {
    for (let hop = 0, url = target; hop <= MAX_REDIRECTS; hop++) {
      const reply = await send(url, call);
      const location = 'status' in reply && REDIRECTS.includes(reply.status) && reply.headers.get('location');
      if (!location || call.once || !URL.canParse(location, url.href)) return reply;
      url = new URL(location, url);
    }
    throw new InputError(`${host} redirected more than ${MAX_REDIRECTS} times.`);
  }

  function failure(reply: Reply | NetworkFailure): InputError {
    if ('cause' in reply) return new InputError(`${host} could not be reached (${reply.cause}).`);
    if (throttleMs?.(reply) !== undefined)
      return new InputError(`${host} was too busy to answer, and stayed so.`);
    if (reply.status === 200) return new InputError(`${host} answered with something other than JSON.`);
    return statusError(
      host,
      reply.status,
      reply.status === 429 ? ' Its rate limit did not lift in time.' : undefined,
    );
  }

  return async (target, call = {}) => {
    const url = new URL(typeof target === 'string' ? base.replace(/\/+$/, '') + target : target);
    for (const [name, value] of Object.entries(call.query ?? {}))
      if (value !== undefined) url.searchParams.set(name, String(value));

    for (let attempt = 1; ; attempt++) {
      let reply = await follow(url, call);
      if ('status' in reply && reply.status === 401 && auth?.renew) {
        auth.renew();
        reply = await follow(url, call);
      }
      let waitMs = Math.min(FIRST_WAIT_MS * 3 ** (attempt - 1), retries.maxWaitMs);
      if ('status' in reply) {
        const askedMs = throttleMs?.(reply);
        if (askedMs === undefined && !isRetryable(reply)) {
          if ((reply.status === 200 && reply.json !== undefined) || call.allow?.includes(reply.status))
            return reply;
          throw failure(reply);
        }
        waitMs = Math.max(waitMs, askedMs ?? retryAfterMs(reply.headers, clock.now()));
      }
      if (call.once || attempt >= retries.attempts || waitMs > retries.maxWaitMs) throw failure(reply);
      await clock.sleep(waitMs);
    }
  };
}
