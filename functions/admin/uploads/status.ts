import { type Preview, PREVIEW_LIFE_MS, readPreview } from '../../ingestion/preview/record';
import { configHashOf, isSameCatalog } from '../../ingestion/sync/basis';
import { readReport, type SyncReport } from '../../ingestion/sync/report';
import { isLocked, readState } from '../../ingestion/sync/state';
import type { Merchant } from '../../merchants/merchant';
import { MINUTE } from '../../platform/clock';
import { ConflictError } from '../../platform/errors';
import { openTable } from '../../platform/table';
import type { AdminContext } from '../context';

/** Longer than one invocation of the ingest function. */
const GIVE_UP_MS = 20 * MINUTE;
const RUN_ID = /^[\w-]{1,60}$/;

export type UploadStatus =
  /** `stale` was compared with a catalog or settings that have since changed. */
  | { step: 'reading' | 'ready' | 'refused' | 'stale' | 'stuck'; preview: Preview }
  | { step: 'publishing'; report?: SyncReport }
  | { step: 'published'; report: SyncReport }
  | { step: 'failed'; report: SyncReport; preview?: Preview }
  | { step: 'replaced'; latest?: Preview };

/** Of the merchant's last upload, while its file is kept. */
export async function latestPreview({
  runtime,
  merchant,
  clock,
}: AdminContext): Promise<Preview | undefined> {
  const preview = await readPreview(openTable(runtime, 'products'), merchant.merchantKey);
  return preview && clock.now() < preview.startedAt + PREVIEW_LIFE_MS ? preview : undefined;
}

export const replacedError = (): ConflictError =>
  new ConflictError('That preview is no longer the latest, so nothing was done.');

export async function requirePreview(context: AdminContext, id: string): Promise<Preview> {
  const preview = await latestPreview(context);
  if (preview?.id !== id) throw replacedError();
  return preview;
}

/** True unless the merchant's settings are those that the preview began with, or those that it leaves. */
export function hasOtherSettings(merchant: Merchant, { configHash, basis }: Preview): boolean {
  return ![configHash, basis?.configHash].includes(configHashOf(merchant));
}

export async function uploadStatus(context: AdminContext, id: string): Promise<UploadStatus> {
  const { runtime, merchant, clock } = context;
  const products = openTable(runtime, 'products');
  const [latest, state, report] = await Promise.all([
    latestPreview(context),
    readState(products, merchant.merchantKey),
    RUN_ID.test(id) ? readReport(products, merchant.merchantKey, id) : undefined,
  ]);
  const preview = latest?.id === id ? latest : undefined;
  if (report?.outcome === 'succeeded') return { step: 'published', report };
  if (report && report.outcome !== 'running') return { step: 'failed', report, preview };
  if (!preview)
    return report || latest?.follows === id ? { step: 'publishing', report } : { step: 'replaced', latest };

  const { step, basis, startedAt, publishedAt = startedAt } = preview;
  if (step === 'refused') return { step, preview };
  if (step === 'ready') {
    const isCurrent = basis && isSameCatalog(basis, state) && !hasOtherSettings(merchant, preview);
    return { step: isCurrent ? 'ready' : 'stale', preview };
  }
  if (clock.now() > publishedAt + GIVE_UP_MS && !isLocked(state, clock.now()))
    return { step: 'stuck', preview };
  return step === 'published' ? { step: 'publishing', report } : { step: 'reading', preview };
}
