import { createGuardedFetch, type GuardedFetch } from './guarded-fetch';
import { listSetting, type Runtime } from './runtime';

/** How to reach the hosts that one merchant's config names. */
export interface MerchantNetwork {
  fetch: GuardedFetch;
  allowedPrivateHosts: string[];
}

/** In the setting, `host=acme+zeta` opens a host to those merchants, and `host` alone to all. */
function privateHostsOf(runtime: Runtime, merchantKey: string): string[] {
  return listSetting(runtime, 'ALLOWED_PRIVATE_HOSTS').flatMap((entry) => {
    const [host = '', merchants] = entry.split('=');
    return merchants === undefined || merchants.split('+').includes(merchantKey) ? host : [];
  });
}

/** Merchants share open connections only if the same private hosts are open to them. */
export function createMerchantNetworks(runtime: Runtime): (merchantKey: string) => MerchantNetwork {
  const networks = new Map<string, MerchantNetwork>();
  return (merchantKey) => {
    const allowedPrivateHosts = privateHostsOf(runtime, merchantKey);
    const key = allowedPrivateHosts.join();
    const network = networks.get(key) ?? {
      fetch: createGuardedFetch(runtime, allowedPrivateHosts),
      allowedPrivateHosts,
    };
    networks.set(key, network);
    return network;
  };
}
