import * as z from 'zod';
import type { PayuCredentials } from '../merchants/secrets';
import { SECOND } from '../platform/clock';
import { sha256 } from '../platform/hash';
import {
  authFailure,
  credentialsOf,
  type PayuReply,
  type PayuSession,
  readAs,
  send,
  type Token,
} from './gateway';

// Reading and updating a link each need a scope of their own.
const SCOPES = 'create_payment_links read_payment_links update_payment_links';

const tokenReply = z.object({ access_token: z.string().min(1), expires_in: z.coerce.number().positive() });

async function fetchToken(session: PayuSession, credentials: PayuCredentials): Promise<Token> {
  const { accounts } = session.payu.endpoints[session.account.environment];
  const { status, body } = await send(session, 'token', `${accounts}/oauth/token`, {
    method: 'POST',
    body: new URLSearchParams({
      client_id: credentials.clientId,
      client_secret: credentials.clientSecret,
      grant_type: 'client_credentials',
      scope: SCOPES,
    }),
  });
  if ([400, 401, 403].includes(status)) throw await authFailure(session, 'token', status);
  const token = readAs(session, 'token', tokenReply, body);
  return { value: token.access_token, lifeMs: token.expires_in * SECOND };
}

/** Calls with the merchant's cached token, and once more with a new one if PayU refuses it. */
export async function withToken(
  session: PayuSession,
  operation: string,
  call: (token: string) => Promise<PayuReply>,
): Promise<PayuReply> {
  const { tokens } = session.payu;
  const credentials = await credentialsOf(session);
  // Rotated credentials get a new entry, so a bad rotation shows at once and not when the old token expires.
  const cacheKey = sha256(JSON.stringify([session.merchantKey, session.account.environment, credentials]));

  for (let attempt = 0; attempt < 2; attempt++) {
    const token = await tokens.get(cacheKey, () => fetchToken(session, credentials));
    const reply = await call(token.value);
    if (reply.status !== 401) return reply;
    // Only the first caller to be refused drops the token; the rest share its replacement.
    if (!token.rejected) tokens.forget(cacheKey);
    token.rejected = true;
  }
  throw await authFailure(session, operation, 401);
}
