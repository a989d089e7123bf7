import { text } from 'node:stream/consumers';
import * as z from 'zod';
import { createCache } from '../platform/cache';
import { MINUTE, SECOND } from '../platform/clock';
import { createGuardedFetch } from '../platform/guarded-fetch';
import { bodyOf, limited } from '../platform/http-client';
import { parseJson } from '../platform/json';
import { listSetting, type Runtime } from '../platform/runtime';
import { type Capability, sharedCapabilities, UCP_VERSION } from './capabilities';
import type { FindPlatform } from './context';
import { ProtocolError } from './errors';

const MAX_URL_LENGTH = 2000;
const MAX_PROFILE_KB = 256;
const TIMEOUT_SECONDS = 5;
const MAX_CACHED_PROFILES = 1000;

/** Only what is read here: real profiles, Shopify's among them, lack fields that UCP's schema requires. */
const profileSchema = z.object({
  ucp: z.object({
    version: z.string(),
    capabilities: z.record(z.string(), z.array(z.object({ version: z.string() }))).default({}),
  }),
});

/** Quotes nothing from the profile, since anyone can name any URL. */
function negotiate(body: string | undefined): Capability[] | ProtocolError {
  if (body === undefined) {
    return new ProtocolError(
      'profile_unreachable',
      `The profile could not be fetched. It must be on a public address, and answer 200 within ${TIMEOUT_SECONDS} seconds with at most ${MAX_PROFILE_KB} KB and no redirect.`,
    );
  }
  const ucp = profileSchema.safeParse(parseJson(body)).data?.ucp;
  if (!ucp)
    return new ProtocolError(
      'profile_malformed',
      'The profile must be JSON with ucp.version and a map of ucp.capabilities.',
    );
  if (ucp.version !== UCP_VERSION)
    return new ProtocolError('version_unsupported', `This shop speaks only UCP ${UCP_VERSION}.`);
  return sharedCapabilities(ucp.capabilities);
}

/** The caller is a stranger, so the private hosts that are open to merchants are not open to it. */
export function createPlatformFinder(runtime: Runtime): FindPlatform {
  const { clock } = runtime;
  const privateHosts = listSetting(runtime, 'PRIVATE_PROFILE_HOSTS');
  const fetch = createGuardedFetch(runtime, privateHosts);
  const cache = createCache<Capability[] | ProtocolError>({
    clock,
    maxEntries: MAX_CACHED_PROFILES,
    lifeMs: (outcome) => (outcome instanceof ProtocolError ? MINUTE : 5 * MINUTE),
  });

  function checkUrl(given: unknown): string {
    const url = typeof given === 'string' && given.length <= MAX_URL_LENGTH ? URL.parse(given) : null;
    const isSecure =
      url?.protocol === 'https:' || (url?.protocol === 'http:' && privateHosts.includes(url.hostname));
    if (isSecure && !url.username && !url.password) return url.href;
    throw new ProtocolError(
      'invalid_profile_url',
      'Name the platform\'s profile by an HTTPS URL with no password: in UCP-Agent as profile="…", or over MCP in meta["ucp-agent"].profile.',
    );
  }

  async function download(url: string): Promise<string | undefined> {
    const signal = clock.timeout(TIMEOUT_SECONDS * SECOND);
    const reply = await fetch(url, { headers: { accept: 'application/json' }, signal });
    if (reply.status === 200) return text(limited(bodyOf(reply), 'The profile', MAX_PROFILE_KB * 1024));
    await reply.body?.cancel();
    return undefined;
  }

  return async (given, beforeFetch) => {
    const profileUrl = checkUrl(given);
    const outcome = await cache.get(profileUrl, async () => {
      await beforeFetch();
      return negotiate(await download(profileUrl).catch(() => undefined));
    });
    if (outcome instanceof ProtocolError) throw outcome;
    return { profileUrl, capabilities: outcome };
  };
}
