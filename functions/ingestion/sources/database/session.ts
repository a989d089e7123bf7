import { setTimeout as sleep } from 'node:timers/promises';
import type { ConnectedConfig } from '../../../merchants/config/database-source';
import { SECOND } from '../../../platform/clock';
import { untilAborted } from '../../../platform/parallel';
import type { LookupContext } from '../source';
import type { Connection, EngineContext } from './connection';
import { explainFailure } from './failures';

const CLOSE_TIMEOUT_MS = 200;

async function connectEngine(config: ConnectedConfig, context: EngineContext): Promise<Connection> {
  switch (config.engine) {
    case 'postgresql':
      return (await import('./postgresql')).connect(config, context);
    case 'mysql':
      return (await import('./mysql')).connect(config, context);
    case 'sqlserver':
      return (await import('./sqlserver')).connect(config, context);
    case 'mongodb':
      return (await import('./mongodb')).connect(config, context);
    case 'dynamodb':
      return (await import('./dynamodb')).connect(config, context);
  }
}

/** Lends `read` a connection whose queries are paced, end with the invocation, and fail in plain words. */
export async function* withConnection<Item>(
  config: ConnectedConfig,
  context: LookupContext,
  read: (connection: Connection) => AsyncIterable<Item>,
): AsyncGenerator<Item> {
  const { clock, signal } = context;
  const closers: (() => unknown)[] = [];
  const recent: number[] = [];

  async function paced<Result>(query: () => Promise<Result>): Promise<Result> {
    const oldest = recent.length < config.queriesPerSecond ? undefined : recent.shift();
    if (oldest !== undefined && oldest + SECOND > clock.now())
      await clock.sleep(oldest + SECOND - clock.now());
    recent.push(clock.now());
    signal.throwIfAborted();
    return untilAborted(
      signal,
      query().catch((error: unknown) => Promise.reject(explainFailure(error))),
    );
  }

  try {
    const onClose = (close: () => unknown): void => void closers.unshift(close);
    const { page, latest, ...facts } = await paced(() => connectEngine(config, { ...context, onClose }));
    yield* read({
      ...facts,
      page: (filter, after) => paced(() => page(filter, after)),
      latest: latest && ((column) => paced(() => latest(column))),
    });
  } finally {
    for (const close of closers) {
      // A clean close waits for a query that may never end.
      await Promise.race([Promise.allSettled([close()]), sleep(CLOSE_TIMEOUT_MS, undefined, { ref: false })]);
    }
  }
}
