import type { Merchant } from './merchant';

/** Where this merchant's buyers are sent: its own host if it has one, else the deployment's. */
export function merchantOrigin(merchant: Merchant, publicUrl: string): string {
  return merchant.hostname ? `https://${merchant.hostname}` : publicUrl;
}

export function connectorUrl(merchant: Merchant, publicUrl: string): string {
  const query = merchant.hostname ? '' : `?merchantKey=${merchant.merchantKey}`;
  return `${merchantOrigin(merchant, publicUrl)}/mcp${query}`;
}

export function notifyUrl(merchant: Merchant, publicUrl: string): string {
  return `${publicUrl}/payu/notify?merchantKey=${merchant.merchantKey}`;
}

export function payUrl(merchant: Merchant, publicUrl: string, invoiceNumber: string): string {
  return `${merchantOrigin(merchant, publicUrl)}/pay/${merchant.merchantKey}/${invoiceNumber}`;
}

export const checkoutPath = (merchantKey: string, checkoutId: string): string =>
  `/checkout/${merchantKey}/${checkoutId}`;

export function checkoutUrl(merchant: Merchant, publicUrl: string, checkoutId: string): string {
  return merchantOrigin(merchant, publicUrl) + checkoutPath(merchant.merchantKey, checkoutId);
}

export function returnUrl(
  merchant: Merchant,
  publicUrl: string,
  invoiceNumber: string,
  outcome: 'success' | 'failure',
): string {
  return `${merchantOrigin(merchant, publicUrl)}/payu/return/${outcome}/${merchant.merchantKey}/${invoiceNumber}`;
}
