import { sourceWithChanges } from '../../merchants/config/catalog-capabilities';
import type { Merchant } from '../../merchants/merchant';
import { MINUTE, SECOND } from '../../platform/clock';
import { chunks } from '../../platform/collections';
import type { Log } from '../../platform/log';
import type { Queue } from '../../platform/queue';
import type { CatalogJob, SyncJob } from '../sync/jobs';
import { runIdAt } from '../sync/report';
import { isBefore, type Message, type Stamp } from './event';
import { type Batch, readBatch } from './read-batch';
import { type BatchOutcome, reportBatch } from './report';
import { afterChange, type RowState } from './row-state';
import { addMember, changeState, rowKey, type RowScope, streamKey } from './stored-rows';

const PARALLEL_ROWS = 25;
const IDS_PER_JOB = 100;
/** DynamoDB allows 400 KB an item. */
const MAX_ROW_BYTES = 390_000;
const MAX_LOGGED_REJECTIONS = 10;

export interface ChangesDeps extends RowScope {
  merchant: Merchant;
  queue: Queue<CatalogJob>;
  log: Log;
}

/** Stores one row's changes. Returns the products that it is or was part of, and none if that is unknown. */
async function storeRow(
  deps: ChangesDeps,
  key: string,
  changes: Batch['changes'],
  outcome: BatchOutcome,
): Promise<string[]> {
  let [outdated, isTooLarge] = [0, false];
  const stored = await changeState<RowState>(deps, rowKey(deps.merchant.merchantKey, key), async (seen) => {
    let state = seen;
    outdated = 0;
    for (const change of changes) {
      if (state && change.kind !== 'tombstone' && isBefore(change.stamp, state.stamp)) outdated++;
      state = afterChange(state, change);
    }
    isTooLarge = Buffer.byteLength(JSON.stringify(state ?? {})) > MAX_ROW_BYTES;
    if (state && isTooLarge) return { ...state, values: undefined, inherited: {} };
    // First, so that no stored row is ever missing from its product.
    if (state?.values && state.productId !== key && !(seen?.values && seen.productId === state.productId))
      await addMember(deps, state.productId, key);
    return state;
  });
  outcome.outdated += outdated;
  const reason = `Its row is over the limit of ${MAX_ROW_BYTES / 1000} KB, and is off sale.`;
  if (isTooLarge) outcome.rejections.push({ place: changes.at(-1)?.place ?? '', reason });
  return stored?.productId ? [stored.productId, ...stored.formerIds] : [];
}

/** True unless a later truncate is already known. */
async function storeTruncate(deps: ChangesDeps, stamp: Stamp): Promise<boolean> {
  const key = streamKey(deps.merchant.merchantKey, 'truncate');
  const newest = await changeState<Stamp>(deps, key, (known) =>
    known && isBefore(stamp, known) ? known : stamp,
  );
  return newest === stamp;
}

function fullRead({ merchant: { merchantKey } }: ChangesDeps, runId: string): SyncJob {
  return { kind: 'sync', merchantKey, runId, trigger: 'changes', full: true };
}

/** Requests in the same minute get the same run id, so only one read runs. */
async function queueFullReadSoon(deps: ChangesDeps): Promise<void> {
  const now = deps.clock.now();
  const dueAt = now - (now % MINUTE) + MINUTE;
  const delaySeconds = Math.ceil((dueAt - now) / SECOND);
  await deps.queue.send([{ ...fullRead(deps, runIdAt(dueAt, 'changes')), askedAt: now }], {
    delaySeconds,
  });
}

/**
 * Records change events, and queues a re-read of each product that they touch. A repeat queues it again, so if
 * this throws, sending the same events once more makes up for whatever was left undone.
 */
export async function recordChanges(deps: ChangesDeps, messages: Message[]): Promise<void> {
  const { merchant, clock, queue, log } = deps;
  const { merchantKey } = merchant;
  const { changes, truncates, productIds, ignored, rejections } = readBatch(merchant, messages, clock);
  const outcome = { received: messages.length, ignored, outdated: 0, rejections };

  let isTruncated = false;
  for (const stamp of truncates) isTruncated = (await storeTruncate(deps, stamp)) || isTruncated;

  const byKey = new Map<string, Batch['changes']>();
  for (const change of changes) byKey.set(change.key, [...(byKey.get(change.key) ?? []), change]);
  let hasUnknownRow = false;
  for (const some of chunks([...byKey], PARALLEL_ROWS)) {
    for (const ids of await Promise.all(some.map(([key, its]) => storeRow(deps, key, its, outcome)))) {
      hasUnknownRow ||= ids.length === 0;
      for (const id of ids) productIds.add(id);
    }
  }

  const receivedAt = clock.now();
  const jobs = chunks([...productIds].filter(Boolean), IDS_PER_JOB).map((ids): CatalogJob => ({
    kind: 'refresh',
    merchantKey,
    receivedAt,
    productIds: ids,
  }));
  if (isTruncated) jobs.push({ ...fullRead(deps, runIdAt(receivedAt, 'truncate')), acceptShrink: true });
  await queue.send(jobs);
  // Only the database can tell which product has lost a row that no event has described.
  if (hasUnknownRow && sourceWithChanges(merchant.catalog)?.engine !== 'stream')
    await queueFullReadSoon(deps);

  for (const { place, reason } of rejections.slice(0, MAX_LOGGED_REJECTIONS))
    log.warn('Change event rejected', { merchantKey, eventId: place, reason });
  await reportBatch(deps, outcome);
}
