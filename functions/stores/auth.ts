import { requireSecret } from '../merchants/config/secret-fields';
import { HOUR, MINUTE, SECOND } from '../platform/clock';
import { InputError } from '../platform/errors';
import { basic, bearer } from '../platform/http-client';
import { isRecord } from '../platform/json';
import { cached } from './cache';
import { type ApiContext, type Auth, createClient } from './client';

/** A token is dropped this long before it expires. */
const MARGIN_MS = MINUTE;

export interface Token {
  token: string;
  lifeMs: number;
}

export function basicAuth(user: string, password: string): Auth {
  return { sign: () => basic(user, password) };
}

export function queryAuth(parameters: Record<string, string>): Auth {
  return {
    sign(url) {
      for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, value);
      return {};
    },
  };
}

/** Signs in when first needed, and again once the token has expired or been refused. */
export function tokenAuth(context: ApiContext, signIn: () => Promise<Token>, headersFor = bearer): Auth {
  const memo = cached(context, 'token', signIn, ({ lifeMs }) => Math.max(lifeMs - MARGIN_MS, lifeMs / 2));
  return { sign: async () => headersFor((await memo.get()).token), renew: memo.forget };
}

interface Grant {
  tokenUrl: string;
  credentialsIn: 'header' | 'body';
  fields?: Record<string, string | undefined>;
}

/** OAuth 2's client credentials grant, with the secret's `clientId` and `clientSecret`. */
export async function grantToken(
  context: ApiContext,
  { tokenUrl, credentialsIn, fields }: Grant,
): Promise<Token> {
  const id = requireSecret(context.secrets, 'clientId');
  const secret = requireSecret(context.secrets, 'clientSecret');
  const inBody = credentialsIn === 'body';
  const body = new URLSearchParams({
    grant_type: 'client_credentials',
    ...(inBody && { client_id: id, client_secret: secret }),
  });
  for (const [name, value] of Object.entries(fields ?? {})) if (value) body.set(name, value);

  const url = new URL(tokenUrl);
  const client = createClient(context, { url: tokenUrl, auth: inBody ? undefined : basicAuth(id, secret) });
  const { json, status } = await client(url, { body, allow: [400, 401] });
  const { access_token: token, expires_in: lifeSeconds } = isRecord(json) ? json : {};
  if (typeof token !== 'string' || !token)
    throw new InputError(
      `${url.host} gave no access token (HTTP ${status}). Check the credentials in the catalog secret.`,
    );
  return { token, lifeMs: Number(lifeSeconds) * SECOND || HOUR };
}
