import { catalogStatus } from '../../../functions/admin/catalog';
import type { ChangesReport } from '../../../functions/ingestion/changes/report';
import type { CatalogStatus } from '../../../functions/ingestion/sync/status';
import type { Merchant } from '../../../functions/merchants/merchant';
import { type AdminOptions, openAdmin } from '../context';
import { asJson, columns, printable } from '../terminal';
import { heldLines } from './held-text';
import { skippedLines } from './report-text';

function changeLines(changes: ChangesReport, local: (time: number) => string): string[] {
  const { received, ignored, outdated, rejected, lastEventAt, lastRejectedAt = 0, rejections = [] } = changes;
  const counts = `${ignored} of other tables, ${outdated} out of date, ${rejected} rejected`;
  return [
    `Events:      ${received} (${counts}), the last at ${local(lastEventAt)}`,
    ...rejections.map(({ place, reason }) =>
      printable(`Rejected:    ${place} at ${local(lastRejectedAt)}. ${reason}`),
    ),
  ];
}

function statusLines({ timeZone }: Merchant, status: CatalogStatus): string[] {
  const { productCount, lastSyncedAt, nextSyncAt, stale, searchBehind, runs } = status;
  // Swedish writes dates as ISO 8601 does.
  const local = (time: number): string => new Date(time).toLocaleString('sv', { timeZone });
  const rows = runs.map(({ startedAt, trigger, outcome, counts }) => [
    local(startedAt),
    trigger,
    outcome,
    ...[counts.read, counts.added, counts.updated, counts.removed, counts.skipped].map(String),
  ]);
  const header = ['STARTED', 'BY', 'OUTCOME', 'READ', 'ADDED', 'UPDATED', 'REMOVED', 'SKIPPED'];
  const [last] = runs;
  return [
    `Products:    ${productCount.toLocaleString('en')}${searchBehind ? ' (search is catching up with changes)' : ''}`,
    `Last synced: ${lastSyncedAt ? `${local(lastSyncedAt)} ${timeZone}` : 'never'}${stale ? ' (stale)' : ''}`,
    `Next sync:   ${nextSyncAt ? `${local(nextSyncAt)} ${timeZone}` : 'not scheduled'}`,
    ...(status.changes ? changeLines(status.changes, local) : []),
    ...(last ? ['', ...columns([header, ...rows])] : []),
    ...(last?.error ? ['', `The last run: ${printable(last.error)}`] : []),
    ...(last?.skipped.length ? ['', ...skippedLines(last)] : []),
    ...heldLines(status.held),
  ];
}

export async function showStatus(options: AdminOptions): Promise<void> {
  const context = await openAdmin(options);
  const status = await catalogStatus(context);
  console.log(options.json ? asJson(status) : statusLines(context.merchant, status).join('\n'));
  const lastEnded = status.runs.find(({ outcome }) => outcome !== 'running');
  if (lastEnded && lastEnded.outcome !== 'succeeded') process.exitCode = 1;
}
