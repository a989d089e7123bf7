import type { PlatformConfig } from '../merchants/config/api-source';
import { requireSecret } from '../merchants/config/secret-fields';
import { basicAuth, queryAuth } from './auth';
import { type ApiContext, type Client, createClient } from './client';

export const WOO_ROOT = '/wp-json/wc/v3';

export function woocommerceClient(
  { url, credentialsIn }: PlatformConfig<'woocommerce'>,
  context: ApiContext,
): Client {
  const key = requireSecret(context.secrets, 'consumerKey');
  const secret = requireSecret(context.secrets, 'consumerSecret');
  const auth =
    credentialsIn === 'header'
      ? basicAuth(key, secret)
      : queryAuth({ consumer_key: key, consumer_secret: secret });
  return createClient(context, { url, auth });
}
