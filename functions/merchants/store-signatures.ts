import { createHmac } from 'node:crypto';
import type { CatalogSecrets } from './secrets';
import { isSameSecret } from '../platform/hash';
import type { HttpRequest } from '../platform/http';

/** The header holds a base64 HMAC-SHA256 of the body alone. */
function hasBodySignature({ headers, body }: HttpRequest, header: string, secret = ''): boolean {
  const expected = createHmac('sha256', secret).update(body).digest('base64');
  return secret !== '' && isSameSecret(headers[header] ?? '', expected);
}

/** An app's webhooks are signed with its client secret, and those set in the admin with the store's own. */
export const isSignedByShopify = (
  request: HttpRequest,
  { clientSecret, webhookSecret }: CatalogSecrets,
): boolean =>
  [clientSecret, webhookSecret].some((secret) => hasBodySignature(request, 'x-shopify-hmac-sha256', secret));

export const isSignedByWooCommerce = (request: HttpRequest, { webhookSecret }: CatalogSecrets): boolean =>
  hasBodySignature(request, 'x-wc-webhook-signature', webhookSecret);

/** Sent unsigned when a webhook is saved. */
export const isWooCommercePing = ({ body }: HttpRequest): boolean =>
  body.length < 40 && /^webhook_id=\d+$/.test(body.toString());
