import type { Merchant } from '../merchants/merchant';
import { merchantOrigin } from '../merchants/urls';

/** Hosts cache the HTML by this URI. Change it only for a breaking change, and go on serving the old one. */
export const WIDGET_URI = 'ui://widget/shop-v1.html';

export const WIDGET_RESOURCES = [
  { uri: WIDGET_URI, name: 'Shop widget', mimeType: 'text/html;profile=mcp-app' },
  { uri: 'app://app', name: 'Shop widget (older ChatGPT form)', mimeType: 'text/html+skybridge' },
];

/** Tells a host how to frame the widget for this merchant, in the standard's keys and in ChatGPT's. */
export function widgetMeta(
  merchant: Merchant,
  { publicUrl, imageOrigins }: { publicUrl: string; imageOrigins: string[] },
): Record<string, unknown> {
  const origin = merchantOrigin(merchant, publicUrl);
  const resourceDomains = [
    ...new Set([...(merchant.logoUrl ? [new URL(merchant.logoUrl).origin] : []), ...imageOrigins]),
  ];
  return {
    // No `ui.domain`: an https origin there stops Claude from rendering the widget.
    ui: { csp: { connectDomains: [], resourceDomains }, prefersBorder: true },
    'openai/widgetCSP': {
      connect_domains: [],
      resource_domains: resourceDomains,
      redirect_domains: [origin],
    },
    'openai/widgetDomain': origin,
    'openai/widgetPrefersBorder': true,
    'openai/widgetDescription': `The storefront of ${merchant.name}: products, cart, a private form for the buyer's details, and payment status. The buyer sees all of it, so do not list it again.`,
  };
}
