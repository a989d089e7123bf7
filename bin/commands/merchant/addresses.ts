import { supportsSingleChanges } from '../../../functions/merchants/config/catalog-capabilities';
import type { Merchant } from '../../../functions/merchants/merchant';
import { connectorUrl, notifyUrl } from '../../../functions/merchants/urls';
import { type Runtime, setting } from '../../../functions/platform/runtime';

export interface Addresses {
  connectorUrl: string;
  payuWebhookUrl: string;
  catalogWebhookUrl?: string;
}

export function addressesOf(runtime: Runtime, merchant: Merchant): Addresses {
  const publicUrl = setting(runtime, 'PUBLIC_URL');
  return {
    connectorUrl: connectorUrl(merchant, publicUrl),
    payuWebhookUrl: notifyUrl(merchant, publicUrl),
    catalogWebhookUrl: supportsSingleChanges(merchant.catalog)
      ? `${publicUrl}/catalog/webhook?merchantKey=${merchant.merchantKey}`
      : undefined,
  };
}

export function addressLines({ connectorUrl, payuWebhookUrl, catalogWebhookUrl }: Addresses): string[] {
  return [
    `Connector URL: ${connectorUrl}`,
    `PayU webhook URL: ${payuWebhookUrl}`,
    "  (enter it in PayU's dashboard under Developers, Webhooks, for successful, failed and refund events)",
    ...(catalogWebhookUrl ? [`Catalog webhook URL, for change events: ${catalogWebhookUrl}`] : []),
  ];
}
