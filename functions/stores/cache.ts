import { type Cache, createCache } from '../platform/cache';
import { MINUTE } from '../platform/clock';
import type { GuardedFetch } from '../platform/guarded-fetch';
import { sha256 } from '../platform/hash';
import type { StoreContext } from './context';

const MAX_ENTRIES = 500;
const USUAL_LIFE_MS = 5 * MINUTE;

interface CacheEntry {
  value: unknown;
  lifeMs: number;
}

export interface Memo<Value> {
  get(): Promise<Value>;
  forget(): void;
}

// A function instance has one `fetch`, so this outlives an invocation: a burst of events shares one token.
const caches = new WeakMap<GuardedFetch, Cache<CacheEntry>>();

/** Keeps what a store has said, for this merchant and only while its settings and credentials stay the same. */
export function cached<Value>(
  { fetch, clock, merchant, secrets }: StoreContext,
  name: string,
  load: () => Promise<Value>,
  lifeOf: (value: Value) => number = () => USUAL_LIFE_MS,
): Memo<Value> {
  const cache =
    caches.get(fetch) ??
    createCache<CacheEntry>({ clock, maxEntries: MAX_ENTRIES, lifeMs: ({ lifeMs }) => lifeMs });
  caches.set(fetch, cache);
  const key = sha256(JSON.stringify([merchant.merchantKey, merchant.catalog.source, secrets, name]));
  const keep = (): Promise<CacheEntry> => load().then((value) => ({ value, lifeMs: lifeOf(value) }));
  return { get: async () => (await cache.get(key, keep)).value as Value, forget: () => cache.forget(key) };
}
