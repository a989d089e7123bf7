// Loaded on the first token, so that shops with no sign-in never pay for jose or undici.
import { createLocalJWKSet, errors, type JWTPayload, jwtVerify, type JWTVerifyGetKey } from 'jose';
import { fetchSigningKeys } from '../merchants/signing-keys';
import { createCache } from '../platform/cache';
import { MINUTE, SECOND } from '../platform/clock';
import { createMerchantNetworks } from '../platform/merchant-network';
import type { Runtime } from '../platform/runtime';

/** Asymmetric only: with HMAC, a public key could be passed off as the shared secret. */
const ALGORITHMS = [
  ...['RS', 'PS', 'ES'].flatMap((family) => [256, 384, 512].map((bits) => `${family}${bits}`)),
  'EdDSA',
  'Ed25519',
];
const KEYS_LIFE_MS = 10 * MINUTE;
/** Anyone can send a token, so neither an unknown key nor a failure is a reason to ask again sooner. */
const REFETCH_AFTER_MS = 30 * SECOND;
const MAX_CACHED_KEY_SETS = 500;
const CLOCK_TOLERANCE_SECONDS = 30;

interface Expected {
  merchantKey: string;
  issuer: string;
  audience: string | string[];
  jwksUrl: string;
}

type TokenResult =
  | { kind: 'valid'; subject: string; scopes: string[] }
  | { kind: 'invalid'; reason: string }
  | { kind: 'no_keys'; reason: string };

export type TokenCheck = (token: string, expected: Expected) => Promise<TokenResult>;

interface KeySet {
  fetchedAt: number;
  keys?: JWTVerifyGetKey;
  problem?: string;
}

/** RFC 9068 says `scope`; Entra ID and Okta write `scp`, as text or as a list. */
function scopesOf({ scope, scp }: JWTPayload): string[] {
  return [scope, scp].flat().flatMap((each) => (typeof each === 'string' ? each.split(' ') : []));
}

function whyInvalid(error: unknown): string {
  if (error instanceof errors.JWTExpired) return 'The token has expired.';
  if (error instanceof errors.JWTClaimValidationFailed)
    return `The ${error.claim} claim is missing or wrong.`;
  return "The token is not a JWT signed with one of the issuer's keys.";
}

export function createTokenCheck(runtime: Runtime): TokenCheck {
  const { clock } = runtime;
  const networkOf = createMerchantNetworks(runtime);
  const cache = createCache<KeySet>({
    clock,
    maxEntries: MAX_CACHED_KEY_SETS,
    lifeMs: ({ problem }) => (problem ? REFETCH_AFTER_MS : KEYS_LIFE_MS),
  });

  async function load({ merchantKey, jwksUrl }: Expected): Promise<KeySet> {
    const found = await fetchSigningKeys(networkOf(merchantKey).fetch, jwksUrl);
    return { fetchedAt: clock.now(), ...('problem' in found ? found : { keys: createLocalJWKSet(found) }) };
  }

  return async function check(token, expected): Promise<TokenResult> {
    const { merchantKey, issuer, audience, jwksUrl } = expected;
    // A private host may be open to one merchant and not to the next.
    const cacheKey = `${merchantKey} ${jwksUrl}`;
    const { keys, problem = '', fetchedAt } = await cache.get(cacheKey, () => load(expected));
    if (!keys) return { kind: 'no_keys', reason: problem };
    try {
      const { payload } = await jwtVerify(token, keys, {
        algorithms: ALGORITHMS,
        issuer,
        audience,
        requiredClaims: ['exp', 'sub'],
        currentDate: new Date(clock.now()),
        clockTolerance: CLOCK_TOLERANCE_SECONDS,
      });
      return { kind: 'valid', subject: String(payload.sub), scopes: scopesOf(payload) };
    } catch (error) {
      const mayBeNewKey =
        error instanceof errors.JWKSNoMatchingKey && clock.now() >= fetchedAt + REFETCH_AFTER_MS;
      if (!mayBeNewKey) return { kind: 'invalid', reason: whyInvalid(error) };
      cache.forget(cacheKey);
      return check(token, expected);
    }
  };
}
