import { orderStoreOf } from '../../merchants/config/order-store';
import { SECOND } from '../../platform/clock';
import { createMerchantNetworks } from '../../platform/merchant-network';
import { explainFailure, openOrderStore } from '../../stores/orders/open';
import type { AdminContext } from '../context';
import { type CheckResult, failed, passed } from './check-result';
import { readStoreSecrets } from './secrets';

const TIMEOUT_MS = 30 * SECOND;

export async function checkStore({ runtime, merchant, clock, log }: AdminContext): Promise<CheckResult[]> {
  const config = orderStoreOf(merchant);
  if (!config) return [];
  const { fetch, allowedPrivateHosts } = createMerchantNetworks(runtime)(merchant.merchantKey);
  const secrets = await readStoreSecrets(runtime, merchant);
  const rotate = `\`chatshop merchant rotate ${merchant.merchantKey} --store\``;
  try {
    await openOrderStore({
      merchant,
      secrets,
      clock,
      fetch,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).checkAccess();
  } catch (error) {
    return [
      failed(
        'store',
        explainFailure(error, log),
        `Let the credentials write orders, or replace them with ${rotate}.`,
      ),
    ];
  }
  const notes = [
    'The credentials can write orders.',
    merchant.payu.environment === 'sandbox' &&
      (config.platform === 'shopify'
        ? 'Sandbox orders arrive as test orders.'
        : 'Sandbox orders are not sent.'),
    !secrets.webhookSecret &&
      !secrets.clientSecret &&
      'With no STORE_WEBHOOK_SECRET, shipments are only polled for.',
    allowedPrivateHosts.includes(new URL(config.url).hostname) &&
      'Orders are sent from outside the VPC, so a store that is only inside it will get none.',
  ];
  return [passed('store', notes.filter(Boolean).join(' '))];
}
