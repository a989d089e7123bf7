import type { LookupFunction } from 'node:net';
import { Agent } from 'undici';
import { resolveGuarded } from './address-guard';
import { leavePacked, unpacked } from './content-encoding';
import { InputError } from './errors';
import type { Runtime } from './runtime';

export type GuardedFetch = (url: string | URL, init?: RequestInit) => Promise<Response>;

/**
 * The only way to call a URL that a merchant supplied: HTTPS to public addresses, unless the operator allows
 * the host. It never follows a redirect; a caller that wants to passes the new URL through it again.
 */
export function createGuardedFetch(runtime: Runtime, allowedHosts: string[]): GuardedFetch {
  const lookup: LookupFunction = (host, _options, done) => {
    resolveGuarded(host, allowedHosts).then(
      (addresses) => done(null, addresses),
      (error: Error) => done(error, []),
    );
  };
  const dispatcher = new Agent({ connect: { lookup, autoSelectFamily: true } }).compose(leavePacked);

  return async (target, init) => {
    const url = new URL(target);
    if (url.protocol !== 'https:' && !(url.protocol === 'http:' && allowedHosts.includes(url.hostname))) {
      throw new InputError(`The URL for ${url.hostname} must use HTTPS.`);
    }
    // Node skips `lookup` for a literal address. For a name, `lookup` checks again what is really dialled.
    await resolveGuarded(url.hostname, allowedHosts);
    return unpacked(await runtime.fetch(url, { ...init, redirect: 'manual', dispatcher } as RequestInit));
  };
}
