import type { SyncProgress } from '../../../functions/ingestion/sync/operator';
import type { SyncReport } from '../../../functions/ingestion/sync/report';
import { counted } from '../../../functions/platform/counted';
import { columns, printable } from '../terminal';
import { heldLines } from './held-text';

export type SkippedRow = SyncReport['skipped'][number];

const SKIPS_SHOWN = 10;

const number = (count: number): string => count.toLocaleString('en');

export function progressLine(progress: SyncProgress): string {
  switch (progress.step) {
    case 'uploading':
      return `Uploading: ${Math.floor((100 * progress.bytes) / progress.totalBytes)}%…`;
    case 'queued':
      return 'Waiting for its turn…';
    case 'reading':
      return `Reading: ${counted(progress.counts.read, 'product')} so far…`;
    case 'writing': {
      const { written, added, updated, removed } = progress.counts;
      return `Writing: ${number(written)} of ${counted(added + updated + removed, 'change')}…`;
    }
    case 'indexing':
      return 'Building the search file…';
  }
}

export function skippedTable(skipped: SkippedRow[]): string[] {
  const rows = skipped.map(({ row, id = '', reason }) => [String(row), printable(id, 24), reason]);
  return rows.length > 0 ? columns([['ROW', 'ID', 'SKIPPED BECAUSE'], ...rows], 0) : [];
}

export function skippedLines({ skipped, counts }: Pick<SyncReport, 'skipped' | 'counts'>): string[] {
  const shown = skipped.slice(0, SKIPS_SHOWN);
  const more = counts.skipped - shown.length;
  return [
    ...skippedTable(shown),
    ...(more > 0 ? [`… and ${number(more)} more (\`chatshop catalog preview\` lists them all)`] : []),
  ];
}

function unreadLines({ columns }: SyncReport): string[] {
  const names = (columns?.unread ?? []).flatMap(({ column, mayDecide }) =>
    mayDecide ? `${column} (${mayDecide})` : [],
  );
  return names.length > 0 ? [printable(`Not read, though they may matter: ${names.join(', ')}.`, 400)] : [];
}

export function reportLines(report: SyncReport): string[] {
  if (report.outcome !== 'succeeded') return skippedLines(report);
  const { counts, scope, productCount = 0 } = report;
  const changes = (['added', 'updated', 'removed', 'unchanged', 'skipped'] as const)
    .map((name) => `${number(counts[name])} ${name}`)
    .join(', ');
  return [
    ...skippedLines(report),
    ...unreadLines(report),
    `${scope === 'unchanged' ? 'The source has not changed' : `Synced: ${changes}`}. ` +
      `The catalog has ${counted(productCount, 'product')}.`,
    ...heldLines(report.held, report.heldCount),
  ];
}
