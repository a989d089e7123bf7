import type { Quotas } from '../functions/merchants/merchant';
import type { PayuEndpoints, PayuHosts } from '../functions/payu/endpoints';
import type { Runtime } from '../functions/platform/runtime';
import { resourceName } from './aws/names';
import { LOOPBACK, LOOPBACK_HOSTS } from './http';

const CHAT_HOSTS = ['https://chatgpt.com', 'https://claude.ai'];

const QUOTAS: Quotas = {
  merchantWrites: 1_000_000,
  callerWrites: 1_000_000,
  callerHolds: 1_000_000,
  addressHolds: 1_000_000,
  addressCodePercent: 100,
  merchantCodeTries: 1_000_000,
  callerCodeTries: 1_000_000,
  merchantPayuChecks: 1_000_000,
  callerPayuChecks: 1_000_000,
};

interface Addresses {
  url: string;
  publicUrl?: string;
  /** Where the simulator's API is called, if not at `url`. */
  payuUrl?: string;
  /** Where sandbox merchants' calls go instead of to the simulator. */
  payuSandbox?: PayuHosts;
}

/** The settings that a stage's config would give. */
export function stageSettings({
  url,
  publicUrl = url,
  payuUrl = url,
  payuSandbox,
}: Addresses): Runtime['env'] {
  const simulator: PayuHosts = { accounts: payuUrl, links: payuUrl, commands: payuUrl };
  const endpoints: PayuEndpoints = { sandbox: payuSandbox ?? simulator, production: simulator };
  const ownOrigins = LOOPBACK_HOSTS.map((host) => url.replace(LOOPBACK, host));
  return {
    PUBLIC_URL: publicUrl,
    SHOP_DOMAIN: '',
    ALLOWED_ORIGINS: [...new Set([publicUrl, ...ownOrigins, ...CHAT_HOSTS])].join(','),
    ALLOWED_PRIVATE_HOSTS: LOOPBACK_HOSTS.join(','),
    // Through a tunnel, strangers could name this computer's own servers.
    PRIVATE_PROFILE_HOSTS: publicUrl === url ? LOOPBACK_HOSTS.join(',') : '',
    MAIL_TEST_RECIPIENTS: 'anyone',
    PAYU_ENDPOINTS: JSON.stringify(endpoints),
    CATALOG_LOOKUP_FUNCTION: resourceName('catalog-lookup'),
    QUOTAS: JSON.stringify(QUOTAS),
  };
}
