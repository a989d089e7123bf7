import type { Merchant } from './merchant';

export function merchantHost({ hostname, shopHost }: Merchant): string | undefined {
  return hostname ?? shopHost;
}

/** Where this merchant's buyers are sent: its host if it has one, else the deployment's. */
export function merchantOrigin(merchant: Merchant, publicUrl: string): string {
  const host = merchantHost(merchant);
  return host ? `https://${host}` : publicUrl;
}

/** PayU must allow this host for each account, so a stage's shop domain does not move it. */
export function returnOrigin({ hostname }: Merchant, publicUrl: string): string {
  return hostname ? `https://${hostname}` : publicUrl;
}

/** Answers for every merchant, whatever host it has. */
export function sharedConnectorUrl({ merchantKey }: Merchant, publicUrl: string): string {
  return `${publicUrl}/mcp?merchantKey=${merchantKey}`;
}

export function connectorUrl(merchant: Merchant, publicUrl: string): string {
  const host = merchantHost(merchant);
  return host ? `https://${host}/mcp` : sharedConnectorUrl(merchant, publicUrl);
}

export function notifyUrl(merchant: Merchant, publicUrl: string): string {
  return `${publicUrl}/payu/notify?merchantKey=${merchant.merchantKey}`;
}

export function payUrl(merchant: Merchant, publicUrl: string, invoiceNumber: string): string {
  return `${merchantOrigin(merchant, publicUrl)}/pay/${merchant.merchantKey}/${invoiceNumber}`;
}

export function consoleOrderUrl(merchant: Merchant, publicUrl: string, invoiceNumber: string): string {
  return `${merchantOrigin(merchant, publicUrl)}/console/orders/${invoiceNumber}?merchantKey=${merchant.merchantKey}`;
}

export const checkoutPath = (merchantKey: string, checkoutId: string): string =>
  `/checkout/${merchantKey}/${checkoutId}`;

export function checkoutUrl(merchant: Merchant, publicUrl: string, checkoutId: string): string {
  return merchantOrigin(merchant, publicUrl) + checkoutPath(merchant.merchantKey, checkoutId);
}

/** The REST endpoint. The MCP one adds `/mcp`. */
export function ucpUrl(merchant: Merchant, publicUrl: string): string {
  return `${merchantOrigin(merchant, publicUrl)}/ucp/${merchant.merchantKey}`;
}

/** Where a buyer with no order number has their orders' links emailed. */
export const findOrdersPath = ({ merchantKey }: Merchant): string => `/orders/${merchantKey}`;

export function returnUrl(
  merchant: Merchant,
  publicUrl: string,
  invoiceNumber: string,
  outcome: 'success' | 'failure',
): string {
  return `${returnOrigin(merchant, publicUrl)}/payu/return/${outcome}/${merchant.merchantKey}/${invoiceNumber}`;
}
