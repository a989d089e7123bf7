import { InputError } from '../../platform/errors';
import { overLimit } from '../../platform/limits';
import { MAX_PRODUCTS } from '../formats/limits';
import { MAX_LISTED_HELD, pruneHeldProducts } from './held-products';
import { planWrites, whyHeld } from './plan';
import { readStep } from './read-step';
import { writeReport } from './report';
import type { Run } from './run';
import { confirmSummary, refreshSearchFile } from './search-file';
import { markSearchBehind } from './state';
import { writeStep } from './write-step';

/** Takes a run from wherever it stands through reading, writing and indexing, as far as time allows. */
export async function advance(run: Run): Promise<'succeeded' | 'held' | 'paused'> {
  const { ingest, job, lock } = run;
  const { merchantKey } = job;
  const { report } = run.progress;
  const { counts } = report;

  if (report.step === 'reading') {
    if ((await readStep(run)) === 'paused') return 'paused';
    const plan = await planWrites(run);
    const { added, unchanged, toWrite, toRemove, sizeBefore } = plan;
    if (report.scope === 'full' && counts.read === 0 && sizeBefore === 0) {
      const reason = report.skipped[0]?.reason;
      throw new InputError(
        `The source lists no product that can be sold.${reason ? ` First skipped: ${reason}` : ''}`,
      );
    }
    const growth = added - toRemove.length;
    if (growth > 0 && sizeBefore + growth > MAX_PRODUCTS)
      throw overLimit('The catalog', MAX_PRODUCTS, 'products');
    const shrink = whyHeld(run, plan);
    report.error = job.acceptShrink && (job.heldFor ?? shrink) === shrink ? undefined : shrink;
    if (report.error) return 'held';
    Object.assign(counts, { added, unchanged, updated: toWrite.size - added, removed: toRemove.length });
    report.step = 'writing';
    if ((await writeStep(run, plan)) === 'paused') return 'paused';
  } else if (report.step === 'writing') {
    if ((await writeStep(run, await planWrites(run))) === 'paused') return 'paused';
  }

  if (report.step === 'writing') {
    report.step = 'indexing';
    if (counts.written > 0 && run.isTimeShort()) return 'paused';
  }
  if (counts.written > 0 || lock.state.halfWritten) {
    await writeReport(ingest.products, merchantKey, report);
    await markSearchBehind(ingest.products, merchantKey);
  }
  await refreshSearchFile(ingest, merchantKey);
  report.productCount = await confirmSummary(ingest, merchantKey);
  const held = await pruneHeldProducts(ingest, merchantKey);
  report.heldCount = held.length;
  report.held = held.slice(0, MAX_LISTED_HELD);
  return 'succeeded';
}
