import { randomUUID } from 'node:crypto';
import type { Handler } from '../../functions/handlers/lambda';
import { type Clock, SECOND } from '../../functions/platform/clock';
import { mapValues } from '../../functions/platform/collections';
import type { Runtime } from '../../functions/platform/runtime';
import { type FunctionName, FUNCTIONS } from '../../functions/platform/topology';
import { resourceName } from '../aws/names';
import { arn } from '../aws/protocol';

export interface HandlerModule {
  createHandler(runtime: Runtime): Handler<unknown, unknown>;
}

export interface FunctionsOptions {
  clock: Clock;
  /** May hold every setting. Each function receives only those that the topology lists for it. */
  runtimeOf(name: FunctionName): Runtime;
  loadHandler?: (name: FunctionName) => Promise<HandlerModule>;
  /** Called when a function fails to load, throws or times out. */
  onCrash(name: FunctionName, error: unknown): void;
}

export interface Functions {
  invoke<Result>(name: FunctionName, event: unknown, alias?: string): Promise<Result>;
  /** Loads a function ahead of its first call. */
  warm(name: FunctionName): Promise<unknown>;
  /** Drops every instance, and so every cache. */
  coldStart(): void;
  /** Resolves when the calls that are now running have ended. */
  settled(): Promise<unknown>;
}

function loadSource(name: FunctionName): Promise<HandlerModule> {
  return import(`../../functions/handlers/${name}.ts`) as Promise<HandlerModule>;
}

/** One process plays every instance and AWS too, so with more calls at once they would time each other out. */
const MAX_CALLS_AT_ONCE = 16;

/** Runs work at once while there is room, and otherwise in turn. */
function createLimiter(): (work: () => Promise<unknown>) => Promise<unknown> {
  const waiting: (() => void)[] = [];
  let free = MAX_CALLS_AT_ONCE;
  return async (work) => {
    if (free-- <= 0) await new Promise<void>((resolve) => waiting.push(resolve));
    return work().finally(() => {
      free++;
      waiting.shift()?.();
    });
  };
}

export function createFunctions(options: FunctionsOptions): Functions {
  const { clock, runtimeOf, loadHandler = loadSource, onCrash } = options;
  const instances = new Map<FunctionName, Promise<Handler<unknown, unknown>>>();
  const running = new Set<Promise<unknown>>();
  const limiters = mapValues(FUNCTIONS, createLimiter);
  let loading: Promise<unknown> = Promise.resolve();

  async function load(name: FunctionName): Promise<Handler<unknown, unknown>> {
    // One at a time: Jest's module loader fails on concurrent imports that share a module.
    const loaded = loading.then(() => loadHandler(name));
    loading = loaded.catch(() => instances.delete(name));
    const runtime = runtimeOf(name);
    const env = Object.fromEntries(
      FUNCTIONS[name].settings.map((setting) => [setting, runtime.env[setting]]),
    );
    return (await loaded).createHandler({ ...runtime, env });
  }

  function warm(name: FunctionName): Promise<Handler<unknown, unknown>> {
    const instance = instances.get(name) ?? load(name);
    instances.set(name, instance);
    return instance;
  }

  async function run(name: FunctionName, event: unknown, alias = '$LATEST'): Promise<unknown> {
    const { timeoutSeconds } = FUNCTIONS[name];
    let timer: NodeJS.Timeout | undefined;
    try {
      const handler = await warm(name);
      const endsAt = clock.now() + timeoutSeconds * SECOND;
      const getRemainingTimeInMillis = (): number => Math.max(0, endsAt - clock.now());
      return await new Promise((resolve, reject) => {
        const timeOut = (): void => reject(new Error(`Task timed out after ${timeoutSeconds} seconds`));
        timer = setTimeout(timeOut, timeoutSeconds * SECOND).unref();
        const invokedFunctionArn = arn('lambda', `function:${resourceName(name)}:${alias}`);
        handler(event, { awsRequestId: randomUUID(), invokedFunctionArn, getRemainingTimeInMillis }).then(
          resolve,
          reject,
        );
      });
    } catch (error) {
      onCrash(name, error);
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  return {
    invoke<Result>(name: FunctionName, event: unknown, alias?: string) {
      const call = limiters[name](() => run(name, event, alias)).finally(() => running.delete(call));
      running.add(call);
      return call as Promise<Result>;
    },
    warm,
    coldStart: () => instances.clear(),
    settled: () => Promise.allSettled([...running, loading]),
  };
}
