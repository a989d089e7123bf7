import { LRUCache } from 'lru-cache';
import type { Clock } from './clock';

export interface Cache<Value> {
  /** However many callers wait, `load` runs once. A failure, or `undefined`, is not kept. */
  get(key: string, load: () => Promise<Value>): Promise<Value>;
  forget(key: string): void;
}

interface CacheOptions<Value> {
  clock: Clock;
  maxEntries: number;
  lifeMs: (value: Value) => number;
}

/** Bounded, least recently used out first, and expiring by the given clock. */
export function createCache<Value>({ clock, maxEntries, lifeMs }: CacheOptions<Value>): Cache<Value> {
  const entries = new LRUCache<string, Promise<Value>>({ max: maxEntries, perf: clock, ttlResolution: 0 });

  function add(key: string, loading: Promise<Value>): Promise<Value> {
    const keepFor = (ttl: number): void => {
      if (entries.peek(key) === loading) entries.set(key, ttl > 0 ? loading : undefined, { ttl });
    };
    entries.set(key, loading);
    loading.then(
      (value) => keepFor(value === undefined ? 0 : lifeMs(value)),
      () => keepFor(0),
    );
    return loading;
  }

  return {
    get: (key, load) => entries.get(key) ?? add(key, load()),
    forget: (key) => void entries.delete(key),
  };
}
