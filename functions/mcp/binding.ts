import type { Merchant } from '../merchants/merchant';
import type { Merchants } from '../merchants/store';
import { ShopError } from '../platform/errors';
import type { HttpRequest } from '../platform/http';

export interface McpConfig {
  merchants: Merchants;
  publicUrl: string;
  allowedOrigins: string[];
}

/**
 * Finds the request's merchant: by its host, or by key on the deployment's. Undefined means that the
 * Host or Origin is foreign, as in a DNS rebinding attack.
 */
export async function bindMerchant(
  { merchants, publicUrl, allowedOrigins }: McpConfig,
  { headers: { host = '', origin }, query }: HttpRequest,
): Promise<Merchant | undefined> {
  const origins = [publicUrl, ...allowedOrigins];
  const requestHost = host.toLowerCase();
  if (origin !== undefined && ![...origins, `https://${requestHost}`].includes(origin)) return undefined;

  const isShared = origins.some((allowed) => new URL(allowed).host === requestHost);
  if (!isShared && !(await merchants.byHostname(requestHost))) return undefined;

  const merchant = await merchants.forRequest(host, query.get('merchantKey'));
  if (!merchant) {
    throw new ShopError(
      'MERCHANT_NOT_FOUND',
      'No shop was found at this connector URL, so please check its merchantKey.',
    );
  }
  return merchant;
}
