// The model holds the checkout's address too, so a cookie is what tells the buyer's browser from everyone else.
import { randomBytes } from 'node:crypto';
import { browserSession } from '../../checkout/browser-session';
import { DAY, SECOND } from '../../platform/clock';
import type { HttpRequest } from '../../platform/http';

export interface Browser {
  /** Stands where a conversation's hash does for the tools. */
  sessionHash: string;
  /** False on the first visit, and in a browser that blocks cookies. */
  sentCookie: boolean;
  setCookie: string;
}

/** `origin` is the one in the checkout's address. Only the local stack's is plain HTTP. */
export function identifyBrowser({ cookies = [] }: HttpRequest, origin: string, merchantKey: string): Browser {
  const isSecure = origin.startsWith('https:');
  // The prefix stops a sibling host from planting a value that it knows.
  const name = isSecure ? '__Host-checkout' : 'checkout';
  const sent = cookies
    .map((cookie) => new RegExp(`^${name}=([0-9a-f]{32})$`).exec(cookie)?.[1])
    .find(Boolean);
  const secret = sent ?? randomBytes(16).toString('hex');
  return {
    sessionHash: browserSession(merchantKey, secret),
    sentCookie: sent !== undefined,
    setCookie: `${name}=${secret}; Path=/; Max-Age=${DAY / SECOND}; HttpOnly; SameSite=Lax${isSecure ? '; Secure' : ''}`,
  };
}
