import { epochSeconds, SECOND } from '../../functions/platform/clock';
import { type Context, randomText } from './context';
import { type Account, ANY } from './ledger';

const SCOPES = ['create_payment_links', 'read_payment_links', 'update_payment_links'] as const;

export type Scope = (typeof SCOPES)[number];

const oauthError = (status: number, error: string, description: string): Response =>
  Response.json({ error, error_description: description }, { status });

export async function issueToken(context: Context, form: URLSearchParams): Promise<Response> {
  const { clock, ledger, switches } = context;
  const account = (await context.accounts()).find(
    ({ clientId, clientSecret }) =>
      clientId === form.get('client_id') && clientSecret === form.get('client_secret'),
  );
  if (!account) return oauthError(401, 'invalid_client', 'Client authentication failed');
  if (form.get('grant_type') !== 'client_credentials') {
    return oauthError(400, 'unsupported_grant_type', 'The grant type is not supported');
  }
  const scopes = (form.get('scope') ?? '').split(' ');
  if (!scopes.every((scope) => SCOPES.some((known) => known === scope))) {
    return oauthError(400, 'invalid_scope', 'The requested scope is invalid');
  }
  const now = clock.now();
  const value = randomText(context, '0123456789abcdef', 64);
  ledger.tokens = ledger.tokens.filter(({ expiresAt }) => expiresAt > now);
  ledger.tokens.push({
    value,
    clientId: account.clientId,
    scopes,
    expiresAt: now + switches.tokenLifeSeconds * SECOND,
  });
  await context.commit();
  return Response.json({
    access_token: value,
    token_type: 'Bearer',
    expires_in: switches.tokenLifeSeconds,
    scope: scopes.join(' '),
    created_at: epochSeconds(now),
  });
}

/** The failure envelope of the payment link API. */
export function linkFailure(message: string, status = 200): Response {
  return Response.json({ status: -1, message, result: null, errorCode: null, guid: null }, { status });
}

function unauthorized({ switches }: Context, error: string): Response {
  const text = 'Token is either invalid/expired';
  if (switches.unauthorizedBody === 'empty') return new Response(null, { status: 401 });
  return switches.unauthorizedBody === 'oauth' ? oauthError(401, error, text) : linkFailure(text, 401);
}

/** The account that a payment link call acts for, or its refusal. */
export async function authorize(
  context: Context,
  headers: Headers,
  scope: Scope,
): Promise<Account | Response> {
  const token = context.ledger.tokens.find(({ value }) => headers.get('authorization') === `Bearer ${value}`);
  if (!token || token.expiresAt <= context.clock.now()) return unauthorized(context, 'invalid_token');
  if (!token.scopes.includes(scope)) return unauthorized(context, 'insufficient_scope');
  const owners = (await context.accounts()).filter(({ clientId }) => clientId === token.clientId);
  if (owners.length === 0) return unauthorized(context, 'invalid_token');
  const mid = headers.get(context.switches.midHeader);
  return (
    owners.find(({ merchantId }) => merchantId === mid || merchantId === ANY) ??
    linkFailure(`Merchant SDK unavailable for merchantId: ${mid}`, 400)
  );
}
