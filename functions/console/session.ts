import type { Context } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { SESSION_MS, sessionUser } from '../admin/console/sessions';
import type { AdminContext, DeploymentContext } from '../admin/context';
import type { ConsoleUser } from '../merchants/config/console';
import { type Merchants, readMerchant } from '../merchants/store';
import { DAY, MINUTE, SECOND } from '../platform/clock';
import { openTable } from '../platform/table';

export interface ConsoleBindings {
  deployment: DeploymentContext;
  merchants: Merchants;
  sourceIp: string;
}

export type ConsoleContext = Context<{ Bindings: ConsoleBindings }>;

/** `shop` outlives the session, so that a bookmark still leads to the right sign-in. */
const COOKIE_LIFE_MS = { session: SESSION_MS, shop: 365 * DAY, notice: MINUTE };
type CookieName = keyof typeof COOKIE_LIFE_MS;

// Lax, so that a link in an email opens signed in. No GET changes anything.
const COOKIE = { prefix: 'host', path: '/', secure: true, httpOnly: true, sameSite: 'Lax' } as const;

export const cookies = {
  get: (c: ConsoleContext, name: CookieName): string | undefined => getCookie(c, `console-${name}`, 'host'),
  set: (c: ConsoleContext, name: CookieName, value: string): void =>
    setCookie(c, `console-${name}`, value, { ...COOKIE, maxAge: COOKIE_LIFE_MS[name] / SECOND }),
  clear: (c: ConsoleContext, name: CookieName): void => void deleteCookie(c, `console-${name}`, COOKIE),
};

/** The shop that the visitor asks for. It grants nothing: a session counts only in the shop that it was made for. */
export async function requestedShop(c: ConsoleContext): Promise<AdminContext | undefined> {
  const { deployment, merchants } = c.env;
  // Each host has its own cookies, so the remembered shop is never another than the host's.
  const key = c.req.query('merchantKey')?.trim() || cookies.get(c, 'shop');
  const bound = await merchants.forRequest(c.req.header('host'), key);
  if (!bound) return undefined;
  const { merchantKey, shopHost } = bound;
  // Read past the cache, so that a removed user is out at once and a saved setting shows at once.
  const merchant = await readMerchant(openTable(deployment.runtime, 'merchants'), merchantKey);
  return (
    merchant && {
      ...deployment,
      merchant: { ...merchant, shopHost },
      log: deployment.log.with({ merchantKey }),
    }
  );
}

export interface SignedIn {
  admin: AdminContext;
  user: ConsoleUser;
  token: string;
}

export async function signedIn(c: ConsoleContext, shop: AdminContext): Promise<SignedIn | undefined> {
  const token = cookies.get(c, 'session');
  const user = token ? await sessionUser(shop, token) : undefined;
  if (!token || !user) return undefined;
  return { token, user, admin: { ...shop, actor: { kind: 'console', name: user.email } } };
}
