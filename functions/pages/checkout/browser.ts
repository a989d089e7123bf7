// The model holds the checkout's address too, so a cookie is what tells the buyer's browser from everyone else.
import { randomBytes } from 'node:crypto';
import { browserSession } from '../../checkout/browser-session';
import { DAY, SECOND } from '../../platform/clock';
import type { HttpRequest } from '../../platform/http';

export const SECRET_FIELD = 'browser';

export interface Browser {
  /** Stands where a conversation's hash does for the tools. */
  sessionHash: string;
  /** Set if a form came with no cookie. The next form then carries the cookie's value. */
  formSecret?: string;
  setCookie: string;
}

/** `origin` is the one in the checkout's address. Only the local stack's is plain HTTP. */
export function identifyBrowser(
  { cookies = [] }: HttpRequest,
  form: URLSearchParams | undefined,
  origin: string,
  merchantKey: string,
): Browser {
  const isSecure = origin.startsWith('https:');
  // The prefix stops a sibling host from planting a value that it knows.
  const name = isSecure ? '__Host-checkout' : 'checkout';
  const sent = cookies
    .map((cookie) => new RegExp(`^${name}=([0-9a-f]{32})$`).exec(cookie)?.[1])
    .find(Boolean);
  const posted = /^[0-9a-f]{32}$/.exec(form?.get(SECRET_FIELD) ?? '')?.[0];
  const secret = sent ?? posted ?? randomBytes(16).toString('hex');
  return {
    sessionHash: browserSession(merchantKey, secret),
    formSecret: form && !sent ? secret : undefined,
    setCookie: `${name}=${secret}; Path=/; Max-Age=${DAY / SECOND}; HttpOnly; SameSite=Lax${isSecure ? '; Secure' : ''}`,
  };
}
