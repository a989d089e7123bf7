import { lookup } from 'node:dns/promises';
import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { InputError } from './errors';

/** The library calls unassigned IPv6 space unicast too, so IPv6 must also be in the global range. */
const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR('2000::/3');

export function isPublicAddress(address: string): boolean {
  if (!isIP(address)) return false;
  const parsed = ipaddr.parse(address);
  return parsed.range() === 'unicast' && (parsed instanceof ipaddr.IPv4 || parsed.match(GLOBAL_IPV6));
}

const notInDns = (host: string): InputError => new InputError(`The host ${host} was not found in DNS.`);

/**
 * Resolves a merchant's host to addresses that are safe to dial. Connect to the result, not to the name:
 * a second look-up could answer differently.
 */
export async function resolveGuarded(
  host: string,
  allowedPrivateHosts: string[],
): Promise<{ address: string; family: number }[]> {
  const addresses = await lookup(host.replace(/^\[|\]$/g, ''), { all: true }).catch(() => {
    throw notInDns(host);
  });
  if (allowedPrivateHosts.includes(host) || addresses.every(({ address }) => isPublicAddress(address))) {
    return addresses;
  }
  throw new InputError(
    `The host ${host} is a private address. An operator can open it to this merchant in the stage's allowedPrivateHosts.`,
  );
}

/** For a client that tries only one address. IPv4 comes first, since Lambda has no IPv6 route by default. */
export async function addressToDial(host: string, allowedPrivateHosts: string[]): Promise<string> {
  const addresses = await resolveGuarded(host, allowedPrivateHosts);
  const chosen = addresses.find(({ family }) => family === 4) ?? addresses[0];
  if (!chosen) throw notInDns(host);
  return chosen.address;
}
