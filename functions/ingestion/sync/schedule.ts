import { Cron } from 'croner';
import { FORMAT_VERSION } from '../../catalog/search/format';
import { type ProductKey } from '../../catalog/store';
import { isScheduled } from '../../merchants/config/catalog-capabilities';
import type { Merchant } from '../../merchants/merchant';
import { allMerchants } from '../../merchants/store';
import { readItems } from '../../platform/batch-read';
import { type Clock, HOUR, MINUTE } from '../../platform/clock';
import { chunks, collect } from '../../platform/collections';
import type { Log } from '../../platform/log';
import type { Queue } from '../../platform/queue';
import type { Table } from '../../platform/table';
import type { CatalogJob } from './jobs';
import { runIdAt } from './report';
import {
  isSearchBehind,
  isTooLargeToSearch,
  stateKey,
  type SyncState,
  updateState,
  upgradeSyncState,
} from './state';

const PARALLEL_MERCHANTS = 50;

interface Scheduler {
  merchants: Table;
  products: Table;
  queue: Queue<CatalogJob>;
  clock: Clock;
  log: Log;
}

const scheduleOf = ({ catalog, timeZone }: Merchant): string => `${catalog.schedule} ${timeZone}`;

/** Queues the syncs and search rebuilds that are due. A missed call is made up for, and a repeat does no harm. */
export async function queueDueSyncs({ merchants, products, queue, clock, log }: Scheduler): Promise<void> {
  const all = await collect(allMerchants(merchants));
  const keys = all.map(({ merchantKey }) => stateKey(merchantKey));
  const items = await readItems<ProductKey>(products, clock, keys);
  const states = new Map(items.map((item) => [item.pk, upgradeSyncState(item)]));
  const now = clock.now();

  const rebuilds: CatalogJob[] = [];
  const due: { merchant: Merchant; state: SyncState; dueAt: number }[] = [];
  for (const merchant of all) {
    const { merchantKey, catalog } = merchant;
    const state: SyncState = states.get(stateKey(merchantKey).pk) ?? {};
    if ((isSearchBehind(state) || hasOldSearchFile(state)) && !isTooLargeToSearch(state))
      rebuilds.push({ kind: 'search', merchantKey });
    if (merchant.status !== 'active' || !isScheduled(catalog)) continue;
    if (isStale(merchant, state, now)) log.count('StaleCatalogs', { merchantKey });
    // A new merchant, or a new schedule, starts with a sync.
    const dueAt = (state.schedule === scheduleOf(merchant) ? state.dueAt : undefined) ?? now - (now % MINUTE);
    if (dueAt <= now) due.push({ merchant, state, dueAt });
  }
  await queue.send(rebuilds);

  // Most merchants share a schedule, and working one out in a time zone is slow.
  const nextTimes = new Map<string, number | undefined>();
  function nextTime(merchant: Merchant): number | undefined {
    const schedule = scheduleOf(merchant);
    if (!nextTimes.has(schedule)) {
      const cron = new Cron(merchant.catalog.schedule, { timezone: merchant.timeZone });
      nextTimes.set(schedule, cron.nextRun(new Date(now))?.getTime());
    }
    return nextTimes.get(schedule);
  }

  for (const group of chunks(due, PARALLEL_MERCHANTS)) {
    // Queued before it is recorded, so a crash repeats a job, under the same run id, and never loses one.
    await queue.send(
      group.map(({ merchant: { merchantKey }, dueAt }) => ({
        kind: 'sync',
        merchantKey,
        trigger: 'schedule',
        runId: runIdAt(dueAt, 'schedule'),
      })),
    );
    await Promise.all(
      group.map(({ merchant, state }) =>
        updateState(products, merchant.merchantKey, {
          schedule: scheduleOf(merchant),
          dueAt: nextTime(merchant),
          awaitedSince: awaitedSince(state) ?? now,
        }),
      ),
    );
  }
}

function hasOldSearchFile({ indexedVersion, indexedFormat = 1 }: SyncState): boolean {
  return indexedVersion !== undefined && indexedFormat < FORMAT_VERSION;
}

function awaitedSince({ awaitedSince = 0, succeededAt = 0 }: SyncState): number | undefined {
  return awaitedSince > succeededAt ? awaitedSince : undefined;
}

export function isStale({ catalog }: Merchant, state: SyncState, now: number): boolean {
  return now - (awaitedSince(state) ?? now) >= catalog.staleAfterHours * HOUR;
}
