// Stands in for Lambda's runtime: it loads the bundle in the working folder, and measures each call.
import { subscribe } from 'node:diagnostics_channel';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { performance } from 'node:perf_hooks';
import { pathToFileURL } from 'node:url';
import type { Handler } from '../../functions/handlers/lambda';

export interface InvokeRequest {
  id: number;
  event: unknown;
  timeoutMs: number;
}

/** One outgoing request. The AWS SDK uses `node:http`, and everything else `fetch`. */
export interface RoundTrip {
  via: 'aws' | 'fetch';
  sentAt: number;
  answeredAt: number;
}

/** `ownMs` and `trips` are valid only if no other call ran at the same time. */
export interface Measured<Result> {
  result: Result;
  totalMs: number;
  /** The time for which the event loop was busy. The rest was spent waiting. */
  ownMs: number;
  trips: RoundTrip[];
  peakMb: number;
}

export type Reply = { id: number } & ({ measured: Measured<unknown> } | { error: string });

const sentAt = new WeakMap<object, number>();
let trips: RoundTrip[] = [];

function watch(via: RoundTrip['via'], sent: string, answered: string): void {
  const requestOf = (message: unknown): object => (message as { request: object }).request;
  subscribe(sent, (message) => sentAt.set(requestOf(message), performance.now()));
  subscribe(answered, (message) =>
    trips.push({ via, sentAt: sentAt.get(requestOf(message)) ?? 0, answeredAt: performance.now() }),
  );
}
watch('aws', 'http.client.request.start', 'http.client.response.finish');
watch('fetch', 'undici:request:create', 'undici:request:headers');

/** On Linux a child's `maxRSS` starts at its parent's size, and the parent holds every stand-in's data. */
function peakKb(): number {
  if (process.platform !== 'linux') return process.resourceUsage().maxRSS;
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))?.[1]);
}

const loaded = import(pathToFileURL(resolve('index.mjs')).href) as Promise<{
  handler: Handler<unknown, unknown>;
}>;

async function invoke({ id, event, timeoutMs }: InvokeRequest): Promise<Measured<unknown>> {
  const { handler } = await loaded;
  const endsAt = Date.now() + timeoutMs;
  trips = [];
  const before = performance.eventLoopUtilization();
  const result = await handler(event, {
    awsRequestId: `request-${id}`,
    getRemainingTimeInMillis: () => endsAt - Date.now(),
  });
  const { active, idle } = performance.eventLoopUtilization(before);
  return {
    result,
    totalMs: active + idle,
    ownMs: active,
    trips,
    peakMb: peakKb() / 1024,
  };
}

const reply = (message: Reply): unknown => process.send?.(message);
process.on('message', (request: InvokeRequest) => {
  invoke(request).then(
    (measured) => reply({ id: request.id, measured }),
    (error: Error) => reply({ id: request.id, error: String(error.stack) }),
  );
});
process.on('disconnect', () => process.exit());
