import { createHmac } from 'node:crypto';
import OAuth from 'oauth-1.0a';
import type { PlatformConfig } from '../merchants/config/api-source';
import { requireSecret } from '../merchants/config/secret-fields';
import { epochSeconds, HOUR } from '../platform/clock';
import { bearer } from '../platform/http-client';
import { tokenAuth } from './auth';
import { type ApiContext, type Auth, createClient } from './client';

/** Magento's default. A store that sets less answers 401, which renews the token. */
const ADMIN_TOKEN_LIFE_MS = 4 * HOUR;

/** OAuth 1.0a with HMAC-SHA256, which is how Magento takes an integration's tokens by default. */
function integrationAuth({ secrets, clock }: ApiContext): Auth {
  const secret = (field: string): string => requireSecret(secrets, field);
  return {
    sign(url, method) {
      const oauth = new OAuth({
        consumer: { key: secret('consumerKey'), secret: secret('consumerSecret') },
        signature_method: 'HMAC-SHA256',
        parameter_seperator: ',',
        hash_function: (text, key) => createHmac('sha256', key).update(text).digest('base64'),
      });
      oauth.getTimeStamp = () => epochSeconds(clock.now());
      // The query goes in as data, since the library's own parser reads "+" as a plus and not a space.
      const request = { url: url.origin + url.pathname, method, data: Object.fromEntries(url.searchParams) };
      const token = { key: secret('accessToken'), secret: secret('accessTokenSecret') };
      return { authorization: oauth.toHeader(oauth.authorize(request, token)).Authorization };
    },
  };
}

export function magentoAuth({ auth }: PlatformConfig<'magento'>, url: string, context: ApiContext): Auth {
  const secret = (field: string): string => requireSecret(context.secrets, field);
  if (auth === 'integration') return integrationAuth(context);
  if (auth === 'bearer') return { sign: () => bearer(secret('accessToken')) };
  return tokenAuth(context, async () => {
    const body = { username: secret('username'), password: secret('password') };
    const { json } = await createClient(context, { url })('/integration/admin/token', { body });
    return { token: typeof json === 'string' ? json : '', lifeMs: ADMIN_TOKEN_LIFE_MS };
  });
}
