import { randomUUID } from 'node:crypto';
import { HOUR, SECOND } from '../../platform/clock';
import type { Table } from '../../platform/table';
import type { Ingest } from './ingest';
import type { SyncJob } from './jobs';
import { isLocked, readState, type SyncState, updateState } from './state';

/** By this long after its deadline, Lambda has stopped the lock's holder. */
const PAST_DEADLINE_MS = 30 * SECOND;
/** How long a paused run keeps its turn while its job waits in the queue. */
const PAUSE_MS = HOUR;

const UNLOCKED: SyncState = { runId: undefined, worker: undefined, lockedUntil: undefined };

export interface Lock {
  /** As it stood once the lock was taken. */
  state: SyncState;
  /** True if this run held the lock last, so its checkpoint is still valid. */
  resumed: boolean;
  /** Each of these throws if the lock has passed to another run. */
  update(fields: SyncState): Promise<void>;
  pause(): Promise<void>;
  release(fields: SyncState): Promise<void>;
}

/** For a caller that knows the holder is dead. The next run repairs whatever that one left half written. */
export async function breakLock(products: Table, merchantKey: string): Promise<void> {
  await updateState(products, merchantKey, UNLOCKED, { expression: 'attribute_exists(runId)', values: {} });
}

/** One run per merchant, and one invocation per run. Undefined while another has the lock. */
export async function takeLock(ingest: Ingest, { merchantKey, runId }: SyncJob): Promise<Lock | undefined> {
  const { products, clock } = ingest;
  const before = await readState(products, merchantKey);
  const resumed = before.runId === runId;
  if (isLocked(before, clock.now()) && (before.worker || !resumed)) return undefined;

  const worker = randomUUID();
  await updateState(
    products,
    merchantKey,
    { runId, worker, lockedUntil: ingest.deadline + PAST_DEADLINE_MS },
    before.runId
      ? {
          expression: 'runId = :holder AND (lockedUntil <= :now OR attribute_not_exists(worker))',
          values: { ':holder': before.runId, ':now': clock.now() },
        }
      : { expression: 'attribute_not_exists(runId)', values: {} },
  );
  const state = await readState(products, merchantKey);
  if (state.worker !== worker) return undefined;

  async function update(fields: SyncState): Promise<void> {
    const stillMine = { expression: 'worker = :me', values: { ':me': worker } };
    if (!(await updateState(products, merchantKey, fields, stillMine))) throw new Error('The lock was lost.');
  }

  return {
    state,
    resumed,
    update,
    pause: () => update({ worker: undefined, lockedUntil: clock.now() + PAUSE_MS }),
    release: (fields) => update({ ...fields, ...UNLOCKED }),
  };
}
