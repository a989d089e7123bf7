import { setTimeout as sleep } from 'node:timers/promises';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const INDIA_OFFSET_MS = 330 * MINUTE;

/** Times are epoch milliseconds everywhere, and ISO 8601 text only in what callers see. */
export interface Clock {
  now(): number;
  sleep(ms: number): Promise<void>;
  /** Aborts after that long. */
  timeout(ms: number): AbortSignal;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  sleep: (ms) => sleep(ms),
  timeout: (ms) => AbortSignal.timeout(ms),
};

export function isoTime(time: number): string {
  return new Date(time).toISOString();
}

/** DynamoDB's TTL and Standard Webhooks both count in seconds. */
export function epochSeconds(time: number): number {
  return Math.floor(time / SECOND);
}
