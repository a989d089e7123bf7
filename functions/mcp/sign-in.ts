import type { Merchant } from '../merchants/merchant';
import { sharedConnectorUrl } from '../merchants/urls';
import { ShopError } from '../platform/errors';
import { type HttpRequest, type HttpResponse, jsonResponse } from '../platform/http';
import type { Log } from '../platform/log';
import type { TokenCheck } from './access-token';
import { bindMerchant, type McpConfig } from './binding';

export const METADATA_PATH = '/.well-known/oauth-protected-resource';

export interface SignIn extends McpConfig {
  checkToken: TokenCheck;
  log: Log;
}

/** A merchant answers on each host that it has, and by key on the deployment's. */
function connectorUrls(merchant: Merchant, publicUrl: string): string[] {
  const own = [merchant.hostname, merchant.shopHost].flatMap((host) => (host ? `https://${host}/mcp` : []));
  return [...own, sharedConnectorUrl(merchant, publicUrl)];
}

/** RFC 9728 has a client refuse metadata that names any URL but the one that it called. */
function resourceCalled(merchant: Merchant, publicUrl: string, { headers }: HttpRequest): string {
  const called = `https://${headers.host?.toLowerCase()}/mcp`;
  return connectorUrls(merchant, publicUrl).includes(called)
    ? called
    : sharedConnectorUrl(merchant, publicUrl);
}

/** Protected-resource metadata, which tells a host where this merchant's buyers sign in. */
export async function serveMetadata(config: McpConfig, request: HttpRequest): Promise<HttpResponse> {
  const merchant = await bindMerchant(config, request).catch((error: unknown) => {
    if (!(error instanceof ShopError)) throw error;
  });
  if (!merchant?.oauth) return jsonResponse(404, { message: 'No shop here asks its buyers to sign in.' });
  const { issuer, scopes } = merchant.oauth;
  return jsonResponse(200, {
    resource: resourceCalled(merchant, config.publicUrl, request),
    resource_name: merchant.name,
    resource_policy_uri: merchant.privacyPolicyUrl,
    authorization_servers: [issuer],
    scopes_supported: scopes.length > 0 ? scopes : undefined,
    bearer_methods_supported: ['header'],
  });
}

/** The buyer that a request's token names, or the reply that refuses it. Empty if the shop is open to all. */
export async function signIn(
  { checkToken, publicUrl, log }: SignIn,
  merchant: Merchant,
  request: HttpRequest,
): Promise<{ subject?: string; refusal?: HttpResponse }> {
  const { oauth } = merchant;
  if (!oauth) return {};
  const { origin, pathname, search } = new URL(resourceCalled(merchant, publicUrl, request));

  function challenge(status: number, error: string | undefined, description: string): HttpResponse {
    const parameters = Object.entries({
      resource_metadata: `${origin}${METADATA_PATH}${pathname}${search}`,
      scope: oauth?.scopes.join(' '),
      error,
      error_description: error && description,
    }).flatMap(([name, value]) => (value ? `${name}="${value}"` : []));
    log.info('Sign-in required', { status, reason: description });
    const body = { error: error ?? 'unauthorized', error_description: description };
    return jsonResponse(status, body, { 'www-authenticate': `Bearer ${parameters.join(', ')}` });
  }

  const token = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
  if (!token) return { refusal: challenge(401, undefined, 'This shop asks its buyers to sign in.') };

  const audience = oauth.audience ?? connectorUrls(merchant, publicUrl);
  const verdict = await checkToken(token, { ...oauth, audience, merchantKey: merchant.merchantKey });
  if (verdict.kind === 'invalid') return { refusal: challenge(401, 'invalid_token', verdict.reason) };
  if (verdict.kind === 'no_keys') {
    // Not a 401: that would send the buyer round the sign-in again, for a fault that is not theirs.
    log.warn("Could not fetch the merchant's signing keys", { reason: verdict.reason });
    const body = { error: 'temporarily_unavailable', error_description: 'Sign-in cannot be checked now.' };
    return { refusal: jsonResponse(503, body, { 'retry-after': '30' }) };
  }
  return oauth.scopes.every((scope) => verdict.scopes.includes(scope))
    ? { subject: verdict.subject }
    : { refusal: challenge(403, 'insufficient_scope', 'The token lacks a scope that this shop needs.') };
}
