import { supportsSingleChanges } from '../../merchants/config/catalog-capabilities';
import type { Merchant } from '../../merchants/merchant';
import { connectorUrl, merchantHost, notifyUrl, returnOrigin } from '../../merchants/urls';
import { type Runtime, setting } from '../../platform/runtime';
import { changesAccount } from './payu-account';

export interface MerchantUrls {
  connectorUrl: string;
  payuWebhookUrl: string;
  catalogWebhookUrl?: string;
  storeWebhookUrl?: string;
}

export function urlsOf(runtime: Runtime, merchant: Merchant): MerchantUrls {
  const publicUrl = setting(runtime, 'PUBLIC_URL');
  return {
    connectorUrl: connectorUrl(merchant, publicUrl),
    payuWebhookUrl: notifyUrl(merchant, publicUrl),
    catalogWebhookUrl: supportsSingleChanges(merchant.catalog)
      ? `${publicUrl}/catalog/webhook?merchantKey=${merchant.merchantKey}`
      : undefined,
    storeWebhookUrl: merchant.handoff.store
      ? `${publicUrl}/store/webhook?merchantKey=${merchant.merchantKey}`
      : undefined,
  };
}

/** The steps outside chatshop that a new merchant needs, or that a change to `before` does. */
export function setupNotes(runtime: Runtime, merchant: Merchant, before?: Merchant): string[] {
  const { host } = new URL(returnOrigin(merchant, setting(runtime, 'PUBLIC_URL')));
  const hasNewHost = !before || before.hostname !== merchant.hostname;
  const hasNewAccount = !before || changesAccount(before, merchant);
  const isOnSharedHost = merchantHost(merchant) === undefined;
  const shopDomain = runtime.env.SHOP_DOMAIN ?? '';
  return [
    (hasNewHost || hasNewAccount) &&
      `Ask PayU support to allow ${host} for this account's success and failure URLs, or its payment page may stay blank.`,
    isOnSharedHost &&
      shopDomain !== '' &&
      `This key has no host under ${shopDomain}: the name is taken, or DNS cannot hold it. Set hostname to a free name there, which needs no deployment.`,
    isOnSharedHost &&
      merchant.oauth !== undefined &&
      (hasNewHost || !before.oauth) &&
      'With oauth, give the merchant its own hostname: ChatGPT may not find the sign-in on the shared host.',
    !runtime.env.MAIL_FROM &&
      merchant.notifications !== undefined &&
      before?.notifications === undefined &&
      "No email is sent until the stage has a sender. Set email.from in the stage's file, and deploy.",
  ].filter((note) => note !== false);
}
