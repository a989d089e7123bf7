import { isPushed } from '../../merchants/config/catalog-capabilities';
import { readSecret } from '../../merchants/secrets';
import { HOUR, SECOND } from '../../platform/clock';
import { InputError } from '../../platform/errors';
import { overLimit } from '../../platform/limits';
import type { CatalogEntry } from '../entry';
import { MAX_PRODUCTS, MAX_ROWS } from '../formats/limits';
import type { Source } from '../sources/source';
import { completeDelta } from './complete-delta';
import { isStorableId, whyNotStorable } from './items';
import type { Run, StepResult } from './run';

const MAX_REPORTED_SKIPS = 50;
const MAX_REPORTED_TEXT = 300;
/** Left after a read that overran, to record the failure. */
const WIND_DOWN_MS = 10 * SECOND;

/** Reads the source into the spool. Nothing in the catalog changes yet. */
export async function readStep(run: Run): Promise<StepResult> {
  const { ingest, merchant, job, lock, progress } = run;
  const { catalog } = merchant;
  const timeLeft = ingest.deadline - ingest.clock.now();
  const signal = AbortSignal.timeout(Math.ceil(Math.max(timeLeft - WIND_DOWN_MS, timeLeft / 2, 0)));
  const secrets = isPushed(catalog.source)
    ? {}
    : ((await readSecret(ingest.secretStore, 'catalog', merchant)) ?? {});
  // Jobs can overtake each other, and an older snapshot must not replace a newer one.
  const isDelta = catalog.source.kind === 'feed' && catalog.source.mode === 'delta';
  const upload = (isDelta ? job.upload : undefined) ?? lock.state.upload;
  const source = await ingest.openSource({ ...ingest, merchant, secrets, signal, upload });

  if (progress.cursor === undefined) {
    progress.since = progress.watermark = usableWatermark(run, source);
    const onlyChanges = source.reads === 'delta' || (source.reads === 'poll' && progress.since !== undefined);
    progress.report.scope = onlyChanges ? 'changes' : 'full';
  }
  try {
    return await readEvents(run, source, signal);
  } catch (error) {
    throw signal.aborted ? new InputError('The source was too slow: the read ran out of time.') : error;
  }
}

function usableWatermark(
  { ingest, merchant, job, lock, progress }: Run,
  { reads }: Source,
): string | undefined {
  const { watermark, configHash, halfWritten, fullReadAt = 0 } = lock.state;
  const fullReadIsDue = ingest.clock.now() - fullReadAt >= merchant.catalog.fullReadEveryHours * HOUR;
  if (job.full || configHash !== progress.configHash) return undefined;
  if ((reads !== 'delta' && halfWritten) || (reads === 'poll' && fullReadIsDue)) return undefined;
  return watermark;
}

async function readEvents(run: Run, source: Source, signal: AbortSignal): Promise<StepResult> {
  const { progress } = run;
  const events = source.read({ watermark: progress.since, cursor: progress.cursor });
  for await (const event of source.reads === 'delta' ? completeDelta(run, events) : events) {
    signal.throwIfAborted();
    if (event.kind === 'watermark') progress.watermark = event.watermark;
    else if (event.kind === 'unchanged') progress.report.scope = 'unchanged';
    else if (event.kind === 'columns') progress.report.columns = event.columns;
    else if (event.kind === 'checkpoint') {
      progress.cursor = event.cursor;
      if (run.isTimeShort()) {
        await event.beforePause?.();
        return 'paused';
      }
    } else if (event.kind === 'unread') await run.spool.addUnread(event.id, event.keep);
    else await takeEntry(run, event);
    await run.showProgress();
  }
  return 'done';
}

async function takeEntry(run: Run, entry: CatalogEntry): Promise<void> {
  const { spool, progress } = run;
  const { counts, skipped, scope } = progress.report;
  if (spool.fingerprints.size > MAX_ROWS) throw overLimit('The source', MAX_ROWS, 'rows');

  if (entry.kind === 'product') {
    const { id } = entry.product;
    const json = JSON.stringify(entry.product);
    const isRepeat = scope === 'full' && spool.fingerprints.has(id);
    const reason = isRepeat ? 'An earlier product has the same id.' : whyNotStorable(id, json);
    if (reason) return takeEntry(run, { kind: 'skipped', row: entry.row, id, reason });
    if (++counts.read > MAX_PRODUCTS && scope === 'full')
      throw overLimit('The catalog', MAX_PRODUCTS, 'products');
    return spool.add(id, json);
  }

  const { row, id } = entry;
  if (entry.kind === 'skipped' && ++counts.skipped <= MAX_REPORTED_SKIPS) {
    skipped.push({
      row,
      id: id?.slice(0, MAX_REPORTED_TEXT),
      reason: entry.reason.slice(0, MAX_REPORTED_TEXT),
    });
  }
  if (scope === 'changes' && id !== undefined && isStorableId(id)) await spool.add(id);
}
